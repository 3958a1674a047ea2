package jvm

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	"github.com/cldoctor/cldoctor/internal/format/startscript"
	"github.com/cldoctor/cldoctor/internal/text/prose"
	"github.com/cldoctor/cldoctor/internal/text/textfile"
)

const (
	// mostAlike is how many programs of one class path are checked one by one. A larger toolbox is one deployable.
	mostAlike = 8
	// mostScripts bounds the work that a distribution can cause.
	mostScripts = 500
)

// program is what a start script starts.
type program struct {
	script string
	launch plan.Launch
	// leftOut has the paths that are not in the distribution.
	leftOut []string
	// absent has those of them that are jars, and should be.
	absent []string
}

// scriptFiles shows a distribution to the reader of scripts.
type scriptFiles struct {
	*archive.Archive
	sizes map[string]int64 // negative for a folder
}

func newScriptFiles(a *archive.Archive) scriptFiles {
	f := scriptFiles{a, map[string]int64{"": -1}}
	for e := range a.Entries() {
		if !plan.IsFolder(e.Name) {
			f.sizes[e.Name] = e.Size
		}
		for dir := path.Dir(e.Name); dir != "." && dir != "/" && f.sizes[dir] >= 0; dir = path.Dir(dir) {
			f.sizes[dir] = -1
		}
	}
	return f
}

func (f scriptFiles) Kind(name string) (kind fs.FileMode, found bool) {
	size, found := f.sizes[name]
	if size < 0 {
		kind = fs.ModeDir
	}
	return kind, found
}

func (f scriptFiles) Glob(pattern string) []string {
	return f.Files(func(name string) bool { return doublestar.MatchUnvalidated(pattern, name) })
}

func (f scriptFiles) Script(name string) string {
	if size := f.sizes[name]; size <= 0 || size > startscript.LargestScript {
		return ""
	}
	data, _ := f.Read(name) // a script that cannot be read starts nothing
	text, _ := textfile.Decode(data)
	return text
}

// scripts returns the files that may start a program: those in a bin, and those near the top.
func (d *distribution) scripts() []string {
	return d.Files(func(name string) bool {
		inner, extension := strings.TrimPrefix(name, d.home), path.Ext(name)
		inBin := path.Base(path.Dir(name)) == "bin" && !archive.HasExtension(name, ".bat", ".cmd", ".exe", ".jar", ".class")
		return (inBin || strings.Count(inner, "/") <= 1 && extension == ".sh" || !strings.Contains(inner, "/") && extension == "") && !d.isAside(name)
	})
}

// readScripts returns the programs. It sets unread if a script mentions java and yields none.
func (d *distribution) readScripts() (programs []program) {
	scripts := d.scripts()
	if len(scripts) == 0 {
		return nil
	}
	files := newScriptFiles(d.Archive)
	for i, script := range scripts {
		found := len(programs)
		if i < mostScripts {
			for _, command := range startscript.Read(files, script, strings.TrimSuffix("/"+path.Dir(script), "/bin")) {
				if p, isWhole := d.programOf(files, command); isWhole {
					p.script = script
					programs = append(programs, p)
				}
			}
		}
		if text := files.Script(script); len(programs) == found && strings.HasPrefix(text, "#!") && strings.Contains(strings.ToLower(text), "java") {
			d.unread = append(d.unread, script)
		}
	}
	return programs
}

// programOf reports whether the command can be read whole, and starts something in the distribution.
func (d *distribution) programOf(files scriptFiles, command startscript.Command) (p program, isWhole bool) {
	inside := func(name string) (string, bool) {
		if !path.IsAbs(name) {
			name = path.Join(command.Dir, name)
		}
		inner, found := strings.CutPrefix(path.Clean(name)+"/", startscript.Root+"/")
		return strings.TrimSuffix(inner, "/"), found
	}
	spell := strings.NewReplacer(startscript.Root, d.Name, startscript.Unknown, "...").Replace
	args := []string{"-cp", cmp.Or(command.ClassPath, ".")}
	for _, arg := range command.Args {
		if inner, found := inside(strings.TrimPrefix(arg, "@")); found && strings.HasPrefix(arg, "@") && files.Script(inner) != "" {
			args = append(args, plan.SplitArguments(files.Script(inner))...)
		} else if strings.HasPrefix(arg, "@") {
			p.leftOut = append(p.leftOut, spell(arg))
		} else if arg != startscript.Unknown {
			args = append(args, arg)
		} else {
			p.leftOut = append(p.leftOut, "what only running it would tell")
		}
	}
	launch := plan.ParseLaunch(args)
	if launch.MainModule != "" && command.ClassPath == "" && slices.Equal(launch.ClassPath, []string{"."}) {
		launch.ClassPath = nil
	}
	isWhole = launch.Starts && !slices.Contains(launch.Entries, "") && !strings.Contains(fmt.Sprint(launch.Inputs, launch.ClassPath, launch.ModulePath, launch.Entries), startscript.Unknown)
	for i, option := range launch.Unmodelled {
		launch.Unmodelled[i] = spell(option)
	}
	p.launch = launch.Relocated(func(name string) string {
		inner, found := inside(name)
		_, exists := files.Kind(inner)
		switch folder, base := path.Split(inner); {
		case found && base == "*":
			exists = len(d.FilesIn(folder, plan.IsWildcardJar)) > 0
		case found && inner == "":
			return d.Name
		case found && files.sizes[inner] < 0:
			exists = d.HasUnder(inner + "/")
		case found && !strings.Contains(inner, startscript.Unknown):
			if !exists && plan.IsWildcardJar(base) && !strings.Contains(base, "*") && !d.isAside(inner) {
				p.absent = append(p.absent, d.NameOf(inner))
			}
		}
		if !exists || !found {
			p.leftOut = append(p.leftOut, spell(name))
			return ""
		}
		return d.NameOf(inner)
	})
	l := p.launch
	return p, isWhole && (len(p.absent) > 0 || l.Jar != "" || len(l.ModulePath) > 0 || slices.ContainsFunc(l.ClassPath, d.holdsCode))
}

func (d *distribution) holdsCode(name string) bool {
	return strings.HasSuffix(name, "*") || plan.IsWildcardJar(name) || slices.ContainsFunc(d.Expand(name, plan.AsJava), func(e plan.Entry) bool { return e.HasClasses() })
}

// draftPrograms plans each program once, whichever scripts start it.
func (d *distribution) draftPrograms(programs []program) error {
	pathOf := func(p program) string { p.launch.Entries = nil; return fmt.Sprint(p.launch) }
	mains, seen := map[string][]string{}, map[string]bool{}
	for _, p := range programs {
		mains[pathOf(p)] = plan.Unique(append(mains[pathOf(p)], p.launch.Entries...))
	}
	for _, program := range programs {
		name, launch := d.NameOf(program.script), program.launch
		if all := mains[pathOf(program)]; len(all) > mostAlike {
			name, launch.Entries = d.NameOf(path.Join(path.Dir(program.script), "*")), all
		}
		if seen[fmt.Sprint(launch)] {
			continue
		}
		if seen[name] {
			name += " " + cmp.Or(cmp.Or(launch.Entries...), launch.MainModule, path.Base(launch.Jar))
		}
		seen[fmt.Sprint(launch)], seen[name] = true, true
		for _, jar := range program.absent {
			d.Fail(jar, fmt.Errorf("%s names it, but there is no such file; if the program needs none, list it under [lists.resource-archives]", program.script))
		}
		first := len(d.parts)
		if err := d.draftProgram(name, launch); err != nil {
			return err
		}
		for _, p := range d.parts[first:] {
			if p.Notef("the class path, the main class and the options are those of %s", name); len(program.leftOut) > 0 {
				p.Notef("of that script's command, this is left out: %s", prose.Some(plan.Unique(program.leftOut), 5))
			}
		}
	}
	return nil
}

func (d *distribution) draftProgram(name string, launch plan.Launch) error {
	entries := d.ExpandFlat(append(launch.Inputs, launch.ClassPath...), plan.AsJava)
	classes := launch.Entries
	launch.Entries = nil
	if first := len(d.parts); len(entries) == 1 && plan.ShapeOf(entries[0].Archive) == plan.BootArchive {
		_, err := d.DraftPackaged(entries)
		for _, p := range d.parts[first:] {
			p.Launch = p.Launch.With(launch)
		}
		return err
	}
	p := d.newPart(name, strings.TrimSuffix(path.Base(strings.TrimSuffix(filepath.ToSlash(name), "/*")), ".sh"))
	p.Launch, p.mainClasses, p.mainNamedBy = p.Launch.With(launch), classes, name
	var jar *plan.Entry
	if launch.Jar != "" && len(entries) > 0 {
		jar = &entries[0]
	}
	d.draftClassPath(p, entries, jar)
	return nil
}
