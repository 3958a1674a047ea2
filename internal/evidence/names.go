package evidence

import (
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/model"
)

// likeness says how well a library's coordinates fit a package's name.
type likeness struct {
	score int
	// plausible says that they share more than an organisation; strict, that the whole artifact id fits too.
	plausible, strict bool
	// anchored says that the package starts with a word of the group.
	anchored bool
	// specific says that it has a word which tells the library from the others of its group.
	specific bool
	// relocated says that the package has a prefix, as shading gives it.
	relocated bool
}

// fit is a library and a package.
type fit struct{ group, artifact, pkg string }

// likeness remembers the resemblance, which every class of a package asks for again.
func (e *Evidence) likeness(c model.Coordinates, pkg string) likeness {
	return e.likenesses.get(fit{c.Group, c.Artifact, pkg}, func() likeness { return resemblance(c, pkg) })
}

// oneWord is the score of a word of the artifact id.
const oneWord = 3

// resemblance scores the group as a prefix of the package, and the words of the group and the artifact id as its parts.
func resemblance(c model.Coordinates, pkg string) likeness {
	segments, group := strings.Split(strings.ToLower(pkg), "/"), strings.Split(strings.ToLower(c.Group), ".")
	var like likeness
	if start := relocationStart(segments); start > 0 && commonLength(segments[start:], group) >= commonLength(segments, group) {
		segments, like.relocated = segments[start:], true
	}
	shared := commonLength(segments, group)
	if shared == 1 && isTopLevelDomain(group[0]) || shared == 2 && isCodeHost(group) {
		segments, group, shared = segments[shared:], group[shared:], 0
	} else if shared == 0 && len(segments) > 1 && isTopLevelDomain(segments[0]) {
		segments = segments[1:]
	}
	like.anchored = shared > 0 || len(segments) > 0 && mentions(words(c.Group), segments[0])
	like.score = 2 * shared
	like.plausible = shared >= sameProject || shared > 0 && shared == len(group)
	ofOrganisation := shared > 0
	groupWords := words(strings.Join(group, "."))
	for _, word := range words(strings.Join(group[shared:], ".")) {
		if !isFiller(word) && !isTopLevelDomain(word) && mentions(segments[:min(len(segments), shared+2)], word) {
			like.score += 2
			like.plausible, ofOrganisation = true, true
		}
	}
	found, missed := 0, 0
	for _, word := range words(c.Artifact) {
		switch mentioned := mentions(segments, word); {
		case isFiller(word):
			if mentioned {
				like.score++
			}
		case !mentioned:
			missed++
		case mentions(groupWords, word):
			found++
		default:
			found++
			like.score += oneWord
			like.specific = true
		}
	}
	like.score -= missed
	like.plausible = like.plausible || found > 0 && (found >= missed || ofOrganisation)
	like.strict = found > 0 && missed == 0 && (like.anchored || found > 1 || ofOrganisation && slices.Contains(segments, c.Artifact))
	return like
}

// isNamesake reports whether a package, as it is, fits a library's whole name. It is quick to say no.
func isNamesake(c model.Coordinates, pkg string) bool {
	const stem = 4
	lower := strings.ToLower(pkg)
	for word := range strings.FieldsFuncSeq(strings.ToLower(c.Artifact), isPunctuation) {
		if !isDigit(word[0]) && !strings.Contains(lower, word[:min(stem, len(word)-1)]) && !isFiller(word) {
			return false
		}
	}
	like := resemblance(c, pkg)
	return like.strict && !like.relocated
}

func isPunctuation(r rune) bool { return r == '-' || r == '_' || r == '.' }

// relocationStart returns where a second name starts in a.b.shaded.org.c, or zero.
func relocationStart(segments []string) int {
	for i := 1; i+1 < len(segments); i++ {
		if slices.Contains([]string{"com", "org"}, segments[i]) || segments[i-1] == "shaded" || segments[i-1] == "shadow" {
			return i
		}
	}
	return 0
}

// words splits a name at punctuation, and drops the numbers.
func words(name string) []string {
	all := strings.FieldsFunc(strings.ToLower(name), isPunctuation)
	return slices.DeleteFunc(all, func(word string) bool { return isDigit(word[0]) })
}

// mentions allows for lang3 against lang, and for a short name against a longer one that is made from it.
func mentions(segments []string, word string) bool {
	const distinctive = 5
	word = strings.TrimRight(word, "0123456789")
	return slices.ContainsFunc(segments, func(segment string) bool {
		segment = strings.TrimRight(segment, "0123456789")
		return segment == word || len(word) >= distinctive && strings.Contains(segment, word) ||
			len(segment) >= distinctive && (strings.HasPrefix(word, segment) || strings.HasSuffix(word, segment))
	})
}

// isFiller reports whether a word says what sort of jar it is, and not whose.
func isFiller(word string) bool {
	return slices.Contains([]string{
		"all", "api", "base", "classes", "client", "common", "core", "impl", "java", "jdk", "jre", "jvm", "lib", "library",
		"main", "runtime", "sdk", "spec", "spi", "stdlib", "util", "utils",
	}, strings.TrimRight(word, "0123456789"))
}

func isTopLevelDomain(name string) bool {
	return len(name) == 2 || slices.Contains([]string{"app", "biz", "com", "dev", "edu", "gov", "info", "net", "org"}, name)
}

// isCodeHost reports whether a name starts with a domain that anybody may publish under.
func isCodeHost(names []string) bool {
	return len(names) > 1 && slices.Contains([]string{"bitbucket", "github", "gitlab", "sf", "sourceforge"}, names[1])
}

func commonLength(a, b []string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// parentOf is empty for a package at the top.
func parentOf(pkg string) string { return pkg[:max(strings.LastIndexByte(pkg, '/'), 0)] }

func addWithParents(set map[string]bool, pkg string) {
	for ; pkg != "" && !set[pkg]; pkg = parentOf(pkg) {
		set[pkg] = true
	}
}

// within reports whether a package is another, or below it.
func within(pkg, outer string) bool {
	return pkg == outer || strings.HasPrefix(pkg, outer+"/")
}
