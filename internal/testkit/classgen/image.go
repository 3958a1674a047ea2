package classgen

import (
	"encoding/binary"
	"maps"
	"path"
	"slices"
	"strings"
)

// Image returns the lib/modules of a JDK with these modules, by name.
func Image(modules map[string][]Entry) []byte {
	var names []string
	var offsets []uint32
	var content []byte
	// Each starts with an empty one.
	locations, texts := []byte{0}, []byte{0}
	for _, module := range slices.Sorted(maps.Keys(modules)) {
		for _, entry := range modules[module] {
			file := entry.File()
			names, offsets = append(names, "/"+module+"/"+file.Name), append(offsets, uint32(len(locations)))
			parent, base := path.Split(file.Name)
			base, extension, _ := strings.Cut(base, ".")
			var values []int
			for _, text := range []string{module, strings.TrimSuffix(parent, "/"), base, extension} {
				if text == "" {
					values = append(values, 0)
				} else {
					values, texts = append(values, len(texts)), append(append(texts, text...), 0)
				}
			}
			// The attributes are numbered from 1, and each takes four bytes here.
			for i, value := range append(values, len(content), 0, len(file.Data)) {
				locations = u4(append(locations, byte(i+1)<<3|3), value)
			}
			locations, content = append(locations, 0), append(content, file.Data...)
		}
	}
	// With an even size, some names share a slot under every seed.
	size := 2*len(names) + 1
	header := []uint32{0xCAFEDADA, 1 << 16, 0, uint32(len(names)), uint32(size), uint32(len(locations)), uint32(len(texts))}
	redirects, slots := perfectHash(names, size)
	placed := make([]uint32, size)
	for slot, name := range slots {
		placed[slot] = offsets[slices.Index(names, name)]
	}
	index, err := binary.Append(nil, binary.LittleEndian, slices.Concat(header, redirects, placed))
	must(err)
	return slices.Concat(index, locations, texts, content)
}

// perfectHash finds, for the names of each bucket, a seed that sends them to free slots.
func perfectHash(names []string, size int) (seeds []uint32, slots map[int]string) {
	const prime = 0x01000193
	hash := func(name string, h uint32) int {
		for _, b := range []byte(name) {
			h = h*prime ^ uint32(b)
		}
		return int(h&0x7FFFFFFF) % size
	}
	seeds, slots = make([]uint32, size), map[int]string{}
	for bucket := range seeds {
		members := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return hash(name, prime) != bucket })
		for len(members) > 0 {
			seeds[bucket]++
			tried := maps.Clone(slots)
			for _, name := range members {
				tried[hash(name, seeds[bucket])] = name
			}
			if len(tried) == len(slots)+len(members) {
				slots, members = tried, nil
			}
		}
	}
	return seeds, slots
}
