package hazards

import (
	"slices"

	"nvptx-as/internal/analysis/hazards/machine"
	"nvptx-as/internal/analysis/hazards/order"
	"nvptx-as/internal/analysis/hazards/shadow"
	"nvptx-as/ptx/isa"
)

// witness is a fault with the run that met it.
type witness struct {
	*machine.Fault
	run *run
}

func isRace(kind machine.Kind) bool { return kind <= machine.Outlived }

func isOfAddresses(kind machine.Kind) bool {
	return machine.OutOfBounds <= kind && kind <= machine.WrongSpace
}

func isOfBarriers(kind machine.Kind) bool {
	return machine.SplitWarp <= kind && kind <= machine.UnsetMbarrier || kind == machine.AbsentLane
}

func isOfAbsentLanes(kind machine.Kind) bool {
	return kind == machine.AbsentLane || kind == machine.AbsentValue
}

// isPlausible reports whether further runs could confirm a fault. Made-up data may be too small for an index
// that counts from one, and no made-up argument is an index into a table of two.
func isPlausible(f *machine.Fault, r *run) bool {
	isTiny := f.Variable != nil && f.Expected <= 2*int64(f.Size)
	isWild := f.Doubts()&shadow.Data != 0 && f.Offset < 0 || f.Doubts()&shadow.Argument != 0 && isTiny
	return r.Ending != machine.Refused && (f.Kind != machine.OutOfBounds || !isWild)
}

// evidence is what the runs of a trial say about one fault.
type evidence struct {
	*trial
	// seen has the least doubtful witness first.
	seen []witness
}

// gather returns the evidence for each fault, in the order that they were met.
func (t *trial) gather() (all []evidence) {
	var keys []machine.Key
	seen := map[machine.Key][]witness{}
	for _, r := range t.runs {
		if t.isGuessed && r.needsTooMuchMemory() {
			continue
		}
		isSpoilt, overflows := r.isSpoilt() || t.isOverfull(r) || t.isShiftedTogether(r), r.overflows()
		for i := range r.Faults {
			f := &r.Faults[i]
			isExplained := isSpoilt && isRace(f.Kind) || overflows && isOfBarriers(f.Kind)
			if !isPlausible(f, r) || f.Doubts() != 0 && isExplained {
				continue
			}
			if seen[f.Key()] == nil {
				keys = append(keys, f.Key())
			}
			seen[f.Key()] = append(seen[f.Key()], witness{f, r})
		}
	}
	for _, key := range keys {
		e := evidence{t, seen[key]}
		slices.SortStableFunc(e.seen, func(a, b witness) int { return int(a.Doubts()) - int(b.Doubts()) })
		all = append(all, e)
	}
	return all
}

// isOverfull reports whether stores run into each other only with the large arguments of a run.
// That is an overflow of one part of an array into the next.
func (t *trial) isOverfull(r *run) bool {
	isRoomy := func(other *run) bool {
		return other.isSmall() && other.Usage.Written > 0 && !slices.ContainsFunc(r.Faults, other.hidesCollision)
	}
	collides := func(other *run) bool { return other.isSmall() && other.hasCollision() }
	return r.hasCollision() && slices.ContainsFunc(t.runs, isRoomy) && !slices.ContainsFunc(t.runs, collides)
}

// isShiftedTogether reports whether arguments led two threads to one place in a kernel that takes shift counts.
// Those are often the positions of bits in an index, which have to differ and to fit the block. No guess does that.
func (t *trial) isShiftedTogether(r *run) bool {
	return t.program.HasShifts && slices.ContainsFunc(r.Faults, func(f machine.Fault) bool {
		return isCollision(f) && f.At.Step == f.Other.Step && f.At.Taint&f.Other.Taint&shadow.Argument != 0
	})
}

// confirmed returns the faults that the made-up inputs are not to blame for.
func (t *trial) confirmed() (faults []witness) {
	for _, e := range t.gather() {
		if !e.isRefuted() && e.isEnough() {
			faults = append(faults, e.seen[0])
		}
	}
	return faults
}

// hasOpenFault reports whether further runs may still confirm or excuse some fault.
func (t *trial) hasOpenFault() bool {
	return slices.ContainsFunc(t.gather(), func(e evidence) bool { return e.seen[0].Doubts() != 0 && !e.isRefuted() })
}

// mayBeMisaligned reports whether further inputs may confirm or excuse a misaligned access.
func (t *trial) mayBeMisaligned() bool {
	const fewestRuns = 2 // of which the first is round, and the second odd
	return len(t.runs) >= fewestRuns && slices.ContainsFunc(t.gather(), func(e evidence) bool {
		return e.seen[0].Kind == machine.Misaligned && e.seen[0].Doubts() != 0 &&
			(!e.isRefuted() || !e.isExcused(anyRun))
	})
}

// isComputed reports whether an input gave an address, a mask or a count, and did not just lead to it.
func (e *evidence) isComputed() bool { return isComputed(*e.seen[0].Fault) }

func isComputed(f machine.Fault) bool { return f.Doubts()&(shadow.Argument|shadow.Data) != 0 }

// isRefuted reports whether the runs so far put a fault down to the inputs.
func (e *evidence) isRefuted() bool {
	f := e.seen[0]
	switch {
	case f.Doubts() == 0:
		return e.isAftermath()
	case isRace(f.Kind):
		return e.isExcused(e.couldRace) || e.isExcused(e.keepsApart)
	case f.Kind == machine.Unset && e.program.HasSwitches:
		return true // no guess may be one of the cases
	case f.Kind == machine.Unset || f.Kind == machine.AbsentValue:
		return f.Doubts() != shadow.ByArgument || e.isExcused(anyRun)
	case f.Kind == machine.OutOfBounds && e.isBoundedByKernel():
		return false
	case f.Kind == machine.OutOfBounds && f.Doubts()&shadow.Data != 0:
		return e.isExcused(anyRun)
	case f.Kind == machine.OutOfBounds:
		// An argument that is too large for an array is the caller's fault.
		return e.isExcused(anyRun) || e.growsWithArguments() ||
			!e.isSeenIn((*run).isSmall) && !e.needsLargerArguments()
	case f.Kind == machine.Misaligned && e.isSeenIn((*run).isRound):
		// So is one that is no multiple of a vector. A few threads may be aligned by chance, unless all go together.
		isOfAll := e.isComputed() && f.Count == f.run.Visits[f.At.Step]
		return e.isExcused(func(r *run) bool {
			return isOfAll || r.isRound() || r.Visits[f.At.Step] >= order.WarpSize
		})
	case f.Kind == machine.Misaligned:
		// Round arguments may be too large to get there.
		if !e.isComputed() {
			return e.isExcused(e.isAsBusy)
		}
		return !e.isSeenIn((*run).isWholeVectors) || e.isExcused(anyRun)
	}
	isEarly := !e.isSeenIn(func(r *run) bool { return !e.isTooSmall(r) })
	return isEarly || e.isComputed() && e.isExcused(anyRun)
}

// growsWithArguments reports whether some runs overflow the variable much farther than others,
// and small arguments can use memory without any overflow.
func (e *evidence) growsWithArguments() bool {
	f := e.seen[0]
	own, _ := f.run.farthest(f.Variable)
	isFarOff := func(r *run) bool {
		offset, _ := r.farthest(f.Variable)
		return offset != 0 && max(offset-own, own-offset) > f.Expected
	}
	isLocal := f.Variable != nil && f.Variable.Space == isa.Local // whose use is not measured
	fits := func(r *run) bool {
		return r.isSmall() && (r.Usage.Written > 0 || isLocal) && !r.overflows()
	}
	return slices.ContainsFunc(e.runs, isFarOff) && slices.ContainsFunc(e.runs, fits)
}

// isBoundedByKernel reports whether an overflow stops growing with the arguments. Then the kernel itself limits
// the index, and its limit is wrong. The size of the block is no such limit, so the first thread has to overflow.
func (e *evidence) isBoundedByKernel() bool {
	// Data is not to blame if it is all zeros.
	doubts := e.seen[0].Doubts()
	isByArguments := doubts == shadow.ByArgument || doubts&shadow.Argument == 0 && e.isSeenWith(machine.Zeros)
	return isByArguments && slices.ContainsFunc(e.seen, func(w witness) bool {
		limit, isFinal := w.run.farthest(w.Variable)
		staysThere := func(r *run) bool {
			offset, _ := r.farthest(w.Variable)
			return r.isRound() && r.Integer(0) > slices.Max(w.run.Integers) && offset == limit
		}
		goesFarther := func(r *run) bool {
			offset, _ := r.farthest(w.Variable)
			return offset > limit
		}
		return (w.Thread == 0 || doubts&shadow.Data != 0) && isFinal && limit < machine.Endless &&
			e.isSeenIn(staysThere) && !slices.ContainsFunc(e.runs, goesFarther)
	})
}

// isTooSmall reports whether a run hung long before the end, at a place that larger arguments get past.
func (t *trial) isTooSmall(r *run) bool {
	return r.Ending == machine.Stuck && slices.ContainsFunc(t.runs, func(other *run) bool {
		return other.reached > 2*r.reached && slices.Min(other.Integers) >= slices.Min(r.Integers)
	})
}

// isEnough reports whether a fault that is not refuted has shown often enough.
func (e *evidence) isEnough() bool {
	f, isRepeated := e.seen[0], len(e.seen) > 1
	needsData := f.Doubts()&(shadow.Data|shadow.ByData) != 0
	isMostlyUnreached := 2*e.reached < e.program.Cooperative && f.run.Ending != machine.Stuck
	switch {
	case f.Kind == machine.Unset || f.Kind == machine.AbsentValue:
		return e.isSeenIn((*run).isLarge)
	case e.mayNeedWholeBlocks() && !e.isBeyondRaggedEnds():
		return false
	case f.Doubts() == 0:
		return true
	case isMostlyUnreached && (e.isComputed() || needsData) && !e.isInEveryRun():
		return false // the inputs are far from what the kernel is meant for
	case isRace(f.Kind):
		return e.isRaceEnough()
	case f.Kind == machine.LeftLoop && !needsData:
		return true // few of the inputs end a problem inside a later turn
	case f.Kind == machine.OutOfBounds && e.isBoundedByKernel():
		return true
	case f.Kind == machine.OutOfBounds && f.Doubts()&shadow.Data != 0:
		// Zero is always a fair index.
		return e.isSeenIn((*run).isFair) && e.isSeenWith(machine.Scattered) && e.isSeenWith(machine.Ascending)
	case f.Kind == machine.OutOfBounds && !e.isSeenIn((*run).isModest):
		// The access may wait for a whole tile.
		return !needsData && !e.isComputed() && e.isSeenIn((*run).isMedium)
	case (f.Kind == machine.OutOfBounds || f.Kind == machine.Misaligned) && needsData:
		return isRepeated && e.isSeenWith(machine.Zeros)
	}
	return isRepeated
}

// mayNeedWholeBlocks reports whether a fault could be the caller's, who has to round the problem up. Kernels leave
// that to callers. But for a loop with a barrier they hardly do, unless they take sizes as powers of two.
func (e *evidence) mayNeedWholeBlocks() bool {
	switch f := e.seen[0]; f.Kind {
	case machine.SkippedBarrier:
		return true
	case machine.AbsentLane:
		return f.Doubts() == 0
	case machine.OutOfStep, machine.LeftLoop:
		return e.program.HasShifts
	default:
		return false
	}
}

// isBeyondRaggedEnds reports whether threads go around a barrier or shuffle even in a problem of whole blocks.
// If round arguments make a run too long to tell, it takes the same thread for all others, where an end would move.
func (e *evidence) isBeyondRaggedEnds() bool {
	if e.isSeenIn((*run).isRound) {
		return true
	}
	isAnother := func(w witness) bool { return w.Other.Thread != e.seen[0].Other.Thread }
	isTelling := func(r *run) bool { return r.isRound() && r.Ending != machine.Cut }
	isFinished := func(r *run) bool { return r.Ending == machine.Finished }
	return len(e.seen) > 1 && !slices.ContainsFunc(e.seen, isAnother) && !slices.ContainsFunc(e.runs, isTelling) &&
		!e.isExcused(isFinished)
}

// isInEveryRun reports whether the fault showed whatever the inputs were, zeros aside.
func (e *evidence) isInEveryRun() bool {
	return !slices.ContainsFunc(e.runs, func(r *run) bool {
		return r.Contents != machine.Zeros && !e.isSeenIn(func(seen *run) bool { return seen == r })
	})
}

func (e *evidence) isSeenWith(contents machine.Contents) bool {
	return e.isSeenIn(func(r *run) bool { return r.Contents == contents })
}

// needsLargerArguments reports whether small ones were tried, and let the kernel skip nearly all its work.
func (t *trial) needsLargerArguments() bool {
	return slices.ContainsFunc(t.runs, (*run).isSmall) &&
		!slices.ContainsFunc(t.runs, func(r *run) bool { return r.isSmall() && !t.isIdle(r) })
}

// isIdle reports whether a run skipped nearly all the work that others did.
func (t *trial) isIdle(r *run) bool { return 4*r.reached < t.reached }

func anyRun(*run) bool { return true }

func (e *evidence) isSeenIn(counts func(*run) bool) bool {
	return slices.ContainsFunc(e.seen, func(w witness) bool { return counts(w.run) })
}

// isExcused reports whether one of the runs that count took the fault's steps without meeting it.
func (e *evidence) isExcused(counts func(*run) bool) bool {
	return slices.ContainsFunc(e.runs, func(r *run) bool { return counts(r) && r.escapes(e.seen[0].Fault) })
}

// isAftermath reports whether a fault shows only after the inputs have spoilt a run, and not in a sound one.
func (e *evidence) isAftermath() bool {
	isSound := func(r *run) bool { return !r.isSpoilt() }
	if isRace(e.seen[0].Kind) {
		// A lost barrier is noticed only at a later one, and so after the races that it causes.
		return !e.isSeenIn(isSound) && e.isExcused(e.couldRace)
	}
	return !slices.ContainsFunc(e.seen, func(w witness) bool { return !w.run.isSpoiltBefore(w.Fault) }) &&
		e.isExcused(func(r *run) bool { return isSound(r) && e.isAsBusy(r) })
}

// isAsBusy reports whether a run took the steps of a race as often as some run that met it, and got as far.
func (e *evidence) isAsBusy(r *run) bool {
	return slices.ContainsFunc(e.seen, func(w witness) bool {
		gotAsFar := r.Ending != machine.Cut || r.Meetings > w.Meetings
		return gotAsFar && !slices.ContainsFunc(w.Steps(), func(step int32) bool {
			return r.Visits[step] < w.run.Visits[step]
		})
	})
}
