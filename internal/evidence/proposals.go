package evidence

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/format/pom"
	"github.com/cldoctor/cldoctor/model"
)

// Move is one library at another version, or a new one.
type Move struct {
	// Old is nil for a library to add.
	Old *Library
	To  model.Coordinates
	// Jar is its path in a repository; empty if none has it.
	Jar string
	// Brought says that it is only there because another move requires it.
	Brought bool
}

// Proposal is a change of versions that may cure some mismatches. The move that it is about comes first.
type Proposal struct {
	Moves []Move
	// Guess says that nothing speaks for the version but that a repository has it.
	Guess bool
}

// size counts the lines of the build that it changes, at most.
func (p Proposal) size() (size int) {
	for _, m := range p.Moves {
		if !m.Brought {
			size++
		}
	}
	return size
}

// Proposals returns the changes that may cure the mismatches, the smallest and best founded first.
// The mismatches come worst first, and suspect is the library most likely to be at the wrong version, or nil.
func (e *Evidence) Proposals(suspect *Library, mismatches []Mismatch) []Proposal {
	var all []Proposal
	offer := func(guess bool, moves ...Move) {
		if len(moves) > 0 && !slices.ContainsFunc(all, func(p Proposal) bool { return slices.Contains(p.Moves, moves[0]) }) {
			all = append(all, Proposal{e.withRequired(moves), guess})
		}
	}
	offerAsked := func(l *library) {
		for _, version := range e.versionsAsked(l, mismatches) {
			offer(false, e.MoveFamily(l, version)...)
		}
	}
	for _, m := range mismatches {
		offer(false, e.forOtherScala(m)...)
	}
	offerAsked(suspect)
	var additions []Move
	for _, m := range mismatches {
		offerAsked(m.Target)
		offerAsked(m.Caller)
		if m.Absent.Group != "" && m.Absent.Version != "" && !slices.ContainsFunc(additions, func(a Move) bool { return a.To.Artifact == m.Absent.Artifact }) {
			additions = append(additions, e.move(nil, m.Absent))
		}
	}
	if suspect == nil && len(additions) > 0 {
		all = slices.Insert(all, 0, Proposal{Moves: e.withRequired(additions)})
	} else {
		offer(false, additions...)
	}
	for _, m := range mismatches {
		offer(false, e.MoveFamily(m.Caller, e.builtFor(m.Caller, m.Target))...)
	}
	for _, l := range []*library{suspect, mismatches[0].Target, mismatches[0].Caller} {
		for _, version := range e.nearVersions(l, mismatches) {
			offer(true, e.MoveFamily(l, version)...)
		}
	}
	rank := func(p Proposal) int {
		if p.Guess {
			return mostNeeds
		}
		return p.size()
	}
	slices.SortStableFunc(all, func(a, b Proposal) int { return rank(a) - rank(b) })
	return all
}

// versionsAsked returns that of most of a library's family, then what its failing callers ask for, and then what any library does.
func (e *Evidence) versionsAsked(l *library, mismatches []Mismatch) []string {
	if !l.IsMovable() {
		return nil
	}
	var ofCallers []string
	for _, m := range mismatches {
		if m.Target == l && m.Caller != l {
			ofCallers = append(ofCallers, e.Asked(m.Caller, l, m.Class))
		}
	}
	highestFirst := func(versions []string) []string {
		slices.SortFunc(versions, func(a, b string) int { return pom.CompareVersions(b, a) })
		return versions
	}
	return distinct(slices.Concat([]string{e.VersionOfFamily(l)}, highestFirst(ofCallers), highestFirst(e.Requests(l))))
}

// VersionOfFamily returns the commonest other version in a library's family; empty if there is none.
func (e *Evidence) VersionOfFamily(l *Library) (commonest string) {
	counts := map[string]int{}
	for _, member := range e.Family(l) {
		if member.Version == l.Version {
			continue
		}
		if counts[member.Version]++; cmp.Or(counts[member.Version]-counts[commonest], pom.CompareVersions(member.Version, commonest)) > 0 {
			commonest = member.Version
		}
	}
	return commonest
}

// MoveFamily sets a library to a version, with those of its family that have its present one.
func (e *Evidence) MoveFamily(l *Library, version string) (moves []Move) {
	if !l.IsMovable() || version == "" || version == l.Version {
		return nil
	}
	for _, member := range e.Family(l) {
		if member.Version == l.Version {
			moves = append(moves, e.Move(member, version))
		}
	}
	return moves
}

// Move sets one library to a version.
func (e *Evidence) Move(l *Library, version string) Move {
	return e.move(l, model.Coordinates{Group: e.groupOf(l), Artifact: l.Artifact, Version: version})
}

// groupOf also asks those who declare a library, since a jar need not state its group.
func (e *Evidence) groupOf(l *library) string {
	group := l.Group
	for _, other := range e.Libraries() {
		if d, declared := other.declaration(l); declared {
			group = cmp.Or(group, d.Group)
		}
	}
	return group
}

func (e *Evidence) move(old *library, to model.Coordinates) Move {
	m, suffix := Move{Old: old, To: to}, ".jar"
	if old != nil && old.classifier != "" {
		suffix = "-" + old.classifier + suffix
	}
	for _, s := range e.repositories().all() {
		m.Jar = cmp.Or(m.Jar, s.file(to, suffix))
	}
	return m
}

// withRequired adds the absent libraries that the new versions require and the old ones did not, as a build tool would.
func (e *Evidence) withRequired(moves []Move) []Move {
	for i := 0; i < len(moves) && len(moves) < mostNeeds; i++ {
		p := e.projectOf(moves[i].To)
		// In a merged jar, what seems absent may be there unrecognised.
		if p == nil || moves[i].Old != nil && moves[i].Old.merged {
			continue
		}
		for _, d := range p.Dependencies {
			same := func(other pom.Dependency) bool {
				return moduleOf(other.Coordinates) == moduleOf(d.Coordinates) && other.Required()
			}
			_, excluded := e.excluder(d.Coordinates)
			if d.Version = lowestOf(d.Version); !d.Required() || d.NoJar || d.Classifier != "" || d.Version == "" || excluded || e.find(d.Coordinates) != nil ||
				moves[i].Old != nil && slices.ContainsFunc(moves[i].Old.dependencies(), same) ||
				slices.ContainsFunc(moves, func(m Move) bool { return moduleOf(m.To) == moduleOf(d.Coordinates) }) {
				continue
			}
			brought := e.move(nil, d.Coordinates)
			brought.Brought = true
			moves = append(moves, brought)
		}
	}
	return moves
}

// builtFor returns the first later version of a caller that was built with the target's release line; empty if none is at hand.
func (e *Evidence) builtFor(caller, target *library) string {
	if !caller.IsMovable() || target == nil {
		return ""
	}
	for _, version := range e.versionsAtHand(caller) {
		later := model.Coordinates{Group: caller.Group, Artifact: caller.Artifact, Version: version}
		if pom.CompareVersions(version, caller.Version) <= 0 || e.projectOf(later) == nil {
			continue
		}
		release := &library{Coordinates: later, project: func() *pom.Project { return e.projectOf(later) }}
		if slices.ContainsFunc(e.needsOf(release), func(n *need) bool { return n.present == target && SameLine(lowestOf(n.Version), target.Version) }) {
			return version
		}
	}
	return ""
}

// nearVersions returns the next later versions at hand and the next earlier ones, of those that have the classes which it is asked for.
func (e *Evidence) nearVersions(l *library, mismatches []Mismatch) []string {
	const few = 2
	if !l.IsMovable() {
		return nil
	}
	versions := slices.DeleteFunc(e.versionsAtHand(l), func(version string) bool {
		classes := e.repositories().classesOf(model.Coordinates{Group: l.Group, Artifact: l.Artifact, Version: version}, l.classifier)
		return version == l.Version || slices.ContainsFunc(mismatches, func(m Mismatch) bool { return m.Target == l && !classes.has(m.Class) })
	})
	at, _ := slices.BinarySearchFunc(versions, l.Version, pom.CompareVersions)
	slices.Reverse(versions[:at])
	return slices.Concat(versions[at:min(at+few, len(versions))], versions[:min(at, few)])
}

// scalaSuffix ends the name of an artifact that was compiled for one release line of Scala 2.
var scalaSuffix = regexp.MustCompile(`_(2\.\d+)$`)

// forOtherScala exchanges a caller for its build for the Scala that is present.
func (e *Evidence) forOtherScala(m Mismatch) []Move {
	if !m.Caller.IsMovable() || m.Target == nil {
		return nil
	}
	wanted := scalaSuffix.FindString(m.Target.Artifact)
	if wanted == "" && strings.HasPrefix(m.Class.String(), "scala/") {
		wanted = scalaSuffix.FindString("_" + releaseLine(m.Target.Version))
	}
	has := scalaSuffix.FindString(m.Caller.Artifact)
	if has == "" || wanted == "" || has == wanted {
		return nil
	}
	to := m.Caller.Coordinates
	to.Artifact = strings.TrimSuffix(to.Artifact, has) + wanted
	return []Move{e.move(m.Caller, to)}
}
