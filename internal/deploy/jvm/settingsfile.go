package jvm

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/format/properties"
	"github.com/cldoctor/cldoctor/internal/format/servicefile"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	"github.com/cldoctor/cldoctor/internal/text/textfile"
	"github.com/cldoctor/cldoctor/model"
)

// settingsFile is a descriptor in an archive, or a settings file of an installation.
type settingsFile struct {
	*model.Artifact
	text string
}

// fileIn returns the first of the entries that an archive has; nil if it has none.
func (b *Planner) fileIn(a *archive.Archive, names ...string) *settingsFile {
	for _, name := range names {
		if a.Has(name) {
			data, err := a.Read(name)
			return b.decode(a.Sub(name).Artifact, data, err)
		}
	}
	return nil
}

// fileAt returns the first of the files that an installation has; nil if it has none.
func (b *Planner) fileAt(home string, names ...string) *settingsFile {
	for _, name := range names {
		name = filepath.Join(home, filepath.FromSlash(name))
		if _, err := os.Stat(name); home == "" || !plan.IsFile(name) && !errors.Is(err, fs.ErrPermission) {
			continue
		}
		data, err := os.ReadFile(name)
		return b.decode(&model.Artifact{Name: name}, data, err)
	}
	return nil
}

func (b *Planner) decode(file *model.Artifact, data []byte, readErr error) *settingsFile {
	text, err := textfile.DecodeXML(data) // which reads any other text as Decode does
	if err = cmp.Or(readErr, err); err != nil {
		b.Fail(file.Name, err)
		return nil
	}
	// Only names of classes and keys are wanted, so a comment in a legacy encoding may be lost.
	return &settingsFile{file, strings.ToValidUTF8(text, "?")}
}

// parseXML reports whether there is such a file and it is well-formed.
func (b *Planner) parseXML(f *settingsFile, into any) bool {
	if f == nil {
		return false
	}
	decoder := xml.NewDecoder(strings.NewReader(f.text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	// Entities are never expanded, so references to those that a file declares must pass.
	decoder.Strict = !strings.Contains(f.text, "<!ENTITY")
	err := decoder.Decode(into)
	if errors.Is(err, io.EOF) {
		err = errors.New("there is no XML element in it")
	}
	if err != nil {
		b.Fail(f.Name, err)
	}
	return err == nil
}

// parseProperties reads the format of java.util.Properties. A nil file has no key.
func (b *Planner) parseProperties(f *settingsFile) map[string]string {
	if f == nil {
		return nil
	}
	values, err := properties.Parse(f.text)
	if err != nil {
		b.Fail(f.Name, err)
	}
	return values
}

// listedNames returns the lines of a file such as a service's, without comments.
func listedNames(f *settingsFile) []string {
	if f == nil {
		return nil
	}
	return slices.DeleteFunc(servicefile.Lines(f.text), func(line string) bool { return line == "" })
}

// splitTrimmed splits a list, and drops blanks and empty items.
func splitTrimmed(list, separator string) []string {
	var items []string
	for item := range strings.SplitSeq(list, separator) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

func isTrue(value string) bool { return strings.EqualFold(strings.TrimSpace(value), "true") }
