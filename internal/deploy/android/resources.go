package android

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/format/androidxml"
	"github.com/cldoctor/cldoctor/model"
)

const (
	binaryTable, protoTable    = "resources.arsc", "resources.pb"
	layoutType, navigationType = "layout", "navigation"
)

// inflated is a class that layouts or navigation graphs name.
type inflated struct {
	class string
	model.Making
	// file is one of them, and since the first level that uses any.
	file  string
	since int
}

// resourceReader collects the classes that the resources of one APK name.
type resourceReader struct {
	*apk
	fragmentTags []string
	byClass      map[string]*inflated
}

// readResources goes by the table, since a build may give the files any path.
func (b *builder) readResources(k *apk) {
	table, parseTable, parse := binaryTable, androidxml.ParseBinaryTable, androidxml.ParseBinary
	if k.files.Has(protoTable) {
		table, parseTable, parse = protoTable, androidxml.ParseProtoTable, androidxml.ParseProto
	}
	if k.manifest == nil || !k.files.Has(table) {
		return
	}
	files, err := readEntry(k, table, func(data []byte) ([]androidxml.File, error) {
		return parseTable(data, func(name string) bool { return name == layoutType || name == navigationType })
	})
	if err != nil {
		b.Fail(k.Name, err)
		return
	}
	r, read := resourceReader{k, b.Config.List("android-fragment-tags"), map[string]*inflated{}}, map[string]uint32{}
	k.Includers = map[uint32][]uint32{}
	for _, file := range files {
		if first, isShared := read[file.Path]; isShared {
			k.Includers[first] = append(k.Includers[first], file.ID)
			continue
		}
		// A resource shrinker drops or empties a file, and leaves its entry in the table.
		if read[file.Path] = file.ID; !k.files.Has(file.Path) {
			continue
		}
		root, err := readEntry(k, file.Path, parse)
		if err != nil {
			b.Fail(k.Name, err)
		} else if root != nil {
			r.visit(root, file)
		}
	}
}

// readEntry gives the zero value for an empty entry.
func readEntry[T any](k *apk, entry string, parse func([]byte) (T, error)) (parsed T, err error) {
	data, err := k.files.Read(entry)
	if err != nil || len(data) == 0 {
		return parsed, err
	}
	if parsed, err = parse(data); err != nil {
		err = fmt.Errorf("%s cannot be read: %w", entry, err)
	}
	return parsed, err
}

func (r resourceReader) visit(e *androidxml.Element, file androidxml.File) {
	for _, id := range e.References {
		r.Includers[id] = append(r.Includers[id], file.ID)
	}
	view := e.Name
	if view == "view" {
		view = e.Attributes["class"]
	}
	if file.Type == layoutType {
		r.add(view, file, model.Making{As: model.AsView, Parameters: []string{"android.content.Context", "android.util.AttributeSet"}, Throws: "InflateException"})
	}
	// A destination with a module's name is in a feature that is installed on the way there.
	if slices.Contains(r.fragmentTags, view) && e.Attributes["app:moduleName"] == "" {
		for _, name := range []string{e.Attributes["android:name"], e.Attributes["class"]} {
			if name != view && strings.Contains(name, ".") {
				r.add(r.manifest.className(name), file, model.Making{As: model.AsFragment, Throws: "Fragment$InstantiationException"})
			}
		}
	}
	for _, child := range e.Children {
		r.visit(child, file)
	}
}

// add passes over a name without a package, which is one of the platform's.
func (r resourceReader) add(class string, file androidxml.File, making model.Making) {
	if !strings.Contains(class, ".") {
		return
	}
	known := r.byClass[class]
	if known == nil {
		known = &inflated{class, making, file.Path, file.Since}
		r.byClass[class], r.inflated = known, append(r.inflated, known)
	}
	known.Resources, known.since = append(known.Resources, file.ID), min(known.since, file.Since)
}
