package jsonout

import (
	"errors"
	"strings"
	"testing"
)

func TestLongListsAreWrittenLikeAnyOther(t *testing.T) {
	type value struct {
		Text  string  `json:"text"`
		Inner *value  `json:"inner,omitempty"`
		Items []value `json:"items"`
		Words []any   `json:"words"`
	}
	decoy := value{Text: "\n  \"items\": [] ## \u202e", Items: []value{}}
	for _, items := range [][]value{{}, {decoy}, {decoy, {Items: []value{decoy}}}} {
		words := []any{"##", 1}[:len(items)]
		var want, got strings.Builder
		err := errors.Join(Write(&want, value{decoy.Text, &decoy, items, words}),
			WriteLong(&got, value{decoy.Text, &decoy, []value{}, []any{}}, ListOf("items", items), ListOf("words", words)))
		if err != nil || got.String() != want.String() {
			t.Errorf("%v: got %s, want %s", err, &got, &want)
		}
	}
	if WriteLong(new(strings.Builder), value{}, ListOf("items", []int{1})) == nil {
		t.Error("a list with no place is lost")
	}
}
