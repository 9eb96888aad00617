package machine

import (
	"nvptx-as/internal/analysis/hazards/order"
	"nvptx-as/internal/analysis/hazards/program"
	"nvptx-as/internal/analysis/hazards/shadow"
)

type vector [order.WarpSize]uint64

func (v *vector) fill(number uint64) *vector {
	for lane := 0; lane < len(v); lane += 4 {
		*(*[4]uint64)(v[lane:]) = [4]uint64{number, number, number, number}
	}
	return v
}

// value is a slot in one warp. Most hold the same number in all lanes, and then no vector is touched.
type value struct {
	vector *vector // holds the numbers if varies
	scalar uint64
	mark
	varies bool
}

// mark is what is known about a value besides its numbers.
type mark struct {
	// unset are the lanes whose number is undefined.
	unset  order.Lanes
	origin origin
	// flight is when asynchronous work began to write the value, or zero.
	flight order.Time
	taint  shadow.Taint
}

// origin tells how some lanes of a value came to be undefined, or what is still writing it.
type origin struct {
	// step counts from one. It is zero as long as the value is in the register itself.
	step int32
	// register is the one that was not set, or None if a shuffle made the value.
	register program.Slot
}

func (o origin) isShuffle() bool { return o.register == program.None }

func (v *value) at(lane int) uint64 {
	if v.varies {
		return v.vector[lane%order.WarpSize]
	}
	return v.scalar
}

// truth returns the lanes in which a predicate holds.
func (v *value) truth() (lanes order.Lanes) {
	if !v.varies {
		return -order.Lanes(v.scalar & 1)
	}
	for lane, number := range v.vector {
		lanes |= order.Lanes(number&1) << lane
	}
	return lanes
}

// like returns those of some lanes that hold the same number as the first of them.
func (v *value) like(lanes order.Lanes) (same order.Lanes) {
	if !v.varies {
		return lanes
	}
	for lane := range lanes.All() {
		if v.vector[lane] == v.vector[lanes.First()] {
			same |= order.Lane(lane)
		}
	}
	return same
}

// vectors hands out the vectors of a run, and keeps them for the next.
type vectors struct {
	chunks [][]vector
	used   int
}

func (a *vectors) take() *vector {
	const chunk = 256
	if a.used == len(a.chunks)*chunk {
		a.chunks = append(a.chunks, make([]vector, chunk))
	}
	taken := &a.chunks[a.used/chunk][a.used%chunk]
	a.used++
	clear(taken[:]) // lanes that are unset can still be read
	return taken
}

func (m *Machine) slot(s program.Slot) *value { return &m.warp.values[s] }

// replaces reports whether writing some lanes leaves no number of v that matters.
func (m *Machine) replaces(v *value, lanes order.Lanes) bool { return m.warp.live&^lanes&^v.unset == 0 }

// remark gives some lanes of v a new mark, and reports whether the other lanes may be overwritten.
func (m *Machine) remark(v *value, lanes order.Lanes, with mark) bool {
	isWhole := m.replaces(v, lanes)
	if !isWhole {
		with.taint |= v.taint
	}
	if with.unset&lanes == 0 && (with.flight == 0 || v.unset&m.warp.live&^lanes != 0) {
		with.origin, with.flight = v.origin, 0
	}
	with.unset = with.unset&lanes | v.unset&^lanes
	with.taint |= m.control
	v.mark = with
	return isWhole
}

// open readies a slot for numbers in some lanes. With isWhole, the others may be written as well.
func (m *Machine) open(s program.Slot, lanes order.Lanes, with mark) (numbers *vector, isWhole bool) {
	v := m.slot(s)
	isWhole = m.remark(v, lanes, with)
	if v.vector == nil {
		v.vector = m.vectors.take()
	}
	if !isWhole && !v.varies {
		v.vector.fill(v.scalar)
	}
	v.varies = true
	return v.vector, isWhole
}

// setAll writes one number to some lanes.
func (m *Machine) setAll(s program.Slot, lanes order.Lanes, number uint64, with mark) {
	if v := m.slot(s); m.replaces(v, lanes) || !v.varies && v.scalar == number {
		m.remark(v, lanes, with)
		v.scalar, v.varies = number, false
		return
	}
	numbers, _ := m.open(s, lanes, with)
	for lane := range lanes.All() {
		numbers[lane] = number
	}
}

// setEach writes a number to each of some lanes.
func (m *Machine) setEach(s program.Slot, lanes order.Lanes, from *vector, with mark) {
	numbers, isWhole := m.open(s, lanes, with)
	if isWhole {
		*numbers = *from
		return
	}
	for lane := range lanes.All() {
		numbers[lane] = from[lane]
	}
}

// set copies the numbers of a value to some lanes.
func (m *Machine) set(s program.Slot, lanes order.Lanes, from *value, with mark) {
	if from.varies {
		m.setEach(s, lanes, from.vector, with)
	} else {
		m.setAll(s, lanes, from.scalar, with)
	}
}

// makeUp writes results that are not modelled.
func (m *Machine) makeUp(results []program.Slot, lanes order.Lanes, with mark) {
	with.taint |= shadow.Unknown
	for _, s := range results {
		m.setAll(s, lanes, 0, with)
	}
}

// originOf returns the origin that a value passes on at the current step.
func (m *Machine) originOf(v *value) origin {
	if v.origin.step == 0 {
		return origin{m.pc + 1, v.origin.register}
	}
	return v.origin
}

// demand reports a fault if a value is undefined in one of the lanes, and then takes it as unknown.
func (m *Machine) demand(v *value, lanes order.Lanes) {
	if v.unset&lanes != 0 {
		m.reportUnset(v, lanes)
	}
}

func (m *Machine) reportUnset(v *value, lanes order.Lanes) {
	from := m.originOf(v)
	use := m.site((v.unset & lanes).First(), v.taint.Tested()&shadow.ByArgument)
	fault := Fault{Kind: Unset, At: use, Other: Site{Step: from.step - 1, Thread: Nowhere}, Register: from.register}
	switch {
	case from.isShuffle():
		fault.Kind = AbsentValue
	case from.register == program.Carry:
		fault.Kind = UnsetCarry
	default:
		fault.At.Taint |= m.warp.choices
	}
	m.report(fault)
	v.unset &^= lanes
	v.taint |= shadow.Unknown
}
