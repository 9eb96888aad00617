package machine

import (
	"slices"

	"nvptx-as/internal/analysis/hazards/order"
	"nvptx-as/internal/analysis/hazards/program"
	"nvptx-as/internal/analysis/hazards/shadow"
	"nvptx-as/ptx/arith"
	"nvptx-as/ptx/isa/instr"
)

// exchange takes a step in which lanes of a warp meet. They wait until all of their member mask have come.
func (m *Machine) exchange(s *program.Step, lanes order.Lanes) (waiting order.Lanes) {
	w, masks := m.warp, m.slot(s.Members)
	m.demand(masks, lanes)
	if s.Members == program.None || masks.taint&shadow.Unknown != 0 {
		m.meet([]waiter{{path: path{m.pc, lanes}}})
		return 0
	}
	for rest := lanes; rest != 0; {
		same, members := masks.like(rest), order.Lanes(masks.at(rest.First()))
		rest &^= same
		if outside := same &^ members; outside != 0 {
			m.report(Fault{Kind: NotInMask, At: m.site(outside.First(), masks.taint), Other: nowhere(), Mask: members})
			members = same
		}
		party := waiter{path{m.pc, same}, m.control | masks.taint, uint32(members)}
		if members&w.live == same {
			m.meet([]waiter{party})
			continue
		}
		waiting |= same
		w.waiting = append(w.waiting, party)
	}
	if waiting != 0 {
		m.retryExchanges()
	}
	return waiting
}

// retryExchanges completes those whose lanes have all come or ended. They may be at different steps.
func (m *Machine) retryExchanges() {
	w, steps := m.warp, m.program.Steps
	for i := 0; i < len(w.waiting); i++ {
		first := w.waiting[i]
		if steps[first.pc].Kind != program.Exchange {
			continue
		}
		belongs := func(other waiter) bool { return other.on == first.on && steps[other.pc].Op == steps[first.pc].Op }
		var parties []waiter
		missing := order.Lanes(first.on) & w.live
		for _, other := range w.waiting {
			if belongs(other) {
				parties, missing = append(parties, other), missing&^other.lanes
			}
		}
		if missing != 0 {
			continue
		}
		m.meet(parties)
		for _, party := range parties {
			w.schedule(path{party.pc + 1, party.lanes})
		}
		w.waiting, i = slices.DeleteFunc(w.waiting, belongs), -1
	}
}

// exchange is lanes that met at a time.
type exchange struct {
	lanes order.Lanes
	time  order.Time
}

// isOrderedByExchange reports whether the earlier access of a race within the warp is a load, after which both
// lanes have met. A warp's accesses to shared memory are issued in order, so the load has been made by then.
func (m *Machine) isOrderedByExchange(race shadow.Race) bool {
	latest := m.warp.exchanges[race.Earlier.Agent.Lane()]
	return race.Earlier.Mode&shadow.Writes == 0 && latest.time >= race.Earlier.Time &&
		latest.lanes.Has(race.Later.Agent.Lane())
}

// offer is what the lanes bring to an exchange.
type offer struct {
	value
	present order.Lanes
}

func (m *Machine) meet(parties []waiter) {
	steps := m.program.Steps
	offered := offer{value: value{vector: &m.scratch[1], varies: true}}
	for _, party := range parties {
		offered.present |= party.lanes
		if s := &steps[party.pc]; len(s.In) > 0 {
			v := m.slot(s.In[0])
			for lane := range party.lanes.All() {
				offered.vector[lane] = v.at(lane)
			}
			offered.taint |= v.taint
			// Compilers shuffle padding, so only what an earlier shuffle left undefined stays so.
			if v.unset&party.lanes != 0 && v.origin.isShuffle() {
				offered.unset, offered.origin = offered.unset|v.unset&party.lanes, v.origin
			} else if v.unset&party.lanes != 0 {
				offered.taint |= shadow.Unknown
			}
		}
	}
	if steps[parties[0].pc].Effects.Has(instr.SyncsWarp) {
		m.syncLanes(offered.present)
		return
	}
	if steps[parties[0].pc].Members != program.None {
		now := m.tick()
		for lane := range offered.present.All() {
			m.warp.exchanges[lane] = exchange{offered.present, now}
		}
	}
	for _, party := range parties {
		if s := &steps[party.pc]; s.Op == instr.OpShfl {
			m.shuffle(s, party.path, &offered)
		} else {
			m.poolResults(s, party.lanes, &offered)
		}
	}
}

// syncLanes orders what some lanes of the current warp have done before what any of them does next.
func (m *Machine) syncLanes(lanes order.Lanes) {
	released := m.release(m.warp, lanes)
	for lane := range lanes.All() {
		m.warp.clocks[lane] = released
	}
}

func (m *Machine) shuffle(s *program.Step, p path, offered *offer) {
	const laneBits = order.WarpSize - 1
	b, c := m.slot(s.In[1]), m.slot(s.In[2])
	numbers, valid := &m.scratch[2], &m.scratch[3]
	with := mark{taint: offered.taint | (b.taint | c.taint).Tested(), origin: offered.origin}
	for lane := range p.lanes.All() {
		distance, clamp, segment := int(b.at(lane)&laneBits), int(c.at(lane)&laneBits), int(c.at(lane)>>8&laneBits)
		bound, source := lane&segment|clamp&^segment, lane&segment|distance&^segment
		switch {
		case s.Is(instr.ModUp):
			source = lane - distance
		case s.Is(instr.ModDown):
			source = lane + distance
		case s.Is(instr.ModBfly):
			source = lane ^ distance
		}
		isValid := source <= bound
		if s.Is(instr.ModUp) {
			isValid = source >= bound
		}
		if !isValid {
			source = lane
		}
		numbers[lane], valid[lane] = offered.vector[source], arith.Bit(isValid)
		switch {
		case !offered.present.Has(source) && s.Members == program.None:
			with.taint |= shadow.Unknown
		case !offered.present.Has(source):
			numbers[lane], with.unset, with.origin = 0, with.unset|order.Lane(lane), origin{step: p.pc + 1}
		case offered.unset.Has(source):
			with.unset |= order.Lane(lane)
		}
	}
	m.setEach(s.Out[0], p.lanes, numbers, with)
	if len(s.Out) > 1 {
		m.setEach(s.Out[1], p.lanes, valid, mark{taint: (b.taint | c.taint).Tested()})
	}
}

// poolResults writes the results of a vote, match, reduction or election.
func (m *Machine) poolResults(s *program.Step, lanes order.Lanes, offered *offer) {
	present, with := offered.present, mark{taint: offered.taint.Tested()}
	numbers := &m.scratch[2]
	switch s.Op {
	case instr.OpVote:
		m.setAll(s.Out[0], lanes, vote(s, offered.truth()&present, present), with)
	case instr.OpRedux:
		total := offered.at(present.First())
		for lane := range (present & (present - 1)).All() {
			total = s.Func(total, offered.at(lane), 0, 0)
		}
		m.setAll(s.Out[0], lanes, total, mark{taint: offered.taint})
	case instr.OpMatch:
		m.match(s, lanes, offered, with)
	case instr.OpElect:
		for lane := range lanes.All() {
			numbers[lane] = arith.Bit(lane == present.First())
		}
		m.setAll(s.Out[0], lanes, uint64(present.First()), with)
		m.setEach(s.Out[1], lanes, numbers, with)
	default:
		m.setAll(s.Out[0], lanes, uint64(present), with)
	}
}

func vote(s *program.Step, ayes, present order.Lanes) uint64 {
	switch {
	case s.Is(instr.ModAll):
		return arith.Bit(ayes == present)
	case s.Is(instr.ModAny):
		return arith.Bit(ayes != 0)
	case s.Is(instr.ModUni):
		return arith.Bit(ayes == 0 || ayes == present)
	}
	return uint64(ayes)
}

func (m *Machine) match(s *program.Step, lanes order.Lanes, offered *offer, with mark) {
	t := arith.Int{Bits: uint8(s.Types[0].Bits())}
	for lane := range offered.present.All() {
		offered.vector[lane] = t.Wrap(offered.vector[lane])
	}
	if s.Is(instr.ModAll) {
		agree := arith.Bit(offered.like(offered.present) == offered.present)
		m.setAll(s.Out[0], lanes, agree*uint64(offered.present), with)
		for _, slot := range s.Out[1:] {
			m.setAll(slot, lanes, agree, with)
		}
		return
	}
	numbers := &m.scratch[2]
	for rest := offered.present; rest != 0; {
		same := offered.like(rest)
		for lane := range same.All() {
			numbers[lane] = uint64(same)
		}
		rest &^= same
	}
	m.setEach(s.Out[0], lanes, numbers, with)
}
