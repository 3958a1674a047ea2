package code

import (
	"strings"

	"github.com/cldoctor/cldoctor/internal/symbol"
)

// Slot is one type of a descriptor.
type Slot struct {
	Type  symbol.Name // a class name, an array descriptor, or zero for a primitive
	Width uint8       // in stack slots or registers; zero for void
}

// Signature is a parsed descriptor. That of a field has only a Result.
type Signature struct {
	Params []Slot
	Result Slot
	Width  int // of all Params
}

// ParseDescriptor reads a field or method descriptor. It stops at the first fault.
func ParseDescriptor(desc string) Signature { return parseDescriptor(desc, nil) }

func parseDescriptor(desc string, params []Slot) Signature {
	sig := Signature{Params: params}
	if rest, isMethod := strings.CutPrefix(desc, "("); isMethod {
		for rest != "" && rest[0] != ')' {
			var param Slot
			param, rest = nextSlot(rest)
			sig.Params = append(sig.Params, param)
			sig.Width += int(param.Width)
		}
		desc = strings.TrimPrefix(rest, ")")
	}
	sig.Result, _ = nextSlot(desc)
	return sig
}

func nextSlot(desc string) (Slot, string) {
	element := strings.TrimLeft(desc, "[")
	if element == "" {
		return Slot{}, ""
	}
	end := len(desc) - len(element) + 1
	if element[0] == 'L' {
		if end = strings.IndexByte(desc, ';') + 1; end == 0 {
			return Slot{}, ""
		}
	}
	switch desc[0] {
	case '[':
		return Slot{symbol.Of(desc[:end]), 1}, desc[end:]
	case 'L':
		return Slot{symbol.Of(desc[1 : end-1]), 1}, desc[end:]
	case 'J', 'D':
		return Slot{0, 2}, desc[1:]
	case 'V':
		return Slot{}, desc[1:]
	}
	return Slot{0, 1}, desc[1:]
}

// IsMethod reports whether a descriptor is that of a method.
func IsMethod(desc symbol.Name) bool { return strings.HasPrefix(desc.String(), "(") }

// IsArray reports whether a type is an array descriptor.
func IsArray(t symbol.Name) bool { return strings.HasPrefix(t.String(), "[") }

// Component returns what an array holds; zero for primitives and for other types.
func Component(array symbol.Name) symbol.Name {
	rest, isArray := strings.CutPrefix(array.String(), "[")
	if !isArray {
		return 0
	}
	slot, _ := nextSlot(rest)
	return slot.Type
}

// Element returns the class behind a type, whatever its dimensions; zero for primitives.
func Element(t symbol.Name) symbol.Name {
	if !IsArray(t) {
		return t
	}
	slot, _ := nextSlot(strings.TrimLeft(t.String(), "["))
	return slot.Type
}

// Classes returns the classes that the signature names, array elements included.
func (s Signature) Classes() []symbol.Name {
	var classes []symbol.Name
	for _, slot := range append([]Slot{s.Result}, s.Params...) {
		if class := Element(slot.Type); class != 0 {
			classes = append(classes, class)
		}
	}
	return classes
}
