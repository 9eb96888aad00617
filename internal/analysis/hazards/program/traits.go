package program

import (
	"slices"

	"nvptx-as/ptx/isa"
	"nvptx-as/ptx/isa/instr"
)

func (p *Program) sumUp() {
	p.Grain = 2
	p.countCooperative()
	for i := range p.Steps {
		s := &p.Steps[i]
		p.Effects |= s.Effects
		p.HasMemberMasks = p.HasMemberMasks || s.Kind == Exchange
		if s.Kind == Copy && s.Length == None && s.Size == 0 {
			p.HasUnsizedCopies = true
		}
		p.NamesOtherBlocks = p.NamesOtherBlocks || s.Op == instr.OpMapa
		p.CountsWarps = p.CountsWarps || s.Kind == Barrier && s.Members != None || s.Kind == Mbarrier ||
			s.Kind == ClusterBarrier || s.Kind == TensorCore || s.IsSpin
		if s.Kind == Barrier {
			p.noteBarrierCount(int(uint32(p.Slots[s.Members].Value)))
		}
		if s.Kind == Load && s.At[0].Space == isa.Param {
			for _, slot := range s.Out {
				p.HasSwitches = p.HasSwitches || p.Slots[slot].Use == AsSwitch
				p.HasShifts = p.HasShifts || p.Slots[slot].Use == AsShift
				if slot != Discard && p.Slots[slot].Use < AsPointer {
					p.Integers++
				}
			}
		}
		if s.Kind <= Atomic && len(s.At) > 0 && (s.At[0].Space == isa.Shared || s.At[0].Space == isa.Generic) {
			p.Grain = min(p.Grain, s.Size/2)
		}
	}
	p.ReadsBlockSize = p.reads(isa.SpecialNTid)
}

func (p *Program) reads(id isa.SpecialID) bool {
	return slices.ContainsFunc(p.Slots, func(info SlotInfo) bool { return info.Kind == Special && info.Special == id })
}

func (p *Program) countCooperative() {
	for i, hasPath := range p.After(0) {
		switch {
		case !p.Steps[i].IsCooperative():
		case hasPath || i == 0:
			p.Cooperative++
		default:
			p.CutOff++
		}
	}
}

func (t *Traits) noteBarrierCount(count int) {
	const most = 4
	if count != 0 && len(t.BarrierCounts) < most && !slices.Contains(t.BarrierCounts, count) {
		t.BarrierCounts = append(t.BarrierCounts, count)
	}
}

// involvesOthers reports whether a step can change what another warp does or sees.
func (p *Program) involvesOthers(s *Step) bool {
	switch s.Kind {
	case Barrier, ClusterBarrier, Mbarrier, Copy, TensorCore:
		return true
	default:
		return p.SharedSize > 0 && s.Effects.Has(instr.Stores) && slices.ContainsFunc(s.At, func(at Address) bool {
			return at.Space == isa.Shared || at.Space == isa.Generic
		})
	}
}

// markTail finds the steps behind the last that involves others, and behind all branches that lead back to one.
func (p *Program) markTail() {
	first := 0
	leadsBack := func(target int32) bool { return int(target) < first }
	for i := range p.Steps {
		if s := &p.Steps[i]; p.involvesOthers(s) || slices.ContainsFunc(s.Targets, leadsBack) {
			first = i + 1
		}
	}
	for i := first; i < len(p.Steps); i++ {
		p.Steps[i].IsInTail = true
	}
}
