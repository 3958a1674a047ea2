// Package quarkusindex reads quarkus-application.dat, from which the launcher of a
// Quarkus fast-jar makes its class loader.
package quarkusindex

import (
	"errors"
	"fmt"
)

// Magic starts the file, and NewestVersion is the last format that Parse reads.
const Magic, NewestVersion = 0xF0315432, 4

// Index is what bears on class loading.
type Index struct {
	MainClass string
	// Jars are in the order of the search.
	Jars []Jar
	// ParentFirst has packages, with dots.
	ParentFirst []string
}

// Jar is a path from the launcher's directory. The loader seeks a class in it only if Folders has that of its package.
type Jar struct {
	Path    string
	Folders map[string]bool
}

// Parse reads the formats 1 to NewestVersion.
func Parse(data []byte) (*Index, error) {
	in := &reader{rest: data}
	if in.number(4) != Magic {
		return nil, errors.New("it is no index of a Quarkus application")
	}
	version, countSize := in.number(4), 2
	if version < 1 || version > NewestVersion {
		return nil, fmt.Errorf("it has the format %d, and this cldoctor reads up to %d; pass the application's jars instead", version, NewestVersion)
	} else if version == 1 {
		countSize = 4
	}
	index := &Index{MainClass: in.text()}
	if version >= 4 {
		in.flag()
	}
	for count := in.number(countSize); count > 0 && !in.short; count-- {
		jar := Jar{Path: in.text(), Folders: map[string]bool{}}
		in.skipManifest()
		listsClasses := version >= 3 && in.number(2) != 0 // two flags: generated, transformed
		for _, folder := range in.texts(countSize) {
			jar.Folders[folder] = true
		}
		if listsClasses {
			in.texts(4)
		}
		index.Jars = append(index.Jars, jar)
	}
	if index.ParentFirst = in.texts(countSize); in.short {
		return nil, errors.New("it is cut short")
	}
	return index, nil
}

// reader reads what a java.io.DataOutput wrote.
type reader struct {
	rest  []byte
	short bool
}

func (r *reader) bytes(n int) []byte {
	r.short, n = r.short || n > len(r.rest), min(n, len(r.rest))
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) number(size int) (n uint32) {
	for _, b := range r.bytes(size) {
		n = n<<8 | uint32(b)
	}
	return n
}

func (r *reader) flag() bool { return r.number(1) != 0 }

func (r *reader) text() string { return string(r.bytes(int(r.number(2)))) }

func (r *reader) texts(countSize int) (texts []string) {
	for count := r.number(countSize); count > 0 && !r.short; count-- {
		texts = append(texts, r.text())
	}
	return texts
}

func (r *reader) skipManifest() {
	const attributes = 6
	if !r.flag() {
		return
	}
	for range attributes {
		if r.flag() {
			r.text()
		}
	}
}
