package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// packing is part of each build's key. Raise it when the archives change.
const packing = 1

// build is a subject in its form.
type build struct {
	dir string
	// input is the archive, or the argument file with the class path.
	input string
	// entry is the main class, where the input does not name it.
	entry string
}

func (c *corpus) build(s subject) (build, error) {
	classes, err := c.compile(s.program)
	if err != nil {
		return build{}, err
	}
	name := map[form]string{onClassPath: "classpath", fatJar: "app.jar", bootJar: "app.jar", war: "app.war"}[s.Form]
	dir, err := c.cached(s.String(), digest(packing, s.Form, s.Main, s.pom(), classes, s.classPath()), func(dir string) error {
		if s.Form != onClassPath {
			return c.pack(s, classes, filepath.Join(dir, name))
		}
		paths := c.pathsOf(s.classPath())
		if classes != "" {
			paths = slices.Insert(paths, 0, classes)
		}
		return writeFile(filepath.Join(dir, name), fmt.Appendf(nil, "-cp \"%s\"\n", filepath.ToSlash(joinPaths(paths...))))
	})
	if s.Form == onClassPath {
		return build{dir, "@" + filepath.Join(dir, name), s.Main}, err
	}
	return build{dir: dir, input: filepath.Join(dir, name)}, err
}

// pack makes the archive as Maven's Shade, Spring Boot or War plugin does.
func (c *corpus) pack(s subject, classes, target string) error {
	file, err := os.Create(target)
	if err != nil {
		return err
	}
	a := &archiver{zip: zip.NewWriter(file), has: map[string]bool{}}
	switch s.Form {
	case fatJar:
		a.manifest("Main-Class: " + s.Main)
		a.tree(classes, "")
		a.shade(c.pathsOf(s.classPath()), !s.Unmerged)
	case bootJar:
		a.boot(s, classes, c.paths[s.bootTools()], c.pathsOf(s.classPath()))
	case war:
		a.manifest()
		a.tree(classes, "WEB-INF/classes/")
		for _, jar := range c.pathsOf(s.classPath()) {
			a.add("WEB-INF/lib/"+filepath.Base(jar), a.read(os.ReadFile(jar)))
		}
	}
	described := "META-INF/maven/" + ownGroup + "/" + s.Name + "/"
	a.add(described+"pom.xml", []byte(s.pom()))
	a.add(described+"pom.properties", fmt.Appendf(nil, "artifactId=%s\ngroupId=%s\nversion=1\n", s.Name, ownGroup))
	return errors.Join(a.err, a.zip.Close(), file.Close())
}

// archiver writes a jar in which the first entry of a name wins. It keeps its errors for the end.
type archiver struct {
	zip *zip.Writer
	has map[string]bool
	err error
}

func (a *archiver) note(err error) { a.err = errors.Join(a.err, err) }

func (a *archiver) read(content []byte, err error) []byte {
	a.note(err)
	return content
}

func (a *archiver) open(content []byte) *zip.Reader {
	reader, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		a.note(err)
		return &zip.Reader{}
	}
	return reader
}

// claim reports whether the name is new, and writes its directories, by which frameworks scan packages.
func (a *archiver) claim(name string) bool {
	if a.has[name] || strings.HasSuffix(name, "/") {
		return false
	}
	a.has[name] = true
	for i, character := range name {
		if dir := name[:i+1]; character == '/' && !a.has[dir] {
			a.has[dir] = true
			_, err := a.zip.Create(dir)
			a.note(err)
		}
	}
	return true
}

// add stores an entry, as Boot's loader needs of nested jars.
func (a *archiver) add(name string, content []byte) {
	if !a.claim(name) {
		return
	}
	const january1980 = 1<<5 | 1
	size := uint64(len(content))
	header := zip.FileHeader{Name: name, CRC32: crc32.ChecksumIEEE(content), CompressedSize64: size, UncompressedSize64: size}
	header.ModifiedDate = january1980 //nolint:staticcheck // CreateRaw ignores Modified
	writer, err := a.zip.CreateRaw(&header)
	if err == nil {
		_, err = writer.Write(content)
	}
	a.note(err)
}

func (a *archiver) copy(file *zip.File) {
	if a.claim(file.Name) {
		a.note(a.zip.Copy(file))
	}
}

func (a *archiver) manifest(lines ...string) {
	lines = append([]string{"Manifest-Version: 1.0", "Build-Jdk-Spec: 17"}, lines...)
	a.add("META-INF/MANIFEST.MF", []byte(strings.Join(lines, "\r\n")+"\r\n\r\n"))
}

func (a *archiver) tree(dir, prefix string) {
	a.note(fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content := a.read(os.ReadFile(filepath.Join(dir, name)))
		if !strings.HasPrefix(name, "WEB-INF/") {
			name = prefix + name
		}
		a.add(name, content)
		return nil
	}))
}

var (
	// Signatures are filtered out, as they must be. The plugin drops the others by itself.
	notShaded = regexp.MustCompile(`^(module-info\.class|META-INF/INDEX\.LIST|META-INF/[^/]+\.(SF|DSA|RSA|EC))$`)
	// These are what the usual transformers join.
	appended = regexp.MustCompile(`^(META-INF/services/[^/]+|reference\.conf|version\.conf)$`)
)

func (a *archiver) shade(jars []string, merges bool) {
	joined := map[string][]byte{}
	for _, jar := range jars {
		reader := a.open(a.read(os.ReadFile(jar)))
		for _, file := range reader.File {
			if merges && appended.MatchString(file.Name) {
				joined[file.Name] = slices.Concat(joined[file.Name], a.read(fs.ReadFile(reader, file.Name)), []byte("\n"))
			} else if !notShaded.MatchString(file.Name) {
				a.copy(file)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(joined)) {
		a.add(name, joined[name])
	}
}

// bootTools is the library behind Boot's plugin. It carries the loader and the jar mode.
func (p *program) bootTools() artifact {
	return artifact(bootGroup + ":spring-boot-loader-tools:" + p.Boot)
}

func (a *archiver) boot(s subject, classes, toolsJar string, jars []string) {
	tools := a.open(a.read(os.ReadFile(toolsJar)))
	loader := a.open(a.read(fs.ReadFile(tools, "META-INF/loader/spring-boot-loader.jar")))
	launcher := "org.springframework.boot.loader.launch.JarLauncher"
	if _, err := fs.Stat(loader, strings.ReplaceAll(launcher, ".", "/")+".class"); err != nil {
		launcher = "org.springframework.boot.loader.JarLauncher"
	}
	a.manifest("Implementation-Title: "+s.Name, "Implementation-Version: 1", "Main-Class: "+launcher, "Start-Class: "+s.Main,
		"Spring-Boot-Version: "+s.Boot, "Spring-Boot-Classes: BOOT-INF/classes/", "Spring-Boot-Lib: BOOT-INF/lib/",
		"Spring-Boot-Classpath-Index: BOOT-INF/classpath.idx")
	for _, file := range loader.File {
		if strings.HasSuffix(file.Name, ".class") || strings.HasPrefix(file.Name, "META-INF/services/") {
			a.copy(file)
		}
	}
	a.tree(classes, "BOOT-INF/classes/")
	var index []byte
	nest := func(name string, content []byte) {
		a.add("BOOT-INF/lib/"+name, content)
		index = fmt.Appendf(index, "- \"BOOT-INF/lib/%s\"\n", name)
	}
	for _, jar := range jars {
		content := a.read(os.ReadFile(jar))
		manifest, _ := fs.ReadFile(a.open(content), "META-INF/MANIFEST.MF") // a jar need not have one
		if !bytes.Contains(manifest, []byte("Spring-Boot-Jar-Type: dependencies-starter")) {
			nest(filepath.Base(jar), content)
		}
	}
	for _, file := range tools.File {
		if name, isJar := strings.CutSuffix(file.Name, ".jar"); isJar && path.Dir(name) == "META-INF/jarmode" {
			nest(path.Base(name)+"-"+s.Boot+".jar", a.read(fs.ReadFile(tools, file.Name)))
		}
	}
	a.add("BOOT-INF/classpath.idx", index)
}
