package androidxml

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"
	"unicode/utf16"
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

	typeString  = 0x03
	typeDecimal = 0x10
	typeHex     = 0x11
	typeBoolean = 0x12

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
	_, _, rest, err := nextChunk(data)
	if err != nil {
		return nil, err
	}
	data = data[u16(data, 2) : len(data)-len(rest)]
	d := binaryDocument{decoded: map[uint32]string{}}
	for len(data) > 0 {
		kind, chunk, rest, err := nextChunk(data)
		if err == nil {
			err = d.read(kind, chunk)
		}
		if err != nil {
			return nil, err
		}
		data = rest
	}
	return d.root()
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
	strings []byte // the chunk
	decoded map[uint32]string
	ids     []byte // per string, the id of the attribute that it names
}

func (d *binaryDocument) read(kind int, chunk []byte) error {
	body := chunk[u16(chunk, 2):]
	switch kind {
	case chunkStrings:
		if len(chunk)-len(body) < stringsHeaderSize || uint64(u32(chunk, 8))*4 > uint64(len(body)) {
			return errors.New("its string table is cut off")
		}
		if len(d.document.Children) == 0 {
			d.strings = chunk
		}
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

// text returns a string of the table. As on a device, a bad one is empty.
func (d *binaryDocument) text(index uint32) string {
	if d.strings == nil || index >= u32(d.strings, 8) {
		return ""
	}
	text, known := d.decoded[index]
	if !known {
		at := uint64(u32(d.strings, 20)) + uint64(u32(d.strings, u16(d.strings, 2)+4*int(index)))
		if data := d.strings[min(at, uint64(len(d.strings))):]; u32(d.strings, 16)&utf8Flag != 0 {
			text = decodeUTF8(data)
		} else {
			text = decodeUTF16(data)
		}
		d.decoded[index] = text
	}
	return text
}

// decodeUTF8 reads two lengths, in characters and in bytes, and then the text.
func decodeUTF8(data []byte) string {
	length := 0
	for range 2 {
		if len(data) < 2 {
			return ""
		}
		if length, data = int(data[0]), data[1:]; length >= 0x80 {
			length, data = length&0x7F<<8|int(data[0]), data[1:]
		}
	}
	if length > len(data) {
		return ""
	}
	return string(data[:min(length, longestString)])
}

func decodeUTF16(data []byte) string {
	if len(data) < 4 {
		return ""
	}
	length, data := u16(data, 0), data[2:]
	if length >= 0x8000 {
		length, data = length&0x7FFF<<16|u16(data, 0), data[2:]
	}
	if length > len(data)/2 {
		return ""
	}
	units := make([]uint16, min(length, longestString))
	for i := range units {
		units[i] = uint16(u16(data, 2*i))
	}
	return string(utf16.Decode(units))
}
