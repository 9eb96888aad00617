package machine

import (
	"nvptx-as/internal/analysis/hazards/order"
	"nvptx-as/internal/analysis/hazards/program"
	"nvptx-as/internal/analysis/hazards/shadow"
)

// A sum is a result of mma or wgmma. Its numbers are not modelled, but it is undefined if its accumulator was.
// Its origin is then that instruction, with the register that the accumulator came from.

// sumOf returns the mark of what the current step makes of an accumulator, to which some lanes add.
func (m *Machine) sumOf(accumulator *value, lanes order.Lanes) mark {
	with := mark{taint: shadow.Unknown}
	if accumulator.unset&lanes == 0 || accumulator.origin.isShuffle() {
		return with
	}
	m.warp.hasUnsetSums = true
	with.taint |= accumulator.taint
	with.unset, with.origin = accumulator.unset, accumulator.origin
	if !m.isUnsetSum(accumulator, lanes) {
		with.origin.step = m.pc + 1
	}
	return with
}

func (m *Machine) isUnsetSum(v *value, lanes order.Lanes) bool {
	return v.unset&lanes != 0 && v.origin.step != 0 && m.program.Steps[v.origin.step-1].IsMultiplication()
}

// unmodelled takes a step whose numbers are made up. Of undefined values, it passes on only sums.
func (m *Machine) unmodelled(s *program.Step, lanes order.Lanes) {
	if s.Addend != 0 {
		// A result may be in the register of another accumulator.
		sums := make([]mark, 0, 8)
		for i := range s.Out {
			sums = append(sums, m.sumOf(m.slot(s.In[int(s.Addend)+i]), lanes))
		}
		for i, slot := range s.Out {
			m.setAll(slot, lanes, 0, sums[i])
		}
		return
	}
	var with mark
	if m.warp.hasUnsetSums && len(s.Out) == 1 {
		for _, slot := range s.In {
			if v := m.slot(slot); m.isUnsetSum(v, lanes) {
				with.taint |= v.taint
				m.inherit(&with, v, lanes)
			}
		}
	}
	m.makeUp(s.Out, lanes, with)
}

// addAsync writes the results of a wgmma, which ignores its accumulators unless a predicate holds.
func (m *Machine) addAsync(s *program.Step, lanes order.Lanes) {
	adds := m.slot(s.In[s.Addend])
	adding, isGuessed := lanes&adds.truth(), adds.taint&shadow.Doubts&^m.control != 0
	for _, slot := range s.Out {
		with := mark{taint: shadow.Unknown}
		if v := m.slot(slot); !isGuessed || m.isUnsetSum(v, adding) {
			with = m.sumOf(v, adding)
		}
		with.flight, with.origin.step = m.now, m.pc+1
		m.setAll(slot, lanes, 0, with)
	}
}

// demandSums is demand for those of some stored values that are sums. It holds for vectors and
// shared memory too, as no one multiplies matrices to make padding.
func (m *Machine) demandSums(slots []program.Slot, lanes order.Lanes) {
	if !m.warp.hasUnsetSums {
		return
	}
	for _, slot := range slots {
		if v := m.slot(slot); m.isUnsetSum(v, lanes) {
			m.reportUnset(v, lanes)
		}
	}
}
