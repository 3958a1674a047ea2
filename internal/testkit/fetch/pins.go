package fetch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// pinVariable names the pin file that takes the checksums of what has no pin yet.
const pinVariable = "CLDOCTOR_PIN"

// pins maps "registry name" to a checksum.
type pins map[string]string

func readPins() (pins, error) {
	root, err := Root()
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(root, "testdata", "pins")
	files, err := fs.Glob(os.DirFS(dir), "*.txt")
	if err != nil {
		return nil, err
	}
	all := pins{}
	for _, file := range files {
		text, err := os.ReadFile(filepath.Join(dir, file))
		if err != nil {
			return nil, err
		}
		if err := all.parse(string(text)); err != nil {
			return nil, fmt.Errorf("testdata/pins/%s: %w", file, err)
		}
	}
	return all, nil
}

func (p pins) parse(text string) error {
	for index, line := range strings.Split(text, "\n") {
		line, _, _ = strings.Cut(line, "#")
		fields := strings.Fields(line)
		if len(fields) == 0 {
			continue
		}
		if len(fields) != 3 {
			return fmt.Errorf("line %d: want a registry, a name and a SHA-256", index+1)
		}
		key := fields[0] + " " + fields[1]
		if sum, ok := p[key]; ok && sum != fields[2] {
			return fmt.Errorf("line %d: %s is pinned elsewhere to %s", index+1, key, sum)
		}
		p[key] = fields[2]
	}
	return nil
}

// requirePins fails before anything is downloaded that could not be checked.
func requirePins(registry string, names ...string) error {
	known, err := readPins()
	if err != nil || os.Getenv(pinVariable) != "" {
		return err
	}
	missing := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return known[registry+" "+name] != "" })
	if len(missing) > 0 {
		return fmt.Errorf("no pin for %s %s; run again with %s=AREA to add it to testdata/pins/AREA.txt",
			registry, strings.Join(missing, " "), pinVariable)
	}
	return nil
}

// fetched is a file or directory, and its checksum.
type fetched struct{ name, sum, path string }

// checkPins compares each checksum with its pin, or records it as the pin.
func checkPins(registry string, all ...fetched) error {
	known, err := readPins()
	if err != nil {
		return err
	}
	var added []string
	for _, f := range all {
		key := registry + " " + f.name
		if known[key] == "" && os.Getenv(pinVariable) != "" {
			added = append(added, key+" "+f.sum+"\n")
		} else if known[key] != f.sum {
			return fmt.Errorf("%s has SHA-256 %s, but its pin is %s; delete %s to fetch it again", key, f.sum, known[key], f.path)
		}
	}
	if len(added) == 0 {
		return nil
	}
	return addPins(os.Getenv(pinVariable), added)
}

func addPins(area string, added []string) error {
	path := filepath.Join(root, "testdata", "pins", area+".txt")
	return locked(filepath.Join(cacheDir, "pins.lock"), func() error {
		text, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		lines := append(slices.Collect(strings.Lines(string(text))), added...)
		slices.Sort(lines)
		// Other processes read the pins without the lock.
		if err := os.WriteFile(path+".new", []byte(strings.Join(slices.Compact(lines), "")), 0o644); err != nil {
			return err
		}
		return os.Rename(path+".new", path)
	})
}
