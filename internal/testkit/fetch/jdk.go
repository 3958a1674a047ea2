package fetch

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

var jdkPackages = map[int]string{
	8:  "openjdk=8.0.472=h4d9bdce_0",
	11: "openjdk=11.0.30=ha668962_0",
	17: "openjdk=17.0.18=ha668962_0",
	21: "openjdk=21.0.10=ha668962_0",
	25: "openjdk=25.0.2=ha668962_0",
}

// PinnedJDK returns the home of the pinned build of JDK 8, 11, 17, 21 or 25.
func PinnedJDK(release int) (string, error) {
	name, ok := jdkPackages[release]
	if !ok {
		return "", fmt.Errorf("no build of JDK %d is pinned", release)
	}
	prefix, err := Conda(name)
	if err != nil || release == 8 {
		return prefix, err
	}
	return filepath.Join(prefix, "lib", "jvm"), nil
}

// JDK returns the home of a JDK to run programs with: the one that
// CLDOCTOR_JDK_<release> names, else an installed one, else the pinned build.
func JDK(release int) (string, error) {
	if home := os.Getenv(fmt.Sprintf("CLDOCTOR_JDK_%d", release)); home != "" {
		return home, nil
	}
	installed, err := filepath.Glob("/usr/lib/jvm/*")
	if err != nil {
		return "", err
	}
	for _, home := range append([]string{os.Getenv("JAVA_HOME")}, installed...) {
		if isJDK(home, release) {
			return home, nil
		}
	}
	return PinnedJDK(release)
}

func isJDK(home string, release int) bool {
	text, err := os.ReadFile(filepath.Join(home, "release"))
	if home == "" || err != nil || !exists(filepath.Join(home, "bin", "javac")) {
		return false
	}
	version := fmt.Sprintf(`JAVA_VERSION="%d`, release)
	return strings.Contains(string(text), version+".") || strings.Contains(string(text), version+`"`)
}
