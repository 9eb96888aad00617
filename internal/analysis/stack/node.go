package stack

import (
	"nvptx-as/internal/analysis/finding"
	"nvptx-as/internal/analysis/gcc"
	"nvptx-as/internal/analysis/symbols"
	"nvptx-as/ptx/ast"
)

type nodeKind uint8

const (
	functionNode nodeKind = iota
	// A handoverNode is a function of libgomp as the caller of one body. Were it
	// one node for all, each parallel region would seem to call every other.
	handoverNode
	regionNode
	listNode    // calls each function of a list
	pointerNode // calls each function with some signature whose address is taken

	// The rest are gaps: they take an unknown amount.
	missingNode     // a function that no module defines
	unknownCallNode // an indirect call that fits no function
	nativeAllocaNode
	softAllocaNode
	unknownStatementNode
)

// A node is a record with its module.
type node struct {
	module *Module
	*record
}

func (p *Program) node(id uint32) node {
	r := &p.records[id]
	return node{p.modules[r.input], r}
}

// A record has no pointers, as the collector would have millions to follow.
type record struct {
	input uint32 // of its module
	// symbol is the function itself, or the one that holds the site.
	symbol uint32
	// index is the target of its site, or the node of the body of a handoverNode.
	index uint32
	kind  nodeKind
	omits traits // what is left out of a function of libgomp
}

func (n node) place() symbols.Place { return symbols.Place{Module: n.module.Module, Index: n.symbol} }

func (n node) symbolName() string { return n.module.Name(n.symbol) }

func (n node) sites() []site { return n.module.sitesOf(n.symbol) }

func (n node) sizes() sizes {
	if number := n.module.sizesOf[n.symbol]; number != 0 {
		return *n.module.sizes.At(number)
	}
	return sizes{}
}

func (n node) region() *region { return &n.module.regions[n.index] }

func (n node) hasFrame() bool {
	return n.kind == functionNode || n.kind == handoverNode && n.place().Symbol().IsDefined
}

func (n node) isEstimated() bool { return n.hasFrame() && n.module.extra().measuredBy == "" }

func (n node) isTask() bool { return n.kind == handoverNode && gcc.CreatesTask(n.symbolName()) }

func (n node) isGap() bool { return n.kind >= missingNode }

func (n node) isFromDriver() bool { return n.kind == missingNode && n.place().IsProvided() }

// isUnderstood is false for a statement that the verifier passed over, and for a function that one may bear on.
func (n node) isUnderstood() bool {
	if n.kind == functionNode {
		return n.module.isUnderstood && n.module.sizesOf[n.symbol] != 0
	}
	return n.kind != unknownStatementNode
}

// name returns what reports call a node.
func (n node) name() string {
	switch n.kind {
	case regionNode:
		return "(simd region)"
	case listNode, pointerNode, unknownCallNode:
		return "(indirect call)"
	case nativeAllocaNode, softAllocaNode:
		return "(alloca)"
	case unknownStatementNode:
		return "(unknown statement)"
	default:
		return finding.Demangle(n.symbolName())
	}
}

// mark returns the name of a function, or the instruction that a node stands for.
func (n node) mark() mark {
	switch n.kind {
	case regionNode:
		return n.atDirective(n.region().mark)
	case nativeAllocaNode, softAllocaNode, unknownStatementNode:
		return n.module.marks[n.index]
	case listNode, pointerNode, unknownCallNode:
		for i, ref := range n.place().Refs() {
			if !ref.IsDirect() && ref.Target == n.index {
				return mark{ref.Span(), n.place().RefLine(i)}
			}
		}
	default:
	}
	return n.atDirective(mark{n.place().Span(), n.place().Line()})
}

// atDirective gives a mark the line of the construct whose body holds it, if there is one.
func (n node) atDirective(m mark) mark {
	if line, found := n.module.extra().directives[n.symbol]; found && line.File == n.place().Line().File {
		m.line = line
	}
	return m
}

func (n node) origin() *ast.Origin {
	// A longer name is no path, and would be repeated for every frame.
	const longestPath = 1024
	origin := n.module.Origin(n.mark().line)
	if origin != nil && len(origin.File) > longestPath {
		origin.File = "..." + origin.File[len(origin.File)-longestPath:]
	}
	return origin
}
