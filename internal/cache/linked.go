package cache

import (
	"encoding/binary"
	"io"
	"slices"

	"github.com/cldoctor/cldoctor/internal/outline"
)

// results is the outline.Store of one batch. It has an entry for each setting.
type results struct {
	cache *Cache
	batch Key
}

func (r results) key(setting uint64) Key {
	h := r.cache.NewHash()
	_, _ = h.Write(binary.LittleEndian.AppendUint64(r.batch[:], setting))
	return h.Key()
}

// Load implements outline.Store.
func (r results) Load(setting uint64) *outline.Linked {
	payload, release := r.cache.read(r.key(setting))
	defer release()
	t, l := transfer{data: payload}, outline.Linked{}
	array(&t, &l.Shapes)
	if array(&t, &l.Unsound); t.faulty {
		return nil
	}
	return &outline.Linked{Setting: setting, Shapes: slices.Clone(l.Shapes), Unsound: slices.Clone(l.Unsound)}
}

// Save implements outline.Store.
func (r results) Save(linked *outline.Linked) {
	r.cache.write(r.key(linked.Setting), func(out io.Writer) {
		t, l := transfer{out: out}, *linked
		array(&t, &l.Shapes)
		array(&t, &l.Unsound)
	})
}
