package lint

import (
	"nvptx-as/diag"
	"nvptx-as/internal/analysis/flow"
	"nvptx-as/internal/base/bulk"
	"nvptx-as/internal/base/wording"
	"nvptx-as/ptx/decoded"
	"nvptx-as/ptx/isa"
	"nvptx-as/ptx/isa/instr"
)

// A function is a body with the facts that several checks need.
type function struct {
	*decoded.Body
	*warnings
	sm uint16 // the newest GPU that it is for

	effects  instr.Effects // of all instructions together
	writes   []writes      // by register
	rewrites []rewrite
	// isJoin says for each instruction whether a branch leads to it. From one such to the next
	// is a run: what it writes unconditionally holds for the rest of it.
	isJoin []bool
	// readsEarly says for each instruction whether it reads a register before the text writes it.
	// It is empty if none does.
	readsEarly []bool
	// namedAccesses are the loads and stores with other names than registers.
	namedAccesses []uint32
	// hasWindows says that an address may be traced to a variable, or to another space than .global.
	hasWindows bool
	hasTables  bool
	unsynced   []*decoded.Instruction // each shfl and vote without .sync

	// These are worked out on demand.
	graph      *flow.Graph
	loops      flow.Loops
	knowsLoops bool
	reached    []bool
	isSure     []bool // by block: every path through the function takes it

	tracer   tracer
	isTraced []bool   // by instruction
	sources  []uint32 // the registers whose writers are yet to be marked as traced

	taints       []taint // by register; empty until one has any
	isUsedInside []bool  // by variable, for checkBounds
}

// writes is the instructions that write a register. They count from 1, and a parameter is written at 0.
type writes struct {
	first, last uint32
	latest      uint32 // one more than the index of its last [rewrite]
	any         bool
	holds       sights // a [pointer], once it may be one
	isSource    bool   // of an instruction that is traced
	// mayBeUnset says that it is read early, or has had a value from one that is.
	mayBeUnset bool
}

// A rewrite is a write of a register after its first.
type rewrite struct {
	number  uint32 // of the instruction
	earlier uint32 // counted like [writes.latest]
}

func (w writes) isSingle() bool { return w.first == w.last }

func (f *function) start(body *decoded.Body, sm uint16) {
	*f = function{
		Body: body, sm: sm, tracer: tracer{values: f.tracer.values, accesses: f.tracer.accesses[:0]},
		writes: bulk.Zeroed(f.writes, len(body.Registers)), isJoin: bulk.Zeroed(f.isJoin, len(body.Instructions)+1),
		readsEarly: f.readsEarly[:0], namedAccesses: f.namedAccesses[:0], loops: f.loops[:0],
		taints: f.taints[:0], isUsedInside: f.isUsedInside, rewrites: bulk.Reserve(f.rewrites, len(body.Instructions)),
		isTraced: bulk.Zeroed(f.isTraced, len(body.Instructions)), sources: f.sources[:0],
	}
	for _, param := range body.In(body.Signature.Params) {
		if param.Kind == decoded.Register {
			f.writes[param.Index].any = true
		}
	}
	f.survey()
	for i := 0; i < len(body.Variables) && !f.hasWindows; i++ {
		f.hasWindows = body.Variables[i].Space != isa.Param
	}
	for i := 0; f.hasTables && i < len(body.Operands); i++ {
		if op := &body.Operands[i]; op.Kind == decoded.Label {
			f.isJoin[op.Index] = true
		}
	}
}

func (f *function) flow() *flow.Graph {
	if f.graph == nil {
		f.graph = flow.New(f.Body)
		f.reached = f.graph.Reachable(0)
	}
	return f.graph
}

// isReachable reports whether a path leads to an instruction. Compilers leave anything in dead code.
func (f *function) isReachable(instruction int) bool {
	block := f.flow().BlockOf(uint32(instruction))
	return f.reached[block]
}

// isConditional reports whether a guard or a branch can keep an instruction from running.
func (f *function) isConditional(instruction int) bool {
	graph := f.flow()
	if f.isSure == nil {
		f.isSure = make([]bool, len(graph.Blocks))
		for block, next := uint32(0), graph.PostDominators(); block != graph.Exit; block = next[block] {
			f.isSure[block] = true
		}
	}
	return f.Instructions[instruction].IsGuarded || !f.isSure[graph.BlockOf(uint32(instruction))]
}

// cannotPrecede reports whether no instruction from later on can run before one that comes earlier in the text.
func (f *function) cannotPrecede(later, earlier int) bool {
	if !f.knowsLoops {
		f.loops, f.knowsLoops = flow.FindLoops(f.Body, f.loops), true
	}
	return uint32(later) >= f.loops.End(uint32(earlier))
}

func (f *function) quote(span diag.Span) string { return wording.Quote(f.Text(span)) }

// opcode returns the name of an instruction in quotes, and where it stands.
func opcode(in *decoded.Instruction) (string, diag.Span) {
	name := in.Opcode.Name
	return wording.Quote(name), diag.Span{Start: in.Span.Start, End: in.Span.Start + uint32(len(name))}
}
