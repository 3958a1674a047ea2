package archive

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/cldoctor/cldoctor/internal/format/manifest"
	"github.com/cldoctor/cldoctor/internal/format/zipdir"
)

const manifestName = "META-INF/MANIFEST.MF"

// jarManifest is what the JVM takes from a manifest before it loads a class.
type jarManifest struct {
	main  manifest.Section
	fault error // why it cannot be parsed
	// unread says why it could not be had at all.
	unread error
	// sealed holds the packages, as p/q/, that have a Sealed attribute of their own.
	sealed   map[string]bool
	sealsAll bool

	multiRelease      bool
	mentionsClassPath bool // as "Class-Path: "
	mentionsLoosely   bool // as "Class-Path", which is enough for JDK 8
}

// findFold returns the last entry that has the name in any case.
func (a *Archive) findFold(name string) *zipdir.Entry {
	for i := len(a.entries) - 1; i >= 0; i-- {
		if e := &a.entries[i]; len(e.Name) == len(name) && strings.EqualFold(e.Name, name) {
			return e
		}
	}
	return nil
}

// manifest is read once for all copies of a jar.
func (a *Archive) manifest() *jarManifest {
	a.jarOnce.Do(func() {
		o := a.original
		if o.manifestOnce.Do(func() { o.manifest = a.readManifest() }); o.manifest.unread != nil {
			a.opener.problem(a.Name, o.manifest.unread)
		}
	})
	return a.original.manifest
}

func (a *Archive) readManifest() *jarManifest {
	e := a.findFold(manifestName)
	if e == nil {
		return &jarManifest{}
	}
	data, err := a.read(e)
	if _, damaged := errors.AsType[damage](err); damaged {
		return &jarManifest{fault: err, mentionsClassPath: true, mentionsLoosely: true}
	} else if err != nil {
		return &jarManifest{unread: fmt.Errorf("%s: %w", e.Name, err)}
	}
	return new(parseManifest(data))
}

func parseManifest(data []byte) jarManifest {
	sealed := map[string]bool{}
	main, err := manifest.Walk(data, func(section manifest.Section) {
		if value, found := section.Get("Sealed"); found {
			sealed[section.Name] = strings.EqualFold(value, "true")
		}
	})
	m := jarManifest{main: manifest.Section{Headers: main.Headers}, fault: err, sealed: sealed}
	if err != nil {
		m.mentionsClassPath = manifest.Mentions(data, "class-path: ")
		m.mentionsLoosely = manifest.Mentions(data, "class-path")
	}
	m.multiRelease = strings.EqualFold(m.get("Multi-Release"), "true") && manifest.Mentions(data, "multi-release: true")
	m.sealsAll = strings.EqualFold(m.get("Sealed"), "true")
	return m
}

func (m *jarManifest) get(name string) string {
	value, _ := m.main.Get(name)
	return value
}

// Attribute returns a value from the main section of the manifest, such as
// Main-Class; empty if there is none. Case does not matter.
func (a *Archive) Attribute(name string) string { return a.manifest().get(name) }

// MainClass returns the class that java -jar would start; empty if there is none.
func (a *Archive) MainClass() string { return strings.TrimSpace(a.Attribute("Main-Class")) }

// ClassPath returns the existing jars and directories that the JVM of the given
// release searches straight after this jar, because its manifest names them.
// Set followLink for a jar on the java command line: there, and nowhere else,
// the names are relative to the target of a symbolic link.
func (a *Archive) ClassPath(release int, followLink bool) []string {
	if a.Format != Zip || a.depth > 0 || a.skipped(release) != nil {
		return nil
	}
	tokens := a.classPathTokens(release)
	if len(tokens) == 0 {
		return nil
	}
	folder := filepath.Dir(a.Name)
	if target, err := filepath.EvalSymlinks(a.Name); followLink && err == nil {
		folder = filepath.Dir(target)
	}
	var paths []string
	for _, token := range tokens {
		if release > 11 {
			token, _, _ = strings.Cut(token, "#")
		}
		if path := resolveToken(folder, token); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

func (a *Archive) classPathTokens(release int) []string {
	indexed := release < 18 && a.Has("META-INF/INDEX.LIST")
	return a.tokens.get(indexed, func() []string { return a.readTokens(indexed) })
}

func (a *Archive) readTokens(indexed bool) []string {
	all := strings.FieldsFuncSeq(a.Attribute("Class-Path"), func(c rune) bool { return strings.ContainsRune(" \t\n\r\f", c) })
	if indexed {
		all = a.indexedJars
	}
	var tokens []string
	for token := range all {
		tokens = append(tokens, token)
		if err := a.opener.options.Limits.checkClassPath(len(tokens)); err != nil {
			a.opener.problem(a.Name, err)
			return nil
		}
	}
	return tokens
}

// indexedJars yields the jars that a jar index names. They replace Class-Path.
func (a *Archive) indexedJars(yield func(string) bool) {
	data, _ := a.Read("META-INF/INDEX.LIST") // the JVM ignores an index that it cannot read
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimRight(line, "\r\n"); strings.HasSuffix(line, ".jar") && line != filepath.Base(a.Name) && !yield(line) {
			return
		}
	}
}

// scheme returns the lower-case scheme of a URL as java.net.URL finds it, and the rest.
func scheme(token string) (name, rest string) {
	name, rest, found := strings.Cut(token, ":")
	name = strings.ToLower(name)
	if !found || name == "" || name[0] < 'a' || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789+-.") != "" {
		return "", token
	}
	return name, rest
}

// resolveToken returns the path that a Class-Path token stands for; empty if nothing is there.
func resolveToken(folder, token string) string {
	name, rest := scheme(token)
	if name != "" && name != "file" {
		return ""
	}
	if authority, found := strings.CutPrefix(rest, "//"); found {
		host, path, _ := strings.Cut(authority, "/")
		if host != "" && !strings.EqualFold(host, "localhost") {
			return ""
		}
		rest = "/" + path
	}
	decoded, err := url.PathUnescape(rest)
	if err != nil {
		return ""
	}
	path := filepath.Join(folder, filepath.FromSlash(decoded))
	if onDrive, absolute := strings.CutPrefix(decoded, "/"); absolute && filepath.VolumeName(onDrive) != "" {
		path = filepath.Clean(onDrive)
	} else if absolute {
		path = filepath.Clean(decoded)
	}
	last := rest[strings.LastIndexByte(rest, '/')+1:]
	if info, err := os.Stat(path); err != nil || info.IsDir() != (last == "" || last == "." || last == "..") {
		return ""
	}
	return path
}

// classPathFault returns the token that makes the JVM drop the jar that names it.
func (a *Archive) classPathFault(release int) string {
	for _, token := range a.classPathTokens(release) {
		switch name, _ := scheme(token); name {
		case "", "file", "http", "https", "ftp", "jar", "jrt", "jmod", "mailto":
		default:
			return token
		}
	}
	return ""
}
