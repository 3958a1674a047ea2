package symbol

import (
	"fmt"
	"testing"

	"github.com/sourcegraph/conc"
)

func TestEveryWayOfInterningAgreesWhileTheIndexGrows(t *testing.T) {
	const count, workers = 20000, 4
	text := func(i int) string {
		if i%1000 == 0 {
			return ""
		}
		return fmt.Sprint("growing/C", i%(count/2))
	}
	var names [workers][]Name
	var group conc.WaitGroup
	for w := range workers {
		group.Go(func() {
			var batch Batch
			for i := range count {
				if w == 0 {
					names[w] = append(names[w], Of(text(i)))
				} else if batch.Add([]byte(text(i))); (i+1)%(100*w*w) == 0 || i == count-1 {
					names[w] = append(names[w], batch.Intern()...)
				}
			}
		})
	}
	group.Wait()
	for w := range workers {
		for i := range count {
			if n := names[w][i]; n != names[0][i] || n.String() != text(i) {
				t.Fatalf("worker %d made %d (%q) of %q, and the first %d", w, n, n, text(i), names[0][i])
			}
		}
	}
}

func TestBatchTellsApartTextsOfOneHash(t *testing.T) {
	byHash := map[uint32]string{}
	for i := 0; ; i++ {
		text := fmt.Sprint("colliding/C", i)
		if other, collides := byHash[hashOf(text)]; collides {
			var batch Batch
			first := Of(other)
			batch.Add([]byte(text))
			if got := batch.Intern()[0]; got == first || got.String() != text || Of(text) != got {
				t.Errorf("%q became %q", text, got)
			}
			return
		}
		byHash[hashOf(text)] = text
	}
}

func TestModifiedJoinsSurrogates(t *testing.T) {
	if got := Modified([]byte("p/\xed\xa0\xbd\xed\xb8\x80")); got != Of("p/😀") {
		t.Errorf("got %q", got)
	}
}
