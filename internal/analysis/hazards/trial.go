package hazards

import (
	"cmp"
	"slices"

	"nvptx-as/internal/analysis/hazards/machine"
	"nvptx-as/internal/analysis/hazards/program"
	"nvptx-as/internal/analysis/hazards/shadow"
)

// trial is the runs of one shape.
type trial struct {
	program *program.Program
	shape   machine.Shape
	// isGuessed says that the kernel may be meant for another shape.
	isGuessed bool
	// hasDeclaredSize says that the shape has as many threads as the kernel allows.
	hasDeclaredSize bool
	runs            []*run
	// withOnes is a further run, or nil. Few kernels are meant for its arguments, so it is no evidence of faults.
	withOnes *run

	isReached []bool
	reached   int
	doubts    shadow.Taint

	// These are set by judge.
	faults []witness
	// misfit is zero if nothing speaks against the shape, and grows with the signs that it is wrong.
	misfit float64
}

func (t *trial) add(r *run) {
	t.runs = append(t.runs, r)
	if t.isReached == nil {
		t.isReached = make([]bool, len(r.Visits))
	}
	r.reached = r.countReached(t.program)
	for i, visits := range r.Visits {
		if visits != 0 && !t.isReached[i] && t.program.Steps[i].IsCooperative() {
			t.isReached[i] = true
			t.reached++
		}
	}
	t.doubts |= r.Doubts
}

// hadChanceOf reports whether the trial has run the inputs that showed the first fault of another, if there is one.
// If it shows that fault too, it takes all the runs that confirmed it there.
func (t *trial) hadChanceOf(other *trial) bool {
	if len(other.faults) == 0 {
		return true
	}
	// More threads need a larger problem for a loop to turn twice.
	needsMore := t.shape.Count() > other.shape.Count() && !slices.ContainsFunc(t.runs, (*run).isLargerThanAnyBlock)
	return t.hasRun(other.faults[0].run.Inputs) && !needsMore &&
		(!t.repeatsFaultOf(other) || len(t.runs) >= len(other.runs))
}

func (t *trial) hasRun(inputs machine.Inputs) bool {
	return slices.ContainsFunc(t.runs, func(r *run) bool { return r.has(inputs) })
}

// repeatsFaultOf reports whether the trial has met the first fault of another, with the same inputs.
func (t *trial) repeatsFaultOf(other *trial) bool {
	return len(other.faults) > 0 && slices.ContainsFunc(t.runs, func(r *run) bool {
		return r.has(other.faults[0].run.Inputs) && r.shows(other.faults[0].Key())
	})
}

// typical returns the run that tells most about the shape: one that is sound, reaches most and writes most.
func (t *trial) typical() *run {
	best := t.runs[0]
	worth := func(r *run) int {
		if r.isSpoilt() {
			return r.reached / 2
		}
		return r.reached
	}
	for _, r := range t.runs {
		if cmp.Or(worth(r)-worth(best), r.Usage.Written-best.Usage.Written) > 0 {
			best = r
		}
	}
	return best
}

// outcome returns whether the kernel could be run, and what kept it from running to its end.
func (t *trial) outcome() (ran bool, obstacle program.Obstacle) {
	for _, r := range t.runs {
		ran = ran || r.Ending != machine.Refused && r.Work > 0
		obstacle = max(obstacle, r.Obstacle)
	}
	if !ran && obstacle == "" {
		obstacle = program.AlwaysTraps
	}
	return ran, obstacle
}

func (t *trial) countRuns(counts func(*run) bool) (count int) {
	for _, r := range t.runs {
		if counts(r) {
			count++
		}
	}
	return count
}

func (t *trial) has(key machine.Key) bool {
	return slices.ContainsFunc(t.faults, func(w witness) bool { return w.Key() == key })
}
