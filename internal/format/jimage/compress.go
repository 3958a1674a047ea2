package jimage

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

const (
	compressedMagic      = 0xCAFEFAFA
	compressedHeaderSize = 29
	// jlink can apply each of its two methods once.
	maxCompressions = 2
	maxConstantSize = 0xFFFF
)

var (
	errTooLarge  = fmt.Errorf("larger than %d MB", maxResourceSize>>20)
	errTruncated = errors.New("the compressed constant pool is truncated")
)

func (im *Image) decompress(data []byte) ([]byte, error) {
	for layers := 0; len(data) >= compressedHeaderSize && im.order.Uint32(data) == compressedMagic; layers++ {
		if layers == maxCompressions {
			return nil, errors.New("compressed too many times")
		}
		var err error
		switch method, payload := im.stringAt(uint64(im.order.Uint32(data[20:]))), data[compressedHeaderSize:]; method {
		case "zip":
			data, err = inflate(payload)
		case "compact-cp":
			data, err = im.expandClass(payload)
		default:
			err = fmt.Errorf("unknown compression method %q", method)
		}
		if err != nil {
			return nil, err
		}
	}
	return data, nil
}

func inflate(payload []byte) ([]byte, error) {
	reader, err := zlib.NewReader(bytes.NewReader(payload))
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(io.LimitReader(reader, maxResourceSize+1))
	if len(content) > maxResourceSize {
		return nil, errTooLarge
	}
	return content, err
}

// The constant-pool tags that need more than copying.
const (
	tagUtf8             = 1
	tagLong             = 5
	tagDouble           = 6
	tagSharedString     = 23
	tagSharedDescriptor = 25
)

// constantSizes gives the bytes that follow each other tag.
var constantSizes = [256]uint8{
	3: 4, 4: 4, tagLong: 8, tagDouble: 8, 7: 2, 8: 2, 9: 4, 10: 4, 11: 4, 12: 4, 15: 3, 16: 2, 17: 4, 18: 4, 19: 2, 20: 2,
}

// expandClass restores a class file whose texts were moved to the image's string table.
func (im *Image) expandClass(payload []byte) ([]byte, error) {
	in := &cursor{rest: payload}
	class := bytes.Clone(in.take(10))
	if in.short {
		return nil, errTruncated
	}
	count := int(binary.BigEndian.Uint16(class[8:]))
	for i := 1; i < count && !in.short; i++ {
		switch tag := byte(in.number(1)); {
		case tag == tagUtf8:
			class = appendUtf8(class, in.take(in.number(2)))
		case tag == tagSharedString:
			class = appendUtf8(class, []byte(im.stringAt(in.varint())))
		case tag == tagSharedDescriptor:
			descriptor, err := im.expandDescriptor(in)
			if err != nil {
				return nil, err
			}
			class = appendUtf8(class, descriptor)
		case constantSizes[tag] != 0:
			class = append(append(class, tag), in.take(uint64(constantSizes[tag]))...)
			if tag == tagLong || tag == tagDouble {
				i++
			}
		case !in.short:
			return nil, fmt.Errorf("constant %d has the unknown tag %d", i, tag)
		}
		if len(class) > maxResourceSize {
			return nil, errTooLarge
		}
	}
	if in.short {
		return nil, errTruncated
	}
	return append(class, in.rest...), nil
}

// expandDescriptor fills each L of a template with a package and a simple name.
func (im *Image) expandDescriptor(in *cursor) ([]byte, error) {
	template := im.stringAt(in.varint())
	names := &cursor{rest: in.take(in.varint())}
	var text []byte
	for i := range len(template) {
		text = append(text, template[i])
		if template[i] != 'L' {
			continue
		}
		if pkg := im.stringAt(names.varint()); pkg != "" {
			text = append(append(text, pkg...), '/')
		}
		text = append(text, im.stringAt(names.varint())...)
		if len(text) > maxConstantSize {
			break
		}
	}
	switch {
	case names.short:
		return nil, errTruncated
	case len(text) > maxConstantSize:
		return nil, errors.New("a descriptor is too long for a class file")
	}
	return text, nil
}

func appendUtf8(class, text []byte) []byte {
	return append(binary.BigEndian.AppendUint16(append(class, tagUtf8), uint16(len(text))), text...)
}

// cursor yields zeros once it has run short.
type cursor struct {
	rest  []byte
	short bool
}

func (c *cursor) take(n uint64) []byte {
	if n > uint64(len(c.rest)) {
		c.rest, c.short = nil, true
		return nil
	}
	taken := c.rest[:n]
	c.rest = c.rest[n:]
	return taken
}

func (c *cursor) number(size uint64) uint64 { return bigEndian(0, c.take(size)) }

// varint reads four bytes or, if the top bit is set, as many as the next two bits say.
func (c *cursor) varint() uint64 {
	first := c.number(1)
	if first&0x80 == 0 {
		return bigEndian(first, c.take(3))
	}
	return bigEndian(first&0x1F, c.take(max(first>>5&3, 1)-1))
}
