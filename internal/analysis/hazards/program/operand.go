package program

import (
	"math"

	"nvptx-as/internal/analysis/hazards/operation"
	"nvptx-as/ptx/arith"
	"nvptx-as/ptx/decoded"
	"nvptx-as/ptx/isa"
	"nvptx-as/ptx/isa/instr"
)

func (b *Builder) newSlot(info SlotInfo) Slot {
	b.program.Slots = append(b.program.Slots, info)
	return Slot(len(b.program.Slots) - 1)
}

func (b *Builder) intern(info SlotInfo) Slot {
	slot, found := b.interned[info]
	if !found {
		slot = b.newSlot(info)
		b.interned[info] = slot
	}
	return slot
}

func (b *Builder) constant(value uint64) Slot {
	return b.intern(SlotInfo{Kind: Constant, Value: value})
}

// width returns how many slots an operand that is a register names: one for each element, and two for 128 bits.
func (f *instance) width(op *decoded.Operand) Slot {
	if op.Selector != decoded.Whole {
		return 1
	}
	return widthOf(&f.body.Registers[op.Index])
}

func widthOf(register *decoded.RegisterInfo) Slot {
	if register.Type == isa.B128 {
		return 2
	}
	return Slot(max(register.Lanes, 1))
}

// register returns the first slot of a register.
func (f *instance) register(index uint32) Slot {
	if f.registers[index] == None {
		f.registers[index] = Slot(len(f.program.Slots))
		for range widthOf(&f.body.Registers[index]) {
			f.newSlot(SlotInfo{Name: f.body.Registers[index].Name})
		}
	}
	return f.registers[index]
}

func axisOf(op *decoded.Operand) uint8 {
	if op.Selector < decoded.X || op.Selector > decoded.W {
		return 0
	}
	return uint8(op.Selector - decoded.X)
}

// variable returns a variable of the body. Each call has its own local ones and parameters, and shares all others.
func (f *instance) variable(index uint32) *Variable {
	if f.variables[index] != nil {
		return f.variables[index]
	}
	info := &f.body.Variables[index]
	static := staticKey{symbol: info.Symbol}
	if info.Place != decoded.InModule {
		static.body, static.index = f.body, index
	}
	isDynamic := info.Size == 0 && info.Space == isa.Shared
	if isDynamic {
		static = staticKey{symbol: decoded.None} // all open arrays start at one address
	}
	v := f.statics[static]
	if v == nil {
		v = &Variable{Name: f.body.Text(info.Name), Space: info.Space, Size: info.Size}
		v.IsOpen, v.IsArray, v.IsDouble = info.Size == 0, info.IsArray, info.Type == isa.F64
		f.program.Variables = append(f.program.Variables, v)
	}
	switch {
	case isDynamic:
		v.Size = MostShared
	case info.Space == isa.Param && (f.caller != nil || info.Place != decoded.InParams):
		v.Space = isa.Local // where the parameters of functions are when their address is taken
	case info.Place == decoded.InModule:
		v.Initial = f.initialValue(info.Symbol)
	}
	if v.Space != isa.Local || info.Place == decoded.InModule {
		f.statics[static] = v
	}
	f.variables[index] = v
	return v
}

func (b *Builder) initialValue(symbol uint32) []byte {
	bytes, isKnown := b.initials[symbol]
	if !isKnown {
		bytes = b.module.initialValue(symbol)
		b.initials[symbol] = bytes
	}
	return bytes
}

func (f *instance) symbol(op *decoded.Operand) Slot {
	use := symbolUse{f.variable(op.Index), op.Value}
	slot, found := f.symbols[use]
	if !found {
		slot = f.newSlot(SlotInfo{Kind: Symbol})
		f.symbols[use] = slot
	}
	return slot
}

// temporary adds a step that computes a value for the current instruction.
func (f *instance) temporary(compute operation.Func, sources ...Slot) Slot {
	result := f.newSlot(SlotInfo{})
	f.compute(Compute, compute, result, sources...)
	return result
}

func (f *instance) compute(kind Kind, compute operation.Func, result Slot, sources ...Slot) {
	s := f.emit(kind)
	s.Func, s.Out, s.In = compute, f.slots.keep(result), f.slots.keep(sources...)
}

func (f *instance) move(to, from Slot) { f.compute(Move, nil, to, from) }

func (f *instance) destination(op *decoded.Operand) Slot {
	if op.Kind != decoded.Register {
		return Discard
	}
	return f.register(op.Index) + Slot(axisOf(op))
}

func negate(p, _, _, _ uint64) uint64            { return p&1 ^ 1 }
func multiplyAdd(a, b, c, _ uint64) uint64       { return a*b + c }
func multiplyAddSigned(a, b, c, _ uint64) uint64 { return uint64(int32(a))*b + c }

// source returns the slot of a scalar operand. A constant takes the given type.
func (f *instance) source(op *decoded.Operand, as instr.Mod) Slot {
	var slot Slot
	switch op.Kind {
	case decoded.Register:
		slot = f.destination(op)
		if op.Value != 0 && op.Selector == decoded.Whole {
			slot = f.temporary(multiplyAdd, slot, f.constant(1), f.constant(uint64(op.Value)))
		}
	case decoded.Special:
		slot = f.special(op, axisOf(op))
	case decoded.Int, decoded.Float32, decoded.Float64:
		slot = f.constant(constantAs(op, as))
	case decoded.Variable:
		slot = f.symbol(op)
	case decoded.Element:
		slot = f.element(op)
	default:
		slot = Opaque
	}
	if op.Flags&decoded.Negated != 0 {
		return f.temporary(negate, slot)
	}
	return slot
}

func (f *instance) special(op *decoded.Operand, axis uint8) Slot {
	if axis == 3 {
		return f.constant(0) // .w
	}
	return f.intern(SlotInfo{Kind: Special, Special: isa.SpecialID(op.Index), Axis: axis})
}

func constantAs(op *decoded.Operand, as instr.Mod) uint64 {
	bits := uint64(op.Value)
	format, isFloat := operation.FloatOf(as)
	switch {
	case as == instr.ModPred:
		return arith.Bit(bits != 0)
	case op.Kind == decoded.Float64 && isFloat:
		return format.Round(math.Float64frombits(bits), arith.Nearest)
	case op.Kind == decoded.Float32 && format == arith.F64():
		return math.Float64bits(arith.F32().Value(bits))
	}
	return bits
}

// element returns the address of "array[index]".
func (f *instance) element(op *decoded.Operand) Slot {
	parts := f.body.Parts(op)
	base := f.source(&parts[0], instr.NoMod)
	if len(parts) == 1 || parts[0].Kind != decoded.Variable {
		return base
	}
	size := f.constant(uint64(f.body.Variables[parts[0].Index].ElementSize))
	return f.temporary(multiplyAddSigned, f.source(&parts[1], instr.NoMod), size, base)
}

// flatten appends the slots of an operand, or of its elements.
func (f *instance) flatten(slots []Slot, op *decoded.Operand, isResult bool, as instr.Mod) []Slot {
	switch {
	case op.Kind >= decoded.Vector || op.Kind == decoded.Address:
		parts := f.body.Parts(op)
		for i := range parts {
			slots = f.flatten(slots, &parts[i], isResult, as)
		}
	case op.Kind == decoded.Register && f.width(op) > 1:
		for i := range f.width(op) {
			slots = append(slots, f.register(op.Index)+i)
		}
	case op.Kind == decoded.Special && op.Selector == decoded.Whole && f.current.Lanes > 1:
		for axis := range uint8(f.current.Lanes) {
			slots = append(slots, f.special(op, axis))
		}
	case isResult:
		slots = append(slots, f.destination(op))
	default:
		slots = append(slots, f.source(op, as))
	}
	return slots
}

func (f *instance) address(op *decoded.Operand, spec *instr.Operand) Address {
	at, base := Address{Operand: spec}, op
	if op.Kind == decoded.Address {
		base = f.body.Base(op)
	}
	if len(f.body.Parts(op)) > 1 {
		at.Base = f.element(op)
	} else {
		bare := *base
		bare.Value = 0
		at.Base, at.Offset = f.source(&bare, instr.NoMod), base.Value
		at.IsNarrow = base.Kind == decoded.Register && base.Type.Bits() < 64
	}
	// The name of a variable stands for its generic address where an instruction takes that.
	if base.Kind == decoded.Variable && spec.Space == isa.Generic && f.variable(base.Index).Space != isa.Global {
		at.Offset += Window
	}
	return at
}
