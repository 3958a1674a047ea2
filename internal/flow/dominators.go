package flow

// Dominators returns, for each node, whether every path from node zero to the exit passes it.
// None does if the exit cannot be reached.
func Dominators(successors [][]int32, exit int32) []bool {
	dominates := make([]bool, len(successors))
	// All of them lie on any one path. They are those that no detour from that path leaps over.
	path := shortestPath(successors, exit)
	rank, seen := make([]int, len(successors)), make([]bool, len(successors))
	for i, node := range path {
		rank[node], seen[node] = i, true
	}
	furthest := 0
	for i, node := range path {
		dominates[node] = furthest <= i
		for pending := []int32{node}; len(pending) > 0; pending = pending[1:] {
			for _, next := range successors[pending[0]] {
				if furthest = max(furthest, rank[next]); !seen[next] {
					seen[next], pending = true, append(pending, next)
				}
			}
		}
	}
	return dominates
}

func shortestPath(successors [][]int32, exit int32) []int32 {
	previous, distance := make([]int32, len(successors)), make([]int, len(successors))
	distance[0] = 1
	for pending := []int32{0}; len(pending) > 0; pending = pending[1:] {
		for _, next := range successors[pending[0]] {
			if distance[next] == 0 {
				previous[next], distance[next], pending = pending[0], distance[pending[0]]+1, append(pending, next)
			}
		}
	}
	path := make([]int32, distance[exit])
	for i, node := len(path)-1, exit; i >= 0; i, node = i-1, previous[node] {
		path[i] = node
	}
	return path
}
