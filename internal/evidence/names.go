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

// libraryName is a library's coordinates, cut up once for all the packages that they are compared with.
type libraryName struct {
	artifact string
	// group has its segments, and groupWords the words from each of them on.
	group      []string
	groupWords [][]word
	words      []word
}

// word is a part of a name.
type word struct {
	// stem lacks the digits at its end, which allows for lang3 against lang.
	stem           string
	filler, domain bool
}

func parseWords(texts []string) []word {
	all := make([]word, len(texts))
	for i, text := range texts {
		stem := strings.TrimRightFunc(text, func(r rune) bool { return '0' <= r && r <= '9' })
		all[i] = word{stem, isFiller(stem), isTopLevelDomain(text)}
	}
	return all
}

func parseLibrary(c model.Coordinates) *libraryName {
	n := &libraryName{artifact: c.Artifact, group: strings.Split(strings.ToLower(c.Group), "."), words: parseWords(words(c.Artifact))}
	n.groupWords = make([][]word, len(n.group)+1)
	for i, segment := range slices.Backward(n.group) {
		n.groupWords[i] = append(parseWords(words(segment)), n.groupWords[i+1]...)
	}
	return n
}

// packageName is a package, cut up once.
type packageName struct {
	segments []string
	words    []word
	// relocation is where a second name starts in a.b.shaded.org.c, or zero.
	relocation int
}

func parsePackage(pkg string) *packageName {
	segments := strings.Split(strings.ToLower(pkg), "/")
	return &packageName{segments, parseWords(segments), relocationStart(segments)}
}

func (r *Run) nameOf(c model.Coordinates) *libraryName {
	return r.names.get(moduleOf(c), func() *libraryName { return parseLibrary(c) })
}

func (r *Run) packageName(pkg string) *packageName {
	return r.packages.get(pkg, func() *packageName { return parsePackage(pkg) })
}

// oneWord is the score of a word of the artifact id.
const oneWord = 3

// resemblance scores the group as a prefix of the package, and the words of the group and the artifact id as its parts.
func (n *libraryName) resemblance(pkg *packageName) likeness {
	var like likeness
	start, groupStart, shared := 0, 0, commonLength(pkg.segments, n.group)
	if behind := commonLength(pkg.segments[pkg.relocation:], n.group); pkg.relocation > 0 && behind >= shared {
		start, shared, like.relocated = pkg.relocation, behind, true
	}
	if shared == 1 && isTopLevelDomain(n.group[0]) || shared == 2 && isCodeHost(n.group) {
		start, groupStart, shared = start+shared, shared, 0
	} else if shared == 0 && len(pkg.words) > start+1 && pkg.words[start].domain {
		start++
	}
	segments := pkg.words[start:]
	like.anchored = shared > 0 || len(segments) > 0 && mentions(n.groupWords[0], segments[0])
	like.score = 2 * shared
	like.plausible = shared >= sameProject || shared > 0 && groupStart+shared == len(n.group)
	ofOrganisation := shared > 0
	for _, word := range n.groupWords[groupStart+shared] {
		if !word.filler && !word.domain && mentions(segments[:min(len(segments), shared+2)], word) {
			like.score += 2
			like.plausible, ofOrganisation = true, true
		}
	}
	found, missed := 0, 0
	for _, word := range n.words {
		switch mentioned := mentions(segments, word); {
		case word.filler:
			if mentioned {
				like.score++
			}
		case !mentioned:
			missed++
		case mentions(n.groupWords[groupStart], word):
			found++
		default:
			found++
			like.score += oneWord
			like.specific = true
		}
	}
	like.score -= missed
	like.plausible = like.plausible || found > 0 && (found >= missed || ofOrganisation)
	like.strict = found > 0 && missed == 0 && (like.anchored || found > 1 || ofOrganisation && slices.Contains(pkg.segments[start:], n.artifact))
	return like
}

// isNamesake reports whether a package, as it is, fits a library's whole name. It is quick to say no.
func (n *libraryName) isNamesake(pkg *packageName) bool {
	if slices.ContainsFunc(n.words, func(w word) bool { return !w.filler && !mentions(pkg.words, w) }) {
		return false
	}
	like := n.resemblance(pkg)
	return like.strict && !like.relocated
}

func isPunctuation(r rune) bool { return r == '-' || r == '_' || r == '.' }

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

// mentions allows for a short name against a longer one that is made from it.
func mentions(segments []word, w word) bool {
	const distinctive = 5
	for _, segment := range segments {
		if s, w := segment.stem, w.stem; s == w || len(w) >= distinctive && strings.Contains(s, w) ||
			len(s) >= distinctive && (strings.HasPrefix(w, s) || strings.HasSuffix(w, s)) {
			return true
		}
	}
	return false
}

// isFiller reports whether a word says what sort of jar it is, and not whose.
func isFiller(stem string) bool {
	switch stem {
	case "all", "api", "base", "classes", "client", "common", "core", "impl", "java", "jdk", "jre", "jvm", "lib", "library",
		"main", "runtime", "sdk", "spec", "spi", "stdlib", "util", "utils":
		return true
	}
	return false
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
