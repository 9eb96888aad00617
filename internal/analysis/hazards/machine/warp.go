package machine

import (
	"slices"

	"nvptx-as/internal/analysis/hazards/order"
	"nvptx-as/internal/analysis/hazards/program"
	"nvptx-as/internal/analysis/hazards/shadow"
	"nvptx-as/ptx/arith"
	"nvptx-as/ptx/isa"
)

// path is lanes that are at one step.
type path struct {
	pc    int32
	lanes order.Lanes
}

// waiter is a path that cannot take its step yet.
type waiter struct {
	path
	taint shadow.Taint
	// on is the member mask, the number of the barrier, or the changes of shared memory that a loop has seen.
	on uint32
}

// turn is a path at the end of a loop, after so many changes of shared memory.
type turn struct {
	path
	changes uint32
}

// region is code that some lanes run because of a tainted test. It lasts up to the step where the branches join.
type region struct {
	path
	taint shadow.Taint
}

type warp struct {
	block  *block
	row    order.Row
	index  int // in its block
	first  int // the number of its first thread in the cluster
	values []value
	clocks [order.WarpSize]*order.Clock
	local  localMemory

	live order.Lanes
	// ready is sorted by step. The lowest runs, so that lanes meet again where the code does.
	ready   []path
	waiting []waiter
	// polling paths try again in the next round.
	polling []waiter
	// spinning paths wait at the end of a loop for shared memory to change. The latest to turn was spun.
	spinning []waiter
	spun     turn
	regions  []region
	budget   int
	// choices is the taint of all tests that the whole warp followed. One of them may have left a register unset.
	choices shadow.Taint
	// hasUnsetSums says that a product of matrices was added to an unset accumulator.
	hasUnsetSums bool

	// exchanges has, for each lane, the latest one that it took part in.
	exchanges [order.WarpSize]exchange

	// touch is the latest store or shared access of lanes that have met no barrier since.
	touch region
	// met is the latest barrier that lanes came to.
	met region
	// impatient lanes have their next test of an mbarrier fail, instead of waiting.
	impatient order.Lanes
	// fenced lanes have made a fence, so that a volatile or atomic store of theirs releases.
	fenced order.Lanes
	// inCluster lanes have arrived at the cluster's barrier, and clusterParity ones wait for an odd phase next.
	inCluster, clusterParity order.Lanes

	asyncState
}

func (w *warp) thread(lane int) int { return w.first + lane }

// standsForAll reports whether the warp runs the tail of a program. There warps differ only in their numbers.
func (w *warp) standsForAll() bool { return w.index == 0 || w.index == len(w.block.warps)-1 }

// takesPart reports whether a warp is started at all.
func (m *Machine) takesPart(w *warp) bool {
	switch p := m.program; {
	case p.Steps[0].IsInTail && m.launch.IsBrief && p.Cooperative == 0:
		return w.index == 0
	case p.Steps[0].IsInTail:
		return w.standsForAll()
	case m.launch.IsBrief && !p.CountsWarps:
		return w.standsForAll() || w.index == 1 || w.index == len(w.block.warps)/2
	}
	return true
}

// schedule makes a path ready.
func (w *warp) schedule(p path) {
	if p.lanes == 0 {
		return
	}
	at := 0
	for at < len(w.ready) && w.ready[at].pc < p.pc {
		at++
	}
	if at < len(w.ready) && w.ready[at].pc == p.pc {
		w.ready[at].lanes |= p.lanes
	} else {
		w.ready = slices.Insert(w.ready, at, p)
	}
}

func (w *warp) enter(r region) {
	for i := range w.regions {
		known := &w.regions[i]
		if known.pc == r.pc && known.taint == r.taint {
			known.lanes |= r.lanes
			return
		}
		// A region inside another ends first, so with no further taint it adds nothing.
		if r.pc != Nowhere && r.lanes&^known.lanes == 0 && r.taint&^known.taint == 0 {
			return
		}
	}
	w.regions = append(w.regions, r)
}

// controlAt takes a path out of the regions that end at its step, and returns the taint of the others that it is in.
func (w *warp) controlAt(p path) (taint shadow.Taint) {
	open := w.regions[:0]
	for _, r := range w.regions {
		if r.pc == p.pc {
			r.lanes &^= p.lanes
		}
		if r.lanes&p.lanes != 0 {
			taint |= r.taint
		}
		if r.lanes != 0 {
			open = append(open, r)
		}
	}
	w.regions = open
	return taint
}

// learn replaces the clocks of some lanes. Lanes that share a clock go on sharing one.
func (w *warp) learn(lanes order.Lanes, change func(*order.Clock) *order.Clock) {
	var before, after *order.Clock
	for lane := range lanes.All() {
		if lane == lanes.First() || w.clocks[lane] != before {
			before = w.clocks[lane]
			after = change(before)
		}
		w.clocks[lane] = after
	}
}

func (w *warp) acquire(lanes order.Lanes, released *order.Clock) {
	w.learn(lanes, func(c *order.Clock) *order.Clock { return c.Join(released) })
}

// release returns all that some lanes have done or know of.
func (m *Machine) release(w *warp, lanes order.Lanes) *order.Clock {
	m.chargeForClock(w)
	var all, last *order.Clock
	for lane := range lanes.All() {
		if clock := w.clocks[lane]; clock != last {
			all, last = all.Join(clock), clock
		}
	}
	return all.With(w.row, lanes, m.tick())
}

// chargeForClock counts the time that it takes to make a clock, which grows with the number of warps.
func (m *Machine) chargeForClock(w *warp) { w.budget -= len(m.warps) / 16 }

// tick ends the current time, and returns it.
func (m *Machine) tick() order.Time {
	m.now++
	return m.now - 1
}

// start gives the slots of the current warp their first values.
func (m *Machine) start() {
	w := m.warp
	for i := range m.program.Slots {
		info := &m.program.Slots[i]
		w.values[i] = value{scalar: info.Value}
		switch v := &w.values[i]; info.Kind {
		case program.Register:
			v.unset, v.origin.register = order.AllLanes, program.Slot(i)
		case program.Symbol:
			v.taint = shadow.Located
		case program.Special:
			m.startSpecial(program.Slot(i), info)
		default:
		}
	}
	w.values[program.Opaque].taint = shadow.Unknown
}

func (m *Machine) startSpecial(slot program.Slot, info *program.SlotInfo) {
	axis := int(info.Axis % 3)
	first, taint := m.special(info.Special, axis, 0)
	numbers := value{vector: &m.scratch[0], scalar: first}
	id := info.Special
	isLanemask := isa.SpecialLanemaskEq <= id && id <= isa.SpecialLanemaskGt
	if id == isa.SpecialTid || id == isa.SpecialLaneID || isLanemask {
		for lane := range m.warp.live.All() {
			numbers.vector[lane], _ = m.special(id, axis, lane)
			numbers.varies = numbers.varies || numbers.vector[lane] != first
		}
	}
	m.set(slot, order.AllLanes, &numbers, mark{taint: taint})
}

func (m *Machine) special(id isa.SpecialID, axis, lane int) (uint64, shadow.Taint) {
	w, below := m.warp, uint32(order.Lane(lane))-1
	cluster := arith.Bit(m.launch.IsInner && axis < 2)
	clusters, inCluster := 1+2*cluster, uint64(m.launch.Cluster.Coordinates(w.block.rank)[axis])
	switch id {
	case isa.SpecialTid:
		return uint64(m.launch.Block.Coordinates(w.index*order.WarpSize + lane)[axis]), 0
	case isa.SpecialNTid:
		return uint64(m.launch.Block[axis]), 0
	case isa.SpecialCTAID:
		return cluster*uint64(m.launch.Cluster[axis]) + inCluster, shadow.Grid
	case isa.SpecialNCTAID:
		return clusters * uint64(m.launch.Cluster[axis]), 0
	case isa.SpecialClusterCTAID:
		return inCluster, 0
	case isa.SpecialClusterNCTAID:
		return uint64(m.launch.Cluster[axis]), 0
	case isa.SpecialClusterID:
		return cluster, shadow.Grid
	case isa.SpecialNClusterID:
		return clusters, 0
	case isa.SpecialClusterCTARank:
		return uint64(w.block.rank), 0
	case isa.SpecialClusterNCTARank:
		return uint64(len(m.blocks)), 0
	case isa.SpecialIsExplicitCluster:
		return arith.Bit(len(m.blocks) > 1), 0
	case isa.SpecialLaneID:
		return uint64(lane), 0
	case isa.SpecialWarpID:
		return uint64(w.index), 0
	case isa.SpecialLanemaskEq:
		return uint64(below + 1), 0
	case isa.SpecialLanemaskLt:
		return uint64(below), 0
	case isa.SpecialLanemaskLe:
		return uint64(below<<1 | 1), 0
	case isa.SpecialLanemaskGe:
		return uint64(^below), 0
	case isa.SpecialLanemaskGt:
		return uint64(^below << 1), 0
	case isa.SpecialDynamicSmemSize:
		if m.launch.Shared == nil {
			return 48 << 10, shadow.Argument
		}
		return uint64(*m.launch.Shared), 0
	default:
		return 0, shadow.Unknown
	}
}
