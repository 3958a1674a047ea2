package outline

import (
	"crypto/sha256"
	"encoding/binary"

	"github.com/cldoctor/cldoctor/model"
)

// Digester hashes by text, so that a digest holds in later runs too. None is zero.
// The zero Digester is ready for use, by one goroutine.
type Digester struct{ text []byte }

// Class covers all that other classes can link against.
func (d *Digester) Class(c *model.Class) uint64 {
	d.numbers(int(c.Access), int(c.Major), int(c.Minor))
	for _, names := range [...][]model.Name{{c.Name, c.Super, c.NestHost}, c.Interfaces, c.NestMembers, c.Permitted} {
		d.numbers(len(names))
		d.names(names...)
	}
	for _, members := range [...][]model.Member{c.Fields, c.Methods} {
		d.numbers(len(members))
		for _, m := range members {
			d.numbers(int(m.Access))
			d.names(m.Name, m.Desc)
		}
	}
	if c.Opaque {
		d.numbers(1)
	}
	return d.Text("")
}

// Text returns the digest of a string.
func (d *Digester) Text(s string) uint64 {
	text := append(d.text, s...)
	sum := sha256.Sum256(text)
	d.text = text[:0]
	return binary.LittleEndian.Uint64(sum[:]) | 1
}

func (d *Digester) numbers(numbers ...int) {
	for _, n := range numbers {
		d.text = binary.AppendUvarint(d.text, uint64(n))
	}
}

func (d *Digester) names(names ...model.Name) {
	for _, name := range names {
		text := name.String()
		d.text = append(binary.AppendUvarint(d.text, uint64(len(text))), text...)
	}
}
