package baseline

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cldoctor/cldoctor/model"
)

var (
	extension      = regexp.MustCompile(`(?i)\.(?:[jwear]ar|zip|apk|aab|dex)$`)
	leadingVersion = regexp.MustCompile(`(?i)^(?:v?\d+(?:\.\d+)*[-_ ])+(\pL)`)
	// A digit that is joined to a word is part of it, as in log4j, s3 and app2, unless a dotted number follows.
	versionStart = regexp.MustCompile(`(?i)##|[-_ .+@]\(?\d|v?\d+\.\d` +
		`|[-_ +@](?:v|ver|version|r|rev|b|build|rc|m|alpha|beta)[-_.]?\d` +
		`|[-_ ](?:snapshot|latest|final)\b`)
	commitHash = regexp.MustCompile(`[-_ .+@]g?[0-9a-f]{7,40}\b`)
	number     = regexp.MustCompile(`\d+`)
)

// stem cuts the version off a name. Fingerprints know only the spellings of Maven
// and OSGi, and cannot learn more without changing the values that users have stored.
func stem(name string) string {
	name = leadingVersion.ReplaceAllString(extension.ReplaceAllString(name, ""), "$1")
	for _, pattern := range []*regexp.Regexp{commitHash, versionStart} {
		if at := pattern.FindStringIndex(name); at != nil && at[0] > 0 {
			name = name[:at[0]]
		}
	}
	return name
}

func library(r *model.Report, source string) string {
	if name := r.Sources[source].Library; name != "" {
		return name
	}
	return source[strings.LastIndexAny(source, `/\`)+1:]
}

// version returns numbers that order the versions of one library.
func version(r *model.Report, source string) (numbers []int) {
	coordinates := r.Sources[source].Coordinates
	for _, digits := range number.FindAllString(library(r, source)+coordinates[max(0, strings.LastIndexByte(coordinates, ':')):], -1) {
		n, _ := strconv.Atoi(digits) // too many digits give the largest number
		numbers = append(numbers, n)
	}
	return numbers
}

// splitIdentity takes apart a/ROOT, as a deployable is known while another has the same name.
func splitIdentity(identity string) (folder, name string) {
	at := strings.LastIndexByte(identity, '/')
	return identity[:max(0, at)], identity[at+1:]
}

// liesIn reports whether a path leads through a folder, in any version.
func liesIn(path, folder string) bool {
	elements := strings.Split(strings.ReplaceAll(path, `\`, "/"), "/")
	return slices.ContainsFunc(elements[:len(elements)-1], func(element string) bool { return stem(element) == stem(folder) })
}
