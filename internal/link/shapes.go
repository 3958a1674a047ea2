package link

import (
	"math/bits"
	"slices"
	"strconv"
	"sync"

	"github.com/cldoctor/cldoctor/internal/outline"
	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// A shape is a hash of all that inspecting a class can learn about one that it names: where the loader
// finds it, its declaration, and the shapes of its supertypes. It is taken from outlines, without loading.
// It says nothing of the loader that asks, so a library has the same shapes wherever it sees the same.
const (
	// noShape is that of a class which must be loaded to be judged. It matches nothing.
	noShape uint64 = iota
	missingShape
	assumedShape
	refusedShape
)

// deepestShape ends a cycle of supertypes.
const deepestShape = 64

// shapes has those of one graph. It is safe for concurrent use.
type shapes struct {
	*Linker
	outlines map[*model.Source][]*outline.Batch
	// setting stands for all else that a verdict depends on.
	setting  func() uint64
	spaces   []func() *spaceShapes
	platform symbol.Table[uint64]
}

type spaceShapes struct {
	known symbol.Table[uint64]
	// The labels tell the loader from others, and its sources apart, whatever their versions and paths.
	label  uint64
	labels map[*model.Source]uint64
}

func newShapes(k *Linker, f *facts) *shapes {
	s := &shapes{Linker: k, outlines: f.outlines}
	s.setting = sync.OnceValue(func() uint64 {
		twins := digestOf("")
		for name := range f.twins.All() {
			twins += digestOf(name.String())
		}
		return mix(twins, digestOf(strconv.Itoa(k.release)+strconv.FormatBool(k.graph.Preview)+strconv.FormatBool(k.graph.PlatformGuessed)))
	})
	for _, space := range k.spaces {
		s.spaces = append(s.spaces, sync.OnceValue(func() *spaceShapes {
			own, namesakes := &spaceShapes{label: digestOf(space.loader.Name), labels: map[*model.Source]uint64{}}, map[string]uint64{}
			for _, e := range space.loader.Path {
				namesakes[e.Source.Library]++
				own.labels[e.Source] = mix(digestOf(e.Source.Library), namesakes[e.Source.Library])
			}
			return own
		}))
	}
	return s
}

func digestOf(text string) uint64 { return new(outline.Digester).Text(text) }

// mix depends on the order of its parts, and is noShape if one of them is.
func mix(shape, part uint64) uint64 {
	if shape == noShape || part == noShape {
		return noShape
	}
	high, low := bits.Mul64(shape^0x9E3779B97F4A7C15, part^0xD6E8FEB86659FD93)
	return high ^ low + part | 1<<63
}

func (s *shapes) of(id spaceID, name model.Name, depth int) uint64 {
	own := s.spaces[id]()
	if known := own.known.Get(name); known != nil {
		return *known
	}
	var shape uint64
	switch r := s.graph.Lookup(s.Linker.spaces[id].loader, name); {
	case depth > deepestShape:
	case !r.Found():
		shape = missingShape
	case r.Tier != model.NoTier:
		shape = s.ofPlatform(s.platformClass(name))
	case s.ids[r.Loader.Name] != id:
		other := s.ids[r.Loader.Name]
		shape = mix(s.spaces[other]().label, s.of(other, name, depth))
	case r.Index < 0:
		shape = mix(own.labels[r.Source], assumedShape)
	case r.Prohibited || s.tampering(r) != "":
		shape = mix(own.labels[r.Source], refusedShape)
	default:
		batch, at := s.outlines[r.Source][r.Index/outline.BatchSize], r.Index%outline.BatchSize
		if shape = mix(own.labels[r.Source], batch.Digests()[at]); shape != noShape {
			index := batch.Index()
			for _, super := range index.Supertypes(at) {
				shape = mix(shape, s.of(id, index.Names[super], depth+1))
			}
		}
	}
	return *own.known.Put(name, &shape)
}

func (s *shapes) ofPlatform(c *class) uint64 {
	if c.err != nil {
		return missingShape
	}
	if known := s.platform.Get(c.name); known != nil {
		return *known
	}
	shape := mix(new(outline.Digester).Class(c.Class), digestOf(strconv.Itoa(int(c.space))+s.moduleAccess(c)))
	for _, super := range c.Supertypes() {
		shape = mix(shape, s.ofPlatform(super))
	}
	return *s.platform.Put(c.name, &shape)
}

// recall returns which classes of a batch must be inspected, or nil for all. The others were sound when
// all that they name had the same shapes. If it gives a function, that is for the ones that prove unsound.
func (s *shapes) recall(batch *batch) (suspects []bool, remember func(unsound []uint16)) {
	// On Android a verdict depends on the other levels too.
	if s.art || !batch.IsWorthRemembering() {
		return nil, nil
	}
	index, size := batch.Index(), len(batch.classes)
	now := &outline.Linked{Setting: s.setting(), Shapes: make([]uint64, len(index.Names))}
	for i, name := range index.Names {
		// Of two equal jars on one path, only one is loaded.
		if now.Shapes[i] = s.of(batch.space, name, 0); i < size {
			now.Shapes[i] = mix(now.Shapes[i], s.spaces[batch.space]().labels[batch.source])
		}
	}
	earlier := batch.Recall(now.Setting)
	remember = func(unsound []uint16) {
		if now.Unsound = unsound; earlier == nil || !slices.Equal(earlier.Shapes, now.Shapes) {
			batch.Remember(now)
		}
	}
	if earlier == nil || len(earlier.Shapes) != len(now.Shapes) || slices.ContainsFunc(earlier.Unsound, func(at uint16) bool { return int(at) >= size }) {
		earlier = nil
		return nil, remember
	}
	suspects = make([]bool, size)
	for _, at := range earlier.Unsound {
		suspects[at] = true
	}
	for i, shape := range now.Shapes {
		if shape != earlier.Shapes[i] || shape == noShape {
			for _, user := range index.Users.At(i) {
				suspects[user.Position()] = true
			}
		}
	}
	return suspects, remember
}
