package hazards

import (
	"cmp"
	"slices"

	"nvptx-as/internal/analysis/hazards/machine"
	"nvptx-as/internal/analysis/hazards/program"
	"nvptx-as/internal/analysis/hazards/shadow"
)

// search looks for the launch that fits a kernel best.
type search struct {
	machine  *machine.Machine
	program  *program.Program
	options  *Options
	declared declaration
	// cluster is the declared one, or else the least that the runs so far have needed.
	cluster machine.Shape
	effort  Effort
	// hasChoice says that more than one shape is possible.
	hasChoice bool
	// work is that of all runs, and workOnFirst that on the likeliest shape. The others have as much again.
	work, workOnFirst int
	// best is the trial to beat, or nil.
	best *trial
}

func (s *search) launch(shape machine.Shape, inputs machine.Inputs) *run {
	r := &run{Launch: machine.Launch{
		Block: shape, Cluster: s.cluster, IsClusterOpen: s.cluster != s.declared.cluster,
		Shared: s.options.Shared, Stated: s.options.Arguments, Inputs: inputs,
	}}
	// With large arguments it is enough to see the loops turn.
	switch steps := len(s.program.Steps); {
	case s.effort == Brief:
		r.Budget, r.IsBrief = 200+steps, true
	case r.isSmall() || len(r.Stated) > 0:
		r.Budget = 8000 + 4*steps
	default:
		r.Budget = 1000 + 2*steps
	}
	r.Result = s.machine.Run(s.program, &r.Launch)
	s.work += r.Work
	if r.Obstacle == program.UndeclaredCluster && r.IsClusterOpen && s.cluster.Count() < mostBlocks {
		s.cluster[0] *= 2
		return s.launch(shape, inputs)
	}
	return r
}

// try runs a shape with further inputs for as long as they may show something new.
func (s *search) try(shape machine.Shape, first *run) *trial {
	t := &trial{program: s.program, shape: shape, isGuessed: s.hasChoice}
	t.hasDeclaredSize = shape.Count() == s.declared.most.Count()
	if first != nil {
		t.add(first)
	}
	for _, inputs := range madeUp() {
		if len(t.runs) > 0 && s.isSettled(t) {
			break
		}
		s.extend(t, inputs)
		if t.mayBeMisaligned() {
			s.extend(t, aligning()...)
		}
	}
	t.judge()
	t.misfit += s.handicap(t.typical())
	return t
}

func (s *search) isSpent() bool { return s.work-s.workOnFirst > mostWork }

// extend runs those of some inputs that a trial has not had.
func (s *search) extend(t *trial, all ...machine.Inputs) {
	for _, inputs := range all {
		if !t.hasRun(inputs) && (len(t.runs) == 0 || !s.isSpent()) {
			t.add(s.launch(t.shape, inputs))
		}
	}
}

func (s *search) isSettled(t *trial) bool {
	const fewestRuns = 3
	first, isCooperative := t.runs[0], s.program.Cooperative > 0
	wentAllTheWay := first.Ending == machine.Finished || first.Obstacle != ""
	isIndifferent := t.doubts&shadow.Doubts&^shadow.Unknown == 0 && wentAllTheWay
	switch {
	case s.isSpent():
		return true
	case s.effort == Thorough && t.hasOpenFault():
		return false
	case isIndifferent && t.reached == s.program.Cooperative:
		return true // other inputs would make the same accesses
	case s.effort == Brief:
		return !first.isSpoilt() && 2*t.reached >= s.program.Cooperative || len(t.runs) >= fewestRuns
	case s.best != nil && !t.hadChanceOf(s.best):
		return false // it has not had the same chance to go wrong
	case s.best != nil && t.reached < s.best.reached && len(t.runs) <= len(s.best.runs):
		return false // it has not had the same chances to reach code
	}
	return len(t.runs) >= fewestRuns && (s.work > thoroughWork || !isCooperative)
}

// run returns the trial of the shape that fits best.
func (s *search) run() *trial {
	shapes := s.shapes()
	s.hasChoice = len(shapes) > 1
	s.cluster = cmp.Or(s.declared.cluster, machine.Shape{1, 1, 1})
	if s.declared.cluster.Count() == 0 && s.program.NamesOtherBlocks {
		s.cluster[0] = 2
	}
	if s.effort == Brief {
		// What the warps that were left out did not store is unknown.
		t := s.try(shapes[0], nil)
		if _, obstacle := t.outcome(); len(t.faults) == 0 && !t.hasOpenFault() && obstacle != program.UnknownValue {
			return t
		}
		s.effort = Thorough
	}
	s.best = s.try(shapes[0], nil)
	s.workOnFirst = s.work
	// One run tells whether a shape can fit better at all. Those that show signs of being wrong wait for the others.
	var doubtful []*run
	probe, probed := s.best.typical().Inputs, 1
	for ; probed < len(shapes) && !s.isConvincing(s.best, probed); probed++ {
		if s.isNoRival(shapes[probed]) {
			continue
		}
		first := s.launch(shapes[probed], probe)
		if len(s.best.faults) > 0 && first.looksWrong(s.best) {
			doubtful = append(doubtful, first)
		} else {
			s.challenge(first)
		}
	}
	const likeliest = 2
	for i, first := range doubtful {
		if !s.isSpent() && (i < likeliest || !s.isConvincing(s.best, probed)) {
			s.challenge(first)
		}
	}
	if s.hasChoice {
		s.dropFaultsOfLayout(s.best)
		s.dropFaultsOfBlock(s.best, shapes)
	}
	s.dropFaultsOfArguments(s.best)
	if slices.ContainsFunc(s.best.faults, mayBeOfCase) {
		s.best.withOnes = s.launch(s.best.shape, withSmallData(1))
	}
	return s.best
}

// challenge goes on with the shape of a run, if that may fit better than the best.
func (s *search) challenge(first *run) {
	least := first.leastMisfit(s.program, s.best) + s.handicap(first) + first.waste(s.program)
	if least >= s.best.misfit+s.best.typical().waste(s.program) {
		return
	}
	if t := s.try(first.Block, first); t.beats(s.best) {
		s.best = t
	}
}

// isNoRival reports whether a shape need not be tried against the best.
func (s *search) isNoRival(shape machine.Shape) bool {
	// With 32 warps, one lane for each fills a mask. But a kernel that reads the size of its block is meant for any.
	fillsMask := shape.Count() == program.MostThreads && s.program.ReadsBlockSize &&
		slices.ContainsFunc(s.best.faults, func(w witness) bool { return isOfAbsentLanes(w.Kind) && w.Doubts() == 0 })
	return fillsMask || s.best.isTooNarrow() && shape.Count() < s.best.shape.Count()
}

// isConvincing reports whether the search may end with a trial, after some shapes.
func (s *search) isConvincing(t *trial, shapes int) bool {
	const fewestShapes = 3
	switch usesAxis := s.program.UsesAxis; {
	case len(t.faults) > 0 && t.misfit > 0:
		return s.isSpent()
	case len(t.faults) > 0:
		// Rows that run into each other may show in nothing but races, and in the memory that they leave unused.
		return !usesAxis[1] && !usesAxis[2] || t.rank() <= 0 || s.work > unfitWork
	case t.typical().unwritten(s.program) > 0:
		return s.work > unfitWork && shapes >= fewestShapes
	}
	return t.misfit <= 0 && t.rank() < shapeFault || s.work > thoroughWork && shapes >= fewestShapes
}
