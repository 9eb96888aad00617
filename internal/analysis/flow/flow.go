// Package flow is the control flow of a decoded function body: its blocks and, on demand,
// the liveness of registers and post-dominators. Time and memory are linear in the size of the body.
package flow

import (
	"slices"

	"nvptx-as/internal/base/bulk"
	"nvptx-as/ptx/decoded"
	"nvptx-as/ptx/isa/instr"
)

// HugeBody is from how many instructions on the memory for one analysis is worth giving back before the next.
const HugeBody = 1 << 17

// Graph is the basic blocks of a body. Block 0 is the entry.
type Graph struct {
	Body *decoded.Body
	// Blocks has the range of instructions of each block, in the order of the text. Empty blocks follow:
	// Exit, and one for each entry of the tables of brx.idx, so that many branches can share their edges.
	Blocks []decoded.Range
	// Exit follows ret, exit and the last instruction. Nothing follows a trap or a call that does not return.
	Exit uint32

	blockOf                  []uint32 // by instruction
	successors, predecessors lists

	// The rest is only kept for its memory.
	edges      []edge
	solver     solver
	dominators []uint32
}

// New returns the graph of a body. An instruction that was not understood is taken to lead to the next.
func New(body *decoded.Body) *Graph {
	g := new(Graph)
	g.Reset(body)
	return g
}

// Reset makes g the graph of another body, in the memory that it has.
func (g *Graph) Reset(body *decoded.Body) {
	g.Body = body
	g.findBlocks()
	g.edges = g.findEdges()
	g.successors.group(len(g.Blocks), g.edges, func(e edge) (uint32, uint32) { return e.from, e.to })
	g.predecessors.group(len(g.Blocks), g.edges, func(e edge) (uint32, uint32) { return e.to, e.from })
}

// BlockOf returns the block that holds an instruction, and Exit for the index just past the last one.
func (g *Graph) BlockOf(instruction uint32) uint32 { return g.blockOf[instruction] }

// Successors returns the blocks that can come right after one, perhaps with repeats.
func (g *Graph) Successors(block uint32) []uint32 { return g.successors.at(block) }

// Predecessors returns the blocks that can come right before one, perhaps with repeats.
func (g *Graph) Predecessors(block uint32) []uint32 { return g.predecessors.at(block) }

// Reachable says for each block whether a path leads there from one of the given blocks, which count themselves.
func (g *Graph) Reachable(from ...uint32) []bool {
	reached, pending := make([]bool, len(g.Blocks)), slices.Clone(from)
	for len(pending) > 0 {
		block := pop(&pending)
		if !reached[block] {
			reached[block], pending = true, append(pending, g.Successors(block)...)
		}
	}
	return reached
}

// EndsBlock reports whether an instruction may lead anywhere but to the next.
func EndsBlock(in *decoded.Instruction) bool {
	switch in.Op {
	case instr.OpBra, instr.OpBrxIdx, instr.OpRet, instr.OpExit, instr.OpTrap:
		return true
	default:
		return in.NoReturn
	}
}

func (g *Graph) findBlocks() {
	b := g.Body
	// At first blockOf only marks the instructions that start a block.
	g.Blocks, g.blockOf = g.Blocks[:0], bulk.Zeroed(g.blockOf, len(b.Instructions)+1)
	g.blockOf[0], g.blockOf[len(b.Instructions)] = 1, 1
	for i := range b.Instructions {
		if EndsBlock(&b.Instructions[i]) {
			g.blockOf[i+1] = 1
		}
	}
	for i := range b.Operands {
		if op := &b.Operands[i]; op.Kind == decoded.Label {
			g.blockOf[op.Index] = 1
		}
	}
	for i := range uint32(len(g.blockOf)) {
		if g.blockOf[i] != 0 {
			g.Blocks = bulk.Append(g.Blocks, decoded.Range{First: i})
		}
		g.Exit = uint32(len(g.Blocks) - 1)
		g.blockOf[i], g.Blocks[g.Exit].Limit = g.Exit, min(i+1, uint32(len(b.Instructions)))
	}
}

type edge struct{ from, to uint32 }

func (g *Graph) findEdges() []edge {
	b, edges := g.Body, bulk.Reserve(g.edges, 2*len(g.Blocks))
	entries := map[uint32]uint32{}
	for block := range g.Exit {
		last := &b.Instructions[g.Blocks[block].Limit-1]
		if last.IsGuarded || !EndsBlock(last) {
			edges = append(edges, edge{block, block + 1})
		}
		switch last.Op {
		case instr.OpBra:
			edges = append(edges, edge{block, g.blockOf[b.OperandsOf(last)[0].Index]})
		case instr.OpRet, instr.OpExit:
			edges = append(edges, edge{block, g.Exit})
		case instr.OpBrxIdx:
			edges = g.addTable(edges, block, &b.OperandsOf(last)[1], entries)
		default:
		}
	}
	return edges
}

// addTable leads a block to the last entry of a table. The block of each entry leads to its label
// and to the entry before it. entries has those that exist, by their place among the operands.
func (g *Graph) addTable(edges []edge, from uint32, table *decoded.Operand, entries map[uint32]uint32) []edge {
	for i, entry := range slices.Backward(g.Body.Parts(table)) {
		place := table.Index + uint32(i)
		if block, found := entries[place]; found {
			return append(edges, edge{from, block})
		}
		block := uint32(len(g.Blocks))
		entries[place], g.Blocks = block, append(g.Blocks, g.Blocks[g.Exit])
		edges, from = append(edges, edge{from, block}), block
		if entry.Kind == decoded.Table {
			edges = g.addTable(edges, block, &entry, entries)
		} else {
			edges = append(edges, edge{block, g.blockOf[entry.Index]})
		}
	}
	return edges
}
