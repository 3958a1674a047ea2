package recording

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
)

// Key names the output of a tool for these inputs.
func Key(tool string, inputs ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", fmt.Sprintln(inputs...)))
	return fmt.Sprintf("%s/%x", tool, sum[:6])
}

// Content stands for a file among the inputs of Key. A zip counts by its
// entries, since another release of Go may compress them differently.
func Content(data []byte) string {
	sum := sha256.New()
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return fmt.Sprintf("%x", sha256.Sum256(data))
	}
	prefix, _, _ := bytes.Cut(data, []byte("PK"))
	fmt.Fprintf(sum, "%q\n", prefix)
	for _, file := range archive.File {
		var content []byte
		entry, err := file.Open()
		if err == nil {
			content, err = io.ReadAll(entry)
		}
		fmt.Fprintf(sum, "%q %d %t %s\n", file.Name, file.Method, err == nil, Content(content))
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}
