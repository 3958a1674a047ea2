// Package protomsg reads protobuf messages by field number, for the few fields
// that are needed of Android's large schemas.
package protomsg

import (
	"iter"

	"google.golang.org/protobuf/encoding/protowire"
)

// Message is an encoded message. A field that is absent or malformed reads as
// zero, and Err tells the two apart.
type Message struct {
	data  []byte
	fault *error // shared with the messages within
}

// Parse returns the message in data.
func Parse(data []byte) Message { return Message{data, new(error)} }

// Err returns a fault met so far in this message or any other of its document.
func (m Message) Err() error { return *m.fault }

// values yields the wire type and the encoded value of each occurrence of a field.
func (m Message) values(field protowire.Number) iter.Seq2[protowire.Type, []byte] {
	return func(yield func(protowire.Type, []byte) bool) {
		for data := m.data; len(data) > 0; {
			number, kind, length := protowire.ConsumeField(data)
			if length < 0 {
				*m.fault = protowire.ParseError(length)
				return
			}
			_, _, tagLength := protowire.ConsumeTag(data)
			if number == field && !yield(kind, data[tagLength:length]) {
				return
			}
			data = data[length:]
		}
	}
}

// Has reports whether the field is present.
func (m Message) Has(field protowire.Number) bool {
	for range m.values(field) {
		return true
	}
	return false
}

// Messages yields a repeated field.
func (m Message) Messages(field protowire.Number) iter.Seq[Message] {
	return func(yield func(Message) bool) {
		for kind, value := range m.values(field) {
			if data, _ := protowire.ConsumeBytes(value); kind == protowire.BytesType && !yield(Message{data, m.fault}) {
				return
			}
		}
	}
}

// Message returns a field that is a message.
func (m Message) Message(field protowire.Number) Message {
	last := Message{nil, m.fault}
	for inner := range m.Messages(field) {
		last = inner
	}
	return last
}

// Text returns a string field.
func (m Message) Text(field protowire.Number) string { return string(m.Message(field).data) }

// Number returns an integer or boolean field.
func (m Message) Number(field protowire.Number) (number uint64) {
	for kind, value := range m.values(field) {
		if kind == protowire.VarintType {
			number, _ = protowire.ConsumeVarint(value)
		}
	}
	return number
}
