package flow

import (
	"sync"

	"github.com/cldoctor/cldoctor/internal/symbol"
)

// Class is what the flat summary of a class leaves out. Members have the positions
// that they have there. It is safe for concurrent use.
type Class struct {
	Annotations []Annotation
	// MethodAnnotations has the methods that have any.
	MethodAnnotations map[int][]Annotation
	// GenericTypes are the classes that the type arguments of its supertypes name.
	GenericTypes []symbol.Name
	// Nested are the classes that it declares as members.
	Nested []symbol.Name
	// Preset has the static fields that hold something before the initialiser runs,
	// each as the instruction that yields it.
	Preset map[int]Instruction

	// Lower makes the body of a method. Calls never overlap.
	Lower   func(method int) *Method
	lock    sync.Mutex
	methods map[int]*Method
}

// Annotation is one that is visible at run time.
type Annotation struct {
	Type   symbol.Name
	Values []Value
}

// Value is a class, a string or an enum constant in an element of an annotation, at any depth.
type Value struct {
	Element symbol.Name
	Class   symbol.Name
	Text    string
	// Nested says that the element is one of an annotation within the annotation.
	Nested bool
}

// Method returns the body of a method; nil if it has none that can be analysed, or if c is nil.
func (c *Class) Method(at int) *Method {
	if c == nil {
		return nil
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	m, known := c.methods[at]
	if !known {
		if c.methods == nil {
			c.methods = map[int]*Method{}
		}
		m = c.Lower(at)
		c.methods[at] = m
	}
	return m
}
