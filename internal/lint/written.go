package lint

import (
	"strings"

	"nvptx-as/diag"
	"nvptx-as/ptx/ast"
	"nvptx-as/ptx/isa"
	"nvptx-as/verify"
)

// A registerSet holds the registers of a function that are written, or already reported.
type registerSet struct {
	// first has, for each of the file's Vars, where its members start in bits; zero if not yet placed.
	first []uint32
	bits  []uint64
	size  uint32
	// A series that is declared far larger than any real use gets no bits, but is kept by member.
	sparse map[[2]uint32]bool
}

// add puts a register into the set, and reports whether it was there.
func (l *linter) add(id ast.ExprID, variable uint32) (had bool) {
	set, v := &l.registers, &l.Vars[variable]
	var number uint32
	if v.Flags&ast.IsSeries != 0 {
		for _, digit := range []byte(l.ExprText(id)[v.Name.End-v.Name.Start:]) {
			number = number*10 + uint32(digit-'0')
		}
	}
	if set.first[variable] == 0 {
		members := l.Members(v)
		if members > uint64(8*len(l.Exprs))-uint64(set.size) {
			key := [2]uint32{variable, number}
			had, set.sparse[key] = set.sparse[key], true
			return had
		}
		set.first[variable], set.size = set.size+1, set.size+uint32(members)
	}
	at := set.first[variable] - 1 + number
	word, bit := &set.bits[at/64], uint64(1)<<(at%64)
	had, *word = *word&bit != 0, *word|bit
	return had
}

func (l *linter) checkWritten(fn *ast.Func, body []ast.Stmt) {
	if l.registers.first == nil {
		l.registers = registerSet{first: make([]uint32, len(l.Vars)), bits: make([]uint64, len(l.Exprs)/8+1), sparse: map[[2]uint32]bool{}}
	}
	for _, wantsWrites := range [...]bool{true, false} {
		for i := range body {
			s := &body[i]
			for id := s.Parts.First; id < s.Parts.Limit && (s.Kind == ast.Instruction || s.Kind == ast.Guard); id++ {
				use := l.Info.Uses[id]
				if use.Kind() != verify.UsesLocal || use.IsWritten() != wantsWrites || l.Vars[use.Index()].Space != isa.Reg {
					continue
				}
				isParam := use.Index() >= fn.Params.First && use.Index() < fn.Params.Limit
				if !l.add(id, use.Index()) && !wantsWrites && !isParam && !l.found.Full() && !l.passesOnUndefined(s) {
					l.warn(diag.New(diag.NeverWritten, l.ExprSpan(id), diag.Quote(l.ExprText(id))+" is read, but nothing ever writes it").
						WithNote(l.Vars[use.Index()].Name, "declared here"))
				}
			}
		}
	}
}

// passesOnUndefined recognises the instructions in which compilers use an undefined value on
// purpose: GCC's nop, the padding of a vector or argument, and a variable that is not yet set.
func (l *linter) passesOnUndefined(s *ast.Stmt) bool {
	if s.Kind != ast.Instruction {
		return false
	}
	switch mnemonic := l.Mnemonic(s); l.Text(l.Keyword(s)) {
	case "prmt":
		return true
	case "mov":
		return l.Exprs[l.After(s.Parts.First)].Kind == ast.Vector || strings.Contains(mnemonic, ".pred") || l.ExprText(s.Parts.First) == "%nop_dst"
	case "st":
		base := l.ExprText(s.Parts.First + 1)
		return strings.Contains(mnemonic, ".param") || base == "%SP" || base == "%frame"
	}
	return false
}
