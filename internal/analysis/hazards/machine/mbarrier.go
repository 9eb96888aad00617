package machine

import (
	"nvptx-as/internal/analysis/hazards/order"
	"nvptx-as/internal/analysis/hazards/program"
	"nvptx-as/internal/analysis/hazards/shadow"
	"nvptx-as/ptx/isa"
	"nvptx-as/ptx/isa/instr"
)

const (
	mbarrierBytes = 8
	// mostMbarriers bounds the agents that stand for mbarriers. Further ones share them, which only hides races.
	mostMbarriers = 256
)

// sharedPlace returns where one lane's address leads, if it is a sound one in shared memory.
func (m *Machine) sharedPlace(r request, lane int) (p place, taint shadow.Taint, isSound bool) {
	r.sharedOnly = true
	sound, taint := m.resolve(r, order.Lane(lane))
	return m.places[lane], taint, sound != 0 && m.places[lane].space() == isa.Shared
}

// mbarrierPlace returns where a lane's mbarrier is. If that is unknown, so is who waits for whom, and the run is cut.
func (m *Machine) mbarrierPlace(at *program.Address, lane int) (p place, isSound bool) {
	p, taint, isSound := m.sharedPlace(request{Address: at, size: mbarrierBytes, alignment: mbarrierBytes}, lane)
	m.syncTaint |= taint
	m.control |= taint & shadow.Doubts
	if !isSound && taint&shadow.Unknown != 0 {
		m.cut(program.UnknownValue)
	} else if !isSound {
		m.cut("")
	}
	return p, isSound
}

func (m *Machine) mbarrierIn(p place, lane int) *order.Mbarrier {
	// Like any read, this has to be ordered after the initialisation.
	a := m.accessor(lane, shadow.Atomic|shadow.AsMbarrier, 0)
	m.readShared(&a, &p, mbarrierBytes)
	b := p.block.mbarriers[p.dense()]
	if b == nil {
		m.report(Fault{Kind: UnsetMbarrier, At: m.site(lane, 0), Other: nowhere(), Place: m.placeOf(p.dense())})
		m.cut("")
	}
	return b
}

func (m *Machine) mbarrier(s *program.Step, lanes order.Lanes) (waiting order.Lanes) {
	address, operand := m.slot(s.At[0].Base), m.slot(program.None)
	if len(s.In) > 0 {
		operand = m.slot(s.In[0])
	}
	if operand.taint&shadow.Unknown != 0 {
		m.cut(program.UnknownValue)
		return lanes
	}
	m.syncTaint |= operand.taint | m.control
	for rest := lanes; rest != 0; {
		same := operand.like(address.like(rest))
		number := uint64(uint32(operand.at(same.First())))
		rest &^= same
		if s.At[0].Access == instr.Store {
			m.initMbarrier(s, same.First(), int(number))
			continue
		}
		var b *order.Mbarrier
		p, isSound := m.mbarrierPlace(&s.At[0], same.First())
		if isSound {
			b = m.mbarrierIn(p, same.First())
		}
		if others := same & (same - 1); b != nil && others != 0 {
			m.mbarrierIn(p, others.First()) // the first lane may be the one that initialised it
		}
		switch {
		case b == nil:
			waiting |= same
		case s.Effects.Has(instr.Waits):
			waiting |= m.testMbarrier(s, b, same, number)
		case s.Effects.Has(instr.Commits):
			m.arriveWhenDone(s, p, same, number)
		default:
			m.arrive(s, b, same, number)
		}
	}
	return waiting
}

func (m *Machine) initMbarrier(s *program.Step, lane, count int) {
	p, taint, isSound := m.sharedPlace(plain(&s.At[0]), lane)
	if !isSound || s.Op == instr.OpMbarrierInval {
		return
	}
	a := m.accessor(lane, shadow.Writes|shadow.AsMbarrier, taint)
	m.fillShared(&a, &p, mbarrierBytes, nil)
	if p.block.mbarriers == nil {
		p.block.mbarriers = map[uint32]*order.Mbarrier{}
	}
	agent := m.rowOf(&m.warps[0], agentKinds).Agent(m.mbarrierCount % mostMbarriers)
	p.block.mbarriers[p.dense()] = order.NewMbarrier(agent, count)
	m.mbarrierCount++
}

// testMbarrier lets lanes go on if the phase is over.
// The state that an arrival returns is the phase, so it is a parity too.
func (m *Machine) testMbarrier(s *program.Step, b *order.Mbarrier, lanes order.Lanes, parity uint64) order.Lanes {
	acquired, passed := b.Passed(parity)
	switch {
	case passed:
		m.warp.acquire(lanes, acquired)
		m.setAll(s.Out[0], lanes, 1, mark{})
	case m.warp.impatient&lanes != 0:
		m.warp.impatient &^= lanes
		m.setAll(s.Out[0], lanes, 0, mark{})
	default:
		m.poll(lanes)
		return lanes
	}
	m.makeUp(s.Out[1:], lanes, mark{})
	return 0
}

// arrive takes the steps that change an mbarrier. The number is a count of arrivals or of bytes.
func (m *Machine) arrive(s *program.Step, b *order.Mbarrier, lanes order.Lanes, number uint64) {
	m.events++
	each, bytes := 1, int64(number)*int64(lanes.Count())
	switch s.Op {
	case instr.OpMbarrierExpectTx:
		b.Expect(bytes)
		return
	case instr.OpMbarrierCompleteTx:
		b.Deliver(bytes, m.tick())
		return
	case instr.OpMbarrierArriveExpectTx, instr.OpMbarrierArriveDropExpectTx:
		b.Expect(bytes)
	default:
		each = max(int(number), 1)
	}
	for _, slot := range s.Out {
		m.setAll(slot, lanes, b.Phase(), mark{})
	}
	if s.Op == instr.OpMbarrierArriveDrop || s.Op == instr.OpMbarrierArriveDropExpectTx {
		b.Drop(each * lanes.Count())
	}
	released := m.release(m.warp, lanes)
	for range lanes.Count() {
		b.Arrive(each, released)
	}
}

// arriveWhenDone takes a step that has asynchronous work arrive when it is complete.
func (m *Machine) arriveWhenDone(s *program.Step, at place, lanes order.Lanes, targets uint64) {
	m.events++
	count := lanes.Count()
	if s.Async == instr.AsyncCopy && !s.Is(instr.ModNoinc) {
		count = 0 // it raises the pending count first
	}
	// The work was issued after the thread's earlier accesses, so those are complete as well.
	released := m.release(m.warp, lanes).With(m.rowOf(m.warp, agentOf(s.Async)), lanes, m.tick())
	for _, at.block = range m.recipients(s, at, targets) {
		if b := m.mbarrierIn(at, lanes.First()); b != nil {
			b.Arrive(count, released)
		}
	}
}

// recipients returns the block of a place, or for a multicast those whose ranks are set in a mask.
func (m *Machine) recipients(s *program.Step, at place, mask uint64) (blocks []*block) {
	for rank, b := range m.blocks {
		if s.Is(instr.ModMulticastCluster) && mask>>rank&1 != 0 || !s.Is(instr.ModMulticastCluster) && b == at.block {
			blocks = append(blocks, b)
		}
	}
	return blocks
}
