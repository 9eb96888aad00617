package hazards

import (
	"slices"

	"nvptx-as/internal/analysis/hazards/machine"
	"nvptx-as/internal/analysis/hazards/shadow"
)

// isRaceEnough is [evidence.isEnough] for a race that depends on the inputs.
func (e *evidence) isRaceEnough() bool {
	f := e.seen[0]
	both := func(taint shadow.Taint) bool { return f.At.Taint&taint != 0 && f.Other.Taint&taint != 0 }
	switch {
	case both(shadow.Data) || both(shadow.Data|shadow.ByData) && f.IsOfTwoStores():
		// Data may be meant to be distinct, sorted or small, and then to keep two threads apart.
		return e.isSeenWith(machine.Ascending) && e.isSeenWith(machine.Scattered)
	case f.Doubts()&shadow.Argument != 0:
		// Arguments may be meant to agree with each other.
		return len(e.seen) > 1 && e.isSeenIn(func(r *run) bool { return len(r.Integers) == 1 })
	}
	return len(e.seen) > 1 || !e.isComputed()
}

// couldRace reports whether a run gave a race every chance to show, so that its absence counts.
func (e *evidence) couldRace(r *run) bool {
	f := e.seen[0]
	isHidden := !f.IsOfTwoStores() && r.wasIdleIn(f.Fault)
	switch {
	case r.isSpoilt():
		return false
	case r.isSmall() && e.isSeenIn((*run).isSmall) && e.isSeenIn((*run).isRound):
		return false // a few threads may miss each other by chance
	case e.isInPartsByArguments():
		return r.Contents != machine.Zeros && r.Meetings > f.Meetings
	case !e.isAsBusy(r):
		return false
	case e.isComputed():
		// With zeros a store often changes nothing, which hides its races. But zero is always a fair index.
		return r.Contents != machine.Zeros || f.Doubts()&shadow.Data != 0 && !isHidden
	}
	return r.Contents != machine.Zeros && r.Ending == machine.Finished && !isHidden && !r.mayRename(f.Fault)
}

// isInPartsByArguments reports whether arguments gave both addresses of a race in dynamic shared memory, and make
// stores collide there. Then they divide that memory, and have to agree with each other and with the block.
func (e *evidence) isInPartsByArguments() bool {
	f := e.seen[0]
	return f.Variable.IsOpen && f.At.Taint&f.Other.Taint&shadow.Argument != 0 &&
		slices.ContainsFunc(e.runs, (*run).hasCollision)
}

// keepsApart reports whether a run that got as far has the accesses of a race in two separate parts of memory.
// Then they are meant for different arrays, and it is the arguments that made one run into the other.
// Small ones cannot: if they race at the same steps, those are two buffers that a loop swaps.
func (e *evidence) keepsApart(r *run) bool {
	f := e.seen[0]
	if slices.ContainsFunc(e.runs, func(other *run) bool { return other.isSmall() && other.mayRename(f.Fault) }) {
		return false
	}
	// Accesses that data selects are few, and may lie apart by chance.
	isChosen := f.Doubts()&(shadow.Argument|shadow.ByData) == shadow.ByData
	return !isChosen && f.Doubts()&(shadow.Argument|shadow.ByArgument) != 0 && r.Footprints != nil && !r.isSpoilt() &&
		r.Meetings > f.Meetings && r.Footprints[f.At.Step].IsApartFrom(r.Footprints[f.Other.Step])
}
