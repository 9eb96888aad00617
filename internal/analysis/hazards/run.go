package hazards

import (
	"slices"

	"nvptx-as/internal/analysis/hazards/machine"
	"nvptx-as/internal/analysis/hazards/program"
	"nvptx-as/internal/analysis/hazards/shadow"
	"nvptx-as/ptx/isa"
)

// run is a launch with its result.
type run struct {
	machine.Launch
	*machine.Result
	reached int
}

func (r *run) has(inputs machine.Inputs) bool {
	return r.Contents == inputs.Contents && r.IsInner == inputs.IsInner && slices.Equal(r.Integers, inputs.Integers)
}

func (r *run) isStated(position int) bool {
	_, isStated := r.Stated[position]
	return isStated
}

func (r *run) isLarge() bool  { return slices.Min(r.Integers) >= 256 }
func (r *run) isMedium() bool { return slices.Max(r.Integers) < 1024 }
func (r *run) isModest() bool { return slices.Max(r.Integers) <= 64 }
func (r *run) isSmall() bool  { return slices.Max(r.Integers) <= 5 }

func (r *run) isLargerThanAnyBlock() bool { return slices.Min(r.Integers) > program.MostThreads }

// isFair reports whether no index or size in the inputs can be too large.
func (r *run) isFair() bool { return r.Contents == machine.Zeros && r.isSmall() }

// isRound reports whether the arguments are multiples of any likely tile and vector.
func (r *run) isRound() bool { return len(r.Integers) == 1 && r.Integers[0]%1024 == 0 }

func (r *run) isWholeVectors() bool { return len(r.Integers) == 1 && r.Integers[0]%16 == 0 }

// isSpoilt reports whether the inputs may have broken a precondition of the kernel, so that later faults say nothing.
func (r *run) isSpoilt() bool {
	return r.Ending == machine.Refused || slices.ContainsFunc(r.Faults, spoils)
}

func (r *run) isSpoiltBefore(fault *machine.Fault) bool {
	at := slices.IndexFunc(r.Faults, func(f machine.Fault) bool { return f.Key() == fault.Key() })
	return slices.ContainsFunc(r.Faults[:at], spoils)
}

func spoils(f machine.Fault) bool {
	return isDoubtfulOverflow(f) || f.Doubts() != 0 && isOfBarriers(f.Kind)
}

func isDoubtfulOverflow(f machine.Fault) bool {
	return f.Doubts() != 0 && f.Kind == machine.OutOfBounds
}

func (r *run) overflows() bool { return slices.ContainsFunc(r.Faults, isDoubtfulOverflow) }

// needsTooMuchMemory reports whether the run used more dynamic shared memory than any GPU has.
func (r *run) needsTooMuchMemory() bool {
	return r.Shared == nil && slices.ContainsFunc(r.Faults, func(f machine.Fault) bool {
		isDynamic := f.Space == isa.Shared && f.Variable != nil && f.Variable.IsOpen
		return f.Kind == machine.OutOfBounds && isDynamic && f.Offset > 0
	})
}

func (r *run) shows(key machine.Key) bool {
	return slices.ContainsFunc(r.Faults, func(f machine.Fault) bool { return f.Key() == key })
}

// escapes reports whether the run took the steps of a fault without meeting it.
func (r *run) escapes(f *machine.Fault) bool {
	isMissed := func(step int32) bool { return r.Visits[step] == 0 }
	return r.Ending != machine.Refused && !slices.ContainsFunc(f.Steps(), isMissed) && !r.shows(f.Key())
}

// wasIdleIn reports whether a store of a race left memory as it was, at some time in the run.
func (r *run) wasIdleIn(race *machine.Fault) bool {
	return r.WasIdle[race.At.Step] || r.WasIdle[race.Other.Step]
}

// mayRename reports whether the run has a race at one of the steps of another.
// A cell remembers only a few accesses, so that may be the same race.
func (r *run) mayRename(race *machine.Fault) bool {
	return slices.ContainsFunc(r.Faults, func(f machine.Fault) bool {
		steps := race.Steps()
		return isRace(f.Kind) && (slices.Contains(steps, f.At.Step) || slices.Contains(steps, f.Other.Step))
	})
}

// farthest returns the highest offset at which the run overflowed a variable,
// and whether the run would have gone no farther with more steps.
func (r *run) farthest(v *program.Variable) (offset int64, isFinal bool) {
	isFinal = true
	for i := range r.Faults {
		if f := &r.Faults[i]; f.Kind == machine.OutOfBounds && f.Variable == v {
			offset, isFinal = max(offset, f.Farthest), isFinal && (f.IsPast || r.Ending == machine.Finished)
		}
	}
	return offset, isFinal
}

// hasCollision reports whether stores collided because of the arguments.
func (r *run) hasCollision() bool {
	return slices.ContainsFunc(r.Faults, func(f machine.Fault) bool { return f.Doubts() != 0 && isCollision(f) })
}

func (r *run) overflowsAndCollides() bool {
	overflows := func(f machine.Fault) bool { return f.Kind == machine.OutOfBounds }
	return slices.ContainsFunc(r.Faults, overflows) && slices.ContainsFunc(r.Faults, isCollision)
}

// isCollision reports whether two plain stores met, with no data to lead them there.
func isCollision(f machine.Fault) bool {
	isPlain := f.Kind <= machine.WarpRace && (f.At.Mode|f.Other.Mode)&shadow.Atomic == 0
	return isPlain && f.IsOfTwoStores() && f.Doubts()&(shadow.Data|shadow.ByData) == 0
}

// hidesCollision reports whether the stores of a collision changed nothing in the run, or were made only once.
func (r *run) hidesCollision(f machine.Fault) bool {
	return isCollision(f) &&
		slices.ContainsFunc(f.Steps(), func(step int32) bool { return r.WasIdle[step] || r.Visits[step] == 1 })
}

// repeatsInRows reports whether all threads of each row made the same store, as if a row were meant to be one thread.
func (r *run) repeatsInRows(p *program.Program) bool {
	for i, visits := range r.Visits {
		if p.Steps[i].IsOfRow && int(visits) == r.Block.Count() {
			return true
		}
	}
	return false
}

func (r *run) countReached(p *program.Program) (reached int) {
	for i, visits := range r.Visits {
		if visits != 0 && p.Steps[i].IsCooperative() {
			reached++
		}
	}
	return reached
}
