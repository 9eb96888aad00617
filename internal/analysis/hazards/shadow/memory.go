// Package shadow is the shared memory of a run. Besides the values it remembers
// the latest accesses to each cell, and reports those that nothing orders.
package shadow

import (
	"encoding/binary"

	"nvptx-as/internal/analysis/hazards/order"
)

// Mode says how memory is accessed.
type Mode uint8

// The modes, as bits.
const (
	Writes     Mode = 1 << iota
	Volatile        // it may race with an Atomic access, but with no other
	Atomic          // also an access with a scope, and one to an mbarrier
	Increments      // two such stores of the same value lose a count
	StoresBack      // the value may be the one that was loaded from the same place
	Chosen          // a test of data chose the value
	ForOthers       // a load whose value goes to other lanes
	AsMbarrier      // it treats the place as an mbarrier
)

// Access is a load or store.
type Access struct {
	Time  order.Time // zero for no access
	Step  int32
	Agent order.Agent
	Mode  Mode
	// Taint is that of the address, and of the tests that led to the access.
	Taint Taint
}

// Accessor makes an access: a thread, for itself or through an asynchronous agent.
type Accessor struct {
	Access
	Thread order.Agent
	Clock  *order.Clock
	// Settled is a time up to which the clock knows every agent, which spares most look-ups.
	Settled order.Time
}

// follows reports whether an earlier access, if there is one, is ordered before a's.
func (a *Accessor) follows(earlier *Access) bool {
	return earlier.Time <= a.Settled || a.knows(earlier)
}

func (a *Accessor) knows(earlier *Access) bool {
	return earlier.Agent == a.Thread || earlier.Agent == a.Agent || a.Clock.Knows(earlier.Agent, earlier.Time)
}

// Become makes a the same access by another thread.
func (a *Accessor) Become(thread order.Agent, clock *order.Clock) {
	a.Agent, a.Thread, a.Clock = thread, thread, clock
}

// Race is two accesses to one place, of which at least one writes and neither follows the other.
type Race struct {
	Earlier, Later Access
	At             uint32
}

// pair is two of the accesses that need no order among themselves. They are from different
// warps if possible, so that a later access meets one that is not its own.
type pair [2]Access

func (p *pair) add(a *Accessor) {
	switch first, second := &p[0], &p[1]; {
	case a.follows(first):
		*first = a.Access
	case first.Agent.Row() != a.Agent.Row() || first.Agent.Row() == second.Agent.Row() || a.follows(second):
		*second = a.Access
	}
}

type cell struct {
	write          Access
	reads, atomics pair
	// twins are the lanes that have stored the value of write with no order among them, perhaps in several warps.
	// Each may load it, as it sees that value whichever store wins.
	twins        order.Lanes
	severalWarps bool
}

const pageCells = 256

type page struct {
	cells  [pageCells]cell
	taints [pageCells]Taint
	bytes  [pageCells*4 + 8]byte
}

// Memory is bytes at dense offsets. An access is aligned to its length: at most 32 bytes, and 8 if it has a value.
type Memory struct {
	// OnRace is called for each race.
	OnRace func(Race)

	grain uint32 // the base-2 logarithm of the bytes in a cell
	pages []*page
	spare []*page
}

// Reset empties m. No access will be shorter than 1<<grain bytes, which is at most 4.
func (m *Memory) Reset(size uint32, grain uint8) {
	for _, p := range m.pages {
		if p != nil {
			m.spare = append(m.spare, p)
		}
	}
	m.grain = uint32(grain)
	m.pages = append(m.pages[:0], make([]*page, size>>grain/pageCells+1)...)
}

// locate returns the page of an offset, and the cells in it that an access covers.
func (m *Memory) locate(at, size uint32) (p *page, first, limit uint32) {
	index := at >> m.grain
	p = m.pages[index/pageCells]
	if p == nil {
		p = m.newPage(index / pageCells)
	}
	first = index % pageCells
	return p, first, first + size>>m.grain
}

func (m *Memory) newPage(number uint32) *page {
	if len(m.spare) == 0 {
		m.pages[number] = new(page)
	} else {
		last := len(m.spare) - 1
		m.pages[number], m.spare = m.spare[last], m.spare[:last]
		*m.pages[number] = page{}
	}
	return m.pages[number]
}

func sizeMask(size uint32) uint64 { return 1<<(8*size) - 1 }

// Peek returns a value without accessing it.
func (m *Memory) Peek(at, size uint32) (value uint64, taint Taint) {
	p, first, limit := m.locate(at, size)
	return m.peek(p, first, limit, size)
}

func (m *Memory) peek(p *page, first, limit, size uint32) (value uint64, taint Taint) {
	for i := first; i < limit; i++ {
		taint |= p.taints[i]
		if c := &p.cells[i]; c.write.Time == 0 && c.atomics[0].Time == 0 {
			taint |= Unknown
		}
	}
	return binary.LittleEndian.Uint64(p.bytes[first<<m.grain:]) & sizeMask(size), taint
}

// LastWrite returns the latest store to a byte that was not atomic.
func (m *Memory) LastWrite(at uint32) Access {
	p, index, _ := m.locate(at, 1)
	return p.cells[index].write
}

// Read records a load.
func (m *Memory) Read(a *Accessor, at, size uint32) {
	p, first, limit := m.locate(at, size)
	for i := first; i < limit; i++ {
		c := &p.cells[i]
		if !a.follows(&c.write) && !c.isTwin(a) {
			m.conflict(&c.write, a, at)
		}
		if c.atomics[0].Time != 0 {
			m.checkPair(&c.atomics, a, at)
		}
		c.reads.add(a)
	}
}

func (c *cell) isTwin(a *Accessor) bool {
	return c.twins.Has(a.Thread.Lane()) && a.Mode&ForOthers == 0 &&
		(c.severalWarps || c.write.Agent.Row() == a.Thread.Row())
}

// Write records a store, or the atomic update to a value. It reports whether that was idle:
// a store that changes nothing races with no load.
func (m *Memory) Write(a *Accessor, at, size uint32, value uint64, taint Taint) (isIdle bool) {
	p, first, limit := m.locate(at, size)
	old, oldTaint := m.peek(p, first, limit, size)
	value &= sizeMask(size)
	isSame := old == value && (oldTaint|taint)&Unknown == 0 && a.Mode&(Atomic|Increments) == 0
	isOfData := taint&Data != 0 || a.Mode&Chosen != 0
	for i := first; i < limit; i++ {
		c := &p.cells[i]
		isOrdered := a.follows(&c.write)
		// Data that replaces an earlier value is the same only by chance.
		if isSame && (!isOrdered || !isOfData || a.Mode&StoresBack != 0) {
			c.repeat(a)
			isIdle = true
			continue
		}
		// What one instruction stores twice may well be the same, if it is not modelled.
		if !isOrdered && ((taint|oldTaint)&Unknown == 0 || c.write.Step != a.Step) {
			m.conflict(&c.write, a, at)
		}
		if c.reads[0].Time|c.atomics[0].Time != 0 {
			m.checkPair(&c.reads, a, at)
			m.checkPair(&c.atomics, a, at)
		}
		if a.Mode&Atomic != 0 {
			c.atomics.add(a)
		} else {
			*c = cell{write: a.Access}
		}
		p.taints[i] = taint
	}
	bytes := p.bytes[first<<m.grain:]
	binary.LittleEndian.PutUint64(bytes, binary.LittleEndian.Uint64(bytes)^old^value)
	return isIdle
}

// repeat records a store that changes nothing. Like a load, it races only with a store that does.
func (c *cell) repeat(a *Accessor) {
	if !a.follows(&c.write) {
		c.twins |= order.Lane(c.write.Agent.Lane()) | order.Lane(a.Agent.Lane())
		c.severalWarps = c.severalWarps || c.write.Agent.Row() != a.Agent.Row()
		c.write = a.Access
	}
	c.reads.add(a)
}

func (m *Memory) checkPair(p *pair, a *Accessor, at uint32) {
	for i := 0; i < len(p) && p[i].Time != 0; i++ {
		if !a.follows(&p[i]) {
			m.conflict(&p[i], a, at)
		}
	}
}

func (m *Memory) conflict(earlier *Access, a *Accessor, at uint32) {
	const strong = Volatile | Atomic
	if (earlier.Mode|a.Mode)&Atomic == 0 || earlier.Mode&strong == 0 || a.Mode&strong == 0 {
		m.OnRace(Race{*earlier, a.Access, at})
	}
}

// Usage counts bytes by what a run did with them.
type Usage struct {
	Written  int
	NeverSet int // read, but not written before or after
}

// Usage returns the counts for the whole memory.
func (m *Memory) Usage() (u Usage) {
	for _, p := range m.pages {
		if p == nil {
			continue
		}
		for i := range p.cells {
			switch c := &p.cells[i]; {
			case c.write.Time != 0:
				u.Written += 1 << m.grain
			case c.reads[0].Time != 0:
				u.NeverSet += 1 << m.grain
			}
		}
	}
	return u
}
