package flow

import (
	"sort"

	"nvptx-as/ptx/decoded"
	"nvptx-as/ptx/isa/instr"
)

// Loops is the stretches of instructions under backward branches, in order. Those that overlap are one.
// It takes no [Graph].
type Loops []decoded.Range

// FindLoops returns the loops of a body, in the memory of some that are no longer needed.
// Any label in a table of brx.idx is taken to start a loop that lasts to the end.
func FindLoops(body *decoded.Body, spare Loops) Loops {
	loops, end := spare[:0], uint32(len(body.Instructions))
	tables := tableSearch{body: body, first: end}
	for i := range end {
		switch in := &body.Instructions[i]; in.Op {
		case instr.OpBra:
			if target := body.OperandsOf(in)[0].Index; target <= i {
				loops = loops.with(target, i+1)
			}
		case instr.OpBrxIdx:
			tables.visit(&body.OperandsOf(in)[1])
		default:
		}
	}
	if tables.first < end {
		loops = loops.with(tables.first, end)
	}
	return loops
}

// with adds a stretch that ends last.
func (l Loops) with(first, limit uint32) Loops {
	for len(l) > 0 && l[len(l)-1].Limit > first {
		first, l = min(first, l[len(l)-1].First), l[:len(l)-1]
	}
	return append(l, decoded.Range{First: first, Limit: limit})
}

// End returns an instruction from which on no path leads back to this one: zero if that is in no loop.
func (l Loops) End(instruction uint32) uint32 {
	i := sort.Search(len(l), func(i int) bool { return l[i].Limit > instruction })
	if i == len(l) || l[i].First > instruction {
		return 0
	}
	return l[i].Limit
}

// A tableSearch finds the first label of many tables, which may share their entries.
type tableSearch struct {
	body  *decoded.Body
	first uint32
	seen  map[uint32]int // how many entries from each place on
}

func (s *tableSearch) visit(table *decoded.Operand) {
	entries, seen := s.body.Parts(table), s.seen[table.Index]
	if len(entries) <= seen {
		return
	}
	if s.seen == nil {
		s.seen = map[uint32]int{}
	}
	s.seen[table.Index] = len(entries)
	for i := seen; i < len(entries); i++ {
		if entry := &entries[i]; entry.Kind == decoded.Table {
			s.visit(entry)
		} else {
			s.first = min(s.first, entry.Index)
		}
	}
}
