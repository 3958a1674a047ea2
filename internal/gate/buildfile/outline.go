package buildfile

import (
	"encoding/xml"
	"strings"
)

// node is an XML element with its offsets, for edits that leave the rest of the file as it is.
type node struct {
	doc      *document
	name     string
	parent   *node
	children []*node
	// The element runs from start to end, and its content from opened to closing.
	start, opened, closing, end int
}

// outline returns the root element, or nil if the document is malformed.
func outline(doc *document) *node {
	decoder := newXMLDecoder(doc)
	var at *node
	for {
		before := int(decoder.InputOffset())
		token, err := decoder.Token()
		if err != nil {
			return nil
		}
		switch token := token.(type) {
		case xml.StartElement:
			at = &node{doc: doc, name: token.Name.Local, parent: at, start: before, opened: int(decoder.InputOffset())}
		case xml.EndElement:
			if at.closing, at.end = before, int(decoder.InputOffset()); at.parent == nil {
				return at
			}
			at.parent.children = append(at.parent.children, at)
			at = at.parent
		}
	}
}

// child follows a path of names, and returns nil where it ends early.
func (n *node) child(path ...string) *node {
	if n == nil || len(path) == 0 {
		return n
	}
	for _, child := range n.children {
		if child.name == path[0] {
			return child.child(path[1:]...)
		}
	}
	return nil
}

// around returns the outermost element of a name that holds an offset, or nil.
func (n *node) around(offset int, name string) *node {
	if n == nil || n.name == name {
		return n
	}
	for _, child := range n.children {
		if child.start <= offset && offset < child.end {
			return child.around(offset, name)
		}
	}
	return nil
}

func (n *node) text() string { return strings.TrimSpace(n.doc.text[n.opened:n.closing]) }

// indent returns the blanks that start the element's line.
func (n *node) indent() string {
	line := n.doc.line(n.doc.span(n.start, n.start).line)
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (n *node) setText(text string) edit {
	if n.opened == n.end {
		return edit{n.doc, n.start, n.end, "<" + n.name + ">" + text + "</" + n.name + ">"}
	}
	return edit{n.doc, n.opened, n.closing, text}
}

// remove takes the blanks before the element along.
func (n *node) remove() edit {
	return edit{n.doc, len(strings.TrimRight(n.doc.text[:n.start], " \t\r\n")), n.end, ""}
}

// add appends elements at the end of a path, and creates what is missing of that.
func (n *node) add(elements string, path ...string) edit {
	for len(path) > 0 && n.child(path[0]) != nil {
		n, path = n.child(path[0]), path[1:]
	}
	for i := range path {
		elements = element(path[len(path)-1-i], elements)
	}
	root := n
	for root.parent != nil {
		root = root.parent
	}
	step := "  "
	if len(root.children) > 0 {
		step = root.children[0].indent()
	}
	text := "\n" + n.indent() + step + strings.NewReplacer("\n", "\n"+n.indent()+step, "  ", step).Replace(elements)
	if n.opened == n.end {
		return n.setText(text + "\n" + n.indent())
	}
	last := len(strings.TrimRight(n.doc.text[:n.closing], " \t\r\n"))
	return edit{n.doc, last, last, text}
}
