package androidxml

import (
	"errors"
	"unicode/utf16"
)

// stringTable is a chunk of strings, which are decoded when first needed.
type stringTable struct {
	chunk   []byte
	decoded map[uint32]string
}

func newStringTable(chunk []byte) (stringTable, error) {
	if header := u16(chunk, 2); header < stringsHeaderSize || uint64(u32(chunk, 8))*4 > uint64(len(chunk)-header) {
		return stringTable{}, errors.New("its string table is cut off")
	}
	return stringTable{chunk, map[uint32]string{}}, nil
}

// text returns a string of the table. As on a device, a bad one is empty.
func (t *stringTable) text(index uint32) string {
	if t.chunk == nil || index >= u32(t.chunk, 8) {
		return ""
	}
	text, known := t.decoded[index]
	if !known {
		at := uint64(u32(t.chunk, 20)) + uint64(u32(t.chunk, u16(t.chunk, 2)+4*int(index)))
		if data := t.chunk[min(at, uint64(len(t.chunk))):]; u32(t.chunk, 16)&utf8Flag != 0 {
			text = decodeUTF8(data)
		} else {
			text = decodeUTF16(data)
		}
		t.decoded[index] = text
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
