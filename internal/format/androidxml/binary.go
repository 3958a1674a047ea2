package androidxml

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"
)

const (
	chunkStrings      = 0x0001
	chunkDocument     = 0x0003
	chunkElementStart = 0x0102
	chunkElementEnd   = 0x0103
	chunkResourceIDs  = 0x0180

	chunkHeaderSize   = 8
	stringsHeaderSize = 28
	elementSize       = 20
	attributeSize     = 20
	utf8Flag          = 0x100

	typeReference        = 0x01
	typeDynamicReference = 0x07
	typeString           = 0x03
	typeDecimal          = 0x10
	typeHex              = 0x11
	typeBoolean          = 0x12

	// longestString is far above any name. Strings may overlap, so each is cut there.
	longestString = 1024
)

func u16(b []byte, at int) int    { return int(binary.LittleEndian.Uint16(b[at:])) }
func u32(b []byte, at int) uint32 { return binary.LittleEndian.Uint32(b[at:]) }

// IsBinary reports whether data starts with the header of a binary XML document.
// A device does not check the chunk's type, and some packers change it.
func IsBinary(data []byte) bool {
	return len(data) >= chunkHeaderSize && (u16(data, 0) == chunkDocument || u16(data, 2) == chunkHeaderSize)
}

// ParseBinary reads the binary XML of an APK.
func ParseBinary(data []byte) (*Element, error) {
	if !IsBinary(data) {
		return nil, errors.New("it is not binary XML")
	}
	_, document, _, err := nextChunk(data)
	var d binaryDocument
	if err == nil {
		err = eachChunk(document, d.read)
	}
	if err != nil {
		return nil, err
	}
	return d.root()
}

// eachChunk visits those within a chunk, up to the first error.
func eachChunk(outer []byte, visit func(kind int, chunk []byte) error) error {
	for data := outer[u16(outer, 2):]; len(data) > 0; {
		kind, chunk, rest, err := nextChunk(data)
		if err == nil {
			err = visit(kind, chunk)
		}
		if err != nil {
			return err
		}
		data = rest
	}
	return nil
}

func nextChunk(data []byte) (kind int, chunk, rest []byte, err error) {
	if len(data) < chunkHeaderSize {
		return 0, nil, nil, errors.New("it ends within the header of a chunk")
	}
	header, size := u16(data, 2), uint64(u32(data, 4))
	if header < chunkHeaderSize || size < uint64(header) || size > uint64(len(data)) {
		return 0, nil, nil, fmt.Errorf("a chunk claims %d bytes with a header of %d, and %d are left", size, header, len(data))
	}
	return u16(data, 0), data[:size], data[size:], nil
}

type binaryDocument struct {
	tree
	stringTable
	ids []byte // per string, the id of the attribute that it names
}

func (d *binaryDocument) read(kind int, chunk []byte) error {
	body := chunk[u16(chunk, 2):]
	switch kind {
	case chunkStrings:
		table, err := newStringTable(chunk)
		if len(d.document.Children) == 0 {
			d.stringTable = table
		}
		return err
	case chunkResourceIDs:
		d.ids = body
	case chunkElementStart:
		return d.readElement(body)
	case chunkElementEnd:
		d.end()
	}
	return nil
}

func (d *binaryDocument) readElement(body []byte) error {
	if len(body) < elementSize {
		return errors.New("an element is cut off")
	}
	e, err := d.start(d.text(u32(body, 4)))
	if err != nil {
		return err
	}
	start, stride, count := u16(body, 8), u16(body, 10), u16(body, 12)
	if count > 0 && (stride < attributeSize || start+stride*count > len(body)) {
		return fmt.Errorf("the attributes of <%s> are cut off", e.Name)
	}
	for i := range count {
		a := body[start+stride*i:]
		var id uint32
		if name := uint64(u32(a, 4)); name*4+4 <= uint64(len(d.ids)) {
			id = u32(d.ids, int(name*4))
		}
		e.set(d.text(u32(a, 0)), d.text(u32(a, 4)), id, d.value(a[15], u32(a, 16)))
		if a[15] == typeReference || a[15] == typeDynamicReference {
			e.References = append(e.References, u32(a, 16))
		}
	}
	return nil
}

func (d *binaryDocument) value(kind byte, data uint32) string {
	switch kind {
	case typeString:
		return d.text(data)
	case typeDecimal, typeHex:
		return strconv.Itoa(int(int32(data)))
	case typeBoolean:
		return strconv.FormatBool(data != 0)
	}
	return Reference
}
