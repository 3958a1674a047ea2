package crash

import (
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/model"
)

// retraced returns the crash with the original names, which findings have, in place of a shrinker's.
// A frame keeps its method, since several share a name and only its class decides a match.
func (c Crash) retraced(deployables []*model.Deployable) *Crash {
	for _, d := range deployables {
		for _, m := range d.Mappings() {
			frame := func(frame string) string {
				return m.Original(classOf(frame)) + strings.TrimPrefix(frame, classOf(frame))
			}
			if c.Member != "" {
				c.Member, _ = m.OriginalMember(c.Class, c.Member)
			}
			c.Class, c.other, c.At, c.frames = m.Original(c.Class), m.Original(c.other), frame(c.At), slices.Clone(c.frames)
			for i := range c.frames {
				c.frames[i] = frame(c.frames[i])
			}
		}
	}
	return &c
}
