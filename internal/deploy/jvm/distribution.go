package jvm

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	"github.com/cldoctor/cldoctor/internal/text/prose"
)

// distribution is a folder, a zip or a tar that holds programs.
type distribution struct {
	*Planner
	*archive.Archive
	// home is the folder that has every file.
	home string
	// isBuild says that it is a build's directory, which has one program in several forms.
	isBuild bool
	// first is the position of its first part.
	first int
	// unread has the scripts whose java command could not be read, and notes what holds for all its programs.
	unread, notes []string
}

// openDistribution returns an input that is a container of jars rather than one of classes; nil for any other.
func (b *Planner) openDistribution(name string) *archive.Archive {
	a, err := b.Opener.Open(name)
	if err != nil || b.ToDex || b.LoaderContext != "" || a.Format == archive.Dex || a.IsJmod || plan.IsImage(a) || plan.ShapeOf(a) != plan.Plain {
		return nil
	}
	isForAndroid := func(name string) bool {
		return !strings.Contains(name, "/") && archive.HasExtension(name, ".apk", ".aab", ".apks", ".xapk", ".apkm", ".aar", ".dex") || name == "AndroidManifest.xml"
	}
	if a.Format == archive.Zip && !archive.HasExtension(name, ".zip") || a.First(isForAndroid) != "" {
		return nil
	}
	if a.First(isJavaArchive) == "" && len(plan.ClassRoots(a)) == 0 {
		return nil
	}
	return a
}

func isJavaArchive(name string) bool {
	return archive.HasExtension(name, ".jar", ".war", ".ear", ".jmod")
}

// draftDistribution plans the programs in it. It returns what is one class path, for the other inputs to join.
func (b *Planner) draftDistribution(a *archive.Archive) (loose []plan.Entry, err error) {
	container, err := b.containerOf(b.SettingsOf(a.Name))
	if err != nil {
		return nil, err
	}
	d := &distribution{Planner: b, Archive: a, first: len(b.parts)}
	d.findHome()
	if layers := d.bootLayers(); layers != nil {
		b.Mark(plan.Understood, plan.Entry{Archive: a})
		if plan.ShapeOf(layers) == plan.BootArchive {
			return b.DraftPackaged([]plan.Entry{{Archive: layers}})
		}
		d.Archive, d.home = layers, ""
	}
	var programs []program
	if container == nil && len(b.Config.Loaders) == 0 {
		programs = d.readScripts()
	}
	if len(programs) == 0 && d.isPlainFolder() {
		return b.DraftPackaged(plan.GivenAs(a.Name, b.ExpandInput(a.Name)))
	}
	b.Give(d.Archive)
	if err := d.draftPrograms(programs); err != nil {
		return nil, err
	}
	if loose, err = d.draftRest(); err != nil {
		return nil, err
	}
	// A folder of jars may be one part of a class path, as a job's jars are.
	isPart := container != nil || len(b.Config.Loaders) > 0 || d.Format == archive.Directory && !d.isBuild && len(d.jars("*")) == len(loose) && len(loose) > 1
	if len(loose) > 0 && !isPart {
		p := b.newPart(a.Name, asWhole(a).Library)
		var jar *plan.Entry
		if len(loose) == 1 {
			jar, p.Identity = &loose[0], asWhole(loose[0].Archive).Library
		}
		b.draftClassPath(p, loose, jar)
		loose = nil
	}
	if d.noteLeftOut(loose); len(loose) > 0 {
		b.Notes = append(b.Notes, d.notes...)
	}
	for _, p := range b.parts[d.first:] {
		for _, note := range d.notes {
			p.Notef("%s", note)
		}
		p.distribution = a.Name
	}
	for i, e := range loose {
		if e.Group != 0 {
			loose[i].Given = d.NameOf(path.Join(path.Dir(e.Inner), "*"))
		}
	}
	return loose, nil
}

func (d *distribution) findHome() {
	files := d.Files(func(name string) bool { return !strings.HasPrefix(name, "__MACOSX/") })
	if d.home = ""; len(files) > 0 {
		d.home, _ = path.Split(files[0])
	}
	for d.home != "" && !strings.HasPrefix(files[len(files)-1], d.home) {
		d.home, _ = path.Split(strings.TrimSuffix(d.home, "/"))
	}
	if roots := plan.ClassRoots(d.Archive); len(roots) > 0 && strings.HasPrefix(d.home, roots[0]+"/") {
		d.home, _ = path.Split(roots[0])
	}
	d.isBuild = d.Format == archive.Directory && len(d.classFolders()) > 0
}

// classFolders returns the folders into which a build compiles the program.
func (d *distribution) classFolders() (folders []string) {
	for _, root := range plan.ClassRoots(d.Archive) {
		if inner := strings.TrimPrefix(root, d.home); plan.MatchesAny(d.Config.List("class-folders"), inner) {
			folders = append(folders, root+"/")
		}
	}
	return folders
}

// unpacked returns the class folders that none of the jars was made from.
func (d *distribution) unpacked(jars []plan.Entry) []plan.Entry {
	return slices.DeleteFunc(d.OpenNested(d.Archive, d.classFolders()...), func(folder plan.Entry) bool {
		return slices.ContainsFunc(jars, func(jar plan.Entry) bool { return jar.Has(folder.First(archive.IsClass)) })
	})
}

// isPlainFolder reports whether it is a set of jars, or classes, and nothing more.
func (d *distribution) isPlainFolder() bool {
	if d.Format != archive.Directory || d.IsMerged() || d.isBuild {
		return false
	}
	if d.HasClasses() && len(plan.ClassRoots(d.Archive)) == 0 {
		return len(d.libraries()) == 0
	}
	return d.First(func(name string) bool { return isJavaArchive(name) && strings.Contains(name, "/") }) == ""
}

// isAside reports whether a file is no part of any program.
func (d *distribution) isAside(name string) bool {
	name = strings.TrimPrefix(name, d.home)
	return plan.MatchesAny(d.Config.List("on-demand-archives"), name) || plan.MatchesAny(d.Config.List("resource-archives"), name) ||
		d.isBuild && plan.MatchesAny(d.Config.List("build-byproducts"), name)
}

// jars returns the archives that match a glob from home on.
func (d *distribution) jars(globs ...string) []string {
	return d.Files(func(name string) bool {
		return isJavaArchive(name) && plan.MatchesAny(globs, strings.TrimPrefix(name, d.home)) && !d.isAside(name)
	})
}

func (d *distribution) libraries() []string { return d.jars(d.Config.List("class-path-folders")...) }

// loaded returns the names of what the parts so far and the entries have.
func (d *distribution) loaded(entries ...plan.Entry) map[string]bool {
	names := map[string]bool{}
	loaders := []*loader{{Loader: d.bareLoader(), entries: entries}}
	for _, p := range d.parts[d.first:] {
		loaders = append(loaders, p.loaders...)
		for _, name := range slices.Concat(p.Launch.Agents, p.Launch.BootPath, []string{p.Name}) {
			names[name] = true
		}
	}
	for _, l := range loaders {
		for _, e := range slices.Concat(l.modules, d.searchPath(l, oldestGuess)) {
			names[e.Name] = true
		}
	}
	return names
}

// unloaded opens those of the archives that no loader has yet.
func (d *distribution) unloaded(names []string, beside ...plan.Entry) []plan.Entry {
	loaded := d.loaded(beside...)
	return d.OpenNested(d.Archive, slices.DeleteFunc(slices.Clone(names), func(name string) bool { return loaded[d.NameOf(name)] })...)
}

// draftRest plans what no script starts. A build's directory is checked in the most finished form that it has.
func (d *distribution) draftRest() ([]plan.Entry, error) {
	isDone := func() bool { return d.isBuild && len(d.parts) > d.first }
	if !isDone() {
		if loose, err := d.draftPackages(); err != nil || len(loose) > 0 {
			return loose, err
		}
	}
	if isDone() {
		return nil, nil
	}
	if len(d.parts) > d.first && d.parts[d.first].Launch.Starts {
		d.addLaunched()
		return nil, nil
	}
	top := d.unloaded(d.jars("*"))
	if d.isBuild {
		top = d.withoutSuperseded(append(top, d.unloaded(d.jars("libs/*"))...))
	}
	starters := d.starters(top)
	if len(d.unpacked(top)) > 0 && !slices.ContainsFunc(starters, func(e plan.Entry) bool { return e.Attribute("Class-Path") != "" }) {
		starters = nil // the jars are the libraries of the classes
	}
	if len(starters) == 0 || len(starters) == 1 && len(d.parts) == d.first {
		return d.classPath(top, starters), nil
	}
	for _, jar := range starters {
		if err := d.DraftLoose(jar.Name, [][]plan.Entry{{jar}}, nil); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// draftPackages plans the archives and folders that bring their own loaders, and a build's packed distribution.
func (d *distribution) draftPackages() (loose []plan.Entry, err error) {
	var names []string
	for e := range d.Entries() {
		for _, marker := range []string{"/WEB-INF/", "/BOOT-INF/"} {
			if folder, _, found := strings.Cut(e.Name, marker); found && !d.Has(folder+".war") && !d.isAside(e.Name) && (archive.IsClass(e.Name) || isJavaArchive(e.Name)) {
				names = append(names, folder+"/")
			}
		}
	}
	for _, e := range d.unloaded(append(d.jars("**"), plan.Unique(names)...)) {
		if plan.ShapeOf(e.Archive) == plan.Plain {
			continue
		}
		if _, err := d.DraftPackaged([]plan.Entry{e}); err != nil {
			return nil, err
		}
	}
	seen := map[string]bool{}
	for _, name := range d.Files(func(name string) bool {
		return d.isBuild && plan.MatchesAny([]string{"{,distributions/}*.{zip,tar,tar.gz,tgz}"}, strings.TrimPrefix(name, d.home))
	}) {
		stem := strings.TrimSuffix(strings.TrimSuffix(name, path.Ext(name)), ".tar")
		if a := d.openDistribution(d.NameOf(name)); a != nil && !seen[stem] {
			rest, err := d.draftDistribution(a)
			if seen[stem], loose = true, append(loose, rest...); err != nil {
				return nil, err
			}
		}
	}
	return loose, nil
}

// starters returns the jars that java -jar can start with all that they need, if they account for those at the top.
func (d *distribution) starters(top []plan.Entry) (jars []plan.Entry) {
	libraries := d.libraries()
	for _, e := range d.unloaded(d.jars("**")) {
		isTop := slices.ContainsFunc(top, func(other plan.Entry) bool { return other.Name == e.Name })
		if home, _ := d.quarkusHome(e); home != nil && d.isBuild {
			return []plan.Entry{e}
		}
		switch {
		case d.isBuild && isTop && len(libraries) == len(d.jars("libs/*")):
		case e.MainClass() == "", len(d.searchPath(&loader{Loader: d.bareLoader(), entries: []plan.Entry{e}}, oldestGuess)) == 1:
			continue
		case d.isBuild && !isTop, !isTop && slices.Contains(libraries, e.Inner) && len(d.unloaded(libraries, e)) > 0:
			continue // a library with a main class
		}
		jars = append(jars, e)
	}
	for i := len(jars) - 1; i >= 0; i-- {
		if d.loaded(slices.Delete(slices.Clone(jars), i, i+1)...)[jars[i].Name] {
			jars = slices.Delete(jars, i, i+1)
		}
	}
	if loaded := d.loaded(jars...); slices.ContainsFunc(top, func(e plan.Entry) bool { return !loaded[e.Name] && e.HasClasses() }) {
		return nil
	}
	return jars
}

// classPath returns the one class path of a distribution that has no script.
func (d *distribution) classPath(top, starters []plan.Entry) []plan.Entry {
	if len(starters) == 1 {
		if starters[0].Attribute("Class-Path") != "" {
			d.notes = append(d.notes, "the class path and the main class are those of the manifest of "+starters[0].Name)
		}
		return starters
	}
	var own []plan.Entry
	switch {
	case d.HasClasses() && len(plan.ClassRoots(d.Archive)) == 0:
		own = []plan.Entry{{Archive: d.Archive, Own: true}}
	case len(d.unpacked(top)) > 0:
		own = d.unpacked(top)
	case len(top) == 1 && len(d.libraries()) > 0:
		own, top = top, nil
	}
	jars := d.Distinct(append(top, d.unloaded(d.libraries(), own...)...))
	if all := d.jars("**"); len(own)+len(jars) == 0 && len(all) > 0 && path.Dir(all[0]) == path.Dir(all[len(all)-1]) {
		jars = d.unloaded(all)
	}
	if sorter := d.jars(d.Config.List("sorted-distributions")...); len(sorter) > 0 {
		d.notes = append(d.notes, "the jars of "+d.Name+" are sorted by name, as the runtime of "+path.Base(sorter[0])+" sorts them")
	} else if d.Unordered(jars); len(jars) > 1 {
		d.notes = append(d.notes, "no start script or manifest that could be read gives the jars of "+d.Name+" an order, so they have none")
	}
	return append(own, jars...)
}

// addLaunched covers the libraries that no script names. If that is all of a folder, the
// programs are launchers. A few may be for a script that could not be read; else they are refused.
func (d *distribution) addLaunched() {
	libraries := d.libraries()
	left, used := d.unloaded(libraries), map[string]bool{}
	for _, name := range libraries {
		used[path.Dir(name)] = used[path.Dir(name)] || !slices.ContainsFunc(left, func(e plan.Entry) bool { return e.Inner == name })
	}
	launched := d.Unordered(slices.DeleteFunc(slices.Clone(left), func(e plan.Entry) bool { return used[path.Dir(e.Inner)] }))
	for _, p := range d.parts[d.first:] {
		if len(launched) > 0 && len(p.loaders) == 1 {
			p.add("launched", d.Kind("parent-first"), p.loaders[0], slices.Clone(launched))
			if p.main != nil && p.main.MainClass() != "" {
				p.mainClasses = []string{p.main.MainClass()}
			}
			p.reflective, p.mainClasses = true, append(p.mainClasses, d.namedInSettings(launched)...)
			p.Notef("its command does not name the jars in %s, so it is taken to load them itself, in no order", d.NameOf(path.Dir(launched[0].Inner)))
		}
	}
	if len(left) > len(launched) && len(d.unread) > 0 {
		p := d.newPart(d.Name, "lib")
		d.draftClassPath(p, d.Unordered(d.OpenNested(d.Archive, libraries...)), nil)
		p.Notef("these are all the libraries, in no order, for the scripts that could not be read")
	}
}

var qualifiedName = regexp.MustCompile(`\w+(\.\w+)+`)

// namedInSettings returns the classes of the jars that a settings file beside the scripts names, as a launcher's names what it starts.
func (d *distribution) namedInSettings(jars []plan.Entry) (classes []string) {
	files := newScriptFiles(d.Archive)
	for _, file := range d.FilesIn(d.home+"bin/", func(name string) bool { return archive.HasExtension(name, ".conf", ".cfg", ".ini", ".properties") }) {
		for _, name := range plan.Unique(qualifiedName.FindAllString(files.Script(file), -1)) {
			if slices.ContainsFunc(jars, func(jar plan.Entry) bool { return jar.Has(strings.ReplaceAll(name, ".", "/") + ".class") }) {
				classes = append(classes, name)
			}
		}
	}
	return classes
}

// withoutSuperseded drops each jar whose classes a larger one has too, as a shaded jar has those of the plain one.
func (d *distribution) withoutSuperseded(jars []plan.Entry) []plan.Entry {
	return slices.DeleteFunc(slices.Clone(jars), func(e plan.Entry) bool {
		classes := e.Files(archive.IsClass)
		return len(classes) == 0 || e.Attribute("Class-Path") == "" && slices.ContainsFunc(jars, func(other plan.Entry) bool {
			all := other.Files(archive.IsClass)
			return cmp.Or(len(all)-len(classes), strings.Compare(other.Name, e.Name)) > 0 &&
				!slices.ContainsFunc(classes, func(class string) bool { _, has := slices.BinarySearch(all, class); return !has })
		})
	})
}

// noteLeftOut names the archives that are passed over by design, so that they are not refused.
func (d *distribution) noteLeftOut(loose []plan.Entry) {
	if len(d.unread) > 0 {
		d.notes = append(d.notes, "no java command could be read from "+prose.Some(d.unread, 3))
	}
	loaded := d.loaded(loose...)
	var left []string
	for _, name := range d.Files(plan.IsArchiveName) {
		if !loaded[d.NameOf(name)] && (d.isAside(name) || d.isBuild && len(loaded) > 0) {
			d.Excuse(d.NameOf(name))
			left = append(left, name)
		}
	}
	for _, root := range plan.ClassRoots(d.Archive) {
		if d.isBuild || d.isAside(root+"/") {
			d.Excuse(d.NameOf(root))
		}
	}
	if len(left) > 0 {
		d.notes = append(d.notes, "these are taken to be optional, or other forms of the program, and are not checked: "+prose.Some(left, 3))
	}
}
