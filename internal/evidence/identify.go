package evidence

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/format/osgi"
	"github.com/cldoctor/cldoctor/model"
)

// release is a jar in a repository.
type release struct {
	model.Coordinates
	classifier string
	file
}

// stemOf returns the jar's file name without its extension.
func stemOf(source *model.Source) string {
	name := path.Base(filepath.ToSlash(source.Name))
	return strings.TrimSuffix(name, path.Ext(name))
}

func isNested(source *model.Source) bool {
	return source.Artifact != nil && source.Artifact.Parent != nil
}

// repositoryAround returns the repository that a jar lies in, if it does.
func (r *Repositories) repositoryAround(source *model.Source) (layout, bool) {
	file, err := filepath.Abs(source.File)
	if err != nil || source.File == "" || isNested(source) {
		return layout{}, false
	}
	up := func(levels int) string { return filepath.Join(file, strings.Repeat("../", levels)) }
	if filepath.Base(up(5)) == "files-2.1" {
		return layout{up(5), true}, true
	}
	stem := filepath.Base(up(2)) + "-" + filepath.Base(up(1))
	isKnown := func(s *store) bool { return s.groupOfFile(source) != nil }
	if !strings.HasPrefix(filepath.Base(file), stem) || slices.ContainsFunc(r.stores, isKnown) {
		return layout{}, false
	}
	beside := r.pomAt(filepath.Join(up(1), stem+".pom"))
	if beside == nil {
		return layout{}, false
	}
	return layout{root: up(4 + strings.Count(beside.Group(), "."))}, true
}

// identify finds the release that a jar is a copy of: one of its name and its size. It may be nil.
func (r *Repositories) identify(j *contents) *release {
	if len(r.all()) == 0 || j.Size() == 0 {
		return nil
	}
	names := namesOf(j)
	try := func(groups func(*store) []string) *release {
		for _, s := range r.stores {
			for _, group := range groups(s) {
				if found := s.match(group, names, j.Size()); found != nil {
					return found
				}
			}
		}
		return nil
	}
	if found := try(func(s *store) []string { return append(s.groupOfFile(j.source), likelyGroups(j, names)...) }); found != nil || j.described {
		return found
	}
	words := distinctiveWords(j, names)
	return try(func(s *store) []string { return s.groupsLike(words) })
}

// fileName is one way to read a jar's name.
type fileName struct {
	group, artifact string
	// rest is the version and the classifier; empty if the name has neither.
	rest string
}

// namesOf cuts a file name wherever a version may start. Some packagers put the group in front.
func namesOf(j *contents) []fileName {
	stem := stemOf(j.source)
	var names []fileName
	add := func(artifact, rest string) {
		names = append(names, fileName{"", artifact, rest})
		if dot := strings.LastIndexByte(artifact, '.'); dot > 0 {
			names = append(names, fileName{artifact[:dot], artifact[dot+1:], rest})
		}
	}
	for i := 1; i+1 < len(stem); i++ {
		if stem[i] == '-' && (isDigit(stem[i+1]) || i+2 < len(stem) && isDigit(stem[i+2])) {
			add(stem[:i], stem[i+1:])
		}
	}
	if len(names) == 0 {
		add(stem, "")
	}
	if c := j.stated; c.Artifact != "" && !slices.ContainsFunc(names, func(n fileName) bool { return n.artifact == c.Artifact }) {
		names = append(names, fileName{c.Group, c.Artifact, c.Version})
	}
	return names
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func (s *store) match(group string, names []fileName, size int64) *release {
	for _, name := range names {
		for _, version := range s.versions(group, name.artifact) {
			suffix, named := strings.CutPrefix(name.rest, version)
			if name.rest != "" && (!named || suffix != "" && suffix[0] != '-') {
				continue
			}
			c := model.Coordinates{Group: group, Artifact: name.artifact, Version: version}
			if file := s.find(c, suffix+".jar"); file.size == size {
				return &release{c, strings.TrimPrefix(suffix, "-"), file}
			}
		}
	}
	return nil
}

// groupOfFile returns the group that a jar's place in this repository gives it, if it has one.
func (s *store) groupOfFile(source *model.Source) []string {
	file, _ := filepath.Abs(source.File)
	below, inside := strings.CutPrefix(file, s.root+string(filepath.Separator))
	names := strings.Split(below, string(filepath.Separator))
	switch {
	case !inside || len(names) < 4:
		return nil
	case s.gradle:
		return names[:1]
	}
	return []string{strings.Join(names[:len(names)-3], ".")}
}

// likelyGroups are those that the jar states, and the starts of the names that it goes by.
func likelyGroups(j *contents, names []fileName) []string {
	groups := []string{j.stated.Group}
	for _, name := range names {
		groups = append(groups, name.group, name.artifact)
	}
	for _, name := range dottedNames(j) {
		segments := strings.Split(name, ".")
		for n := min(len(segments), 5); n > 0; n-- {
			groups = append(groups, strings.Join(segments[:n], "."))
		}
	}
	return distinct(groups)
}

func dottedNames(j *contents) []string {
	names := []string{j.Attribute("Automatic-Module-Name"), osgi.SymbolicName(j.Attribute("Bundle-SymbolicName"))}
	for _, pkg := range j.topPackages() {
		names = append(names, strings.ReplaceAll(pkg, "/", "."))
	}
	return names
}

// distinctiveWords are those that the jar's group is likely to hold.
func distinctiveWords(j *contents, names []fileName) []string {
	var all []string
	for _, name := range names {
		all = append(all, words(name.artifact)...)
	}
	for _, name := range dottedNames(j) {
		segments := strings.Split(name, ".")
		all = append(all, segments[:min(len(segments), 3)]...)
	}
	return slices.DeleteFunc(distinct(all), func(word string) bool { return len(word) < 2 || isTopLevelDomain(word) && len(word) > 2 })
}

// distinct drops repeats and the empty string, and keeps the order.
func distinct(items []string) []string {
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(items, func(item string) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}
