package program

import (
	"slices"

	"nvptx-as/ptx/isa"
	"nvptx-as/ptx/isa/instr"
)

// strides say by how much a value grows with each axis of %tid, and then of %ctaid.
// Those of the addresses that a kernel stores to tell which blocks it was written for.
type strides struct {
	of [6]int64
	// variable is the size of the variable that the value points into, or zero.
	variable int64
	// isBare says that the value is a copy of the special register.
	isBare bool
}

func (a strides) times(factor int64) (product strides) {
	for i, stride := range a.of {
		product.of[i] = stride * factor
	}
	return product
}

func (a strides) plus(b strides) strides {
	for i, stride := range b.of {
		a.of[i] += stride
	}
	a.variable, a.isBare = max(a.variable, b.variable), false
	return a
}

// room returns how many threads fit along each axis before the next larger stride begins, or zero.
func (a strides) room() (room [3]uint16) {
	for axis := range room {
		own, least := a.of[axis], int64(MostThreads)
		for _, other := range a.of {
			if 0 < own && own < other && other%own == 0 {
				least = min(least, other/own)
			}
		}
		room[axis] = uint16(least % MostThreads)
	}
	return room
}

// findRoom fills in [Step.Room] and [Traits.Fits].
// It takes the steps in the order of the text, and so sees the first turn of each loop.
func (s *slicer) findRoom() {
	s.strides = zeroed(s.strides, len(s.Slots))
	for slot, info := range s.Slots {
		switch {
		case info.Kind == Special && info.Special == isa.SpecialTid:
			s.strides[slot].of[info.Axis], s.strides[slot].isBare = 1, true
		case info.Kind == Special && info.Special == isa.SpecialCTAID:
			s.strides[slot].of[3+info.Axis] = 1
		case info.Kind == Symbol:
			if v := s.Nearest(info.Value); v != nil && v.Space == isa.Shared {
				s.strides[slot].variable = int64(v.declaredSize())
			}
		}
	}
	for i := range s.Steps {
		switch step := &s.Steps[i]; {
		case step.Kind == Store:
			address := s.strides[step.At[0].Base]
			step.Room = address.room()
			step.IsOfRow = step.At[0].Space == isa.Shared && address.of[0] == 0 && address.of[1] != 0
			s.noteFit(address, step.Room)
		case step.Kind <= Blend:
			s.splitsRows = s.splitsRows || s.splitsRow(step)
			s.strides[step.Out[0]] = s.stridesOf(step)
		default:
			for _, slot := range step.Out {
				s.strides[slot] = strides{}
			}
		}
	}
}

// splitsRow reports whether a step divides %tid.x, or a number of the thread in its block or grid.
func (s *slicer) splitsRow(step *Step) bool {
	switch step.Op {
	case instr.OpAnd, instr.OpShr, instr.OpBfe, instr.OpDiv, instr.OpRem:
		a := s.strides[step.In[0]]
		return a.of[0] != 0 && (a.isBare || a.of != [len(a.of)]int64{a.of[0]})
	default:
		return false
	}
}

func (t *Traits) noteFit(address strides, room [3]uint16) {
	const mostFits = 6
	var fit [3]int
	for axis, stride := range address.of[:len(fit)] {
		fit[axis] = int(room[axis])
		if stride > 0 && stride == slices.Max(address.of[:]) && address.variable >= 2*stride {
			fit[axis] = int(min(address.variable/stride, MostThreads))
		}
		t.HasRoomFor[axis] = t.HasRoomFor[axis] || fit[axis] != 0
	}
	if fit[0] != 0 && len(t.Fits) < mostFits && !slices.Contains(t.Fits, fit) {
		t.Fits = append(t.Fits, fit)
	}
}

// stridesOf returns those of the result of a sum or a product, and else zeros.
func (s *slicer) stridesOf(step *Step) strides {
	var in [4]strides
	for i, slot := range step.In {
		in[i] = s.strides[slot]
	}
	switch {
	case step.Kind == Move, step.Op == instr.OpCvt, step.Op == instr.OpCvta, step.Op == instr.OpCvtaTo:
		return in[0]
	case step.Kind == Product:
		return in[0].times(s.factor(step.In[1])).plus(in[1].times(s.factor(step.In[0]))).plus(in[2])
	case step.Op == instr.OpShl && s.isConstant(step.In[1]):
		return in[0].times(1 << s.Slots[step.In[1]].Value)
	case step.Op == instr.OpAdd, step.Op == instr.OpOr:
		return in[0].plus(in[1])
	}
	return strides{}
}

// factor returns the number in a slot, or zero. A parameter stands for a large number that no other divides.
func (s *slicer) factor(slot Slot) int64 {
	switch original := s.original(slot); {
	case s.isConstant(original):
		return int64(int32(s.Slots[original].Value))
	case s.isParameter(original):
		return 1<<20 + 2*int64(original) + 1
	}
	return 0
}
