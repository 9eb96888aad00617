package driver

import "runtime"

// A growth watches whether the heap grows by the outlines of tiny modules more than by garbage. While it does,
// a collection would free little and go over all of them again, so that a tight pace would only cost time.
type growth struct {
	// isLean tells that of the last stretch of input.
	isLean bool

	// These are about the current stretch.
	weight          int64
	kept            uint64 // modules
	allocatedBefore uint64
}

// advance notes more input.
func (g *growth) advance(weight int64) {
	const (
		stretch = 2 << 20
		// A look at the heap stops the world, so it is spared unless modules are many and small.
		fewestKept = 1 << 10
		// leanModule is about twice the bytes that stay of the smallest module.
		leanModule = 640
	)
	if g.weight += weight; g.weight < stretch {
		return
	}
	if g.kept < fewestKept || weight >= stretch {
		*g = growth{}
		return
	}
	var heap runtime.MemStats
	runtime.ReadMemStats(&heap)
	*g = growth{isLean: heap.TotalAlloc-g.allocatedBefore < g.kept*leanModule, allocatedBefore: heap.TotalAlloc}
}
