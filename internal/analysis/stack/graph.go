package stack

import (
	"iter"

	"nvptx-as/internal/analysis/gcc"
	"nvptx-as/internal/analysis/symbols"
	"nvptx-as/internal/base/graph"
	"nvptx-as/ptx/ast"
)

// Program is the call graph of all that the kernels of a linked program reach. It refines the graph
// of the symbols with simd regions, with the bodies that libgomp runs, and with the chance of each call.
type Program struct {
	// IsPartial means that some of its code may be there, but not as PTX.
	IsPartial bool

	modules []*Module // by symbols.Module.Input
	// records has one for each node, and starts with the kernels.
	records []record
	kernels int
	calls   *graph.Graph
	// chances has one for each edge of calls.
	chances  []chance
	hasTasks bool
}

// callees yields what a node calls.
func (p *Program) callees(id uint32) iter.Seq2[uint32, chance] {
	return func(yield func(uint32, chance) bool) {
		chances := p.chances[p.calls.FirstEdge(id):]
		for i, to := range p.calls.Edges(id) {
			if !yield(to, chances[i]) {
				return
			}
		}
	}
}

// Link builds the call graph. The modules must be in the order in which [symbols.Link] got theirs.
// Those that it has left out may be nil. It uses up their sites, so a module can be linked only once.
func Link(linked *symbols.Program, modules []*Module) *Program {
	findLibraries(linked, modules)
	b := graphBuilder{
		Program: &Program{modules: modules}, linked: linked,
		nodeOf: make([]uint32, linked.Len()), missing: linked.NewDirectory(0), shared: map[sharedKey]uint32{},
	}
	var nodes, edges int
	for _, included := range linked.Modules {
		m := modules[included.Input]
		nodes, edges = nodes+int(m.otherSites), edges+int(m.otherSites)
		for place := range m.Places {
			if place.Symbol().Kind != symbols.Variable {
				nodes, edges = nodes+1, edges+len(m.sitesOf(place.Index))
			}
		}
		b.hasTasks = b.hasTasks || m.createsTasks
	}
	b.records, b.chances, b.calls = make([]record, 0, nodes), make([]chance, 0, edges), graph.New(nodes, edges)
	for place := range linked.Places {
		b.addKernel(place)
	}
	b.kernels = len(b.records)
	// The list grows while it is walked.
	for id := 0; id != len(b.records); id++ {
		b.expand(uint32(id))
		b.calls.EndNode()
	}
	for _, m := range linked.Modules {
		modules[m.Input].sites = nil
	}
	return b.Program
}

type graphBuilder struct {
	*Program
	linked *symbols.Program
	// candidates has the functions whose address is taken, by signature. It is filled on demand.
	candidates symbols.Candidates

	nodeOf []uint32 // by the number of a symbol: one more than the node, or zero
	// missing has the first declaration of each function that no module defines.
	missing *symbols.Directory
	shared  map[sharedKey]uint32
}

// A sharedKey identifies a node that stands for many calls.
type sharedKey struct {
	kind   nodeKind
	module uint32 // its Input
	index  uint32
}

func (b *graphBuilder) add(n record) uint32 {
	b.records = append(b.records, n)
	return uint32(len(b.records) - 1)
}

func (b *graphBuilder) addShared(key sharedKey, n record) uint32 {
	key.kind = n.kind
	id, exists := b.shared[key]
	if !exists {
		id = b.add(n)
		b.shared[key] = id
	}
	return id
}

// resolve is [symbols.Program.Resolve], but a module keeps its own strong
// definitions: two programs that use the same names may be given at once.
func (b *graphBuilder) resolve(place symbols.Place) (_ symbols.Place, isDefined bool) {
	s := place.Symbol()
	if !s.IsDefined || s.Linkage == ast.Weak {
		return b.linked.Resolve(place)
	}
	if s.AliasOf != 0 {
		place.Index = s.AliasOf - 1
	}
	return place, place.Symbol().IsDefined
}

// addKernel passes over a weak kernel that another replaces.
func (b *graphBuilder) addKernel(place symbols.Place) {
	if s := place.Symbol(); s.Kind == symbols.Kernel && s.IsDefined {
		if resolved, _ := b.resolve(place); resolved == place {
			b.nodeOfFunction(place, functionNode)
		}
	}
}

func (b *graphBuilder) nodeOfFunction(place symbols.Place, kind nodeKind) uint32 {
	slot := &b.nodeOf[place.Number()]
	if *slot == 0 {
		*slot = 1 + b.add(record{kind: kind, input: uint32(place.Module.Input), symbol: place.Index})
	}
	return *slot - 1
}

func (b *graphBuilder) callee(m *Module, symbol uint32) uint32 {
	place, isDefined := b.resolve(symbols.Place{Module: m.Module, Index: symbol})
	if isDefined {
		return b.nodeOfFunction(place, functionNode)
	}
	return b.nodeOfFunction(b.missing.Add(place), missingNode)
}

func (b *graphBuilder) addEdge(to uint32, c chance) {
	if n := b.node(to); n.kind == functionNode && gcc.IsFatal(n.symbolName()) {
		c = min(c, rare)
	}
	b.calls.AddEdge(to)
	b.chances = append(b.chances, c)
}

func (b *graphBuilder) expand(id uint32) {
	n := b.node(id)
	switch m := n.module; n.kind {
	case functionNode:
		if m.library == libgomp {
			b.expandLibgomp(id)
		} else {
			b.addSites(n, n.sites())
		}
	case regionNode:
		b.addSites(n, m.sites.At(n.region().sites))
	case handoverNode:
		b.addEdge(n.index, certain)
	case listNode:
		for _, symbol := range m.List(n.index) {
			b.addEdge(b.callee(m, symbol), ifAlone(len(m.List(n.index)), likely))
		}
	case pointerNode:
		for _, number := range b.candidatesOf(n.index) {
			place := b.linked.Place(number)
			callee := b.callee(b.modules[place.Module.Input], place.Index)
			b.addEdge(callee, ifAlone(len(b.candidatesOf(n.index)), guessed))
		}
	default:
	}
}

// expandLibgomp leaves out what would make every OpenMP program look unbounded.
// The indirect calls of libgomp are covered by handovers, but for tasks that run late.
func (b *graphBuilder) expandLibgomp(id uint32) {
	caller := b.node(id)
	m := caller.module
	var omits traits
	for _, s := range caller.sites() {
		switch {
		case s.kind == nativeAlloca, s.kind == softAlloca:
			omits |= runtimeAlloca
		case s.kind == listedCall, s.kind == pointerCall, s.kind == handover, s.kind == unknownHandover:
			if b.hasTasks {
				omits |= runtimeTasks
			}
		case s.kind == directCall && gcc.IsFatal(m.Name(s.target)):
			omits |= runtimeFatal
		case s.kind != directCall || m.Name(s.target) != gcc.TaskRunner || b.hasTasks:
			b.addSite(caller, s)
		}
	}
	b.records[id].omits = omits
}

func (b *graphBuilder) addSites(caller node, sites []site) {
	for _, s := range sites {
		b.addSite(caller, s)
	}
}

func (b *graphBuilder) addSite(caller node, s site) {
	if s.chance == likely && caller.module.library != noLibrary {
		s.chance = rare
	}
	b.addEdge(b.nodeFor(caller, s), s.chance)
}

func (b *graphBuilder) nodeFor(caller node, s site) uint32 {
	m := caller.module
	n := record{input: caller.input, symbol: caller.symbol, index: s.target}
	switch s.kind {
	case directCall:
		return b.callee(m, s.target)
	case handover:
		pair := m.handovers[s.target]
		id := b.callee(m, pair.taker)
		runtime := b.records[id]
		n = record{kind: handoverNode, input: runtime.input, symbol: runtime.symbol, index: b.callee(m, pair.body)}
	case listedCall, pointerCall, unknownHandover:
		return b.indirectCall(n, s)
	case simdRegion:
		n.kind = regionNode
	case nativeAlloca:
		n.kind = nativeAllocaNode
	case softAlloca:
		n.kind = softAllocaNode
	case unknownStatement:
		n.kind = unknownStatementNode
	}
	return b.add(n)
}
