package android

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	"github.com/cldoctor/cldoctor/internal/format/r8map"
	"github.com/cldoctor/cldoctor/model"
)

// renamer gives one finding its original names.
type renamer struct {
	*part
	// renamed has what was changed, to change the prose in the same way.
	renamed map[string]string
}

func (p *part) rename(f *model.Finding) {
	if !slices.ContainsFunc(p.apks, func(k *apk) bool { return k.mapping != nil }) {
		return
	}
	r := renamer{p, map[string]string{}}
	f.Classes, f.Changes, f.Failures = slices.Clone(f.Classes), slices.Clone(f.Changes), slices.Clone(f.Failures)
	for i, class := range f.Classes {
		f.Classes[i] = r.class(p.mappingFor(class, f.Sources...), class)
	}
	slices.Sort(f.Classes)
	f.Classes = slices.Compact(f.Classes)
	for i := range f.Changes {
		c := &f.Changes[i]
		c.OnlyLoaded, c.OnlyHidden = r.items(c.Loaded, c.Class, c.OnlyLoaded), r.items(c.Hidden, c.Class, c.OnlyHidden)
		c.Class = r.class(p.mappingFor(c.Class, f.Sources...), c.Class)
	}
	for i := range f.Failures {
		r.failure(&f.Failures[i])
	}
	reword(f, r.prose)
}

// mappingFor returns the mapping of the first source whose APK has the class.
// A class that none of them has was named by the first.
func (p *part) mappingFor(class string, sources ...string) *r8map.Mapping {
	var near []*apk
	for _, source := range sources {
		if k := p.holders[source]; k != nil {
			near = append(near, k)
		}
	}
	for _, k := range slices.Concat(near, p.apks) {
		if _, found := k.find(model.ClassName(class)); found || k.mapping.Original(class) != class {
			return k.mapping
		}
	}
	return nil
}

func (r renamer) class(names *r8map.Mapping, class string) string {
	original := names.Original(class)
	if original != class {
		r.renamed[class] = original
	}
	return original
}

func (r renamer) failure(f *model.Failure) {
	names := r.mappingFor(f.Class, f.Source)
	if f.Member != "" {
		member := r.member(names, f.Class, f.Member)
		oldName, _ := r8map.SplitMember(f.Member)
		newName, _ := r8map.SplitMember(member)
		r.renamed[f.Class+"."+oldName], f.Member = names.Original(f.Class)+"."+newName, member
	}
	f.Class = r.class(names, f.Class)
	names = r.mappingFor(f.From, f.Source)
	if f.Method != "" {
		f.Method = r.member(names, f.From, f.Method)
	}
	f.From, f.Chain = r.class(names, f.From), slices.Clone(f.Chain)
	for i, frame := range f.Chain {
		name, _ := r8map.SplitMember(frame)
		if dot := strings.LastIndexByte(name, '.'); dot > 0 && name != frame {
			class := frame[:dot]
			names := r.mappingFor(class, f.Source)
			f.Chain[i] = r.class(names, class) + "." + r.member(names, class, frame[dot+1:])
		}
	}
}

// member also looks in the supertypes, since a reference may name a subclass of the one that declares it.
func (r renamer) member(names *r8map.Mapping, class, member string) string {
	for _, super := range r.supertypes(names, class) {
		if original, listed := names.OriginalMember(super, member); listed {
			return original
		}
	}
	original, _ := names.OriginalMember(class, member)
	return original
}

// supertypes returns a class and then its supertypes, as far as APKs with this mapping define them.
func (r renamer) supertypes(names *r8map.Mapping, class string) []string {
	all := []string{class}
	for i := 0; i < len(all); i++ {
		for _, k := range r.apks {
			c, found := k.find(model.ClassName(all[i]))
			if !found || k.mapping != names {
				continue
			}
			if defined, err := c.Source.Content.Class(c.Index); err == nil {
				for _, super := range append([]model.Name{defined.Super}, defined.Interfaces...) {
					all = append(all, super.Binary())
				}
			}
			all = plan.Unique(all)
		}
	}
	return all
}

// items renames the last word of "public m(I)V" and of "extends a.b".
func (r renamer) items(source, class string, items []string) []string {
	names, renamed := r.mappingOf(source), slices.Clone(items)
	for i, item := range items {
		at := strings.LastIndexByte(item, ' ') + 1
		if strings.ContainsAny(item[at:], "(:") {
			renamed[i] = item[:at] + r.member(names, class, item[at:])
		} else if at > 0 {
			renamed[i] = item[:at] + r.class(names, item[at:])
		}
	}
	return renamed
}

// dottedWord includes slashes and dashes so that a part of a path is never taken for a class.
var dottedWord = regexp.MustCompile(`[\pL\pN_$/!<>-]+(\.[\pL\pN_$/!<>-]+)+`)

// prose leaves alone the classes that have no package, whose names may be words.
func (r renamer) prose(text string) string {
	return dottedWord.ReplaceAllStringFunc(text, func(word string) string {
		if original, found := r.renamed[word]; found {
			return original
		}
		dot := strings.LastIndexByte(word, '.')
		if original, found := r.renamed[word[:dot]]; found && strings.Contains(word[:dot], ".") {
			return original + word[dot:]
		}
		return word
	})
}
