package program

import (
	"nvptx-as/ptx/isa"
	"nvptx-as/ptx/isa/instr"
)

// markIdioms notes where a step takes its value from a load, as that decides whether the two can race.
func (s *slicer) markIdioms(step *Step) {
	const moves = 2
	switch {
	case step.Kind == Store && step.At[0].Space != isa.Global:
		step.Increments, step.StoresBack = s.isIncrement(step.In[0], step), s.loadOf(step.In[0], step, moves) != nil
		step.IsCopy = s.loadOf(step.In[0], nil, moves) != nil
	case step.Kind == Atomic && step.Operation == instr.ModCas:
		// Compilers often give the two another register for the same address.
		if load := s.loadOf(step.In[0], nil, moves); load != nil {
			load.IsGuess = true
		}
	}
}

// loadOf returns a load whose result a slot may hold, or nil. Given a store, it is a load from that one's address.
func (s *slicer) loadOf(slot Slot, store *Step, moves int) (load *Step) {
	const mostWriters = 8
	for link, n := s.first[slot], 0; link != 0 && n < mostWriters && load == nil; link, n = s.next[link], n+1 {
		switch writer := &s.Steps[s.writers[link]]; {
		case writer.Kind == Load && (store == nil || haveOneAddress(writer, store)):
			load = writer
		case (writer.Kind == Move || writer.Op == instr.OpMov && len(writer.In) > 0) && moves > 0:
			load = s.loadOf(writer.In[0], store, moves-1)
		}
	}
	return load
}

func haveOneAddress(a, b *Step) bool {
	return a.At[0].Base == b.At[0].Base && a.At[0].Offset == b.At[0].Offset
}

// isIncrement reports whether a slot is the sum of a constant and what was loaded from the address of a store.
func (s *slicer) isIncrement(slot Slot, store *Step) bool {
	writer := s.soleWriter(slot)
	return writer != nil && writer.Op == instr.OpAdd && writer.Kind == Compute && len(writer.In) == 2 &&
		s.isConstant(writer.In[1]) && s.loadOf(writer.In[0], store, 0) != nil
}
