package verify

import (
	"nvptx-as/ptx/ast"
	"nvptx-as/ptx/isa"
	"nvptx-as/ptx/isa/instr"
)

// fitsVector checks "{a, b}" or a vector register.
func (c *checker) fitsVector(shape *instr.Shape, id ast.ExprID, out bool, m *misfit) bool {
	e := &c.Exprs[id]
	if e.Kind != ast.Vector {
		if shape.Lanes == 1 {
			return shape.Flags&instr.Scalar != 0 && c.fitsValue(shape, id, out)
		}
		if e.Kind != ast.Name || e.Flags != 0 {
			return false
		}
		sym := c.symbolAt(id)
		usable := sym.isRegister() || sym.kind == special && !out && shape.Flags&instr.Special != 0
		return sym.kind == undeclared || usable && int(sym.lanes) == shape.Lanes && (elementsFit(sym.typ, shape) || sym.kind == special && specialFits(sym, shape))
	}
	if c.Count(c.Children(id)) != shape.Lanes {
		return false
	}

	// ptxas gives the vector one type, from its elements, and checks that.
	var vector, previous element
	for child := range c.Each(c.Children(id)) {
		next, usable := c.element(shape, child, out)
		switch {
		case !usable:
			return m.wrongElement(child)
		case next.kind == ast.Sink:
			continue
		case next.unresolved:
			return true
		case !previous.isSet:
			vector = next
		case !previous.agreesWith(next):
			return m.explain(child, "the elements of a vector must agree in type")
		case vector.kind == ast.Name && (next.kind != ast.Name || next.typ.Class() != vector.typ.Class()):
			vector.merge(next)
		}
		previous = next
	}
	switch {
	case !vector.isSet:
		return m.explain(id, "a vector needs an element other than '_'")
	case vector.kind == ast.Name:
		return elementsFit(vector.typ, shape) || m.wrongElement(vector.id)
	default:
		return constantFits(vector.kind, shape.Type) || m.wrongElement(vector.id)
	}
}

// An element is a register, constant or sink in a vector.
type element struct {
	id         ast.ExprID
	kind       ast.ExprKind // Name for any register
	typ        isa.Type
	isSet      bool
	unresolved bool
}

func (c *checker) element(shape *instr.Shape, id ast.ExprID, out bool) (element, bool) {
	e := element{id: id, kind: c.Exprs[id].Kind, isSet: true}
	sym := c.symbolAt(id)
	switch e.kind {
	case ast.Sink:
		return e, out && shape.Flags&instr.Whole == 0 || shape.Flags&instr.Sinks != 0
	case ast.Select:
		sym, _ = c.lane(id)
	case ast.Name:
	default:
		e.unresolved = c.Exprs[id].Flags&ast.Poisoned != 0
		return e, !out && shape.Flags&instr.NoConstant == 0
	}
	if e.kind, e.typ, e.unresolved = ast.Name, sym.typ, sym.kind == undeclared; sym.kind == special {
		e.typ = bitsType(sym.typ.Bits())
	}
	v := c.variable(sym)
	return e, e.unresolved || sym.typ != isa.NoType && sym.lanes == 0 && (v == nil || !v.IsArray())
}

func (e element) class() isa.Class {
	switch e.kind {
	case ast.Name:
		return e.typ.Class()
	case ast.Int:
		return isa.Integer
	default:
		return isa.Float
	}
}

// width is that of a register; ptxas counts a predicate as 32 bits.
func (e element) width() int {
	if e.typ == isa.Pred {
		return 32
	}
	return e.typ.Bits()
}

func (e element) agreesWith(other element) bool {
	if e.kind == ast.Name && other.kind == ast.Name && e.width() != other.width() {
		return false
	}
	return e.class() == other.class() || e.class() == isa.Bits || other.class() == isa.Bits
}

// merge makes the type of a vector of registers untyped once its elements differ.
func (e *element) merge(other element) {
	if other.kind == ast.Name || other.kind == ast.Float64 && e.typ != isa.F64 {
		e.typ = bitsType(e.width())
	}
}

// elementsFit is [registerFits] for the registers of a vector, where integers also pass for floats.
func elementsFit(have isa.Type, shape *instr.Shape) bool {
	return registerFits(have, shape.Type, laxnessOf(shape)) ||
		shape.Slot != 0 && have.Class() == isa.Integer && shape.Type.Class() == isa.Float && have.Bits() == shape.Type.Bits()
}
