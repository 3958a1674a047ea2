package buildfile

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/format/classfile"
	"github.com/cldoctor/cldoctor/model"
)

// traceChains finds the line of each call whose source is in the repository.
// Only the classes of packages that have a folder there are read again.
func (a *annotator) traceChains(finding *model.Finding, deployables []*model.Deployable) {
	at := slices.IndexFunc(deployables, func(d *model.Deployable) bool { return d.Name == finding.Deployable })
	for i := 0; at >= 0 && i < len(finding.Failures); i++ {
		failure := &finding.Failures[i]
		steps := failure.PlacedSteps()
		callees := failure.Steps(min(1, len(steps)), len(steps))
		for step, method := range steps {
			nextClass, nextMember := failure.Class, failure.Member
			if step < len(callees) {
				nextClass, nextMember = splitMethod(callees[step])
			}
			class, member := splitMethod(method)
			source := memo(a.classes, finding.Deployable+"\x00"+class, func() classSource { return a.sourceOf(deployables[at].Newest(), class) })
			if source.doc == nil {
				continue
			}
			if line := source.lines.Of(member, model.ClassName(nextClass), nextMember); line > 0 && line <= len(source.doc.lineStarts) {
				if failure.Places == nil {
					failure.Places = make([]*model.Location, len(steps))
				}
				failure.Places[step] = a.location(source.doc.wholeLine(line))
			}
		}
	}
}

// splitMethod takes a step of a chain: p.C.m(I)V.
func splitMethod(method string) (class, member string) {
	name, _, _ := strings.Cut(method, "(")
	dot := strings.LastIndexByte(name, '.')
	return name[:max(dot, 0)], method[dot+1:]
}

// classSource is the file that a class was compiled from. Its doc is nil if that is not at hand.
type classSource struct {
	doc   *document
	lines *classfile.Lines
}

func (a *annotator) sourceOf(g *model.Graph, class string) classSource {
	path := strings.ReplaceAll(class, ".", "/")
	folders := memo(a.folders, filepath.Dir(path), func() []string { return a.packageFolders(filepath.Dir(path)) })
	if len(folders) == 0 {
		return classSource{}
	}
	for _, l := range g.Loaders {
		source := g.Lookup(l, model.ClassName(class)).Source
		if source == nil {
			continue
		}
		packaged, readable := source.Content.(model.Packaged)
		if !readable {
			continue
		}
		lines := classfile.ReadLines(packaged.Metadata(path + ".class"))
		if lines == nil {
			continue
		}
		// Where modules have namesakes, the one that holds the class file comes first.
		home := nearest(realPath(a.workDir, source.File), buildFileNames...)
		near := slices.DeleteFunc(slices.Clone(folders), func(folder string) bool { return home == "" || !isWithin(home, folder) })
		for _, folder := range append(near, folders...) {
			if doc := a.read(filepath.Join(folder, jarName(lines.SourceFile))); doc != nil {
				return classSource{doc, lines}
			}
		}
	}
	return classSource{}
}

// packageFolders returns the folders of a package under src and src/SET/LANGUAGE of every module.
func (a *annotator) packageFolders(pkg string) (folders []string) {
	if a.sourceRoots == nil {
		homes := []string{a.workDir, a.root}
		for _, m := range a.withChildren(append(a.modulesAround(a.workDir), a.module, a.moduleAt(a.root))) {
			homes = append(homes, filepath.Dir(m.buildFile))
		}
		for _, home := range homes {
			if src := filepath.Join(home, "src"); !slices.Contains(a.sourceRoots, src) {
				a.sourceRoots = append(a.sourceRoots, src)
				for _, set := range a.subdirectories(src) {
					a.sourceRoots = append(a.sourceRoots, a.subdirectories(set)...)
				}
			}
		}
	}
	for _, root := range a.sourceRoots {
		if folder := filepath.Join(root, pkg); exists(folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}
