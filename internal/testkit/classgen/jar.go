package classgen

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// Entry is something that goes in a jar or a directory: a *Class or a File.
type Entry interface{ File() File }

// File is an entry of any name and content. A name that ends in a slash is a directory.
type File struct {
	Name string
	Data []byte
	// Stored keeps it uncompressed, as Spring Boot needs of nested jars.
	Stored bool
	// inflatedSize, if not zero, says that Data is deflated already.
	inflatedSize uint64
	checksum     uint32
}

// File returns the file itself.
func (f File) File() File { return f }

// File returns the class file under its usual name.
func (c *Class) File() File { return File{Name: c.name + ".class", Data: c.Bytes()} }

// Text is a text file.
func Text(name, content string) File { return File{Name: name, Data: []byte(content)} }

// Under puts a prefix, such as "WEB-INF/classes/", before an entry's name.
func Under(prefix string, entry Entry) File {
	file := entry.File()
	file.Name = prefix + file.Name
	return file
}

// Nested is a stored jar, to go inside another.
func Nested(name string, entries ...Entry) File {
	return File{Name: name, Data: Jar(entries...), Stored: true}
}

// Manifest is META-INF/MANIFEST.MF with these lines after its version. An empty line starts a section.
func Manifest(lines ...string) File {
	const width = 70
	var text strings.Builder
	for _, line := range append([]string{"Manifest-Version: 1.0"}, lines...) {
		for ; len(line) > width; line = line[width:] {
			text.WriteString(line[:width] + "\r\n ")
		}
		text.WriteString(line + "\r\n")
	}
	return Text("META-INF/MANIFEST.MF", text.String()+"\r\n")
}

// Pom is the pom.properties that gives a jar its coordinates.
func Pom(group, artifact, version string) File {
	return Text("META-INF/maven/"+group+"/"+artifact+"/pom.properties",
		fmt.Sprintf("groupId=%s\nartifactId=%s\nversion=%s\n", group, artifact, version))
}

// Service is the file that lists the providers of a service.
func Service(service string, providers ...string) File {
	return Text("META-INF/services/"+service, strings.Join(providers, "\n")+"\n")
}

// Jar returns a zip of the entries, in their order. Names may repeat.
func Jar(entries ...Entry) []byte {
	var out bytes.Buffer
	writeEntries(zip.NewWriter(&out), entries)
	return out.Bytes()
}

// writeEntries closes the archive.
func writeEntries(archive *zip.Writer, entries []Entry) {
	for _, entry := range entries {
		file := entry.File()
		header := &zip.FileHeader{
			Name: file.Name, ReaderVersion: 20,
			CRC32: crc32.ChecksumIEEE(file.Data), UncompressedSize64: uint64(len(file.Data)),
		}
		data := file.Data
		if file.inflatedSize > 0 {
			header.Method, header.UncompressedSize64, header.CRC32 = zip.Deflate, file.inflatedSize, file.checksum
		} else if !file.Stored && len(data) > 0 {
			header.Method, data = zip.Deflate, deflate(data)
		}
		header.CompressedSize64 = uint64(len(data))
		// CreateRaw writes no data descriptor, which ZipInputStream refuses on a stored entry.
		writer, err := archive.CreateRaw(header)
		must(err)
		_, err = writer.Write(data)
		must(err)
	}
	must(archive.Close())
}

var deflaters = sync.Pool{New: func() any {
	writer, err := flate.NewWriter(nil, flate.BestSpeed)
	must(err)
	return writer
}}

func deflate(data []byte) []byte {
	var out bytes.Buffer
	writer := deflaters.Get().(*flate.Writer)
	defer deflaters.Put(writer)
	writer.Reset(&out)
	_, err := writer.Write(data)
	must(err)
	must(writer.Close())
	return out.Bytes()
}

// must is for writes to memory, which fail only on a mistake in the test.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

// WriteJar writes a jar, with the directories above it, and returns its path.
func WriteJar(t testing.TB, path string, entries ...Entry) string {
	t.Helper()
	WriteDir(t, filepath.Dir(path), File{Name: filepath.Base(path), Data: Jar(entries...)})
	return path
}

// WriteDir writes the entries as files under a directory, and returns its path.
func WriteDir(t testing.TB, dir string, entries ...Entry) string {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	check(os.MkdirAll(dir, 0o755))
	for _, entry := range entries {
		file := entry.File()
		path := filepath.Join(dir, filepath.FromSlash(file.Name))
		if strings.HasSuffix(file.Name, "/") {
			check(os.MkdirAll(path, 0o755))
			continue
		}
		check(os.MkdirAll(filepath.Dir(path), 0o755))
		check(os.WriteFile(path, file.Data, 0o644))
	}
	return dir
}
