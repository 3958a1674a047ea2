package archive

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"github.com/cldoctor/cldoctor/internal/format/dex"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// Dex returns what ART finds when the archive is on a dex path: a Source for
// each dex file that it loads, in search order, the first with the archive's
// resources. Code that ART passes over follows, as Sources that have a Defect
// and no classes. A damaged dex file goes to the Opener's Problems.
func (a *Archive) Dex() []*model.Source {
	a.dexOnce.Do(func() {
		switch a.Format {
		case Dex:
			a.dex = a.loadDex([]dexEntry{a.openDex("")}, nil)
		case Zip:
			a.dex = a.multidex(a, false)
		default:
			a.dex = a.withoutDex()
		}
	})
	return a.dex
}

// ModuleDex is Dex for the APK that a module of this app bundle becomes.
func (a *Archive) ModuleDex(module string) []*model.Source {
	folder := a.Sub(module + "/dex")
	folder.dexOnce.Do(func() { folder.dex = folder.multidex(a.Sub(module+"/root"), true) })
	return folder.dex
}

// dexEntry is a file of dex code. It has no files if it is damaged.
type dexEntry struct {
	*model.Artifact
	files []*dex.File
	// entry is empty for the archive itself.
	entry string
}

// openDex reads an entry, or with no entry the archive itself.
func (a *Archive) openDex(entry string) dexEntry {
	d, read := dexEntry{Artifact: a.Artifact}, a.contents
	if entry != "" {
		d, read = dexEntry{Artifact: a.artifactOf(entry), entry: entry}, func() ([]byte, error) { return a.Read(entry) }
	}
	data, err := read()
	if err == nil {
		d.files, err = dex.Open(data)
	}
	if err != nil {
		a.opener.problem(d.Name, errors.Unwrap(named(d.Name, err)))
	}
	return d
}

func (a *Archive) openDexEntries(entries []string) []dexEntry {
	return iter.Mapper[string, dexEntry]{MaxGoroutines: a.opener.options.Jobs}.Map(entries, func(entry *string) dexEntry { return a.openDex(*entry) })
}

func dexName(number int) string {
	if number == 1 {
		return "classes.dex"
	}
	return "classes" + strconv.Itoa(number) + ".dex"
}

// dexNumber returns the digits of a name that looks like a multidex entry's.
func dexNumber(entry string) (digits string, looksLike bool) {
	digits, hasPrefix := strings.CutPrefix(strings.ToLower(entry), "classes")
	digits, hasSuffix := strings.CutSuffix(digits, ".dex")
	return digits, hasPrefix && hasSuffix && strings.Trim(digits, "0123456789") == ""
}

// dexNames sorts the entries that look like dex files: those that ART asks for,
// those beyond the first missing number, and those whose name it never uses.
func (a *Archive) dexNames(inBundle bool) (asked, beyondGap, misnamed []string) {
	// bundletool makes room for a classes1.dex by raising every number.
	if inBundle && a.Has("classes.dex") && a.Has("classes1.dex") {
		asked = []string{"classes.dex", "classes1.dex"}
	}
	for number := max(1, len(asked)); a.Has(dexName(number)); number++ {
		asked = append(asked, dexName(number))
	}
	isAsked := make(map[string]bool, len(asked))
	for _, name := range asked {
		isAsked[name] = true
	}
	for i := range a.entries {
		name := a.entries[i].Name
		if len(name) > len("classes0000000000.dex") || isAsked[name] {
			continue
		}
		digits, looksLike := dexNumber(name)
		if number, _ := strconv.Atoi(digits); looksLike && number > 1 && name == dexName(number) {
			beyondGap = append(beyondGap, name)
		} else if looksLike {
			misnamed = append(misnamed, name)
		}
	}
	slices.SortFunc(beyondGap, func(a, b string) int { return strings.Compare(fmt.Sprintf("%30s", a), fmt.Sprintf("%30s", b)) })
	slices.Sort(misnamed)
	return asked, beyondGap, misnamed
}

func (a *Archive) multidex(resources *Archive, inBundle bool) []*model.Source {
	asked, beyondGap, misnamed := a.dexNames(inBundle)
	if len(asked)+len(beyondGap)+len(misnamed) == 0 {
		return a.withoutDex()
	}
	if repeated := a.repeatedName(); repeated != "" {
		defect := model.Defect{Kind: model.RepeatedEntry, Found: repeated, Uninstallable: a.Has("AndroidManifest.xml")}
		return []*model.Source{a.lostDex(a.Artifact, a.openDexEntries(asked), defect)}
	}
	sources := a.loadDex(a.openDexEntries(asked), resources)
	for _, defect := range []model.Defect{{Kind: model.DexGap, Entries: beyondGap}, {Kind: model.DexMisnamed, Entries: misnamed}} {
		if defect.In, defect.Expected = a.Artifact, dexName(len(asked)+1); len(defect.Entries) > 0 {
			sources = append(sources, a.lostDex(a.artifactOf(defect.Entries[0]), a.openDexEntries(defect.Entries), defect))
		}
	}
	return sources
}

// loadDex takes the entries in order. ART loses the first bad one and all after it.
func (a *Archive) loadDex(entries []dexEntry, resources *Archive) []*model.Source {
	var sources []*model.Source
	for i, d := range entries {
		reason := "it is damaged"
		if at := slices.IndexFunc(d.files, func(f *dex.File) bool { return f.Rejected != "" }); at >= 0 {
			reason = d.files[at].Rejected
		} else if d.files != nil {
			reopen := a.reopener(d.entry)
			for position, f := range d.files {
				sources = append(sources, a.dexSource(d.Artifact, position, f, reopen, resources))
				resources = nil
			}
			continue
		}
		lost := a.lostDex(d.Artifact, entries[i:], model.Defect{Kind: model.RejectedDex, Found: reason, Count: len(entries) - i - 1})
		if len(lost.Defects[0].Classes) > 0 {
			sources = append(sources, lost)
		}
		break
	}
	return sources
}

// reopener returns a function that reads an entry's dex files again, once for all of them.
func (a *Archive) reopener(entry string) func() []*dex.File {
	var files held[[]*dex.File]
	return func() []*dex.File {
		return *files.get(a.opener, nil, never, func() (*[]*dex.File, int64) {
			if a.file != nil && a.file.checkUnchanged() != nil {
				return new([]*dex.File), 0
			}
			return new(a.openDex(entry).files), 0
		})
	}
}

// dexLibrary names the archive without its version or its dex number.
func (a *Archive) dexLibrary() string {
	name := path.Base(strings.ReplaceAll(a.Name, `\`, "/"))
	if _, numbered := dexNumber(name); numbered {
		return "classes"
	}
	return splitFileName(strings.TrimSuffix(name, path.Ext(name))).Artifact
}

func (a *Archive) dexSource(file *model.Artifact, position int, f *dex.File, reopen func() []*dex.File, resources *Archive) *model.Source {
	name := file.Name
	if position > 0 {
		name += "#" + strconv.Itoa(position+1)
	}
	s := &model.Source{Name: name, Artifact: file, File: a.File, Library: a.dexLibrary(), Classes: f.Classes, DexVersion: f.Version, Shrunk: f.IsShrunk()}
	s.Content = newDexContent(a.opener, s, f, func() *dex.File {
		if files := reopen(); position < len(files) && slices.Equal(files[position].Classes, s.Classes) {
			return files[position]
		}
		return nil
	}, resources)
	return s
}

// lostDex returns a Source that stands for code that is never loaded.
func (a *Archive) lostDex(file *model.Artifact, entries []dexEntry, defect model.Defect) *model.Source {
	for _, d := range entries {
		for _, f := range d.files {
			defect.Classes = append(defect.Classes, f.Classes...)
		}
	}
	slices.SortFunc(defect.Classes, symbol.Compare)
	defect.Classes = slices.Compact(defect.Classes)
	return &model.Source{Name: file.Name, Artifact: file, File: a.File, Library: a.dexLibrary(), Defects: []model.Defect{defect}}
}

// withoutDex reads a directory, or a zip with no dex file. ART takes only resources from it.
func (a *Archive) withoutDex() []*model.Source {
	s := a.newSource()
	s.Content = newDexContent(a.opener, s, nil, func() *dex.File { return nil }, a)
	var dexFiles []string
	for i := range a.entries {
		if name := a.entries[i].Name; a.Format == Directory && strings.HasSuffix(name, ".dex") {
			dexFiles = append(dexFiles, name)
		}
	}
	if len(dexFiles) > 0 {
		s.Defects = a.lostDex(a.Artifact, a.openDexEntries(dexFiles), model.Defect{Kind: model.DexInDirectory, Entries: dexFiles}).Defects
	}
	if classes := a.LenientSource(8).Classes; len(classes) > 0 {
		s.Defects = append(s.Defects, model.Defect{Kind: model.ClassFilesOnART, Classes: classes})
	}
	return []*model.Source{s}
}
