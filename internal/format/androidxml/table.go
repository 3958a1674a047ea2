package androidxml

import (
	"errors"

	"github.com/cldoctor/cldoctor/internal/format/protomsg"
)

// File is a resource that is a file, in one configuration. Its path may be obfuscated.
type File struct {
	ID uint32
	// Type is such as "layout".
	Type, Path string
	// Since is the API level of its configuration, if that has one.
	Since int
}

const (
	chunkTable   = 0x0002
	chunkPackage = 0x0200
	chunkType    = 0x0201

	packageHeaderSize = 284
	typeHeaderSize    = 48 // up to the configuration's API level
	entrySize         = 8

	sparseType, shortOffsets   = 0x01, 0x02
	complexEntry, compactEntry = 0x01, 0x08
)

// ParseBinaryTable lists the files of the wanted types in an APK's resources.arsc.
func ParseBinaryTable(data []byte, wanted func(resourceType string) bool) ([]File, error) {
	kind, table, _, err := nextChunk(data)
	if err != nil {
		return nil, err
	} else if kind != chunkTable {
		return nil, errors.New("it is no resource table")
	}
	t := binaryTable{wanted: wanted}
	err = eachChunk(table, func(kind int, chunk []byte) (err error) {
		switch {
		case kind == chunkStrings && t.paths.chunk == nil:
			t.paths, err = newStringTable(chunk)
		case kind == chunkPackage:
			err = t.readPackage(chunk)
		}
		return err
	})
	return t.files, err
}

type binaryTable struct {
	wanted func(string) bool
	paths  stringTable
	files  []File
}

func (t *binaryTable) readPackage(pkg []byte) error {
	if u16(pkg, 2) < packageHeaderSize {
		return errors.New("the header of a package is cut off")
	}
	var types stringTable
	var firstType uint32
	if u16(pkg, 2) >= packageHeaderSize+4 {
		firstType = u32(pkg, packageHeaderSize)
	}
	return eachChunk(pkg, func(kind int, chunk []byte) (err error) {
		switch {
		case kind == chunkStrings && types.chunk == nil:
			types, err = newStringTable(chunk)
		case kind != chunkType:
		case u16(chunk, 2) < typeHeaderSize:
			err = errors.New("the header of a type is cut off")
		default:
			if name := types.text(uint32(chunk[8]) - 1 - firstType); t.wanted(name) {
				err = t.readType(chunk, File{ID: u32(pkg, 8)<<24 | uint32(chunk[8])<<16, Type: name, Since: u16(chunk, 44)})
			}
		}
		return err
	})
}

func (t *binaryTable) readType(chunk []byte, common File) error {
	flags, offsets, width := chunk[9], chunk[u16(chunk, 2):], 4
	if flags&(sparseType|shortOffsets) == shortOffsets {
		width = 2
	}
	if uint64(u32(chunk, 12))*uint64(width) > uint64(len(offsets)) {
		return errors.New("the entries of a type are cut off")
	}
	for i := range int(u32(chunk, 12)) {
		var offset uint64
		index := i
		switch {
		case flags&sparseType != 0:
			index, offset = u16(offsets, 4*i), 4*uint64(u16(offsets, 4*i+2))
		case width == 4:
			offset = uint64(u32(offsets, 4*i))
		case u16(offsets, 2*i) == 0xFFFF:
			continue
		default:
			offset = 4 * uint64(u16(offsets, 2*i))
		}
		// An absent entry has an offset beyond the end.
		entry := chunk[min(offset+uint64(u32(chunk, 16)), uint64(len(chunk))):]
		if path := t.pathOf(entry); path != "" {
			t.files = append(t.files, File{common.ID | uint32(uint16(index)), common.Type, path, common.Since})
		}
	}
	return nil
}

func (t *binaryTable) pathOf(entry []byte) string {
	if len(entry) < entrySize {
		return ""
	}
	switch size, flags := u16(entry, 0), u16(entry, 2); {
	case flags&compactEntry != 0:
		if flags>>8 == typeString {
			return t.paths.text(u32(entry, 4))
		}
	case flags&complexEntry == 0 && size+entrySize <= len(entry) && entry[size+3] == typeString:
		return t.paths.text(u32(entry, size+4))
	}
	return ""
}

// The field numbers of aapt2's Resources.proto and Configuration.proto.
const (
	tablePackage       = 2
	partID, partName   = 1, 2 // of a package, a type or an entry
	partMember         = 3    // the types of a package, or the entries of a type
	entryValue         = 6
	valueConfiguration = 1
	valueContent       = 2
	contentItem        = 4
	itemFile           = 5
	filePath           = 1
	configurationLevel = 24
)

// ParseProtoTable is ParseBinaryTable for the resources.pb of a bundle's module.
func ParseProtoTable(data []byte, wanted func(resourceType string) bool) ([]File, error) {
	var files []File
	id := func(part protomsg.Message) uint32 { return uint32(part.Message(partID).Number(partID)) }
	table := protomsg.Parse(data)
	for pkg := range table.Messages(tablePackage) {
		packageID := id(pkg) << 24
		for resourceType := range pkg.Messages(partMember) {
			name, typeID := resourceType.Text(partName), packageID|id(resourceType)<<16
			if !wanted(name) {
				continue
			}
			for entry := range resourceType.Messages(partMember) {
				entryID := typeID | id(entry)
				for value := range entry.Messages(entryValue) {
					if path := value.Message(valueContent).Message(contentItem).Message(itemFile).Text(filePath); path != "" {
						files = append(files, File{entryID, name, path, int(uint16(value.Message(valueConfiguration).Number(configurationLevel)))})
					}
				}
			}
		}
	}
	return files, table.Err()
}
