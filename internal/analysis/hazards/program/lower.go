package program

import (
	"slices"

	"nvptx-as/internal/analysis/hazards/operation"
	"nvptx-as/ptx/arith"
	"nvptx-as/ptx/decoded"
	"nvptx-as/ptx/isa"
	"nvptx-as/ptx/isa/instr"
)

// lower adds the steps of the current instruction.
func (f *instance) lower() {
	in := f.current.Instruction
	if in.IsUnknown {
		f.emit(Stop).Obstacle = UnknownStatement
		return
	}
	if guard := f.body.Guard(in); guard != nil {
		f.current.Guard, f.current.Negated = f.destination(guard), guard.Flags&decoded.Negated != 0
	}
	if in.Effects.Has(instr.Branches | instr.Calls | instr.Returns | instr.Ends) {
		f.lowerControl()
		return
	}
	var outBuffer, inBuffer [8]Slot
	var atBuffer [3]Address
	results, sources, at := outBuffer[:0], inBuffer[:0], atBuffer[:0]
	var members, length Slot
	var addend int
	operands := f.body.OperandsOf(in)
	for i := range operands {
		op, spec := &operands[i], &in.Operands[operands[i].Slot]
		switch {
		case spec.IsMemory() && spec.Access != instr.Named:
			at = append(at, f.address(op, spec))
		case spec.Purpose == instr.MemberMask || spec.Purpose == instr.ThreadCount:
			members = f.source(op, instr.NoMod)
		case spec.Purpose == instr.Length:
			length = f.source(op, instr.NoMod)
		case spec.Role != instr.Read:
			results = f.flatten(results, op, true, instr.NoMod)
		default:
			first := len(sources)
			sources = f.flatten(sources, op, false, sourceType(in.Reading, spec))
			if f.current.IsMultiplication() && isAddend(in.Reading, op, len(sources)-first == len(results)) {
				addend = first
			}
		}
	}
	kind := kindOf(in.Reading, at)
	if kind == Compute && f.lowerArithmetic(results, sources) {
		return
	}
	s := f.emit(kind)
	s.Out, s.In, s.At = f.slots.keep(results...), f.slots.keep(sources...), f.addresses.keep(at...)
	s.Members, s.Length, s.Addend = members, length, uint8(addend)
	f.complete(s)
}

// isAddend reports whether a source of a multiplication of matrices is its [Step.Addend].
func isAddend(r *instr.Reading, op *decoded.Operand, matchesResults bool) bool {
	const afterFactors = 3
	if r.Op == instr.OpWgmmaMmaAsync {
		return r.Operands[op.Slot].Register == isa.Pred
	}
	return op.Slot == afterFactors && matchesResults
}

// sourceType returns the type that a constant takes in an operand.
func sourceType(r *instr.Reading, spec *instr.Operand) instr.Mod {
	switch {
	case spec.Register == isa.Pred:
		return instr.ModPred
	case len(r.Types) == 0:
		return instr.NoMod
	case r.Op == instr.OpCvt || r.Op == instr.OpSet:
		return r.Types[len(r.Types)-1]
	}
	return r.Types[0]
}

func kindOf(r *instr.Reading, at []Address) Kind {
	switch has := r.Effects.Has; {
	case has(instr.SyncsBlock):
		return Barrier
	case has(instr.SyncsCluster):
		return ClusterBarrier
	case has(instr.UsesStack), r.Async == instr.AsyncFabric, r.Is(instr.ModCtaGroup2),
		r.Op == instr.OpClusterlaunchcontrolTryCancelAsync:
		return Stop
	case has(instr.Issues) && len(at) > 0 && r.Async != instr.AsyncUntracked:
		return Copy
	case has(instr.UsesMbarrier):
		return Mbarrier
	case has(instr.Commits | instr.Awaits):
		return Group
	case has(instr.Issues) && r.Async != instr.AsyncUntracked,
		r.Op == instr.OpTcgen05Alloc, r.Op == instr.OpTcgen05Dealloc:
		return TensorCore
	case has(instr.Fences|instr.FencesAsync) && len(at) == 0:
		return Fence
	}
	switch r.Op {
	case instr.OpLd, instr.OpLdu:
		return Load
	case instr.OpSt:
		return Store
	case instr.OpAtom, instr.OpRed:
		return Atomic
	case instr.OpLdmatrix, instr.OpStmatrix:
		return Rows
	case instr.OpWmmaLoadA, instr.OpWmmaLoadB, instr.OpWmmaLoadC, instr.OpWmmaStoreD:
		return Fragment
	case instr.OpShfl, instr.OpVote, instr.OpMatch, instr.OpRedux, instr.OpActivemask, instr.OpElect, instr.OpBarWarp:
		return Exchange
	default:
		return Compute
	}
}

// elementSize counts a value of 128 bits as two.
func elementSize(s *Step) uint8 { return uint8(min(s.Types[0].Bits()/8, 8)) }

// complete fills in what is particular to the kind of a step.
func (f *instance) complete(s *Step) {
	switch s.Kind {
	case Compute:
		s.Kind, s.At = Unmodelled, nil
	case Stop:
		s.Obstacle = UnknownStatement
	case Load:
		s.Size = elementSize(s)
	case Store:
		s.Size = elementSize(s)
		s.In = s.In[:min(len(s.In), s.At[0].Bytes/int(s.Size))] // without the cache policy
	case Atomic:
		s.Size, s.Func = elementSize(s), operation.Combining(s.Reading)
	case Copy:
		if s.Op == instr.OpStAsync || s.Op == instr.OpRedAsync {
			s.Size = elementSize(s)
		}
	case Exchange:
		if s.Op == instr.OpRedux {
			s.Func = operation.Combining(s.Reading)
		}
	case Barrier:
		f.forgetCarry()
	default:
	}
}

// lowerArithmetic adds a step for each result, and reports whether the instruction is modelled.
func (f *instance) lowerArithmetic(results, sources []Slot) bool {
	r := f.current.Reading
	if r.Op == instr.OpMov {
		return f.lowerMove(results, sources)
	}
	functions, found := f.functions[r]
	if !found {
		functions = operation.Of(r)
		if convert := addressFunction(r); convert != nil {
			functions = []operation.Func{convert}
		}
		f.functions[r] = functions
	}
	if r.Effects.Has(instr.ReadsCarry) {
		sources = append(sources, Carry)
	}
	if r.Effects.Has(instr.WritesCarry) {
		results = append(results, Carry)
	}
	if len(results) == 0 || len(results) > len(functions) || len(sources) > 4 {
		return false
	}
	if len(results) > 1 {
		f.shelter(results, sources)
	}
	for i, result := range results {
		f.compute(arithmeticKind(r), functions[i], result, sources...)
	}
	return true
}

func arithmeticKind(r *instr.Reading) Kind {
	switch r.Op {
	case instr.OpSetp, instr.OpSet, instr.OpTestp:
		return Test
	case instr.OpMulLo, instr.OpMadLo, instr.OpMulWide, instr.OpMadWide:
		return Product
	case instr.OpSelp:
		return Select
	case instr.OpAnd, instr.OpOr, instr.OpLop3, instr.OpBfi, instr.OpPrmt, instr.OpCvt, instr.OpCvtPack:
		return Blend
	default:
		return Compute
	}
}

// shelter copies the sources and the guard that one of several results would overwrite.
func (f *instance) shelter(results, sources []Slot) {
	save := func(slot Slot) Slot {
		if !slices.Contains(results, slot) {
			return slot
		}
		saved, guard := f.newSlot(SlotInfo{}), f.current.Guard
		f.current.Guard = None
		f.move(saved, slot)
		f.current.Guard = guard
		return saved
	}
	for i, source := range sources {
		sources[i] = save(source)
	}
	f.current.Guard = save(f.current.Guard)
}

func (f *instance) lowerMove(results, sources []Slot) bool {
	if len(results) > 1 {
		f.shelter(results, sources)
	}
	total := f.current.Types[0].Bits() * f.current.Lanes
	part := arith.Int{Bits: uint8(total / max(len(results), len(sources)))}
	switch {
	case len(results) == len(sources):
		for i := range results {
			f.move(results[i], sources[i])
		}
	case len(results) < len(sources):
		pack := func(a, b, c, d uint64) uint64 {
			return ((part.Wrap(d)<<part.Bits|part.Wrap(c))<<part.Bits|part.Wrap(b))<<part.Bits | part.Wrap(a)
		}
		each := len(sources) / len(results)
		for i, result := range results {
			f.compute(Blend, pack, result, sources[i*each:][:each]...)
		}
	default:
		unpack := func(a, index, _, _ uint64) uint64 { return part.Wrap(a >> (index * uint64(part.Bits))) }
		each := len(results) / len(sources)
		for i, result := range results {
			f.compute(Compute, unpack, result, sources[min(i/each, len(sources)-1)], f.constant(uint64(i%each)))
		}
	}
	return true
}

// addressFunction returns the function of an instruction whose result depends on how addresses are made up, or nil.
// A conversion leaves an address of another space as it is, so that the access through it can name that space.
func addressFunction(r *instr.Reading) operation.Func {
	const ranks = 16
	space := r.Space()
	isIn := func(generic uint64) bool {
		if SpaceOf(generic) != isa.Generic {
			return space == isa.Global
		}
		return SpaceOf(generic-Window) == space
	}
	switch r.Op {
	case instr.OpCvta:
		return func(a, _, _, _ uint64) uint64 {
			return a + Window*arith.Bit(space != isa.Global && SpaceOf(a) == space)
		}
	case instr.OpCvtaTo:
		return func(a, _, _, _ uint64) uint64 { return a - Window*arith.Bit(space != isa.Global && isIn(a)) }
	case instr.OpIsspacep:
		return func(a, _, _, _ uint64) uint64 { return arith.Bit(isIn(a)) }
	case instr.OpMapa:
		// Rank 15 has no number left. It shares that of 14, as neither block is ever run.
		return func(a, rank, _, _ uint64) uint64 {
			return a&^((ranks-1)<<RankShift) | min(rank%ranks+1, ranks-1)<<RankShift
		}
	default:
		return nil
	}
}
