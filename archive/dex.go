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
	name  string // as reports spell it
	entry string
	files []*dex.File
}

// openDex reads an entry, or with no entry the archive itself.
func (a *Archive) openDex(entry string) dexEntry {
	d, read := dexEntry{name: a.Name, entry: path.Base(a.Name)}, a.contents
	if entry != "" {
		d, read = dexEntry{name: a.nameOf(entry), entry: entry}, func() ([]byte, error) { return a.Read(entry) }
	}
	data, err := read()
	if err == nil {
		d.files, err = dex.Open(data)
	}
	if err != nil {
		a.opener.problem(d.name, errors.Unwrap(named(d.name, err)))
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
		message := fmt.Sprintf("Android cannot open %s, because it has two entries named %s", a.Name, repeated)
		s := a.lostDex(a.Name, a.openDexEntries(asked), unloadable("repeated entry", message, "pack it again with each name once", nil))
		if a.Has("AndroidManifest.xml") {
			s.Defects[0].Severity = model.Error // it cannot be installed
		}
		return []*model.Source{s}
	}
	sources := a.loadDex(a.openDexEntries(asked), resources)
	if len(beyondGap) > 0 {
		message := fmt.Sprintf("Android never loads %s of %s, because it stops at the missing %s", listOf(beyondGap), a.Name, dexName(len(asked)+1))
		defect := unloadable("multidex gap", message, "correct the step that repacks it, so that the dex files are numbered without a gap", nil)
		sources = append(sources, a.lostDex(a.nameOf(beyondGap[0]), a.openDexEntries(beyondGap), defect))
	}
	if len(misnamed) > 0 {
		message := fmt.Sprintf("Android never loads %s of %s, because it asks only for classes.dex, classes2.dex and so on", listOf(misnamed), a.Name)
		defect := unloadable("dex name", message, "correct the step that repacks it, so that it uses the next free name, "+dexName(len(asked)+1), nil)
		sources = append(sources, a.lostDex(a.nameOf(misnamed[0]), a.openDexEntries(misnamed), defect))
	}
	return sources
}

func listOf(names []string) string {
	switch len(names) {
	case 1:
		return names[0]
	case 2:
		return names[0] + " and " + names[1]
	}
	return fmt.Sprintf("%s and %d more dex files", names[0], len(names)-1)
}

// loadDex takes the entries in order. ART loses the first bad one and all after it.
func (a *Archive) loadDex(entries []dexEntry, resources *Archive) []*model.Source {
	var sources []*model.Source
	for i, d := range entries {
		reason := "it is damaged"
		if at := slices.IndexFunc(d.files, func(f *dex.File) bool { return f.Rejected != "" }); at >= 0 {
			reason = d.files[at].Rejected
		} else if d.files != nil {
			for position, f := range d.files {
				sources = append(sources, a.dexSource(d.name, position, f, resources))
				resources = nil
			}
			continue
		}
		message := fmt.Sprintf("Android rejects %s, because %s", d.name, reason)
		if i+1 < len(entries) {
			message += ", and never loads the dex files after it"
		}
		lost := a.lostDex(d.name, entries[i:], unloadable("rejected dex", message, "build it again with D8 or R8", nil))
		if len(lost.Defects[0].Classes) > 0 {
			sources = append(sources, lost)
		}
		break
	}
	return sources
}

// dexLibrary names the archive without its version or its dex number.
func (a *Archive) dexLibrary() string {
	name := path.Base(strings.ReplaceAll(a.Name, `\`, "/"))
	if _, numbered := dexNumber(name); numbered {
		return "classes"
	}
	return splitFileName(strings.TrimSuffix(name, path.Ext(name))).Artifact
}

func (a *Archive) dexSource(name string, position int, f *dex.File, resources *Archive) *model.Source {
	if position > 0 {
		name += "#" + strconv.Itoa(position+1)
	}
	s := &model.Source{Name: name, File: a.File, Library: a.dexLibrary(), Classes: f.Classes, DexVersion: f.Version}
	s.Content = newDexContent(a.opener, s, f, resources)
	return s
}

// lostDex returns a Source that stands for code that is never loaded.
func (a *Archive) lostDex(name string, entries []dexEntry, defect model.Defect) *model.Source {
	for _, d := range entries {
		for _, f := range d.files {
			defect.Classes = append(defect.Classes, f.Classes...)
		}
	}
	slices.SortFunc(defect.Classes, symbol.Compare)
	defect.Classes = slices.Compact(defect.Classes)
	return &model.Source{Name: name, File: a.File, Library: a.dexLibrary(), Defects: []model.Defect{defect}}
}

// withoutDex reads a directory, or a zip with no dex file. ART takes only resources from it.
func (a *Archive) withoutDex() []*model.Source {
	s := a.newSource()
	s.Content = newDexContent(a.opener, s, &dex.File{}, a)
	var dexFiles []string
	for i := range a.entries {
		if name := a.entries[i].Name; a.Format == Directory && strings.HasSuffix(name, ".dex") {
			dexFiles = append(dexFiles, name)
		}
	}
	if len(dexFiles) > 0 {
		message := fmt.Sprintf("Android loads no code from the directory %s, although it holds %s", a.Name, listOf(dexFiles))
		defect := unloadable("directory", message, "put the dex files themselves on the path", nil)
		s.Defects = a.lostDex(a.Name, a.openDexEntries(dexFiles), defect).Defects
	}
	if classes := a.LenientSource(8).Classes; len(classes) > 0 {
		message := a.Name + " holds class files, which Android does not load"
		s.Defects = append(s.Defects, unloadable("class files", message, "convert it to dex with D8", classes))
	}
	return []*model.Source{s}
}
