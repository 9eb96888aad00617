package verify

import (
	"math"
	"math/bits"
	"slices"

	"nvptx-as/diag"
	"nvptx-as/internal/base/bulk"
	"nvptx-as/ptx/ast"
	"nvptx-as/ptx/decoded"
	"nvptx-as/ptx/isa"
)

// This file decodes the declarations and directives of a body; the other files decode_*.go do the rest.

// A decoder builds the decoded form of one body after another, in the same buffers.
type decoder struct {
	decoded.Body
	checker *checker // which has the tree, the names and the instruction at hand
	// Each series of registers has a stretch of members: its length, and then one more than the number of each
	// member that is used.
	members []uint32
	// room bounds members by the size of the body. The members beyond their stretch are in sparse.
	room   int
	sparse map[[2]uint32]uint32
	// variableOf has, for each of the module's Globals, its place in Variables if that has it.
	variableOf []uint32
	enclosing  uint32
	tables     []decoded.Range
	guard      decoded.Operand
}

// emptyStretch is the first of all, and has no members.
const emptyStretch = 0

// membersPerStatement is the room for members, which is more than code declares.
const membersPerStatement = 8

// startDecoding prepares the decoder for a body, if anyone wants it.
func (c *checker) startDecoding(index ast.FuncID, fn *ast.Func, size bodySize) {
	if c.options.EachBody == nil && !c.options.KeepBodies {
		return
	}
	d := &c.buffers
	found := c.globals.findExact(makeKey(c.Text(fn.Name)))
	if fn.IsBroken || found < 0 {
		return
	}
	const spare = 1 << 10
	d.Body = decoded.Body{
		Source: c.Source, Name: fn.Name, Func: uint32(index), Symbol: c.globals.entries[found].index,
		IsKernel:     fn.IsKernel,
		Instructions: bulk.Reserve(d.Instructions, size.instructions),
		Operands:     bulk.Reserve(d.Operands, size.operands),
		Registers:    d.Registers[:0], Variables: d.Variables[:0], Prototypes: d.Prototypes[:0], Data: d.Data[:0],
		Origins: append(d.Origins[:0], decoded.Origin{}),
	}
	d.members, d.room, d.sparse = append(d.members[:0], 0), spare+membersPerStatement*size.statements, nil
	d.enclosing, d.tables = decoded.None, d.tables[:0]
	c.decoder, d.checker = d, c
}

// finishDecoding hands over the body, unless it is at fault.
func (c *checker) finishDecoding(isValid bool) {
	d := c.decoder
	c.decoder = nil
	if d == nil || !isValid {
		return
	}
	if c.options.KeepBodies {
		c.info.Bodies = append(c.info.Bodies, d.Clone())
	}
	if c.options.EachBody != nil {
		c.options.EachBody(&d.Body)
	}
}

// signature numbers the results and parameters of the function or of a prototype.
func (d *decoder) signature(fn *ast.Func, results, params decoded.Place) decoded.Signature {
	return decoded.Signature{
		Results: d.params(fn.Results, results, decoded.Written),
		Params:  d.params(fn.Params, params, decoded.Read),
	}
}

func (d *decoder) params(list ast.VarRange, place decoded.Place, role decoded.Role) decoded.Range {
	c := d.checker
	first := uint32(len(d.Operands))
	for id := list.First; id < list.Limit; id++ {
		v := &c.Vars[id]
		op := decoded.Operand{Kind: decoded.Register, Role: role, Type: v.Type, Start: v.Name.Start}
		op.Len = uint16(v.Name.End - v.Name.Start)
		if v.Space == isa.Reg && v.Flags&ast.IsSeries == 0 {
			op.Index = d.addRegister(v, v.Name, place)
		} else {
			op.Kind, op.Index = decoded.Variable, d.addVariable(v, place, decoded.None)
		}
		d.Operands = append(d.Operands, op)
	}
	return decoded.Range{First: first, Limit: uint32(len(d.Operands))}
}

// declaration returns the number of a symbol that the body declares.
func (d *decoder) declaration(v *ast.Var) uint32 {
	c := d.checker
	switch {
	case v.Space != isa.Reg:
		number := d.addVariable(v, decoded.InBody, decoded.None)
		d.Variables[number].Enclosing, d.enclosing = d.enclosing, number
		if v.Flags&ast.HasInit != 0 {
			first := uint32(len(d.Data))
			d.initialValue(v, v.Init(), 0, 0, c.sizeOf(v))
			d.Variables[number].Initial = decoded.Range{First: first, Limit: uint32(len(d.Data))}
		}
		return number
	case v.Flags&ast.IsSeries == 0:
		return d.addRegister(v, v.Name, decoded.InBody)
	}
	first, length := len(d.members), c.Members(v)
	// A series that is declared far too long mostly has its first members used.
	if room := uint64(max(d.room-first, 0)); length > room {
		length = room / membersPerStatement
	}
	// New memory is left alone, as what is never touched takes none.
	clear(d.members[first:min(first+1+int(length), cap(d.members))])
	d.members = bulk.ExtendBy(d.members, 1+int(length))
	d.members[first] = uint32(length)
	return uint32(first)
}

func (d *decoder) addRegister(v *ast.Var, name diag.Span, place decoded.Place) uint32 {
	d.Registers = bulk.Extend(d.Registers)
	setRegister(&d.Registers[len(d.Registers)-1], v, name, place)
	return uint32(len(d.Registers) - 1)
}

// addRegisters is [decoder.addRegister] for many in the body.
func (d *decoder) addRegisters(vars []ast.Var) {
	first := len(d.Registers)
	d.Registers = bulk.ExtendBy(d.Registers, len(vars))
	added := d.Registers[first:][:len(vars)]
	for i := range vars {
		setRegister(&added[i], &vars[i], vars[i].Name, decoded.InBody)
	}
}

func setRegister(r *decoded.RegisterInfo, v *ast.Var, name diag.Span, place decoded.Place) {
	r.Name, r.Declared, r.Type, r.Lanes, r.Place = name, v.Name, v.Type, v.Lanes, place
}

func (d *decoder) addVariable(v *ast.Var, place decoded.Place, symbol uint32) uint32 {
	c := d.checker
	d.Variables = bulk.Extend(bulk.Leap(d.Variables, c.body.size.mostNames()))
	// A literal would be built aside and copied, which is several times slower.
	info := &d.Variables[len(d.Variables)-1]
	*info = decoded.VariableInfo{}
	info.Name, info.Type, info.Space, info.Place, info.Symbol = v.Name, v.Type, v.Space, place, symbol
	info.Size, info.ElementSize = c.sizeOf(v)*c.Members(v), uint16(v.ElementSize())
	info.AlignShift, info.Enclosing = uint8(bits.TrailingZeros64(v.Alignment())), decoded.None
	info.IsArray, info.IsExtern = v.IsArray(), v.Linkage == ast.Extern
	return uint32(len(d.Variables) - 1)
}

// memberNumber returns the number of the register that the name at id picks from a series.
func (d *decoder) memberNumber(series symbol, member uint32, id ast.ExprID) uint32 {
	c := d.checker
	if member < d.members[series.number] {
		place := &d.members[series.number+1+member]
		if *place == 0 {
			d.Registers = bulk.Leap(d.Registers, c.body.size.mostNames())
			*place = d.addRegister(&c.Vars[series.index], c.ExprSpan(id), decoded.InBody) + 1
		}
		return *place - 1
	}
	if d.sparse == nil {
		d.sparse = map[[2]uint32]uint32{}
	}
	number, found := d.sparse[[2]uint32{series.index, member}]
	if !found {
		number = d.addRegister(&c.Vars[series.index], c.ExprSpan(id), decoded.InBody)
		d.sparse[[2]uint32{series.index, member}] = number
	}
	return number
}

// globalNumber returns the place of a module-scope variable in the body's Variables.
func (d *decoder) globalNumber(sym symbol) uint32 {
	c := d.checker
	if missing := int(sym.index) + 1 - len(d.variableOf); missing > 0 {
		d.variableOf = append(d.variableOf, make([]uint32, missing)...)
	}
	// What an earlier body left there does not lead back to the symbol.
	place := &d.variableOf[sym.index]
	if int(*place) >= len(d.Variables) || d.Variables[*place].Symbol != sym.index {
		*place = d.addVariable(c.variable(sym), decoded.InModule, sym.index)
	}
	return *place
}

// initialValue flattens the initial value of the size bytes at an offset of v, inside depth pairs of braces.
func (d *decoder) initialValue(v *ast.Var, id ast.ExprID, depth int, offset, size uint64) {
	c := d.checker
	if c.Exprs[id].Kind == ast.Vector {
		if v.IsArray() && depth < v.Shape.Len() {
			size /= max(c.Dim(v, depth), 1)
		} else {
			size = v.Type.Size()
		}
		for element := range c.Each(c.Children(id)) {
			d.initialValue(v, element, depth+1, offset, size)
			offset += size
		}
		return
	}
	var flags decoded.Flags
	if c.Exprs[id].Kind == ast.Mask {
		id, flags = id.SecondChild(), decoded.Masked
	}
	if c.Exprs[id].Kind == ast.Apply {
		id, flags = id.SecondChild(), flags|decoded.Generic
	}
	d.Data = bulk.Append(d.Data, decoded.Datum{Offset: offset, Operand: uint32(len(d.Operands))})
	d.appendLeaf(id, decoded.Read).Flags = flags
}

// appendLeaf decodes a name or constant that is not among the operands of the instruction at hand.
func (d *decoder) appendLeaf(id ast.ExprID, role decoded.Role) *decoded.Operand {
	c := d.checker
	var sym symbol
	if c.Exprs[id].Kind == ast.Name {
		sym = c.lookUp(id)
	}
	op := &d.Operands[d.reserve(1)]
	d.leaf(op, id, sym, role)
	return op
}

// reserve appends so many operands, for the caller to overwrite, and returns the index of the first.
func (d *decoder) reserve(count int) uint32 {
	first := len(d.Operands)
	d.Operands = slices.Grow(d.Operands, count)[:first+count]
	return uint32(first)
}

// labelNumber returns the number of a label: that of the instruction, prototype or table that comes next.
func (d *decoder) labelNumber(sym symbol) uint32 {
	c := d.checker
	switch c.labelled(sym).Kind {
	case ast.Prototype:
		return uint32(len(d.Prototypes))
	case ast.BranchTargets, ast.CallTargets:
		d.tables = bulk.Append(d.tables, decoded.Range{First: uint32(len(d.Operands)), Limit: uint32(len(d.Operands))})
		return uint32(len(d.tables) - 1)
	default:
		return uint32(len(d.Instructions))
	}
}

// addEntry appends an entry of a table, and returns its place among the operands.
func (d *decoder) addEntry(name diag.Span, kind decoded.Kind, index uint32) uint32 {
	d.Operands = append(d.Operands, decoded.Operand{
		Kind: kind, Role: decoded.Read, Index: index,
		Start: name.Start, Len: uint16(min(name.End-name.Start, math.MaxUint16)),
	})
	return uint32(len(d.Operands) - 1)
}

// endTable gives the entries since the last label to its table, unless that is lost to a syntax error.
func (c *checker) endTable() {
	if d := c.decoder; d != nil && len(d.tables) > 0 {
		d.tables[len(d.tables)-1].Limit = uint32(len(d.Operands))
	}
}

func (d *decoder) loc(s *ast.Stmt) {
	tree := d.checker.File
	d.Origins = bulk.Extend(d.Origins)
	origin, parts := &d.Origins[len(d.Origins)-1], tree.Exprs[s.Parts.First:s.Parts.Limit]
	origin.Position, origin.InlinedAt = decodePosition(tree, parts), decoded.Position{}
	if len(parts) > inlinedAt {
		origin.InlinedAt = decodePosition(tree, parts[inlinedAt:])
	}
}

func decodePosition(tree *ast.File, parts []ast.Expr) decoded.Position {
	return decoded.Position{
		Column: uint32(tree.IntOf(&parts[2])), Line: uint32(tree.IntOf(&parts[1])), File: uint32(tree.IntOf(&parts[0])),
	}
}
