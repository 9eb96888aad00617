package parser

import (
	"cmp"

	"nvptx-as/diag"
	"nvptx-as/ptx/ast"
	"nvptx-as/ptx/lexer"
)

// fold applies a binary operator to two constants.
func (p *parser) fold(operator lexer.Kind, a, b number, span diag.Span) number {
	divides := operator == lexer.Slash || operator == lexer.Percent
	switch {
	case a.poisoned || b.poisoned || p.failed:
		return number{kind: ast.Int, bits: 1, poisoned: true}
	case (a.kind == ast.Int) != (b.kind == ast.Int):
		return p.poison(span, "the constant expression mixes integer and floating-point values")
	case divides && (b.bits == 0 || b.kind != ast.Int && b.float() == 0):
		return p.poison(span, "division by zero in a constant expression")
	case a.kind == ast.Int:
		return foldIntegers(operator, a, b)
	}
	x, y := a.float(), b.float()
	switch operator {
	case lexer.Plus:
		return floatNumber(x + y)
	case lexer.Minus:
		return floatNumber(x - y)
	case lexer.Star:
		return floatNumber(x * y)
	case lexer.Slash:
		return floatNumber(x / y)
	}
	if truth, isComparison := compare(operator, cmp.Compare(x, y)); isComparison {
		return boolNumber(truth)
	}
	return p.asInteger(a, span)
}

func foldIntegers(operator lexer.Kind, a, b number) number {
	x, y := a.bits, b.bits
	result := number{kind: ast.Int, unsigned: a.unsigned || b.unsigned}
	switch operator {
	case lexer.Plus:
		result.bits = x + y
	case lexer.Minus:
		result.bits = x - y
	case lexer.Star:
		result.bits = x * y
	case lexer.Slash:
		if result.bits = x / y; !result.unsigned {
			result.bits = uint64(int64(x) / int64(y))
		}
	case lexer.Percent:
		result.bits, result.unsigned = x%y, true
	case lexer.ShiftLeft:
		result.bits, result.unsigned = x<<(y%64), a.unsigned
	case lexer.ShiftRight:
		if result.bits, result.unsigned = x>>(y%64), a.unsigned; !a.unsigned {
			result.bits = uint64(int64(x) >> (y % 64))
		}
	case lexer.And:
		result.bits = x & y
	case lexer.Or:
		result.bits = x | y
	case lexer.Xor:
		result.bits = x ^ y
	case lexer.AndAnd:
		return boolNumber(x != 0 && y != 0)
	case lexer.OrOr:
		return boolNumber(x != 0 || y != 0)
	default:
		order := cmp.Compare(int64(x), int64(y))
		if result.unsigned {
			order = cmp.Compare(x, y)
		}
		truth, _ := compare(operator, order)
		return boolNumber(truth)
	}
	return result
}

// compare applies a comparison operator to the result of [cmp.Compare].
func compare(operator lexer.Kind, order int) (truth, isComparison bool) {
	switch operator {
	case lexer.Less:
		return order < 0, true
	case lexer.Greater:
		return order > 0, true
	case lexer.LessEqual:
		return order <= 0, true
	case lexer.GreaterEqual:
		return order >= 0, true
	case lexer.Equal:
		return order == 0, true
	case lexer.NotEqual:
		return order != 0, true
	}
	return false, false
}
