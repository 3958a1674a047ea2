package android

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
)

// contextLoader is one loader of a class loader context, ART's notation for a loader graph.
type contextLoader struct {
	kind             string
	paths            []string
	parent           *contextLoader
	libraries, after []*contextLoader
}

var contextKinds = map[string]string{"PCL": "path", "DLC": "delegate-last", "IMC": "in-memory"}

// mostContextLoaders is far above any device's, and bounds the depth of the parser.
const mostContextLoaders = 1000

func parseContext(text string) (*contextLoader, error) {
	if text == "&" || strings.HasPrefix(text, "=Unsupported") {
		return nil, errors.New("ART writes this where it does not know the loaders; describe them in " + config.DefaultFile)
	}
	p := contextParser{text: text}
	first, err := p.chain()
	if err == nil && p.at < len(text) {
		err = p.expected(`";" or the end`)
	}
	return first, err
}

type contextParser struct {
	text        string
	at, loaders int
}

func (p *contextParser) take(token string) bool {
	found := strings.HasPrefix(p.text[p.at:], token)
	if found {
		p.at += len(token)
	}
	return found
}

func (p *contextParser) expected(what string) error {
	found := "the end"
	if p.at < len(p.text) {
		found = fmt.Sprintf("%.12q", p.text[p.at:])
	}
	return fmt.Errorf("expected %s at character %d, but found %s; a context reads like DLC[plugin.apk];PCL[host.apk]", what, p.at+1, found)
}

// chain reads a loader and its ancestors.
func (p *contextParser) chain() (*contextLoader, error) {
	if p.loaders++; p.loaders > mostContextLoaders {
		return nil, fmt.Errorf("it has more than %d loaders", mostContextLoaders)
	}
	l := &contextLoader{kind: contextKinds[p.text[p.at:min(p.at+3, len(p.text))]]}
	if l.kind == "" {
		return nil, p.expected("PCL, DLC or IMC")
	}
	if p.at += 3; !p.take("[") {
		return nil, p.expected(`"["`)
	}
	list, _, closed := strings.Cut(p.text[p.at:], "]")
	if p.at += len(list); !closed {
		return nil, p.expected(`"]"`)
	}
	p.take("]")
	l.paths = contextPaths(list)
	err := p.libraries(l)
	if err == nil && p.take(";") {
		l.parent, err = p.chain()
	}
	return l, err
}

func (p *contextParser) libraries(l *contextLoader) error {
	if !p.take("{") || p.take("}") {
		return nil
	}
	for {
		list := &l.libraries
		if p.take("~") {
			list = &l.after
		}
		library, err := p.chain()
		if err != nil {
			return err
		}
		if *list = append(*list, library); p.take("}") {
			return nil
		}
		if !p.take("#") {
			return p.expected(`"#" or "}"`)
		}
	}
}

// contextSuffix is what a device appends to a path: one dex file of it, and a checksum.
var contextSuffix = regexp.MustCompile(`(!classes\d*\.dex)?(\*\d+)?$`)

func contextPaths(list string) []string {
	var paths []string
	for parts := strings.Split(list, ":"); len(parts) > 0; parts = parts[1:] {
		entry := parts[0]
		if len(parts) > 1 && filepath.VolumeName(entry+":") != "" && strings.IndexAny(parts[1], `\/`) == 0 {
			entry, parts = entry+":"+parts[1], parts[1:]
		}
		if entry = contextSuffix.ReplaceAllString(entry, ""); entry != "" && entry != "<unknown>" {
			paths = append(paths, entry)
		}
	}
	return plan.Unique(paths)
}

// contextTables turns the context into [[loader]] tables. As for dex2oat, the
// inputs that it does not name go at the end of its first loader.
func (b *builder) contextTables(inputs []*archive.Archive) ([]declared, error) {
	first, err := parseContext(b.LoaderContext)
	if err != nil {
		return nil, fmt.Errorf("--loader-context: %w", err)
	}
	c := contextReader{builder: b, inputs: inputs, unnamed: plan.Unique(inputs), shared: map[string]string{}}
	c.add(first, true)
	return c.tables, nil
}

type contextReader struct {
	*builder
	inputs, unnamed []*archive.Archive
	tables          []declared
	shared          map[string]string // a library's paths to its loader
}

// add returns the name of the table for a loader, which follows those that it delegates to.
func (c *contextReader) add(l *contextLoader, isFirst bool) string {
	table := declared{Loader: config.Loader{Kind: l.kind}}
	if l.parent != nil {
		table.Parent = c.add(l.parent, false)
	}
	for _, library := range l.libraries {
		table.Libraries = append(table.Libraries, c.addLibrary(library))
	}
	for _, library := range l.after {
		table.AfterLibraries = append(table.AfterLibraries, c.addLibrary(library))
	}
	for _, name := range l.paths {
		c.place(&table, name)
	}
	if isFirst {
		table.Archives = append(table.Archives, c.unnamed...)
	}
	wanted := l.kind
	if len(l.paths) > 0 {
		wanted = stem(l.paths[0])
	} else if len(table.Archives) > 0 {
		wanted = stem(table.Archives[0].Name)
	}
	table.Name = freeName(wanted, func(name string) bool {
		return slices.ContainsFunc(c.tables, func(t declared) bool { return t.Name == name })
	})
	c.tables = append(c.tables, table)
	return table.Name
}

// addLibrary makes one loader of a library, however often the context spells it out.
func (c *contextReader) addLibrary(l *contextLoader) string {
	key := strings.Join(l.paths, ":")
	if c.shared[key] == "" {
		c.shared[key] = c.add(l, false)
	}
	return c.shared[key]
}

// place finds a path on disk, else among the inputs, else among the device's libraries.
func (c *contextReader) place(table *declared, name string) {
	outer, _, _ := strings.Cut(name, "!/")
	_, err := os.Stat(outer)
	input := slices.IndexFunc(c.inputs, func(a *archive.Archive) bool { return filepath.Base(a.Name) == path.Base(name) })
	var archives []*archive.Archive
	switch {
	case err != nil && input >= 0:
		archives = c.inputs[input : input+1]
	case err != nil && isKnownLibrary(stem(name)):
		table.builtIn = append(table.builtIn, stem(name))
	case err != nil && isOnDevice(name):
		table.Assumed = append(table.Assumed, c.unknownLibraryClasses(stem(name))...)
	default:
		archives = c.open(name)
	}
	table.Archives = append(table.Archives, archives...)
	c.unnamed = slices.DeleteFunc(c.unnamed, func(input *archive.Archive) bool {
		return slices.ContainsFunc(archives, func(a *archive.Archive) bool { return samePath(a.Name, input.Name) })
	})
}

// isOnDevice recognises the read-only partitions, where the system keeps its libraries.
func isOnDevice(name string) bool {
	return slices.ContainsFunc([]string{"/system/", "/system_ext/", "/vendor/", "/product/", "/apex/"}, func(partition string) bool {
		return strings.HasPrefix(name, partition)
	})
}

func samePath(a, b string) bool {
	first, firstErr := filepath.Abs(a)
	second, secondErr := filepath.Abs(b)
	return a == b || firstErr == nil && secondErr == nil && first == second
}

var versionSuffix = regexp.MustCompile(`-v?\d[\d.]*([-+].*)?$`)

// stem returns a file's name without its extension and its version, which would change a fingerprint.
func stem(name string) string {
	base := path.Base(filepath.ToSlash(name))
	if short := versionSuffix.ReplaceAllString(strings.TrimSuffix(base, path.Ext(base)), ""); short != "" {
		return short
	}
	return base
}
