package hazards

import (
	"slices"

	"nvptx-as/internal/analysis/hazards/machine"
	"nvptx-as/internal/analysis/hazards/order"
	"nvptx-as/internal/analysis/hazards/shadow"
	"nvptx-as/ptx/isa"
)

// mostCovered is how many made-up numbers in an address the runs vary enough to meet a precondition on them.
const mostCovered = 2

// withholdGuesswork takes out the faults for which a wrong guess is the likelier cause, although the search has found
// no better one. It reports whether that leaves none of them.
func (t *trial) withholdGuesswork() (isUndecided bool) {
	if len(t.faults) == 0 {
		return false
	}
	all := t.gather()
	canRace := slices.ContainsFunc(all, func(e evidence) bool { return e.isRaceOfArguments() })
	for _, e := range all {
		key := e.seen[0].Key()
		if t.has(key) && (e.restsOnInputs(canRace) || e.restsOnBlock() || e.isBrokenTwice()) {
			t.faults = slices.DeleteFunc(t.faults, func(w witness) bool { return w.Key() == key })
		}
	}
	return len(t.faults) == 0
}

func (e *evidence) restsOnInputs(canRace bool) bool {
	f := e.seen[0]
	if (f.At.Mode|f.Other.Mode)&shadow.Increments != 0 && e.isSeenIn((*run).isFair) {
		return false // threads that count in one place do so wherever the arguments put it
	}
	return e.restsOnArguments(canRace) || e.restsOnData() || e.needsUnsortedData() ||
		e.isRare() || e.needsEmptyProblem() || e.mayCopyOneWord() || e.mayLackCase()
}

func (e *evidence) restsOnBlock() bool {
	return e.isGuessed && (e.restsOnRows() || e.restsOnShortRows() || e.restsOnOneElement())
}

// restsOnArguments reports whether the addresses of a fault come from arguments that have to agree with each other
// and with the block, in ways that the runs do not cover.
func (e *evidence) restsOnArguments(canRace bool) bool {
	f := e.seen[0]
	if f.Doubts()&shadow.Argument == 0 {
		return false
	}
	if f.Kind == machine.Misaligned {
		// Parts of dynamic memory that run into each other are not where the kernel expects them.
		return f.Variable != nil && f.Variable.IsOpen && slices.ContainsFunc(e.runs, (*run).hasCollision)
	}
	switch guesses := e.program.GuessesBehind(f.run.isStated, f.Steps()...); {
	case isRace(f.Kind) && guesses.HasMember && f.At.Taint&f.Other.Taint&shadow.Argument == 0:
		return true // it sets the two apart, as only the host knows how, and no user can state it
	case e.isRaceInDynamicMemory():
		// Those that divide that memory have to agree with its size too, which no overflow tells.
		return guesses.Arguments > 1 || canRace
	default:
		return guesses.Arguments > mostCovered
	}
}

func (e *evidence) isRaceInDynamicMemory() bool {
	return e.seen[0].Kind <= machine.AsyncRace && e.seen[0].Variable.IsOpen
}

// restsOnData reports whether several numbers from global memory divide dynamic memory, as a table of arguments does.
func (e *evidence) restsOnData() bool {
	f := e.seen[0]
	return f.Doubts()&shadow.Data != 0 && e.isRaceInDynamicMemory() &&
		slices.ContainsFunc(f.Steps(), func(step int32) bool {
			return e.program.GuessesBehind(f.run.isStated, step).Data > mostCovered
		})
}

// needsUnsortedData reports whether an address takes the distance of two indexes, and only those in no order go wrong.
func (e *evidence) needsUnsortedData() bool {
	f := e.seen[0]
	return f.Doubts()&shadow.Data != 0 && !e.isSeenIn(func(r *run) bool { return r.Contents != machine.Scattered }) &&
		e.program.GuessesBehind(f.run.isStated, f.Steps()...).HasDistance
}

// mayCopyOneWord reports whether two stores that race pass on what was loaded, and have one value in a run where the
// words of an array all differ. Then they may differ only where a wrong guess leaves that word unknown.
func (e *evidence) mayCopyOneWord() bool {
	f, steps := e.seen[0], e.program.Steps
	areCopies := f.Kind <= machine.WarpRace && f.At.Step != f.Other.Step &&
		steps[f.At.Step].IsCopy && steps[f.Other.Step].IsCopy
	return areCopies && f.Doubts() == 0 && e.isExcused(func(r *run) bool {
		return r.Contents == machine.Ascending && r.wasIdleIn(f.Fault) && e.isAsBusy(r) && !r.mayRename(f.Fault)
	})
}

// mayLackCase reports whether a value is set when the arguments are 1. No other guess is a case of a switch,
// whose default may set nothing.
func (e *evidence) mayLackCase() bool {
	return e.withOnes != nil && mayBeOfCase(e.seen[0]) && e.withOnes.escapes(e.seen[0].Fault)
}

// mayBeOfCase leaves out later threads, for which a problem of size 1 may have no work.
func mayBeOfCase(w witness) bool { return w.Kind == machine.Unset && w.Doubts() != 0 && w.Thread == 0 }

// restsOnRows reports whether the stores of two rows collide in dynamic memory, in a kernel for one certain block.
// With no end of an array to overflow, that is all that shows of a block with too many rows.
func (e *evidence) restsOnRows() bool {
	row := func(site machine.Site) int { return site.Thread / e.shape[0] }
	return !e.program.ReadsBlockSize && e.isRaceInDynamicMemory() &&
		slices.ContainsFunc(e.seen[0].run.Faults, func(f machine.Fault) bool {
			return isCollision(f) && f.Doubts()&shadow.Argument == 0 && row(f.At) != row(f.Other)
		})
}

// restsOnShortRows reports whether a mask lacks its own lane where a guess has put several rows in one warp.
func (e *evidence) restsOnShortRows() bool {
	f := e.seen[0]
	return f.Kind == machine.NotInMask && e.shape[0] < e.shape.Count() &&
		e.shape[0]%order.WarpSize != 0 && f.At.Thread >= e.shape[0]
}

// restsOnOneElement reports whether the threads of a guessed block index an array that has one element.
// That is an instance of a template for one thread or one row.
func (e *evidence) restsOnOneElement() bool {
	return slices.ContainsFunc(e.seen[0].run.Faults, func(f machine.Fault) bool {
		return f.Kind == machine.OutOfBounds && f.Space == isa.Shared && f.Expected == int64(f.Size) && f.Thread > 0
	})
}

// isRaceOfArguments reports whether small arguments gave both addresses of a race that others do not have.
func (e *evidence) isRaceOfArguments() bool {
	f := e.seen[0]
	return isRace(f.Kind) && f.Doubts() == shadow.Argument && f.At.Taint == f.Other.Taint &&
		!e.isSeenIn((*run).isLarge) && e.isRefuted()
}

// isBrokenTwice reports whether the run of a fault both overflows an array and has stores collide.
// One mistake seldom does both, but a wrong launch often does.
func (e *evidence) isBrokenTwice() bool {
	f := e.seen[0]
	return (e.isGuessed || f.Doubts() != 0) && f.run.overflowsAndCollides() && !e.isOfShortArray()
}

// isOfShortArray reports whether a fault comes with every input to the declared block, which fills its arrays,
// and no input gave an address that went wrong. Then the rows of an array are too short, and run into each other.
func (e *evidence) isOfShortArray() bool {
	return e.hasDeclaredSize && len(e.seen) == len(e.runs) && e.waste() == 0 &&
		!slices.ContainsFunc(e.seen[0].run.Faults, isComputed)
}

// isRare reports whether so few inputs show a fault that the kernel may well be meant for none of them.
func (e *evidence) isRare() bool {
	const several, many, enoughRuns = 3, 5, 12
	f, least := e.seen[0], several
	if f.Kind == machine.OutOfBounds && len(e.seen) == 1 {
		// Not all that depends on an input is tainted by it: a count of what a loop found is not.
		return e.countRuns(func(r *run) bool { return r.escapes(f.Fault) }) >= several
	}
	if f.Doubts()&shadow.Argument != 0 {
		least = many
	}
	isCovered := len(f.run.Stated) > 0 || e.program.Integers < many && f.Doubts()&(shadow.Data|shadow.ByData) == 0
	return isRace(f.Kind) && f.Doubts() != 0 && !isCovered && len(e.seen) < least && len(e.runs) >= enoughRuns
}

// needsEmptyProblem reports whether a fault shows only where the inputs leave the block next to nothing to do.
// Callers start no such block, or give it one thread.
func (e *evidence) needsEmptyProblem() bool {
	f := e.seen[0]
	if f.Kind == machine.Unset {
		return !e.isSeenIn(func(r *run) bool { return !r.IsInner }) // the problem may end before an inner block
	}
	return isRace(f.Kind) && f.Doubts() != 0 && !e.isSeenIn(func(r *run) bool { return !e.isIdle(r) })
}
