package program

import (
	"slices"

	"nvptx-as/ptx/isa"
	"nvptx-as/ptx/isa/instr"
)

// slicer leaves out the arithmetic that decides no address, branch or shared value.
// It ignores the order of the steps, which costs little, as compilers write most registers once.
type slicer struct {
	*Program
	// The steps that write a slot are a list through next, from first. Both count from one.
	first, next []int32
	writers     []int32
	work        []Slot

	isNeeded, isDoubtful []bool // by slot
	isKept               []bool // by step
	moved                []int32
	renamed              []Slot
	strides              []strides // by slot
}

func zeroed[T any](buffer []T, n int) []T { return append(buffer[:0], make([]T, n)...) }

func (s *slicer) run(p *Program, doubtful []Slot) {
	s.Program = p
	s.indexWriters()
	s.findUses()
	s.findSwitches()
	s.forgetReciprocals()
	s.spreadDoubt(doubtful)
	s.isNeeded, s.isKept = zeroed(s.isNeeded, len(p.Slots)), zeroed(s.isKept, len(p.Steps))
	for i := range p.Steps {
		if step := &p.Steps[i]; step.Kind > Unmodelled && step.Kind != Forget {
			s.keep(int32(i))
		}
		s.markIdioms(&p.Steps[i])
	}
	s.keepWriters()
	// Cooperative groups work out a mask from all three axes, whatever the block. So masks come after this.
	s.findAxes()
	for i := range p.Steps {
		s.need(p.Steps[i].Members)
	}
	s.keepWriters()
	s.compact()
	s.indexWriters()
	s.shareUses()
	s.findThreadTests()
	s.findRoom()
}

func (s *slicer) indexWriters() {
	s.first, s.next, s.writers = zeroed(s.first, len(s.Slots)), append(s.next[:0], 0), append(s.writers[:0], 0)
	for i := range s.Steps {
		for _, slot := range s.Steps[i].Out {
			s.next, s.writers = append(s.next, s.first[slot]), append(s.writers, int32(i))
			s.first[slot] = int32(len(s.next) - 1)
		}
	}
}

func (s *slicer) eachWriter(slot Slot, visit func(step int32)) {
	for link := s.first[slot]; link != 0; link = s.next[link] {
		visit(s.writers[link])
	}
}

// soleWriter returns the step that writes a slot, if there is exactly one.
func (s *slicer) soleWriter(slot Slot) *Step {
	if link := s.first[slot]; link != 0 && s.next[link] == 0 {
		return &s.Steps[s.writers[link]]
	}
	return nil
}

// spreadDoubt marks the slots that may come to hold no defined value. Storing one is a finding, so it must be computed.
func (s *slicer) spreadDoubt(doubtful []Slot) {
	s.isDoubtful = zeroed(s.isDoubtful, len(s.Slots))
	for _, slot := range doubtful {
		s.isDoubtful[slot] = true
	}
	isDoubtful := func(slot Slot) bool { return s.isDoubtful[slot] }
	// A second pass carries doubt once around a loop.
	for range 2 {
		for i := range s.Steps {
			step := &s.Steps[i]
			if step.Op == instr.OpShfl || step.Kind == TensorCore || slices.ContainsFunc(step.In, isDoubtful) {
				for _, slot := range step.Out {
					s.isDoubtful[slot] = true
				}
			}
		}
	}
}

func (s *slicer) need(slot Slot) {
	if !s.isNeeded[slot] {
		s.isNeeded[slot] = true
		s.work = append(s.work, slot)
	}
}

// keepWriters keeps the steps that the needed slots come from.
func (s *slicer) keepWriters() {
	for len(s.work) > 0 {
		slot := s.work[len(s.work)-1]
		s.work = s.work[:len(s.work)-1]
		s.eachWriter(slot, s.keep)
	}
}

func (s *slicer) keep(index int32) {
	if s.isKept[index] {
		return
	}
	s.isKept[index] = true
	step := &s.Steps[index]
	s.need(step.Guard)
	s.need(step.Length)
	for i := range step.At {
		s.need(step.At[i].Base)
	}
	// Global memory is not remembered, so a value that goes there matters only if it may be undefined.
	isLost := (step.Kind == Store || step.Kind == Atomic) && step.At[0].Space == isa.Global
	for i, slot := range step.In {
		if isLost && !s.isDoubtful[slot] {
			step.In[i] = None
		} else {
			s.need(slot)
		}
	}
}

// compact drops the steps and slots that are not needed.
func (s *slicer) compact() {
	s.renamed = zeroed(s.renamed, len(s.Slots))
	slots := s.Slots[:0]
	for slot, info := range s.Slots {
		s.renamed[slot] = Discard
		if s.isNeeded[slot] || slot < int(fixedSlots) {
			s.renamed[slot], slots = Slot(len(slots)), append(slots, info)
		}
	}
	s.Slots, s.moved = slots, s.moved[:0]
	steps := s.Steps[:0]
	for i := range s.Steps {
		s.moved = append(s.moved, int32(len(steps)))
		if s.isKept[i] {
			steps = append(steps, s.Steps[i])
		}
	}
	s.Steps = steps
	for i := range steps {
		s.renumber(&steps[i])
	}
}

func (s *slicer) renumber(step *Step) {
	step.Guard, step.Members, step.Length = s.renamed[step.Guard], s.renamed[step.Members], s.renamed[step.Length]
	for _, slots := range [...][]Slot{step.Out, step.In} {
		for i, slot := range slots {
			slots[i] = s.renamed[slot]
		}
	}
	for i := range step.At {
		step.At[i].Base = s.renamed[step.At[i].Base]
	}
	if step.Kind == Branch {
		for i, target := range step.Targets {
			step.Targets[i] = s.moved[target]
		}
		step.Join = s.moved[step.Join]
		s.Steps[step.Join].IsJoin = true
	}
}
