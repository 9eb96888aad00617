package hazards

import (
	"slices"

	"nvptx-as/internal/analysis/hazards/machine"
	"nvptx-as/internal/analysis/hazards/order"
	"nvptx-as/internal/analysis/hazards/shadow"
)

// dropFaultsOfArguments keeps only those faults that arguments which suit the block do not excuse.
func (s *search) dropFaultsOfArguments(t *trial) {
	isGuessed := func(w witness) bool { return w.Doubts()&(shadow.Argument|shadow.ByArgument) != 0 }
	for _, inputs := range suiting(t.shape) {
		if !slices.ContainsFunc(t.faults, isGuessed) {
			return
		}
		s.extend(t, inputs)
		latest := t.runs[len(t.runs)-1]
		for _, e := range t.gather() {
			f := e.seen[0]
			if isRace(f.Kind) && !latest.mayRename(f.Fault) && latest.escapes(f.Fault) && e.isRefuted() {
				t.faults = slices.DeleteFunc(t.faults, func(w witness) bool { return w.Key() == f.Key() })
			}
		}
	}
}

// dropFaultsOfBlock keeps only those faults that no other block avoids while it does the same work.
func (s *search) dropFaultsOfBlock(t *trial, shapes []machine.Shape) {
	at := slices.IndexFunc(t.faults, suggestsAnotherBlock)
	if at < 0 {
		return
	}
	suspect, limit := t.faults[at], s.work+mostWork/2
	mostWaste := suspect.run.waste(s.program) + unusedMemory/100 // a few stray stores may land inside an array
	// In dynamic memory no overflow tells of too many threads, and those reach further code.
	isDynamic := suspect.Kind == machine.Race && suspect.Variable.IsOpen
	leastReach := 0.95
	if isDynamic {
		leastReach = 0.85
	}
	isGrave := func(w witness) bool { return w.Kind != machine.WarpRace || blame(w.Fault, w.run) > 0 }
	for _, shape := range shapes {
		if shape == t.shape || s.hides(suspect, shape) || s.work > limit {
			continue
		}
		r := s.launch(shape, suspect.run.Inputs)
		avoids := r.escapes(suspect.Fault) || isDynamic && len(r.Faults) == 0
		if !avoids || r.looksWrong(t) || r.waste(s.program) > mostWaste {
			continue
		}
		rival := s.try(shape, r)
		if !slices.ContainsFunc(rival.faults, isGrave) && share(rival.reached, t.reached) >= leastReach {
			t.faults = slices.DeleteFunc(t.faults, func(w witness) bool { return !rival.has(w.Key()) })
			return
		}
	}
}

// suggestsAnotherBlock reports whether a fault comes with a sign that its block is wrong:
// threads that store to the same place, or a mask or an array that is too short for them.
func suggestsAnotherBlock(w witness) bool {
	return w.Kind == machine.NotInMask || w.Kind == machine.OutOfBounds ||
		isRace(w.Kind) && slices.ContainsFunc(w.run.Faults, isCollision)
}

// hides reports whether a block has too few warps or rows to show a fault between them.
func (s *search) hides(w witness, shape machine.Shape) bool {
	const fewestInRow, fewestRows = 4, 4
	fewestWarps := 2
	if w.Kind == machine.Race && w.At.Step == w.Other.Step && w.Doubts() == 0 {
		fewestWarps = 1 // all warps fill the same array, which is so in a kernel for one
	}
	return shape.Count() < fewestWarps*order.WarpSize ||
		s.program.UsesAxis[1] && (shape[0] < fewestInRow || shape[1]*shape[2] < fewestRows)
}
