// Package machine runs one block of a kernel, or one cluster, on made-up inputs, and notes what goes wrong.
//
// A warp takes each step for all its lanes at once, and runs until it has to wait. The order of the
// warps does not matter to races, which are found from clocks.
package machine

import (
	"slices"

	"nvptx-as/internal/analysis/hazards/order"
	"nvptx-as/internal/analysis/hazards/program"
	"nvptx-as/internal/analysis/hazards/shadow"
	"nvptx-as/ptx/isa/instr"
)

// MostValues bounds the slots of a program times the warps that run it, and so the memory of a run.
const MostValues = 1 << 19

// mostSteps bounds those of all warps in one run.
const mostSteps = 1 << 19

// Machine runs programs, and keeps its buffers from one run to the next. The zero value is ready.
type Machine struct {
	buffers
	program *program.Program
	launch  *Launch
	result  *Result

	blocks  []*block
	warps   []warp
	cluster *order.Mbarrier
	now     order.Time
	// settled is a time up to which all accesses are ordered before all that are to come.
	settled order.Time

	// The path that is running.
	warp    *warp
	pc      int32
	control shadow.Taint
	// hasVariables and hasShared say whether some of the places are in a variable, and in a shared one.
	hasVariables, hasShared bool
	accessed                *program.Variable // in shared memory
	// polls counts its volatile and atomic loads, so that a loop that waits on one lets others run.
	polls int

	// flags has what volatile and atomic stores released.
	flags map[place]*order.Clock
	// events counts what may let a waiting thread go on.
	events int
	// changes counts the steps that may have changed shared memory.
	changes uint32
	// syncTaint is that of all the counts and lengths that barriers were given.
	syncTaint     shadow.Taint
	mbarrierCount int

	faults       map[Key]int
	lastFault    int
	leastStoring map[storeAxis]int
	after        map[int32][]bool
}

type buffers struct {
	values   []value
	vectors  vectors
	memories []*shadow.Memory
	pages    localPages
	places   [order.WarpSize]place
	scratch  [8]vector
	zeros    vector
}

// block is one block of the cluster.
type block struct {
	rank      int
	warps     []warp
	shared    *shadow.Memory
	mbarriers map[uint32]*order.Mbarrier
	// boxes are the tensor copies of the latest phase of each mbarrier that had some.
	boxes map[uint32][]box
	barriers
	// visits are by the row of the warp, if there are any.
	visits   []visit
	lastExit Site
}

// Run runs a program once.
func (m *Machine) Run(p *program.Program, launch *Launch) *Result {
	result := &Result{Visits: make([]uint32, len(p.Steps)), WasIdle: make([]bool, len(p.Steps))}
	warps := (launch.Block.Count() + order.WarpSize - 1) / order.WarpSize
	if len(p.Slots)*warps*launch.Cluster.Count() > MostValues {
		result.Ending, result.Obstacle = Cut, program.TooLarge
		return result
	}
	bounded := *launch
	bounded.Budget = min(launch.Budget, mostSteps/(warps*launch.Cluster.Count()))
	m.reset(p, &bounded, result, warps)
	m.runToEnd()
	for i := range m.warps {
		const slotsInStep = 16 // that take as long to start
		result.Work += bounded.Budget - m.warps[i].budget + len(p.Slots)/slotsInStep + 1
	}
	for _, b := range m.blocks {
		m.checkVisits(b)
	}
	result.Usage = m.blocks[0].shared.Usage()
	return result
}

func (m *Machine) reset(p *program.Program, launch *Launch, result *Result, warps int) {
	blocks, threads, slots := launch.Cluster.Count(), launch.Block.Count(), len(p.Slots)
	*m = Machine{
		buffers: m.buffers, program: p, launch: launch, result: result, now: 1,
		warps: make([]warp, blocks*warps), cluster: order.NewMbarrier(0, blocks*threads),
		faults: map[Key]int{}, leastStoring: map[storeAxis]int{},
	}
	m.values = slices.Grow(m.values[:0], len(m.warps)*slots)[:len(m.warps)*slots]
	m.vectors.used, m.pages.used = 0, 0
	clear(m.scratch[:])
	clear(m.places[:])
	for rank := range blocks {
		if rank == len(m.memories) {
			m.memories = append(m.memories, new(shadow.Memory))
		}
		b := &block{rank: rank, warps: m.warps[rank*warps:][:warps], shared: m.memories[rank]}
		b.shared.Reset(p.SharedSize, p.Grain)
		b.shared.OnRace = m.reportRace
		m.blocks = append(m.blocks, b)
	}
	for row := range m.warps {
		index := row % warps
		m.warps[row] = warp{
			block: m.blocks[row/warps], row: order.Row(row), index: index,
			first:  row/warps*threads + index*order.WarpSize,
			values: m.values[row*slots:][:slots], budget: launch.Budget,
			asyncState: asyncState{tensorLoad: nowhere()},
		}
		if w := &m.warps[row]; m.takesPart(w) {
			w.live = order.AllLanes >> max((index+1)*order.WarpSize-threads, 0)
			w.schedule(path{0, w.live})
			m.warp = w
			m.start()
		}
	}
}

func (m *Machine) runToEnd() {
	// A failed test of an mbarrier may lead on to other work, so a few are let through before it counts as a hang.
	const patience = 4
	var hang Fault
	for stalls, seen := 0, -1; m.result.Ending != Refused; {
		if m.round() || m.settleMbarriers() {
			continue
		}
		if seen != m.events {
			stalls, seen, hang = 0, m.events, m.describeHang()
		}
		stalls++
		if stalls > patience || !slices.ContainsFunc(m.warps, func(w warp) bool { return len(w.polling) > 0 }) {
			break
		}
		for i := range m.warps {
			m.warps[i].impatient = order.AllLanes
		}
	}
	if m.result.Ending == Finished && slices.ContainsFunc(m.warps, func(w warp) bool { return w.live != 0 }) {
		m.result.Ending = Stuck
		m.report(hang)
	}
}

// round runs each warp until it has to wait, and reports whether any got further.
func (m *Machine) round() (progressed bool) {
	for i := range m.warps {
		w := &m.warps[i]
		m.warp = w
		before, polling := w.budget, len(w.polling)
		for _, p := range w.polling {
			w.schedule(p.path)
		}
		w.polling = w.polling[:0]
		m.wakeSpinners(w)
		for len(w.ready) > 0 && w.budget > 0 && m.result.Ending != Refused {
			p := w.ready[0]
			w.ready = slices.Delete(w.ready, 0, 1)
			m.runPath(p)
		}
		if w.budget <= 0 && w.live != 0 {
			w.ready = nil
			m.cut("")
		}
		w.impatient = 0
		progressed = progressed || w.budget != before || len(w.polling) < polling
	}
	return progressed
}

// cut notes that some threads do not run to their end. Without an obstacle, that is for the budget or a fault.
func (m *Machine) cut(obstacle program.Obstacle) {
	m.result.Ending = max(m.result.Ending, Cut)
	if obstacle != "" {
		m.result.Obstacle = obstacle
	}
}

// runPath runs some lanes until they branch, wait or catch up with others.
func (m *Machine) runPath(p path) {
	w, steps := m.warp, m.program.Steps
	control := w.controlAt(p)
	for {
		s := &steps[p.pc]
		m.pc, m.control = p.pc, control
		w.budget--
		active := p.lanes
		if s.Guard != program.None {
			active = m.guarded(s, p.lanes)
		}
		if s.Kind == program.Branch {
			m.result.Visits[p.pc] += uint32(p.lanes.Count())
			m.branch(s, p.lanes, active)
			return
		}
		if s.Kind > program.Branch && m.control != control {
			control = m.control // the lanes that stay do so because of the test
			w.enter(region{path{Nowhere, p.lanes}, control})
		}
		if active != 0 {
			m.result.Visits[p.pc] += uint32(active.Count())
			p.lanes &^= m.execute(s, active)
		}
		p.pc++
		if p.lanes == 0 || w.budget <= 0 || len(w.ready) > 0 && w.ready[0].pc <= p.pc {
			w.schedule(p)
			return
		}
		if steps[p.pc].IsJoin && len(w.regions) > 0 {
			control = w.controlAt(p)
		}
	}
}

// guarded returns the lanes whose guard holds.
func (m *Machine) guarded(s *program.Step, lanes order.Lanes) order.Lanes {
	guard := m.slot(s.Guard)
	if s.Kind > program.Unmodelled {
		m.demand(guard, lanes)
	}
	m.control |= guard.taint.Tested()
	if !guard.varies {
		m.warp.choices |= guard.taint.Tested()
	}
	active := lanes & guard.truth()
	if s.Negated {
		active ^= lanes
	}
	if active != lanes {
		// The values that the step leaves as they are depend on the test too.
		for _, slot := range s.Out {
			m.slot(slot).taint |= guard.taint.Tested()
		}
	}
	return active
}

// execute takes a step, and returns the lanes that do not go on to the next.
func (m *Machine) execute(s *program.Step, lanes order.Lanes) (left order.Lanes) {
	if m.warp.hasFlights {
		m.checkLanded(s, lanes)
	}
	if s.Kind > program.Atomic && s.Kind < program.Forget {
		m.result.Doubts |= m.control
	}
	if s.Kind != program.Atomic && s.Effects.Has(instr.Stores) {
		m.changes++
	}
	switch s.Kind {
	case program.Move, program.Compute, program.Product, program.Test, program.Select, program.Blend:
		m.compute(s, lanes)
	case program.Unmodelled:
		m.unmodelled(s, lanes)
	case program.Forget:
		m.setAll(s.Out[0], lanes, 0, mark{unset: lanes, origin: origin{register: s.Out[0]}})
	case program.Load:
		m.load(s, lanes)
	case program.Store:
		m.store(s, lanes)
	case program.Atomic:
		m.atomic(s, lanes)
	case program.Rows:
		m.accessRows(s, lanes)
	case program.Fragment:
		m.accessFragment(s, lanes)
	case program.Copy:
		m.copy(s, lanes)
	case program.Group:
		return m.group(s, lanes)
	case program.Fence:
		m.fence(s, lanes)
	case program.TensorCore:
		m.tensorCore(s, lanes)
	case program.Mbarrier:
		return m.mbarrier(s, lanes)
	case program.ClusterBarrier:
		return m.clusterBarrier(s, lanes)
	case program.Barrier:
		return m.barrier(s, lanes)
	case program.Exchange:
		return m.exchange(s, lanes)
	default:
		m.end(s, lanes)
		return lanes
	}
	return 0
}

// branch sends the taken lanes to their target and the others on.
func (m *Machine) branch(s *program.Step, lanes, taken order.Lanes) {
	const longestSpin = 16
	w, index, taint := m.warp, m.slot(program.None), m.slot(s.Guard).taint.Tested()
	if len(s.In) > 0 {
		index = m.slot(s.In[0])
		m.demand(index, taken)
		taint |= index.taint.Tested()
	}
	if taint != 0 {
		w.enter(region{path{s.Join, lanes}, taint})
	}
	w.schedule(path{m.pc + 1, lanes &^ taken})
	for taken != 0 {
		same, choice := index.like(taken), uint64(uint32(index.at(taken.First())))
		taken &^= same
		switch {
		case choice >= uint64(len(s.Targets)):
			m.cut(program.UnknownValue)
		case s.IsSpin && s.Guard != program.None && taint&(shadow.ByData|shadow.Unknown) == 0:
			m.spin(s, same, taint)
		case s.Targets[choice] <= m.pc && m.polls > longestSpin:
			m.polls = 0
			w.polling = append(w.polling, waiter{path: path{s.Targets[choice], same}})
		default:
			w.schedule(path{s.Targets[choice], same})
		}
	}
}

// poll has some lanes try the current step again in the next round. That costs no budget.
func (m *Machine) poll(lanes order.Lanes) {
	m.warp.polling = append(m.warp.polling, waiter{path: path{m.pc, lanes}, taint: m.control})
	m.warp.budget++
}

func (m *Machine) end(s *program.Step, lanes order.Lanes) {
	switch {
	case s.Kind == program.Exit:
		m.exit(lanes)
	case s.Kind == program.Trap && m.control&(shadow.ByData|shadow.Unknown) == 0:
		m.result.Ending = Refused
	default:
		m.cut(s.Obstacle)
	}
}

// isAfter reports whether a path leads from one step to another.
func (m *Machine) isAfter(later, earlier int32) bool {
	const mostKept = 64
	if m.after[earlier] == nil {
		if m.after == nil || len(m.after) == mostKept {
			m.after = map[int32][]bool{}
		}
		m.after[earlier] = m.program.After(earlier)
	}
	return m.after[earlier][later]
}
