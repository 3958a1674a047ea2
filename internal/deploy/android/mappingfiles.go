package android

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	"github.com/cldoctor/cldoctor/internal/format/r8map"
	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/internal/text/textfile"
)

// assignMappings gives each --mapping to the APKs that were built with it.
func (b *builder) assignMappings() error {
	for _, option := range b.Mappings {
		input, file, named := strings.Cut(option, "=")
		if _, err := os.Stat(option); err == nil || !named {
			input, file = "", option
		}
		apks, err := b.mappedBy(input, file)
		if err != nil {
			return fmt.Errorf("--mapping %s: %w", option, err)
		}
		names := b.mappingFile(file)
		for _, k := range apks {
			k.Mapping = names
		}
	}
	// Splits are shrunk together with their base, and tests and patches with their app's mapping applied.
	for _, p := range b.parts {
		for _, k := range p.apks {
			for _, other := range p.apks {
				if k.Mapping == nil && p.buildsOn(k, other) {
					k.Mapping = other.Mapping
				}
			}
		}
	}
	return nil
}

func (p *part) buildsOn(k, base *apk) bool {
	if k.manifest != nil && base.manifest != nil && base.split() == "" &&
		(k.split() != "" && k.manifest.pkg == base.manifest.pkg || k.manifest.instruments == base.manifest.pkg) {
		return true
	}
	return len(base.Sources) > 0 && slices.ContainsFunc(p.patches, func(fix *patch) bool {
		return slices.Contains(fix.apks, k) && !slices.Contains(fix.apks, base) && p.loaderOf(base.Sources[0]) == fix.target
	})
}

// mappedBy returns the APKs of the named input or, with no name, of the only one that does not build on another.
func (b *builder) mappedBy(input, file string) ([]*apk, error) {
	var apks []*apk
	var all, independent []string
	for _, k := range b.apks {
		all = append(all, k.input.Name)
		isNamed := samePath(input, k.input.Name) || input == filepath.Base(k.input.Name) || input == k.Name
		dependent := slices.ContainsFunc(b.parts, func(p *part) bool {
			return slices.ContainsFunc(p.apks, func(base *apk) bool { return p.buildsOn(k, base) })
		})
		if input != "" && isNamed || input == "" && !dependent {
			apks, independent = append(apks, k), append(independent, k.input.Name)
		}
	}
	independent = plan.Unique(independent)
	switch {
	case len(all) == 0 && len(b.Problems) == 0 && len(b.parts) > 0:
		return nil, errors.New("no input is an APK, an app bundle or a dex file")
	case len(apks) == 0 && len(all) > 0:
		return nil, fmt.Errorf("no input is named %s; there are %s", input, prose.Some(plan.Unique(all), 5))
	case input == "" && len(independent) > 1 && !b.isLooseDex(apks):
		return nil, fmt.Errorf("say which input it belongs to, as in --mapping %s=%s", independent[0], file)
	}
	return apks, nil
}

// isLooseDex reports whether the files are the dex files of one program.
func (b *builder) isLooseDex(apks []*apk) bool {
	return len(b.parts) == 1 && len(b.parts[0].Loaders) == 1 && !slices.ContainsFunc(apks, func(k *apk) bool { return k.manifest != nil })
}

// mappingFile is nil for no file, and for one that cannot be read.
func (b *builder) mappingFile(file string) *r8map.Mapping {
	names, known := b.mappings[file]
	if !known && file != "" {
		data, err := os.ReadFile(file)
		names = b.parsedMapping(file, data, err)
		b.mappings[file] = names
	}
	return names
}

func (b *builder) parsedMapping(name string, data []byte, err error) *r8map.Mapping {
	var text string
	if err == nil {
		text, err = textfile.Decode(data)
	}
	var names *r8map.Mapping
	if err == nil {
		names, err = r8map.Parse(text)
	}
	if err != nil {
		b.Fail(name, err)
	}
	return names
}
