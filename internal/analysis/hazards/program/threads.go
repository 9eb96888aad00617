package program

import (
	"slices"

	"nvptx-as/internal/analysis/hazards/order"
	"nvptx-as/ptx/isa"
)

// MostThreads is the size of the largest block.
const MostThreads = 1024

// ThreadTest is a step that compares an axis of %tid with a constant. It tells how large a block is expected.
type ThreadTest struct {
	Step, Axis, Bound int
}

// findAxes notes those that the slots which are needed so far read.
func (s *slicer) findAxes() {
	for slot, info := range s.Slots {
		isAxis := info.Kind == Special && (info.Special == isa.SpecialTid || info.Special == isa.SpecialNTid)
		if isAxis && s.isNeeded[slot] {
			s.UsesAxis[info.Axis] = true
		}
	}
}

// TakesColumnForLane reports whether lanes work together in a kernel that has no number for them but %tid.x.
// Then no row is longer than a warp.
func (p *Program) TakesColumnForLane() bool {
	testsForWarp := slices.ContainsFunc(p.ThreadTests, func(test ThreadTest) bool {
		return test.Axis == 0 && test.Bound >= order.WarpSize-1
	})
	return p.HasMemberMasks && p.UsesAxis[0] && p.UsesAxis[1] &&
		!p.ReadsBlockSize && !p.splitsRows && !p.reads(isa.SpecialLaneID) && !testsForWarp
}

func (s *slicer) findThreadTests() {
	for i := range s.Steps {
		step := &s.Steps[i]
		if step.Kind != Test || len(step.In) < 2 {
			continue
		}
		move, bound := s.soleWriter(step.In[0]), &s.Slots[step.In[1]]
		if move == nil || move.Kind != Move || bound.Kind != Constant || bound.Value >= MostThreads {
			continue
		}
		source := &s.Slots[move.In[0]]
		if source.Kind == Special && source.Special == isa.SpecialTid && source.Axis < 3 {
			s.ThreadTests = append(s.ThreadTests, ThreadTest{i, int(source.Axis), int(bound.Value)})
		}
	}
}
