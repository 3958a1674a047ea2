package jvm

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
)

// collateLibraries sorts a war's jars as Jetty 12 does.
func collateLibraries(l *loader) {
	if first := slices.IndexFunc(l.entries, func(e plan.Entry) bool { return strings.HasPrefix(e.Inner, webLibraries) }); first >= 0 {
		slices.SortStableFunc(l.entries[first:], func(a, b plan.Entry) int { return compareAsEnglish(a.Inner, b.Inner) })
	}
}

// englishOrder has ASCII as java.text.Collator sorts it, less the capitals, the space and the hyphen.
const englishOrder = "_,;:!?/.`^~'\"()[]{}@$*\\&#%+<=>|0123456789abcdefghijklmnopqrstuvwxyz"

// compareAsEnglish follows that collator, which differs from Unicode's: hyphens and then case only break ties.
func compareAsEnglish(a, b string) int {
	weights := func(name string) (letters, marks, cases []int) {
		for _, r := range norm.NFD.String(name) {
			lower := unicode.ToLower(r)
			if r == ' ' || r == '-' || unicode.IsMark(r) {
				marks = append(marks, int(r))
				continue
			}
			weight := strings.IndexRune(englishOrder, lower)
			if weight < 0 {
				weight = len(englishOrder) + int(lower)
			}
			letters, marks, cases = append(letters, weight), append(marks, 0), append(cases, int(lower-r))
		}
		return letters, marks, cases
	}
	aLetters, aMarks, aCases := weights(a)
	bLetters, bMarks, bCases := weights(b)
	return cmp.Or(slices.Compare(aLetters, bLetters), slices.Compare(aMarks, bMarks), slices.Compare(aCases, bCases))
}

// hasParentPriority reports whether a war sets Jetty's parentLoaderPriority for itself.
func (b *Planner) hasParentPriority(war *archive.Archive) bool {
	names := war.FilesIn("WEB-INF/", func(name string) bool {
		forOneEnvironment, _ := path.Match("jetty-ee*-web.xml", name)
		return forOneEnvironment
	})
	var configure struct {
		Set []struct {
			Name  string `xml:"name,attr"`
			Value string `xml:",chardata"`
		}
		Call []struct {
			Name string `xml:"name,attr"`
			Arg  string
		}
	}
	b.parseXML(b.fileIn(war, append(names, "WEB-INF/jetty-web.xml", "WEB-INF/web-jetty.xml")...), &configure)
	set, called := "", ""
	for _, element := range configure.Set {
		if strings.EqualFold(element.Name, "parentLoaderPriority") {
			set = element.Value
		}
	}
	for _, element := range configure.Call {
		if element.Name == "setParentLoaderPriority" {
			called = element.Arg
		}
	}
	return isTrue(cmp.Or(set, called))
}
