package link

import (
	"slices"

	"github.com/cldoctor/cldoctor/internal/code"
)

// excuseProbed takes a class's use of something for guarded if its initialiser has
// tried that very thing under a handler. The result is kept in a flag, which is not followed.
func (in *inspection) excuseProbed() {
	if len(in.faults) == 0 {
		return
	}
	at := in.from.method(selector{initialiser, noArguments})
	if at < 0 {
		return
	}
	for _, f := range in.faults {
		triedAlike := func(probe *Fault) bool {
			return probe.site.at == at && probe.caught&probe.throwable() != 0 && probe.Class == f.Class && probe.Member == f.Member
		}
		triedByName := func(use code.Use) bool {
			return use.Op == code.ForName && use.Caught&code.ClassNotFound != 0 && f.Kind == MissingClass && in.refs[use.Ref].Class == f.Class
		}
		isOpen := f.site.at >= 0 && f.site.at != at && f.caught&f.throwable() == 0 && (f.Kind == MissingClass || f.Kind == MissingMember)
		if isOpen && (slices.ContainsFunc(in.faults, triedAlike) || slices.ContainsFunc(in.from.Code.UsesOf(int(at)), triedByName)) {
			f.caught |= f.throwable()
			f.Reason = in.from.title() + " tests for it when it is initialised"
		}
	}
}

// handlers follows the uses of one method in their order.
type handlers struct{ probeFailed bool }

// around returns what is caught at a use. Where Class.forName has failed, the rest of
// its try block does not run, so a class that is missing there is as good as caught.
func (h *handlers) around(s *scope, use code.Use) code.Caught {
	switch {
	case use.Caught&code.ClassNotFound == 0:
		h.probeFailed = false
	case h.probeFailed:
		return use.Caught | code.NoClassDefFound
	case use.Op == code.ForName && use.Mode&code.ByCaller != 0:
		h.probeFailed = !s.resolve(use.Ref).class.found.Found()
	}
	return use.Caught
}
