package machine

import (
	"nvptx-as/internal/analysis/hazards/order"
	"nvptx-as/internal/analysis/hazards/program"
	"nvptx-as/internal/analysis/hazards/shadow"
	"nvptx-as/ptx/isa/instr"
)

// gather returns the mark that a result gets from all its sources, and whether any of them varies.
func (m *Machine) gather(s *program.Step, lanes order.Lanes) (with mark, varies bool) {
	for _, slot := range s.In {
		v := m.slot(slot)
		with.taint |= v.taint
		varies = varies || v.varies
		if v.flight != 0 && s.Op == instr.OpMov && with.unset == 0 {
			with.unset, with.flight, with.origin = v.unset&lanes, v.flight, v.origin
		} else if v.unset&lanes != 0 {
			m.inherit(&with, v, lanes)
			with.flight = 0 // a value has one origin, and that of its undefined lanes comes first
		}
	}
	return with, varies
}

// inherit makes a result undefined in those of some lanes where a source is.
// Its origin is that of its first such lane, as a fault names that one.
func (m *Machine) inherit(with *mark, v *value, lanes order.Lanes) {
	unset := v.unset & lanes
	if unset != 0 && (with.unset == 0 || unset.First() < with.unset.First()) {
		with.origin = m.originOf(v)
	}
	with.unset |= unset
}

func (m *Machine) compute(s *program.Step, lanes order.Lanes) {
	with, varies := m.gather(s, lanes)
	if s.Kind > program.Compute {
		m.refine(s, lanes, &with)
	}
	if s.Kind == program.Move {
		m.set(s.Out[0], lanes, m.slot(s.In[0]), with)
		return
	}
	if !varies {
		var in [4]uint64
		for i, slot := range s.In {
			in[i] = m.slot(slot).scalar
		}
		m.setAll(s.Out[0], lanes, s.Func(in[0], in[1], in[2], in[3]), with)
		return
	}
	// A source that does not vary is spread first, which costs less than to tell the two apart for each lane.
	in := [4]*vector{&m.zeros, &m.zeros, &m.zeros, &m.zeros}
	for i, slot := range s.In {
		v := m.slot(slot)
		in[i] = v.vector
		if !v.varies {
			in[i] = m.scratch[i].fill(v.scalar)
		}
	}
	out, _ := m.open(s.Out[0], lanes, with)
	compute, a, b, c, d := s.Func, in[0], in[1], in[2], in[3]
	if lanes == order.AllLanes {
		for lane := range out {
			out[lane] = compute(a[lane], b[lane], c[lane], d[lane])
		}
		return
	}
	for lane := range lanes.All() {
		out[lane] = compute(a[lane], b[lane], c[lane], d[lane])
	}
}

// refine corrects the mark of a result that does not simply depend on all its sources.
func (m *Machine) refine(s *program.Step, lanes order.Lanes, with *mark) {
	switch s.Kind {
	case program.Product:
		// A test of such a product is about more than where the problem ends.
		if (m.slot(s.In[0]).taint|m.slot(s.In[1]).taint)&shadow.Argument != 0 {
			with.taint &^= shadow.Grid
		}
	case program.Test:
		with.taint = with.taint.Tested()
	case program.Select:
		if with.unset != 0 {
			choice := m.slot(s.In[2])
			first := choice.truth()
			with.unset = 0
			m.inherit(with, choice, lanes)
			m.inherit(with, m.slot(s.In[0]), lanes&first)
			m.inherit(with, m.slot(s.In[1]), lanes&^first)
		}
	case program.Blend:
		for _, slot := range s.In {
			if with.unset&lanes != 0 && m.program.Slots[slot].Kind == program.Register {
				with.unset &= m.slot(slot).unset
			}
		}
	default:
	}
}

// checkLanded reports a fault if a step reads a register that asynchronous work is still writing.
// A move does not count: compilers write one where ptxas uses a single register.
func (m *Machine) checkLanded(s *program.Step, lanes order.Lanes) {
	w := m.warp
	for _, slot := range s.In {
		v := m.slot(slot)
		if v.flight == 0 || s.Op == instr.OpMov {
			continue
		}
		source := Site{Step: v.origin.step - 1, Thread: Nowhere}
		if m.program.Steps[source.Step].Async == instr.AsyncTensorLoad {
			w.tensorLoad = nowhere() // ptxas waits for a register that is read
		} else if v.flight > w.landed {
			m.report(Fault{Kind: InFlight, At: m.site(lanes.First(), v.taint&^shadow.Unknown), Other: source})
		}
	}
}
