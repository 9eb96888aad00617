package stack

import (
	"cmp"
	"slices"

	"nvptx-as/internal/analysis/finding"
)

// These bound what is told, as many kernels that share a large graph would otherwise cost its product.
// The verdicts and figures cover everything.
const (
	// MostDetailed is how many kernels get their paths and lists.
	MostDetailed = 1000
	// mostListed is how many regions, recursions and gaps a kernel lists of each.
	mostListed = 12
	// mostVisits is how many calls are followed for the lists of all kernels.
	mostVisits = 1 << 21
)

// Kernels yields the kernels with the worst first.
func (a *Analysis) Kernels(yield func(*Kernel) bool) {
	lister := lister{descent: descent{Analysis: a}, rankOf: a.ranksOfRegions()}
	for i, standing := range a.worstFirst() {
		id := standing.kernel
		k := a.kernel(id, i < MostDetailed)
		if i < MostDetailed && lister.visits < mostVisits {
			lister.addLists(id, k)
		} else {
			k.IsCut = k.Regions != nil || a.steps[a.stepOf[id]].traits&(hasRecursion|hasGaps|isNotUnderstood) != 0
		}
		if !yield(k) {
			return
		}
	}
}

type standing struct {
	kernel   uint32
	rank     uint8 // of its verdict
	fullness float32
}

func (a *Analysis) worstFirst() []standing {
	order := make([]standing, a.kernels)
	for id := range uint32(a.kernels) {
		verdict, fullness := a.judge(id)
		order[id] = standing{id, uint8(verdict.rank()), fullness}
	}
	slices.SortFunc(order, func(x, y standing) int {
		return cmp.Or(cmp.Compare(y.rank, x.rank), cmp.Compare(y.fullness, x.fullness), cmp.Compare(x.kernel, y.kernel))
	})
	return order
}

func (a *Analysis) kernel(id uint32, inDetail bool) *Kernel {
	n := a.node(id)
	k := &Kernel{
		Name: a.nameOf(id), Symbol: n.symbolName(), File: n.module.Source.Name, Origin: a.originOf(id),
		IsStatic: a.isStatic(id), Native: a.budget(a.assessNative(id), inDetail),
	}
	k.Verdict, k.Fullness = a.judge(id)
	if soft, isUsed := a.assessSoft(id); isUsed {
		k.Soft = new(a.budget(soft, inDetail))
	}
	if fullest, found := a.fullestRegionOf(id); found {
		k.Regions = []Region{a.region(fullest, inDetail)}
	}
	return k
}

func (a *Analysis) region(s assessment, inDetail bool) Region {
	return Region{finding.Demangle(a.nodeAt(s.top).symbolName()), a.budget(s, inDetail)}
}

// A lister finds the regions, recursions and gaps below kernels.
type lister struct {
	descent
	rankOf map[uint32]uint32
}

func (l *lister) addLists(id uint32, k *Kernel) {
	var reached, regions, recursions, gaps []uint32
	if l.steps[l.stepOf[id]].traits&hasListed != 0 {
		reached = l.descend([]uint32{id}, nativeWorst, l.roomOf)
	}
	for _, at := range reached {
		switch n := l.nodeAt(at); {
		case l.isOpenInLibrary(at):
			if u := (Uncounted{InLibrary, n.libraryName()}); !slices.Contains(k.Uncounted, u) {
				k.Uncounted = append(k.Uncounted, u)
			}
		case l.steps[at].recursion != none:
			recursions = append(recursions, at)
		case n.kind == regionNode:
			regions = append(regions, l.rankOf[l.steps[at].node])
		case n.isGap():
			gaps = append(gaps, l.steps[at].node)
		}
	}
	slices.Sort(regions)
	slices.Sort(gaps)
	regions, k.Regions = slices.Compact(regions), nil
	k.IsCut = max(len(regions), len(recursions), len(gaps)) > mostListed
	for _, rank := range regions[:min(len(regions), mostListed)] {
		k.Regions = append(k.Regions, l.region(l.regions[rank], true))
	}
	for _, at := range recursions[:min(len(recursions), mostListed)] {
		k.Recursions = append(k.Recursions, l.recursionAt(at))
	}
	for _, gap := range gaps[:min(len(gaps), mostListed)] {
		n := l.node(gap)
		k.Uncounted = append(k.Uncounted, Uncounted{n.gapKind(), finding.Demangle(n.symbolName())})
	}
	for i, part := range [...]string{"alloca", "recursion", "fatal errors", "deferred tasks"} {
		if l.steps[l.stepOf[id]].traits&(runtimeAlloca<<i) != 0 {
			k.Uncounted = append(k.Uncounted, Uncounted{InLibgomp, part})
		}
	}
}

func (n node) gapKind() GapKind {
	switch {
	case n.kind == nativeAllocaNode, n.kind == softAllocaNode:
		return Alloca
	case n.kind == unknownCallNode:
		return IndirectCall
	case n.kind == unknownStatementNode:
		return UnknownStatement
	case n.isFromDriver():
		return InDriver
	}
	return Undefined
}

// FramesFrom names each ptxas that native frames come from, with its GPU, and tells whether any frame is an estimate.
func FramesFrom(programs []*Analysis) (tools []string, hasEstimates bool) {
	for _, p := range programs {
		for _, m := range p.Modules() {
			if tool := m.extra().measuredBy; tool == "" {
				hasEstimates = true
			} else if !slices.Contains(tools, tool) {
				tools = append(tools, tool)
			}
		}
	}
	return tools, hasEstimates
}

// Modules returns those with a function that a kernel reaches.
func (p *Program) Modules() []*Module {
	isReached := make([]bool, len(p.modules))
	for id := range uint32(len(p.records)) {
		p.node(id).markModule(isReached)
	}
	return p.marked(isReached)
}

func (n node) markModule(marks []bool) {
	if n.hasFrame() {
		marks[n.module.Input] = true
	}
}

func (p *Program) marked(marks []bool) (modules []*Module) {
	for i, isMarked := range marks {
		if isMarked {
			modules = append(modules, p.modules[i])
		}
	}
	return modules
}
