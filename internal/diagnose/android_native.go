package diagnose

import (
	"maps"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/format/elfdeps"
	"github.com/cldoctor/cldoctor/internal/format/r8map"
	"github.com/cldoctor/cldoctor/internal/link"
	"github.com/cldoctor/cldoctor/model"
)

const unsatisfiedLink = "UnsatisfiedLinkError"

func isLoadLibrary(ref code.Ref) bool { return ref.Name.String() == "loadLibrary" }

// checkNativeLibraries finds those that code or other libraries need, and an ABI lacks.
func (n *needs) checkNativeLibraries() {
	native, loads := n.graph.Native, map[string][]model.Failure{}
	for _, site := range slices.Concat(
		n.sitesOf(model.ClassName("java.lang.System"), isLoadLibrary, isCall), n.sitesOf(model.ClassName("java.lang.Runtime"), isLoadLibrary, isCall),
	) {
		failure, names := n.failureAt(site, unsatisfiedLink)
		for _, name := range names {
			file := "lib" + name.String() + ".so"
			loads[file] = append(loads[file], failure)
		}
	}
	abis := slices.Sorted(maps.Keys(native.ABIs))
	for _, file := range slices.Sorted(maps.Keys(loads)) {
		lacking := slices.DeleteFunc(slices.Clone(abis), func(abi string) bool { _, has := native.ABIs[abi][file]; return has })
		if (len(lacking) > 0 || len(abis) == 0) && !slices.Contains(native.OfDevice, file) {
			failure := surest(loads[file], unsatisfiedLink)
			// A library that no ABI has may be an optional one.
			failure.Differs = len(lacking) < len(abis)
			n.reportNative(model.Defect{Kind: model.AbsentLibrary, Found: file, Entries: lacking, Count: len(abis)}, failure)
		}
	}
	type need struct{ of, file string }
	var all []need
	lacking, failures := map[need][]string{}, map[need][]model.Failure{}
	for _, abi := range abis {
		libraries := native.ABIs[abi]
		for _, of := range slices.Sorted(maps.Keys(libraries)) {
			for _, file := range n.absentFor(libraries[of], libraries) {
				key := need{of, file}
				if lacking[key] == nil {
					all = append(all, key)
				}
				lacking[key] = append(lacking[key], abi)
				for _, loaded := range dependants(of, libraries) {
					failures[key] = append(failures[key], loads[loaded]...)
				}
			}
		}
	}
	for _, key := range all {
		d := model.Defect{Kind: model.AbsentLibrary, Found: key.file, Expected: key.of, Entries: lacking[key], Count: len(abis)}
		n.reportNative(d, surest(failures[key], unsatisfiedLink))
	}
}

// absentFor returns what a library needs and neither the device nor its ABI has.
func (n *needs) absentFor(library *elfdeps.Library, packed map[string]*elfdeps.Library) []string {
	if library == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(library.Needed))), func(file string) bool {
		// The linker also takes a library that is already loaded under that name.
		_, has := packed[file]
		for _, other := range packed {
			has = has || other != nil && other.Soname == file
		}
		return has || slices.Contains(n.graph.Native.OfDevice, file)
	})
}

// dependants returns a library and those that need it, directly or not.
func dependants(file string, packed map[string]*elfdeps.Library) []string {
	files, names := []string{file}, slices.Sorted(maps.Keys(packed))
	for i := 0; i < len(files); i++ {
		for _, name := range names {
			if packed[name] != nil && slices.Contains(packed[name].Needed, files[i]) && !slices.Contains(files, name) {
				files = append(files, name)
			}
		}
	}
	return files
}

// reportNative puts the defect down to the app as a whole.
func (n *needs) reportNative(d model.Defect, failure model.Failure) {
	for _, l := range n.graph.Loaders {
		for _, e := range l.Path {
			if e.Source.APK != nil && !e.Source.APK.IsTest {
				d.Loader, d.Sources, d.Failure = l, []*model.Source{e.Source}, &failure
				n.defects = append(n.defects, d)
				return
			}
		}
	}
}

// jniMethod is a method as the name of its function gives it.
type jniMethod struct{ class, name string }

// exports is what the libraries of all ABIs offer.
type exports struct {
	// holders has the library of each method.
	holders map[jniMethod]string
	// mayRegister says that a library can bind methods under names that it does not export.
	mayRegister bool
}

func exportsOf(native *model.NativeCode) exports {
	e := exports{holders: map[jniMethod]string{}}
	for _, abi := range slices.Sorted(maps.Keys(native.ABIs)) {
		for _, file := range slices.Sorted(maps.Keys(native.ABIs[abi])) {
			library := native.ABIs[abi][file]
			if e.mayRegister = e.mayRegister || library == nil || library.HasOnLoad; library == nil {
				continue
			}
			for _, function := range library.Functions {
				class, name := elfdeps.Method(function)
				e.holders[jniMethod{class, name}] = file
			}
		}
	}
	return e
}

// checkNativeMethods finds those that have no function, while a library has one under the name that they have lost.
func (n *needs) checkNativeMethods() {
	e := exportsOf(n.graph.Native)
	if len(e.holders) == 0 {
		return
	}
	var unbound []link.Member
	spare := maps.Clone(e.holders)
	for c := range n.classes {
		for at, m := range c.Methods {
			if !m.Access.Has(model.Native) {
				continue
			}
			key := jniMethod{c.Named().Binary(), m.Name.String()}
			if delete(spare, key); e.holders[key] == "" {
				unbound = append(unbound, c.MemberAt(at))
			}
		}
	}
	ordered := slices.SortedFunc(maps.Keys(spare), func(a, b jniMethod) int { return strings.Compare(a.class+" "+a.name, b.class+" "+b.name) })
	for len(unbound) > 0 {
		c, count := unbound[0].Owner(), 1
		for count < len(unbound) && unbound[count].Owner() == c {
			count++
		}
		n.checkNativeClass(unbound[:count], ordered, e)
		unbound = unbound[count:]
	}
}

// checkNativeClass takes the unbound methods of one class.
func (n *needs) checkNativeClass(methods []link.Member, spare []jniMethod, e exports) {
	c := methods[0].Owner()
	d, calls := at(model.RenamedNative, c), map[code.Ref]bool{}
	for _, m := range methods {
		if former, known := n.formerName(m, spare, e.mayRegister); known {
			d.Found, d.Expected, d.Entries = former.class, e.holders[former], append(d.Entries, former.name)
			calls[code.Ref{Class: c.Named(), Name: m.Method().Name, Desc: m.Method().Desc}] = true
		}
	}
	if len(calls) > 0 {
		failure := n.surest(n.sitesOf(c.Named(), func(ref code.Ref) bool { return calls[ref] }, isCall), unsatisfiedLink)
		failure.Class, d.Failure = n.title(c), &failure
		n.defects = append(n.defects, d)
	}
}

// formerName goes by the mapping. Without one, a function must fit in all but a name that a shrinker or its author may have changed.
func (n *needs) formerName(m link.Member, spare []jniMethod, mayRegister bool) (jniMethod, bool) {
	c := m.Owner()
	now := jniMethod{c.Named().Binary(), m.Method().Name.String()}
	name, _ := r8map.SplitMember(n.graph.MemberTitle(c.Named(), m.Method(), c.Copy().Source))
	if original := (jniMethod{n.title(c), name}); original != now {
		return original, slices.Contains(spare, original)
	}
	const longestMadeUp = 2
	classMadeUp, nameMadeUp := shortName.MatchString(now.class), len(now.name) <= longestMadeUp
	for _, former := range spare {
		classLost := !n.survey.Resolve(c, model.ClassName(former.class)).Exists()
		switch {
		case classLost && former.name == now.name && (classMadeUp || !mayRegister),
			nameMadeUp && !mayRegister && (former.class == now.class || classLost && classMadeUp):
			return former, true
		}
	}
	return now, false
}
