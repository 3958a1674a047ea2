package protomsg_test

import (
	"slices"
	"testing"

	"github.com/cldoctor/cldoctor/internal/format/protomsg"
)

func TestFields(t *testing.T) {
	// 1: 150, 2: {1: "a"}, 2: {1: "b"}, 3: a fixed32
	m := protomsg.Parse([]byte("\x08\x96\x01" + "\x12\x03\x0a\x01a" + "\x12\x03\x0a\x01b" + "\x1d\x01\x02\x03\x04"))
	var texts []string
	for inner := range m.Messages(2) {
		texts = append(texts, inner.Text(1))
	}
	if m.Number(1) != 150 || !slices.Equal(texts, []string{"a", "b"}) || m.Message(2).Text(1) != "b" {
		t.Errorf("got %d, %q and last %q", m.Number(1), texts, m.Message(2).Text(1))
	}
	if !m.Has(3) || m.Has(4) || m.Text(1) != "" || m.Number(2) != 0 || m.Err() != nil {
		t.Errorf("an absent field or one of another type does not read as zero; the error is %v", m.Err())
	}
}

func TestFaultOfAnInnerMessageReachesTheDocument(t *testing.T) {
	m := protomsg.Parse([]byte("\x12\x03\x0a\x7fa"))
	if text := m.Message(2).Text(1); text != "" || m.Err() == nil {
		t.Errorf("got %q and the error %v", text, m.Err())
	}
}
