package jimage

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"slices"
	"strings"
	"testing"
)

const table = "\x00java.base\x00java/lang\x00Object\x00class\x00zip\x00compact-cp\x00(L;)V\x00"

func offsetOf(text string) byte { return byte(strings.Index(table, "\x00"+text+"\x00") + 1) }

func words(values ...uint32) (data []byte) {
	for _, value := range values {
		data = binary.LittleEndian.AppendUint32(data, value)
	}
	return data
}

// image holds java/lang/Object.class alone. A size other than that of stored marks it as compressed.
func image(stored []byte, size int) []byte {
	location := []byte{
		attrModule << 3, offsetOf("java.base"), attrParent << 3, offsetOf("java/lang"),
		attrBase << 3, offsetOf("Object"), attrExtension << 3, offsetOf("class"), attrSize << 3, byte(size),
	}
	if size != len(stored) {
		location = append(location, attrCompressedSize<<3, byte(len(stored)))
	}
	const firstSlot = 0xFFFFFFFF
	index := words(imageMagic, majorVersion<<16, 0, 1, 1, uint32(len(location)), uint32(len(table)), firstSlot, 0)
	return slices.Concat(index, location, []byte(table), stored)
}

func compressed(method string, payload []byte) []byte {
	return slices.Concat(words(compressedMagic, 0, 0, 0, 0, uint32(offsetOf(method)), 0), []byte{1}, payload)
}

// samples returns a class's start, and images that hold it in each of the stored forms.
func samples() (class []byte, images [][]byte) {
	const head, oneByte = "\xca\xfe\xba\xbe\x00\x00\x00\x3d\x00\x03", 0xA0
	class = appendUtf8(appendUtf8([]byte(head), []byte("java.base")), []byte("(Ljava/lang/Object;)V"))
	shared := compressed("compact-cp", append([]byte(head),
		tagSharedString, oneByte|offsetOf("java.base"),
		tagSharedDescriptor, 0, 0, 0, offsetOf("(L;)V"), oneByte|2, oneByte|offsetOf("java/lang"), oneByte|offsetOf("Object")))
	var zipped bytes.Buffer
	w := zlib.NewWriter(&zipped)
	_, _ = w.Write(shared)
	_ = w.Close()
	return class, [][]byte{image(class, len(class)), image(shared, len(class)), image(compressed("zip", zipped.Bytes()), len(class))}
}

func TestReadsEveryStoredForm(t *testing.T) {
	want, images := samples()
	for i, data := range images {
		im, err := Open(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			t.Fatal(err)
		}
		r, found := im.Find("java.base", "java/lang/Object.class")
		if got, err := im.Read(r); !found || err != nil || !bytes.Equal(got, want) {
			t.Errorf("image %d: got %q, %t, %v", i, got, found, err)
		}
	}
}

func FuzzImage(f *testing.F) {
	_, images := samples()
	for _, data := range images {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		im, err := Open(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			return
		}
		modules := im.Modules()
		for r := range im.Resources() {
			if !slices.Contains(modules, r.Module) {
				t.Fatalf("%q is not among the modules %q", r.Module, modules)
			}
			im.Find(r.Module, r.Path)
			if content, _ := im.Read(r); len(content) > maxResourceSize+len(data) {
				t.Fatalf("%s has %d bytes", r.Path, len(content))
			}
		}
	})
}
