// Package stack works out how much of each GPU stack the kernels of a program need.
//
// A [Scanner] reduces a module to its frames and calls. [Link] joins modules into a call graph, and
// [Program.Analyse] finds the deepest paths. Native frames are estimates until [Module.SetFrames]
// has those of ptxas. Time and memory are linear in the input.
package stack

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"nvptx-as/diag"
	"nvptx-as/internal/analysis/gcc"
	"nvptx-as/internal/analysis/symbols"
	"nvptx-as/internal/base/bulk"
	"nvptx-as/internal/base/graph"
	"nvptx-as/internal/base/wording"
	"nvptx-as/ptx/ast"
)

// Module is what the analysis keeps of a module.
type Module struct {
	*symbols.Module
	// sizesOf goes by symbol. Only a function that could be decoded has sizes.
	sizesOf []uint32 // in sizes, or zero
	*Tables
	// These two are nil if they would be empty. A program may have a module for every hundred bytes.
	sites  *siteTable
	extras *extras

	library      library
	createsTasks bool
	// isUnderstood is false if something was passed over that no one function accounts for.
	isUnderstood bool
	// otherSites counts those that are no direct calls.
	otherSites uint32
}

// A siteTable holds the edges of all bodies and regions of a module.
type siteTable struct {
	// A tiny module has these in its Tables.
	*bulk.Runs[site]
	// ofSymbol has those outside simd regions.
	ofSymbol []bulk.Run
}

// sitesOf returns those of a function, outside its simd regions.
func (m *Module) sitesOf(symbol uint32) []site {
	if m.sites == nil {
		return nil
	}
	return m.sites.At(m.sites.ofSymbol[symbol])
}

// extras are what few modules have.
type extras struct {
	// directives has the lines of the constructs that GCC has made functions of, by symbol.
	directives map[uint32]symbols.Line
	// measuredBy names the ptxas that the native frames are from, if any.
	measuredBy string
}

// extra returns the extras to read, and withExtras to change.
func (m *Module) extra() extras {
	if m.extras == nil {
		return extras{}
	}
	return *m.extras
}

func (m *Module) withExtras() *extras {
	if m.extras == nil {
		m.extras = &extras{directives: map[uint32]symbols.Line{}}
	}
	return m.extras
}

// Tables hold the parts of modules, which share them as they do [symbols.Tables]. The zero value is empty.
type Tables struct {
	sizes     bulk.Shared[sizes]
	tinySites bulk.Runs[site]
	// These are what some sites stand for.
	marks     []mark
	regions   []region
	handovers []handoverPair
}

// sizes are those of the frames of a body. Many have the same, and share them.
type sizes struct {
	// local is the size of the .local variables, and soft that of the frame on the soft stack.
	local, soft uint64
	// native is the whole native frame. If it is an estimate, it may be too low by margin.
	native uint64
	margin uint32
	// allocated is the size of the largest alloca of a constant size, which is no part of the frame.
	allocated uint32
	// The paddings are the most that aligning each frame can add.
	localPadding, softPadding uint32
}

type siteKind uint8

const (
	directCall      siteKind = iota // target is a symbol
	listedCall                      // target is that of a symbols.ListCall
	pointerCall                     // target is that of a symbols.PointerCall
	handover                        // target indexes Tables.handovers
	unknownHandover                 // target is a function of libgomp, which calls a body that is not known
	simdRegion                      // target indexes Tables.regions

	// For the rest, target indexes Tables.marks.
	nativeAlloca
	softAlloca
	unknownStatement
)

// A site is a place at which a function takes more stack than its frame.
type site struct {
	target uint32
	kind   siteKind
	chance chance
}

// A handoverPair is a function of libgomp, and the body that it calls.
type handoverPair struct{ taker, body uint32 }

// A mark is the place of an instruction.
type mark struct {
	span diag.Span
	line symbols.Line
}

// A region is the part of a function in which each lane has a soft stack of its own.
type region struct {
	gcc.LaneStack
	mark
	sites bulk.Run
}

// SetFrames replaces the estimates with the frames that a ptxas reports, by name.
// It fails if one is missing that ptxas cannot have inlined.
func (m *Module) SetFrames(frames map[string]uint64, measuredBy string) error {
	const separateCompilation = 31 // before this version, all callees are part of the kernel
	measured := slices.Clone(m.sizesOf)
	for place := range m.Places {
		number, s := &measured[place.Index], place.Symbol()
		if *number == 0 {
			continue
		}
		native, isListed := frames[place.Name()]
		isKept := s.Kind == symbols.Kernel || s.Linkage != ast.Static && m.Header.Version >= separateCompilation
		if isKept && !isListed {
			return fmt.Errorf("%s reports no frame for %s", measuredBy, wording.Quote(place.Name()))
		}
		exact := *m.sizes.At(*number)
		exact.native, exact.margin = native, 0
		*number = m.sizes.Add(exact)
	}
	m.sizesOf, m.withExtras().measuredBy = measured, measuredBy
	return nil
}

// Sizes stop at maxBytes instead of wrapping around.
const maxBytes = math.MaxInt64

func sum(a, b uint64) uint64 { return graph.Add(a, b) }

func difference(a, b uint64) uint64 { return a - min(a, b) }

func product(a, b uint64) uint64 {
	if high, low := bits.Mul64(a, b); high == 0 {
		return min(low, maxBytes)
	}
	return maxBytes
}

func roundUp(n, multiple uint64) uint64 { return sum(n, (multiple-n%multiple)%multiple) }

func narrow(n uint64) uint32 { return uint32(min(n, math.MaxUint32)) }
