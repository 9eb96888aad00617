package verify

import (
	"math/bits"

	"nvptx-as/diag"
	"nvptx-as/ptx/ast"
	"nvptx-as/ptx/isa"
	"nvptx-as/ptx/isa/instr"
)

// runCheck runs the function that a form names with "check", for a rule that a
// table states badly. By then the operands fit the form and all names are declared.
func (c *checker) runCheck(reading *instr.Reading) {
	switch reading.Form.Check {
	case "move":
		c.checkMove(reading)
	case "branch":
		if target := c.symbolAt(c.operands[0]); target.kind == label {
			c.branchTo(c.operands[0], target)
		}
	case "branchTable":
		c.checkBranchTable()
	case "allocaAlignment":
		c.checkAllocaAlignment()
	case "vectorMove":
		c.checkVectorWidth(reading)
		c.checkMove(reading)
	case "vectorWidth":
		c.checkVectorWidth(reading)
	case "video":
		c.checkVideo(reading)
	case "memory":
		c.checkMemory(reading)
	case "sync":
		c.checkSync(reading)
	case "texture":
		c.checkTexture(reading)
	case "matrix":
		c.checkMatrix(reading)
	}
}

// checkMove looks at moves of an address.
func (c *checker) checkMove(reading *instr.Reading) {
	source, typ := c.operands[1], reading.Operands[1].Shapes[0].Type
	if c.Exprs[source].Kind == ast.Index {
		source++
	}
	switch sym := c.symbolAt(source); {
	case !sym.isInMemory():
	case sym.typ.Class() == isa.Opaque:
		if typ != isa.U64 {
			c.errorf(diag.Operand, c.ExprSpan(source), "the handle of a %s needs 'mov.u64'", sym.typ)
		}
	case sym.space == isa.Global && typ.Bits() == 32:
		c.narrowAddress(c.ExprSpan(source))
	}
}

func (c *checker) checkBranchTable() {
	id := c.operands[1]
	if sym := c.symbolAt(id); c.labelled(sym).Kind != ast.BranchTargets && c.labelled(sym).Kind != ast.Bad {
		c.report(c.declaredAt(diag.New(diag.Operand, c.ExprSpan(id), c.quote(c.ExprSpan(id))+" must be the label of a .branchtargets directive"), sym))
	}
}

func (c *checker) checkAllocaAlignment() {
	const alignment, largest = 2, 1 << 23
	if len(c.operands) <= alignment {
		return
	}
	id := c.operands[alignment]
	if bytes := uint64(c.Int(id)); bits.OnesCount64(bytes) != 1 || bytes > largest {
		c.errorf(diag.Alignment, c.ExprSpan(id), "the alignment must be a power of two up to %d, not %d", largest, c.Int(id))
	}
}

func (c *checker) checkVectorWidth(reading *instr.Reading) {
	shape := &reading.Operands[0].Shapes[0]
	if width := shape.Lanes * shape.Type.Bits(); width > maxVectorBits {
		c.errorf(diag.ModifierConflict, c.modifierSpan(""), "%s moves %d bits, but a vector can have %d at most", diag.Quote(c.mnemonic), width, maxVectorBits)
	}
}
