package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/model"
)

// entryClass is a class where the user says that execution starts.
type entryClass struct{ class, namedBy string }

// addEntries enters the classes of the command line and of the config, and reports whether the plan has any.
func (b *Builder) addEntries(p *Plan) (entered bool) {
	for i, class := range slices.Concat(p.Launch.Entries, p.Settings.Entry) {
		entry, isFlag := entryClass{class, cmp.Or(b.Config.File, "the build")}, i < len(b.Launch.Entries)
		if isFlag {
			entry.namedBy = "--entry"
		}
		held := p.part.Enter(class, entry.namedBy)
		entered = entered || held
		// A general entry may be meant for another deployable.
		if isFlag || slices.Contains(b.Config.Entry, class) {
			b.entriesFound[entry] = b.entriesFound[entry] || held
		} else if !held {
			b.missingEntry(entry, []*Plan{p})
		}
	}
	return entered
}

// missingEntry is a Problem, since a mistyped root would make every failure look unreachable.
func (b *Builder) missingEntry(entry entryClass, plans []*Plan) {
	class := entry.class
	folder, simple := cutLast(class)
	var similar []string
	for _, p := range plans {
		for _, l := range p.Loaders {
			for name := range l.Classes() {
				if otherFolder, other := cutLast(name.Binary()); otherFolder == folder || strings.EqualFold(other, simple) {
					similar = append(similar, name.Binary())
				}
			}
		}
	}
	message := fmt.Sprintf("no input has the entry class %s", class)
	if len(plans) == 1 && len(b.Plans) > 1 {
		message = fmt.Sprintf("%s does not have the entry class %s", plans[0].Name, class)
	}
	if len(similar) > 0 {
		message += fmt.Sprintf("; did you mean %s?", config.Nearest(class, similar))
	}
	b.Problems = append(b.Problems, model.Problem{Source: entry.namedBy, Message: message})
}

func cutLast(class string) (pkg, simple string) {
	dot := strings.LastIndexByte(class, '.')
	return class[:max(dot, 0)], class[dot+1:]
}
