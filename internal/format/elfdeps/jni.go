package elfdeps

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
)

// Function returns the short JNI name of a method. The class has its binary name.
func Function(class, method string) string { return "Java_" + mangle(class) + "_" + mangle(method) }

func mangle(name string) string {
	var text strings.Builder
	for _, unit := range utf16.Encode([]rune(name)) {
		switch {
		case unit == '.':
			text.WriteByte('_')
		case unit == '_':
			text.WriteString("_1")
		case unit >= '0' && unit <= '9', unit >= 'A' && unit <= 'Z', unit >= 'a' && unit <= 'z':
			text.WriteByte(byte(unit))
		default:
			fmt.Fprintf(&text, "_0%04x", unit)
		}
	}
	return text.String()
}

// Method is the inverse of Function. It drops the parameters of an overloaded function.
func Method(function string) (class, method string) {
	var units []uint16
	for rest := strings.TrimPrefix(function, "Java_"); rest != ""; {
		unit, length := uint16(rest[0]), 1
		switch {
		case strings.HasPrefix(rest, "__") && !strings.HasPrefix(rest, "__0") && !strings.HasPrefix(rest, "__1"):
			rest = ""
			continue
		case strings.HasPrefix(rest, "_1"):
			length = 2
		case strings.HasPrefix(rest, "_0") && len(rest) >= 6:
			if escaped, err := strconv.ParseUint(rest[2:6], 16, 16); err == nil {
				unit, length = uint16(escaped), 6
			}
		case unit == '_':
			unit = '.'
		}
		units, rest = append(units, unit), rest[length:]
	}
	name := string(utf16.Decode(units))
	last := strings.LastIndexByte(name, '.')
	return name[:max(last, 0)], name[last+1:]
}
