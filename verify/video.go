package verify

import (
	"nvptx-as/diag"
	"nvptx-as/ptx/ast"
	"nvptx-as/ptx/isa/instr"
)

// checkVideo looks at the signs in vmad. Negating the product, negating the
// addend and adding one exclude each other; two negated factors cancel out.
func (c *checker) checkVideo(reading *instr.Reading) {
	a, b, addend := c.operands[1], c.operands[2], c.operands[3]
	negated := func(id ast.ExprID) bool { return c.Exprs[id].Kind == ast.Negate }
	negatesProduct := negated(a) != negated(b)
	switch {
	case reading.Has(".po") && (negatesProduct || negated(addend)):
		c.errorf(diag.Operand, c.modifierSpan(".po"), "'vmad' with '.po' can negate neither the product nor the addend")
	case negatesProduct && negated(addend):
		c.errorf(diag.Operand, c.ExprSpan(addend), "'vmad' can negate the product or the addend, but not both")
	}
}
