package flow

import (
	"math/rand/v2"
	"testing"
)

// A node dominates the exit if the exit cannot be reached without it.
func TestDominatorsAreWhatNoPathAvoids(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		successors := make([][]int32, 2+random.IntN(9))
		exit := int32(len(successors) - 1)
		for from := range exit {
			for range 1 + random.IntN(2) {
				successors[from] = append(successors[from], random.Int32N(exit+1))
			}
		}
		reaches := func(without int32) bool {
			seen := map[int32]bool{without: true}
			for pending := []int32{0}; len(pending) > 0; pending = pending[1:] {
				if node := pending[0]; !seen[node] {
					seen[node], pending = true, append(pending, successors[node]...)
				}
			}
			return seen[exit] && without != exit
		}
		for node, got := range Dominators(successors, exit) {
			if want := reaches(-1) && !reaches(int32(node)); got != want {
				t.Fatalf("in %v, node %d: got %t", successors, node, got)
			}
		}
	}
}
