package androidxml

import (
	"strconv"

	"github.com/cldoctor/cldoctor/internal/format/protomsg"
)

// The field numbers of aapt2's Resources.proto.
const (
	nodeElement = 1

	elementName      = 3
	elementAttribute = 4
	elementChild     = 5

	attributeNamespace = 1
	attributeName      = 2
	attributeValue     = 3
	attributeID        = 5
	attributeItem      = 6

	itemReference = 1
	itemString    = 2
	itemRawString = 3
	itemPrimitive = 7
	stringValue   = 1
	referenceID   = 2

	primitiveDecimal = 6
	primitiveHex     = 7
	primitiveBoolean = 8
)

// ParseProto reads the protobuf XML of an app bundle.
func ParseProto(data []byte) (*Element, error) {
	var t tree
	node := protomsg.Parse(data)
	err := t.readNode(node)
	if err == nil {
		err = node.Err()
	}
	if err != nil {
		return nil, err
	}
	return t.root()
}

func (t *tree) readNode(node protomsg.Message) error {
	if !node.Has(nodeElement) {
		return nil
	}
	element := node.Message(nodeElement)
	e, err := t.start(element.Text(elementName))
	if err != nil {
		return err
	}
	defer t.end()
	for a := range element.Messages(elementAttribute) {
		e.set(a.Text(attributeNamespace), a.Text(attributeName), uint32(a.Number(attributeID)), protoValue(a))
		if id := a.Message(attributeItem).Message(itemReference).Number(referenceID); id != 0 {
			e.References = append(e.References, uint32(id))
		}
	}
	for child := range element.Messages(elementChild) {
		if err := t.readNode(child); err != nil {
			return err
		}
	}
	return nil
}

func protoValue(attribute protomsg.Message) string {
	item := attribute.Message(attributeItem)
	switch primitive := item.Message(itemPrimitive); {
	case item.Has(itemReference):
		return Reference
	case item.Has(itemString):
		return item.Message(itemString).Text(stringValue)
	case item.Has(itemRawString):
		return item.Message(itemRawString).Text(stringValue)
	case primitive.Has(primitiveBoolean):
		return strconv.FormatBool(primitive.Number(primitiveBoolean) != 0)
	case primitive.Has(primitiveDecimal), primitive.Has(primitiveHex):
		return strconv.Itoa(int(int32(primitive.Number(primitiveDecimal) | primitive.Number(primitiveHex))))
	}
	return attribute.Text(attributeValue)
}
