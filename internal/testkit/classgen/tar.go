package classgen

import (
	"archive/tar"
	"bytes"
)

// Tar returns a tar archive of the entries.
func Tar(entries ...Entry) []byte {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	// A buffer takes all that is written.
	for _, entry := range entries {
		file := entry.File()
		_ = w.WriteHeader(&tar.Header{Name: file.Name, Size: int64(len(file.Data)), Mode: 0o755})
		_, _ = w.Write(file.Data)
	}
	_ = w.Close()
	return out.Bytes()
}
