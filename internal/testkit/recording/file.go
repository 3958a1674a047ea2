package recording

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// read returns a map even with an error.
func read(path string) (map[string][]byte, error) {
	outputs := map[string][]byte{}
	data, err := os.ReadFile(path)
	if err != nil {
		return outputs, err
	}
	inflated, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return outputs, fmt.Errorf("%s: %w", path, err)
	}
	for archive := tar.NewReader(inflated); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return outputs, nil
		}
		if err == nil {
			outputs[header.Name], err = io.ReadAll(archive)
		}
		if err != nil {
			return outputs, fmt.Errorf("%s: %w", path, err)
		}
	}
}

func write(path string, outputs map[string][]byte) error {
	const largest = 640 << 10
	var data bytes.Buffer
	deflated, err := gzip.NewWriterLevel(&data, gzip.BestCompression)
	if err != nil {
		return err
	}
	archive := tar.NewWriter(deflated)
	for _, key := range slices.Sorted(maps.Keys(outputs)) {
		if err := archive.WriteHeader(&tar.Header{Name: key, Mode: 0o644, Size: int64(len(outputs[key]))}); err != nil {
			return err
		}
		if _, err := archive.Write(outputs[key]); err != nil {
			return err
		}
	}
	if err := errors.Join(archive.Close(), deflated.Close(), os.MkdirAll(filepath.Dir(path), 0o755)); err != nil {
		return err
	}
	if data.Len() > largest {
		return fmt.Errorf("%s would have %d bytes; a recording is for small fixtures", path, data.Len())
	}
	return os.WriteFile(path, data.Bytes(), 0o644)
}
