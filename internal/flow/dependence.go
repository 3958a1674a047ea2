package flow

import "slices"

// Undoubted returns, for each node, whether some choices lead there from node zero, whichever
// way the doubted nodes go. The last node is the exit. Ways that never get to it do not count.
func Undoubted(successors [][]int32, doubted func(node int32) bool) []bool {
	exit, sure := int32(len(successors)-1), make([]bool, len(successors))
	after := postDominators(successors, exit)
	for pending := []int32{0}; len(pending) > 0; pending = pending[1:] {
		for node := pending[0]; node >= 0 && !sure[node]; node = after[node] {
			if sure[node] = true; len(successors[node]) < 2 || !doubted(node) {
				pending = append(pending, successors[node]...)
			}
		}
	}
	return sure
}

// postDominators returns the nearest node that each must pass to get to the exit; -1 if there is none.
func postDominators(successors [][]int32, exit int32) []int32 {
	predecessors, after := make([][]int32, len(successors)), slices.Repeat([]int32{-1}, len(successors))
	for from, all := range successors {
		for _, to := range all {
			predecessors[to] = append(predecessors[to], int32(from))
		}
	}
	// In this order, each node comes after all that it must pass.
	order, rank := []int32{exit}, make([]int, len(successors))
	rank[exit] = 1
	for i := 0; i < len(order); i++ {
		for _, node := range predecessors[order[i]] {
			if rank[node] == 0 {
				order = append(order, node)
				rank[node], after[node] = len(order), order[i]
			}
		}
	}
	for changed := true; changed; {
		changed = false
		for _, node := range order[1:] {
			for _, next := range successors[node] {
				for rank[next] > 0 && next != after[node] {
					if rank[next] > rank[after[node]] {
						next = after[next]
					} else {
						after[node], changed = after[after[node]], true
					}
				}
			}
		}
	}
	return after
}
