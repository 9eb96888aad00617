package machine

import (
	"nvptx-as/internal/analysis/hazards/order"
	"nvptx-as/internal/analysis/hazards/program"
	"nvptx-as/internal/analysis/hazards/shadow"
	"nvptx-as/ptx/arith"
	"nvptx-as/ptx/isa"
	"nvptx-as/ptx/isa/instr"
)

// accessor returns a lane as it makes the current step's access.
func (m *Machine) accessor(lane int, mode shadow.Mode, taint shadow.Taint) shadow.Accessor {
	self := m.warp.row.Agent(lane)
	taint = (taint | m.control) & shadow.Doubts
	access := shadow.Access{Time: m.now, Step: m.pc, Agent: self, Mode: mode, Taint: taint}
	return shadow.Accessor{Access: access, Thread: self, Clock: m.warp.clocks[lane], Settled: m.settled}
}

func modeOf(s *program.Step) shadow.Mode {
	if s.IsGuess && s.At[0].Space != isa.Param {
		return shadow.Atomic
	}
	switch s.Semantics {
	case instr.ModVolatile:
		return shadow.Volatile
	case instr.ModRelaxed, instr.ModAcquire, instr.ModRelease:
		return shadow.Atomic
	default:
		return 0
	}
}

func elementType(s *program.Step) arith.Int {
	return arith.Int{Bits: 8 * s.Size, Signed: s.Type(0).Signed()}
}

func (m *Machine) load(s *program.Step, lanes order.Lanes) {
	sound, taint := m.resolve(plain(&s.At[0]), lanes)
	mode := modeOf(s)
	if m.hasShared {
		m.widenFootprint(sound)
		m.readEach(sound, uint32(s.At[0].Bytes), mode, taint)
		m.noteVisits(sound, mode, taint)
	}
	if mode != 0 {
		m.acquireFlags(sound)
	}
	isUniform := !m.slot(s.At[0].Base).varies && sound == lanes && m.places[sound.First()].space() != isa.Local
	for i, slot := range s.Out {
		if slot != program.Discard {
			m.loadElement(s, i, lanes, sound, taint, isUniform)
		}
	}
}

// readEach records the reads of those lanes whose place is in shared memory.
func (m *Machine) readEach(lanes order.Lanes, size uint32, mode shadow.Mode, taint shadow.Taint) {
	w, a := m.warp, m.accessor(0, mode, taint)
	w.touch = region{path{m.pc, lanes}, m.control}
	var last *place
	repeats := 0
	for lane := range lanes.All() {
		p := &m.places[lane]
		// Two lanes stand for all that read one place and know the same: any store is another's to one of them.
		repeats++
		if last == nil || *p != *last || w.clocks[lane] != a.Clock {
			last, repeats = p, 0
		}
		if repeats < 2 && p.space() == isa.Shared {
			a.Become(w.row.Agent(lane), w.clocks[lane])
			m.accessed = p.variable
			p.block.shared.Read(&a, p.dense(), size)
		}
	}
}

func (m *Machine) loadElement(s *program.Step, i int, lanes, sound order.Lanes, taint shadow.Taint, isUniform bool) {
	numbers, t, use := &m.scratch[0], elementType(s), m.program.Slots[s.Out[i]].Use
	if use == program.AsInteger {
		use = program.UseOfType(s.Types[0])
	}
	with := mark{taint: taint & shadow.Doubts}
	if m.places[sound.First()].variable == nil {
		with.taint &^= shadow.Argument // data is made up wherever it is
	}
	if sound != lanes {
		with.taint |= shadow.Unknown
	}
	for lane := range sound.All() {
		number, held := m.peek(m.places[lane], lane, uint64(i)*uint64(s.Size), s.Size, use)
		numbers[lane] = t.Extend(number)
		with.taint |= held &^ shadow.Unset
		if held&shadow.Unset != 0 && m.warp.local.origin.step != 0 {
			with.unset, with.origin = with.unset|order.Lane(lane), m.warp.local.origin
		}
		if isUniform {
			with.unset = -order.Lanes(arith.Bit(with.unset != 0))
			m.setAll(s.Out[i], lanes, numbers[lane], with)
			return
		}
	}
	m.setEach(s.Out[i], lanes, numbers, with)
}

// peek returns what memory holds, some bytes after a place.
func (m *Machine) peek(p place, lane int, skip uint64, size uint8, use program.Use) (uint64, shadow.Taint) {
	p.offset += skip
	v, isPointer := p.variable, use == program.AsPointer && size == 8
	switch {
	case v == nil && isPointer:
		return m.launch.datum(p.offset, size, use), shadow.ByData
	case v == nil:
		return m.launch.datum(p.offset, size, use), shadow.Data
	case v.Space == isa.Shared:
		return p.block.shared.Peek(p.dense(), uint32(size))
	case v.Space == isa.Local:
		return m.loadLocal(lane, p.dense(), size)
	case v.Space == isa.Param:
		return m.parameter(p, size, use)
	case v.Initial != nil && !isPointer:
		if v.Space == isa.Global {
			m.changes++ // stores there are not remembered, so no loop waits for one in vain
		}
		return v.InitialValue(p.offset, uint64(size)), shadow.ByArgument // the host may overwrite it
	}
	return m.peek(place{offset: v.Address + p.offset}, lane, 0, size, use)
}

func (m *Machine) parameter(p place, size uint8, use program.Use) (uint64, shadow.Taint) {
	position := p.variable.Offset
	if stated, isStated := m.launch.Stated[int(position)]; isStated && !p.variable.IsMember(size) {
		if p.variable.IsDouble {
			use = program.AsDouble
		} else if use == program.AsPair {
			use = program.AsInteger
		}
		return encode(uint64(stated.Integer), stated.Real, use) >> (8 * p.offset), 0
	}
	number := m.launch.argument(uint64(position)+p.offset/4, size, use)
	if use == program.AsPointer && size == 8 {
		return number, 0
	}
	m.result.ReadsArguments = true
	return number, shadow.Argument
}

func (m *Machine) store(s *program.Step, lanes order.Lanes) {
	sound, taint := m.resolve(plain(&s.At[0]), lanes)
	w, mode := m.warp, modeOf(s)|shadow.Writes
	if s.Increments {
		mode |= shadow.Increments
	}
	if m.slot(s.In[0]).taint&^m.control&shadow.ByData != 0 {
		mode |= shadow.Chosen
	}
	if s.StoresBack {
		mode |= shadow.StoresBack
	}
	releases := s.Semantics == instr.ModRelease || mode&(shadow.Volatile|shadow.Atomic) != 0 && w.fenced&lanes != 0
	if releases {
		mode |= shadow.Atomic
	}
	if s.Room != [3]uint16{} && !m.result.RowsOverlap {
		m.checkRoom(s, lanes)
	}
	m.widenFootprint(sound)
	global := sound
	if m.hasVariables {
		a := m.accessor(0, mode, taint)
		for i := range s.In {
			global = m.storeElement(s, i, sound, &a)
		}
	}
	if sound != 0 && m.places[sound.First()].space() != isa.Local {
		w.touch = region{path{m.pc, sound}, m.control}
		m.demandSums(s.In, sound)
	}
	// A vector may well hold padding.
	if len(s.In) == 1 {
		v := m.slot(s.In[0])
		m.demand(v, global)
		// What one lane leaves in shared memory after shuffles is the result of its warp.
		if m.hasShared && sound.Count() == 1 && v.origin.isShuffle() {
			m.demand(v, sound)
		}
	}
	if releases {
		m.releaseFlags(sound)
	} else if mode&shadow.Volatile == 0 {
		m.noteVisits(sound, mode, taint) // the other block may wait for a flag
	}
}

// storeElement stores one value of a vector, and returns the lanes for which it goes to global memory.
func (m *Machine) storeElement(s *program.Step, i int, lanes order.Lanes, a *shadow.Accessor) (global order.Lanes) {
	w, v := m.warp, m.slot(s.In[i])
	held, size := v.taint|a.Taint.Tested(), uint32(s.Size)
	for lane := range lanes.All() {
		switch p := &m.places[lane]; p.space() {
		case isa.Shared:
			a.Become(w.row.Agent(lane), w.clocks[lane])
			m.accessed = p.variable
			doubt := shadow.Unknown * shadow.Taint(arith.Bit(v.unset.Has(lane)))
			if p.block.shared.Write(a, p.dense()+uint32(i)*size, size, v.at(lane), held|doubt) {
				m.result.WasIdle[m.pc] = true
			}
		case isa.Local:
			var doubt shadow.Taint
			if v.unset.Has(lane) {
				doubt, w.local.origin = shadow.Unset, m.originOf(v)
			}
			m.storeLocal(lane, p.dense()+uint32(i)*size, s.Size, v.at(lane), held|doubt)
		default:
			global |= order.Lane(lane)
		}
	}
	return global
}

func (m *Machine) atomic(s *program.Step, lanes order.Lanes) {
	sound, taint := m.resolve(plain(&s.At[0]), lanes)
	olds, with := &m.scratch[0], mark{taint: taint & shadow.Doubts}
	operand, other := m.slot(s.In[0]), m.slot(s.In[len(s.In)-1])
	isModelled := s.Func != nil && s.At[0].Bytes == int(s.Size)
	if sound != lanes || !isModelled {
		with.taint |= shadow.Unknown
	}
	if isModelled {
		m.demand(operand, sound)
	}
	for lane := range sound.All() {
		p := &m.places[lane]
		old, held := m.peek(*p, lane, 0, s.Size, program.AsInteger)
		olds[lane], with.taint = old, with.taint|held
		if p.space() != isa.Shared {
			continue
		}
		a, updated := m.accessor(lane, shadow.Writes|shadow.Atomic, taint), old
		if isModelled {
			updated = s.Func(old, operand.at(lane), other.at(lane), 0)
		}
		if updated != old || !isModelled {
			m.changes++
		}
		m.accessed = p.variable
		held |= operand.taint | m.control | with.taint.Tested()
		p.block.shared.Write(&a, p.dense(), uint32(s.Size), updated, held)
	}
	m.warp.touch = region{path{m.pc, sound}, m.control}
	if len(s.Out) > 0 {
		m.acquireFlags(sound)
		m.setEach(s.Out[0], lanes, olds, with)
		m.makeUp(s.Out[1:], lanes, mark{})
	}
	if s.Semantics == instr.ModRelease || s.Semantics == instr.ModAcqRel || m.warp.fenced&lanes != 0 {
		m.releaseFlags(sound)
	} else {
		m.noteVisits(sound, shadow.Writes|shadow.Atomic, taint)
	}
}

// flag returns the same place for all threads that name one flag. A lock in global memory may guard shared memory too.
func (p place) flag() place {
	// Flags that share an entry can only hide a race. It is a prime, so that those of different arrays seldom do.
	const mostFlags = 4093
	if p.space() != isa.Shared {
		p.block, p.offset = nil, p.offset%mostFlags
	}
	return p
}

// releaseFlags leaves what some lanes have done at the places that they have just written.
func (m *Machine) releaseFlags(lanes order.Lanes) {
	if m.program.SharedSize == 0 {
		return
	}
	if m.flags == nil {
		m.flags = map[place]*order.Clock{}
	}
	for lane := range lanes.All() {
		flag := m.places[lane].flag()
		m.flags[flag] = m.flags[flag].Join(m.release(m.warp, order.Lane(lane)))
	}
	m.warp.budget -= lanes.Count() // a clock for each lane takes as long
}

// acquireFlags takes over what was released at the places that some lanes have just read.
func (m *Machine) acquireFlags(lanes order.Lanes) {
	m.polls++
	if m.flags == nil {
		return
	}
	for lane := range lanes.All() {
		m.warp.acquire(order.Lane(lane), m.flags[m.places[lane].flag()])
	}
}

// readShared records a read of any length.
func (m *Machine) readShared(a *shadow.Accessor, p *place, length uint32) {
	m.accessed = p.variable
	if length <= 16 && p.offset%uint64(length) == 0 {
		p.block.shared.Read(a, p.dense(), length)
		return
	}
	for done := uint32(0); done < length; done += 4 {
		p.block.shared.Read(a, p.dense()+done, 4)
	}
}

// fillShared records a write of whole words. They come from a place in global memory, or else are unknown.
func (m *Machine) fillShared(a *shadow.Accessor, p *place, length uint32, source *place) {
	m.accessed = p.variable
	for done := uint32(0); done < length; done += 4 {
		number, held := uint64(0), shadow.Unknown
		if source != nil {
			number, held = m.peek(*source, a.Thread.Lane(), uint64(done), 4, program.AsInteger)
		}
		p.block.shared.Write(a, p.dense()+done, 4, number, held)
	}
}

func (m *Machine) siteOf(a shadow.Access) Site {
	site := Site{Step: a.Step, Thread: Nowhere, Mode: a.Mode, Taint: a.Taint}
	if row := int(a.Agent.Row()); row < int(agentKinds)*len(m.warps) {
		site.Thread = m.warps[row%len(m.warps)].thread(a.Agent.Lane())
	}
	return site
}

func (m *Machine) reportRace(race shadow.Race) {
	if race.Earlier.Time > race.Later.Time {
		race.Earlier, race.Later = race.Later, race.Earlier // most of a box is written late
	}
	fault := Fault{Kind: Race, At: m.siteOf(race.Later), Other: m.siteOf(race.Earlier), Place: m.placeOf(race.At)}
	switch row := race.Earlier.Agent.Row(); {
	case int(row) >= len(m.warps):
		fault.Kind = AsyncRace
	case row == m.warp.row && (m.program.InLockStep || m.isOrderedByExchange(race)):
		return
	case row == m.warp.row:
		fault.Kind = WarpRace
	}
	m.report(fault)
}

// placeOf describes an offset in the shared variable that is being accessed.
func (m *Machine) placeOf(dense uint32) Place {
	return Place{Variable: m.accessed, Offset: int64(dense - m.accessed.Offset), Space: isa.Shared}
}
