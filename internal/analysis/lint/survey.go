package lint

import (
	"nvptx-as/internal/base/bulk"
	"nvptx-as/ptx/decoded"
	"nvptx-as/ptx/isa"
	"nvptx-as/ptx/isa/instr"
)

// survey is the one pass over its instructions that every body takes.
func (f *function) survey() {
	for i := range uint32(len(f.Instructions)) {
		in := &f.Instructions[i]
		f.effects |= in.Effects
		seen := f.noteRegisters(in.All, i+1)
		switch in.Op {
		case instr.OpBrxIdx:
			f.hasTables = true
		case instr.OpCvta, instr.OpCvtaTo:
			f.hasWindows, seen = f.hasWindows || in.Space() != isa.Global, seen|pointer
		case instr.OpIsspacep:
			seen |= pointer
		case instr.OpShfl, instr.OpVote:
			if !in.Is(instr.ModSync) {
				f.unsynced = append(f.unsynced, in)
			}
		default:
		}
		if seen != 0 {
			f.noteSights(i, in, seen)
		}
	}
}

// sights is what stands out among the operands of an instruction.
type sights uint8

const (
	pointer sights = 1 << iota // what may be an address
	earlyRead
	labelName
	variableName
)

var sightOf = [decoded.Table + 1]sights{decoded.Label: labelName, decoded.Variable: variableName}

// noteRegisters takes the operands of the instruction with a number.
func (f *function) noteRegisters(all decoded.Range, number uint32) (seen sights) {
	operands, registers := f.Operands[:all.Limit], f.writes
	for i := int(all.First); i < len(operands); i++ {
		op := &operands[i]
		if op.Kind != decoded.Register {
			seen |= sightOf[op.Kind]
			continue
		}
		w := &registers[op.Index]
		seen |= w.holds
		switch {
		case op.Role == decoded.Read:
			if !w.any || w.first == number {
				w.mayBeUnset, seen = true, seen|earlyRead
			}
		case w.any:
			f.rewrites = append(f.rewrites, rewrite{number, w.latest})
			w.last, w.latest = number, uint32(len(f.rewrites))
		default:
			w.first, w.last, w.any = number, number, true
		}
	}
	return seen
}

func (f *function) noteSights(i uint32, in *decoded.Instruction, seen sights) {
	if seen&earlyRead != 0 {
		if len(f.readsEarly) == 0 {
			f.readsEarly = bulk.Zeroed(f.readsEarly, len(f.Instructions))
		}
		f.readsEarly[i] = true
	}
	switch last := &f.Operands[in.All.Limit-1]; {
	case seen&labelName != 0 && in.Op == instr.OpBra && last.Kind == decoded.Label:
		f.isJoin[last.Index] = true
	case seen&variableName == 0 || in.Op == instr.OpCall:
	case in.Effects.Has(instr.Loads | instr.Stores):
		f.namedAccesses = bulk.Append(f.namedAccesses, i)
		if in.Op != instr.OpLd && in.Op != instr.OpSt || in.Space() != isa.Param {
			seen |= pointer
		}
	default:
		f.hasWindows = f.hasWindows || in.Op == instr.OpMov && last.Kind == decoded.Variable
		seen |= pointer
	}
	if seen&pointer != 0 {
		f.traceFrom(i, in)
	}
}
