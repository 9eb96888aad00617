package program

import (
	"nvptx-as/ptx/isa"
	"nvptx-as/ptx/isa/instr"
)

// findUses works out what each slot is taken for. Types do not tell: compilers load floats and pointers as bits.
func (s *slicer) findUses() {
	for i := range s.Steps {
		step := &s.Steps[i]
		if use := sourceUse(step); use != AsInteger {
			for _, slot := range step.In {
				if slot != step.Stride() {
					s.mark(slot, use)
				}
			}
		}
		if step.Kind == Compute && (step.Op == instr.OpShl || step.Op == instr.OpShr) && len(step.In) == 2 {
			s.mark(step.In[1], AsShift)
		}
		for _, at := range step.At {
			if !at.IsNarrow && at.Space != isa.Param {
				s.mark(at.Base, AsPointer)
			}
		}
	}
	for len(s.work) > 0 {
		slot := s.work[len(s.work)-1]
		s.work = s.work[:len(s.work)-1]
		use := s.Slots[slot].Use
		s.eachWriter(slot, func(writer int32) {
			for _, source := range s.carriers(&s.Steps[writer], use) {
				s.mark(source, use)
			}
		})
	}
}

// findSwitches marks the parameters that choose between variants of the code, and do nothing else.
func (s *slicer) findSwitches() {
	isSwitch, isNumber := make([]bool, len(s.Slots)), make([]bool, len(s.Slots))
	for i := range s.Steps {
		step := &s.Steps[i]
		if step.Kind == Test && len(step.In) > 1 && (step.Comparison == instr.ModEq || step.Comparison == instr.ModNe) {
			if a, b := step.In[0], step.In[1]; s.isOneOfFew(a) || s.isOneOfFew(b) {
				isSwitch[a], isSwitch[b] = true, true
				continue
			}
		}
		for _, slot := range step.In {
			isNumber[slot] = true
		}
	}
	for slot := range s.Slots {
		if !isSwitch[slot] || isNumber[slot] || s.Slots[slot].Use != AsInteger {
			continue
		}
		if s.isParameter(Slot(slot)) {
			s.Slots[slot].Use = AsSwitch
		}
	}
}

// shareUses gives all loads of a parameter one use. Compilers load it again where it is needed, and it has one value.
func (s *slicer) shareUses() {
	type word struct {
		address uint64
		size    uint8
	}
	eachLoad := func(visit func(word, *Use)) {
		for i := range s.Steps {
			load := &s.Steps[i]
			if load.Kind != Load || load.At[0].Space != isa.Param {
				continue
			}
			base := &s.Slots[s.original(load.At[0].Base)]
			for n, slot := range load.Out {
				if base.Kind == Symbol && slot != Discard {
					offset := load.At[0].Offset + int64(n)*int64(load.Size)
					visit(word{base.Value + uint64(offset), load.Size}, &s.Slots[slot].Use)
				}
			}
		}
	}
	uses := map[word]Use{}
	eachLoad(func(w word, use *Use) {
		if known, isKnown := uses[w]; !isKnown || use.overrules(known) {
			uses[w] = *use
		}
	})
	eachLoad(func(w word, use *Use) { *use = uses[w] })
}

// overrules reports whether a value that has two uses is made up for this one.
func (u Use) overrules(other Use) bool {
	return other == AsSwitch || u != AsSwitch && other != AsPointer && (u > other || u == AsPointer)
}

// isOneOfFew reports whether a slot is a constant, a choice between two, or one bit.
func (s *slicer) isOneOfFew(slot Slot) bool {
	switch w := s.soleWriter(slot); {
	case w != nil && w.Kind == Select:
		return s.isConstant(w.In[0]) && s.isConstant(w.In[1])
	case w != nil && w.Op == instr.OpAnd && len(w.In) == 2:
		return s.isConstant(w.In[1]) && s.Slots[w.In[1]].Value == 1
	}
	return s.isConstant(slot)
}

func (s *slicer) isConstant(slot Slot) bool { return s.Slots[slot].Kind == Constant }

func (s *slicer) isParameter(slot Slot) bool {
	load := s.soleWriter(slot)
	return load != nil && load.Kind == Load && load.At[0].Space == isa.Param
}

// original returns the slot that one is a copy of, perhaps in another width.
func (s *slicer) original(slot Slot) Slot {
	const mostCopies = 4
	for range mostCopies {
		if w := s.soleWriter(slot); w != nil && len(w.In) == 1 && (w.Kind == Move || w.Op == instr.OpCvt) {
			slot = w.In[0]
		}
	}
	return slot
}

// forgetReciprocals gives up the quotients that come from a reciprocal which the host has worked out.
// No made-up number agrees with its divisor.
func (s *slicer) forgetReciprocals() {
	for i := range s.Steps {
		step := &s.Steps[i]
		if step.Op != instr.OpMulHi || len(step.In) != 2 {
			continue
		}
		a, b := s.original(step.In[0]), s.original(step.In[1])
		if s.isParameter(a) && !s.isConstant(b) || s.isParameter(b) && !s.isConstant(a) {
			step.Kind, s.HasReciprocals = Unmodelled, true
		}
	}
}

func (s *slicer) mark(slot Slot, use Use) {
	if info := &s.Slots[slot]; info.Kind == Register && info.Use < use && info.Use != AsPointer {
		info.Use = use
		s.work = append(s.work, slot)
	}
}

// UseOfType returns the use of a value that has a floating-point type, and else [AsInteger].
func UseOfType(mod instr.Mod) Use {
	switch mod {
	case instr.ModF16, instr.ModF16x2, instr.ModBf16, instr.ModBf16x2:
		return AsHalves
	case instr.ModF32:
		return AsFloat
	case instr.ModF64:
		return AsDouble
	default:
		return AsInteger
	}
}

// sourceUse returns what a step takes its sources for.
func sourceUse(step *Step) Use {
	if len(step.Types) == 0 {
		return AsInteger
	}
	switch last := step.Types[len(step.Types)-1]; {
	case step.Op == instr.OpCvtaTo, step.Kind == Store && step.At[0].Space == isa.Param && step.Size == 8 &&
		last != instr.ModF64:
		return AsPointer
	case step.Op == instr.OpMov && step.Kind == Compute && last == instr.ModB64:
		return AsPair
	default:
		return UseOfType(last)
	}
}

// carriers returns the sources of a step that have the same use as its result.
func (s *slicer) carriers(step *Step, use Use) []Slot {
	switch {
	case step.Kind == Move:
		return step.In
	case step.Kind == Select:
		return step.In[:2]
	case step.Op == instr.OpShfl && step.Kind == Exchange:
		return step.In[:1]
	case use == AsHalves && step.Op == instr.OpMov:
		return step.In
	case use == AsShift && step.Op == instr.OpAdd && len(step.In) == 2 && s.isConstant(step.In[1]):
		return step.In[:1]
	case use != AsPointer || step.Kind > Blend || len(step.In) == 0:
		return nil
	}
	switch step.Op {
	case instr.OpAdd:
		for i, slot := range step.In {
			if s.isSurelyPointer(slot, 8) {
				return step.In[i : i+1]
			}
		}
		return step.In
	case instr.OpMadLo, instr.OpMadWide:
		return step.In[len(step.In)-1:]
	case instr.OpSub, instr.OpAnd, instr.OpOr, instr.OpCvta, instr.OpCvtaTo:
		return step.In[:1]
	default:
		return nil
	}
}

// isSurelyPointer reports whether a slot is an address that was converted, with offsets added to it.
func (s *slicer) isSurelyPointer(slot Slot, depth int) bool {
	writer := s.soleWriter(slot)
	switch {
	case writer == nil || depth == 0 || len(writer.In) == 0:
		return s.Slots[slot].Kind == Symbol
	case writer.Op == instr.OpAdd || writer.Kind == Move:
		return s.isSurelyPointer(writer.In[0], depth-1)
	}
	return writer.Op == instr.OpCvta || writer.Op == instr.OpCvtaTo
}
