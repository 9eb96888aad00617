package driver

import (
	"math/bits"
	"runtime"
	"runtime/debug"
	"sync"

	"nvptx-as/internal/input"
)

// hugeModule is the size from which the memory of one stage is worth giving back before the next starts.
const hugeModule = 8 << 20

// A collector sets the pace of the garbage collector, which allows garbage as a share of what is live. That share falls
// as more input is held, so that an ordinary program is never collected, and a huge one leaves little garbage.
type collector struct {
	mutex   sync.Mutex
	held    int64
	percent int
	growth  growth
	// container is what is held for the file at path. Only [collector.enter] uses these two.
	container int64
	path      string
}

// loosest is that share, in percent, while little is held.
const loosest = 400

// hold notes that so many more bytes of input are in use, or fewer.
func (c *collector) hold(bytes int64) {
	c.change(func() { c.held += bytes })
}

// change runs a step that bears on the pace, and sets that.
func (c *collector) change(step func()) {
	// Each doubling beyond the small size halves the share. A change stops the world, so there are few steps.
	const smallSize, tightest, whileGrowing = 1 << 20, 6, 100
	c.mutex.Lock()
	defer c.mutex.Unlock()
	step()
	percent := max(loosest>>bits.Len64(uint64(c.held/smallSize)), tightest)
	if c.growth.isLean {
		percent = max(percent, whileGrowing)
	}
	if percent != c.percent {
		c.percent = percent
		debug.SetGCPercent(percent)
	}
}

// start notes a batch that goes to a worker.
func (c *collector) start(weight int64) {
	c.change(func() {
		c.held += pressure(weight)
		c.growth.advance(weight)
	})
}

// endItems notes that no more modules come.
func (c *collector) endItems() {
	c.change(func() { c.growth = growth{} })
}

// pressure returns what a text of some size counts for. The tables of a huge module may be far denser than
// its text, and have few pointers, so that to collect often is both needed and cheap.
func pressure(size int64) int64 {
	if size >= hugeModule {
		return 2 * size
	}
	return size
}

// keep notes a module whose outline stays to the end of the run.
func (c *collector) keep(size int64) {
	// The outlines of small modules are many objects, which are slow to collect.
	if size < hugeModule {
		size /= 2
	}
	c.change(func() {
		c.held += pressure(size)
		c.growth.kept++
	})
}

// enter notes the place of the next item, for the sake of a container that was read whole.
func (c *collector) enter(place input.Place) {
	// Its modules are worked on a few at a time, so it stands for far less live memory than one module of its size.
	const discount = 8
	container := place.Held / discount
	if place.Path == c.path {
		container = max(container, c.container)
	}
	if container != c.container {
		c.hold(container - c.container)
	}
	c.container, c.path = container, place.Path
}

// freeGarbage gives it back to the system at once. Left to the runtime, it would stay beside what comes next.
func freeGarbage() {
	runtime.GC() // what lies in a sync.Pool outlasts one collection
	debug.FreeOSMemory()
}
