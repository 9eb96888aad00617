package hazards

import (
	"math/bits"
	"slices"

	"nvptx-as/internal/analysis/hazards/machine"
	"nvptx-as/internal/analysis/hazards/order"
	"nvptx-as/internal/analysis/hazards/program"
	"nvptx-as/internal/analysis/hazards/shadow"
	"nvptx-as/ptx/isa"
	"nvptx-as/ptx/isa/instr"
)

// The weights of the signs of a wrong shape. Of code and memory that go unused, the share counts.
const (
	shapeFault    = 0.12
	overlap       = 0.01 // enough for a clean shape to excuse one that fits no better
	undeclared    = 0.3
	unusual       = 0.05
	flat          = 0.2
	clearly       = 0.02
	roundabout    = 0.02 // most kernels that read all three axes only number their threads
	unusedMemory  = 0.3
	unreachedCode = 1.0
	refusal       = 4.0
)

func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

// unwritten returns the share of the shared memory in use that the run read and never wrote.
func (r *run) unwritten(p *program.Program) float64 {
	if p.HasUnsizedCopies || p.HasReciprocals {
		return 0
	}
	return share(r.Usage.NeverSet, r.Usage.NeverSet+r.Usage.Written)
}

// isNarrowerThanTested reports whether the run compared the number of a thread with one far outside its block.
func (r *run) isNarrowerThanTested(p *program.Program) bool {
	return slices.ContainsFunc(p.ThreadTests, func(test program.ThreadTest) bool {
		return r.Visits[test.Step] != 0 && test.Bound > r.Block[test.Axis]
	})
}

// waste weighs the declared shared memory that the run left alone. That decides only between shapes that are in doubt.
func (r *run) waste(p *program.Program) float64 {
	// A store that is cut off, or fails for other reasons than its bounds, leaves memory alone with any shape.
	if p.CutOff > 0 || slices.ContainsFunc(r.Faults, func(f machine.Fault) bool {
		isStore := f.Space == isa.Shared && f.At.Mode&shadow.Writes != 0
		return isStore && isOfAddresses(f.Kind) && f.Kind != machine.OutOfBounds
	}) {
		return 0
	}
	return unusedMemory * share(max(int(p.StaticShared)-r.Usage.Written, 0), int(p.StaticShared))
}

// isTooNarrow reports whether a clean trial wrote so little of its arrays that fewer threads cannot fit better.
func (t *trial) isTooNarrow() bool {
	return len(t.faults) == 0 && t.waste() >= unusedMemory/2
}

// waste is that of the sound run that wrote most.
func (t *trial) waste() float64 {
	least := t.typical().waste(t.program)
	for _, r := range t.runs {
		if !r.isSpoilt() {
			least = min(least, r.waste(t.program))
		}
	}
	return least
}

func (t *trial) rank() float64 { return t.misfit + t.waste() }

// beats reports whether t fits better than the best so far. To bring new faults, it has to fit clearly better.
// Threads that run into each other write more, so the use of memory is no reason to trade faults for others.
func (t *trial) beats(best *trial) bool {
	overlaps := func(w witness) bool { return blame(w.Fault, w.run) == overlap }
	isBlamed := func(w witness) bool { return blame(w.Fault, w.run) > 0 }
	switch bringsFaults := slices.ContainsFunc(t.faults, func(w witness) bool { return !best.has(w.Key()) }); {
	case slices.ContainsFunc(best.faults, overlaps) && !slices.ContainsFunc(t.faults, isBlamed):
		return t.rank() < best.rank()
	case bringsFaults && len(best.faults) > 0 && t.misfit+clearly >= best.misfit:
		return false
	case bringsFaults && slices.ContainsFunc(t.faults, overlaps):
		return t.rank()+shapeFault < best.rank()
	case bringsFaults:
		return t.rank()+clearly < best.rank()
	case len(t.faults) == 0 && t.shape.Count() > best.shape.Count() && t.repeatsFaultOf(best):
		return false // more threads have only made the evidence worse
	}
	return t.rank() < best.rank()
}

// blame returns how much a fault speaks against the shape that it was met with.
func blame(f *machine.Fault, r *run) float64 {
	extent := min(share(int(f.Count), int(r.Visits[f.At.Step])), 1) / 4
	switch f.Kind {
	case machine.OutOfBounds:
		if f.Farthest == f.Expected || f.Thread == 0 && f.Count == r.Visits[f.At.Step] {
			return shapeFault // off by one, or no worse for the last thread than for the first
		}
		return shapeFault + extent
	case machine.Race, machine.WarpRace, machine.AsyncRace:
		if f.At.Step == f.Other.Step && f.Kind != machine.AsyncRace && f.Doubts()&(shadow.Data|shadow.ByData) == 0 {
			return shapeFault + extent
		}
		// Arrays that are carved out of dynamic memory for a smaller block run into each other, and so do rows.
		if (f.Variable.IsOpen || r.Block[0] < r.Block.Count()) && f.IsOfTwoStores() {
			return overlap
		}
		return 0
	case machine.StuckBarrier, machine.StuckMbarrier, machine.Spins, machine.UnsetMbarrier, machine.AbsentValue:
		return shapeFault
	default:
		return 0
	}
}

// likelyFaults returns those of the run that need no further evidence, or have found it in another trial.
func (r *run) likelyFaults(other *trial) (faults []witness) {
	for i := range r.Faults {
		if f := &r.Faults[i]; f.Doubts() == 0 || other.has(f.Key()) {
			faults = append(faults, witness{f, r})
		}
	}
	return faults
}

func (r *run) looksWrong(other *trial) bool {
	return r.RowsOverlap ||
		slices.ContainsFunc(r.likelyFaults(other), func(w witness) bool { return blame(w.Fault, r) >= shapeFault })
}

// leastMisfit estimates from one run how well its shape can fit at best, given a trial that had the same inputs.
func (r *run) leastMisfit(p *program.Program, other *trial) float64 {
	if r.Ending == machine.Refused {
		return refusal
	}
	reached := min(other.reached+r.countReached(p)-other.typical().reached, p.Cooperative)
	if r.Ending == machine.Cut && other.typical().Ending == machine.Finished {
		reached = max(reached, other.reached) // fewer threads need more steps for the same problem
	}
	return misfitOf(p, r.likelyFaults(other), r, reached)
}

func misfitOf(p *program.Program, faults []witness, typical *run, reached int) float64 {
	worst, unwritten := 0.0, typical.unwritten(p)
	if typical.RowsOverlap || typical.Ending == machine.Stuck || typical.needsTooMuchMemory() {
		worst = shapeFault
	}
	for _, w := range faults {
		worst = max(worst, blame(w.Fault, w.run))
		if isOfAddresses(w.Kind) && w.At.Mode&shadow.Writes != 0 {
			unwritten = 0 // a store that goes astray leaves memory unwritten
		}
	}
	return worst + unwritten + unreachedCode*share(p.Cooperative-reached, p.Cooperative)
}

func (t *trial) judge() {
	t.faults = t.confirmed()
	t.misfit = misfitOf(t.program, t.faults, t.typical(), t.reached)
	// Races do not count from such a run, and that must not make a shape look clean.
	if slices.ContainsFunc(t.runs, func(r *run) bool { return r.isRound() && r.overflows() }) {
		t.misfit += overlap + clearly
	}
	if slices.ContainsFunc(t.faults, func(w witness) bool { return w.run.overflowsAndCollides() }) {
		t.misfit += shapeFault
	}
	if ran, _ := t.outcome(); !ran {
		t.misfit += refusal
	}
}

// handicap is how much better a shape has to fit than others, to be preferred.
func (s *search) handicap(r *run) (handicap float64) {
	p, threads := s.program, r.Block.Count()
	switch most := s.declared.most.Count(); {
	case most == threads:
	case most != 0 && most < program.MostThreads:
		handicap += undeclared
	case bits.OnesCount(uint(threads)) > 1 && !s.isHinted(r.Block):
		handicap += unusual + r.waste(p) // arrays for such a block are cut to measure
	}
	isOneWarp, tellsWarpsFromBlock := threads <= order.WarpSize, p.HasMemberMasks && p.Effects.Has(instr.SyncsBlock)
	switch {
	case isOneWarp && tellsWarpsFromBlock && threads != s.declared.most.Count():
		handicap += undeclared
	case isOneWarp || p.UsesAxis[1] && r.Block[1] == 1 && !p.UsesAxis[2]:
		handicap += unusual // such a shape hides races
	case p.UsesAxis[2] && r.Block[0] < threads:
		handicap += roundabout
	}
	for axis, hasRoom := range p.HasRoomFor {
		if hasRoom && r.Block[axis] == 1 {
			handicap += flat
		}
	}
	switch isNarrow := r.isNarrowerThanTested(p); {
	case isNarrow && isOneWarp:
		handicap += undeclared
	case isNarrow && r.Block[0] < threads:
		handicap += unusual
	}
	return handicap
}
