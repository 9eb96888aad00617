package stack

import (
	"cmp"
	"slices"
	"sync"

	"nvptx-as/internal/analysis/flow"
	"nvptx-as/internal/analysis/gcc"
	"nvptx-as/internal/analysis/symbols"
	"nvptx-as/internal/base/bulk"
	"nvptx-as/ptx/ast"
	"nvptx-as/ptx/decoded"
	"nvptx-as/ptx/isa"
	"nvptx-as/ptx/isa/instr"
	"nvptx-as/verify"
)

// nativeAlignment is the alignment that the native stack has anyway.
const nativeAlignment = 8

// Scanner reads the frames and calls of one module while the verifier checks it.
type Scanner struct {
	mutex         sync.Mutex
	module        *Module
	textSize      int
	firstHandover int
	unknown       int // statements that were not understood
}

// Start makes s the scanner for a module, and returns it.
func (s *Scanner) Start(file *ast.File, tables *Tables) *Scanner {
	m := &Module{sizesOf: make([]uint32, file.MostGlobals()), Tables: tables}
	*s = Scanner{module: m, textSize: len(file.Source.Text), firstHandover: len(tables.handovers)}
	return s
}

func (s *Scanner) newSiteTable() *siteTable {
	// Sites of its own can be freed once the module is linked, but take some room even if they are few.
	const tiny = 1 << 10
	table := &siteTable{&s.module.tinySites, make([]bulk.Run, len(s.module.sizesOf))}
	if s.textSize > tiny {
		table.Runs = new(bulk.Runs[site])
	}
	return table
}

// readers keeps the buffers of one body for the next.
var readers sync.Pool

// AddBody is for [verify.Options.EachBody]. It may be called by several goroutines.
func (s *Scanner) AddBody(b *decoded.Body) {
	r, isSpare := readers.Get().(*bodyReader)
	if !isSpare {
		r = &bodyReader{flow: new(flow.Graph), course: new(course)}
	}
	r.Body = b
	frames, directive := r.read(), gcc.AtDirective(b)

	s.mutex.Lock()
	m := s.module
	m.sizesOf[b.Symbol], s.unknown = m.sizes.Add(frames), s.unknown+r.unknown
	if m.sites == nil && len(r.sites) > 0 {
		m.sites = s.newSiteTable()
	}
	m.addSites(r)
	if directive != nil {
		m.withExtras().directives[b.Symbol] = symbols.LineOf(b, directive)
	}
	s.mutex.Unlock()

	// The buffers for a huge body would stay beside those of the next analysis.
	if len(b.Instructions) < flow.HugeBody {
		r.forget()
		readers.Put(r)
	}
}

// addSites gives a body and its regions their sites, which are sorted by region.
func (m *Module) addSites(r *bodyReader) {
	firstMark, firstRegion := uint32(len(m.marks)), uint32(len(m.regions))
	m.marks, m.regions = append(m.marks, r.marks...), append(m.regions, r.regions...)
	r.run = bulk.Reserve(r.run, len(r.sites))
	for i, at := range r.sites {
		switch {
		case at.kind == handover:
			at.target, m.handovers = uint32(len(m.handovers)), append(m.handovers, handoverPair{at.target, at.body})
		case at.kind == simdRegion:
			at.target += firstRegion
		case at.kind > simdRegion:
			at.target += firstMark
		}
		if at.kind != directCall {
			m.otherSites++
		}
		r.run = append(r.run, at.site)
		if i+1 < len(r.sites) && r.sites[i+1].region == at.region {
			continue
		}
		owner := &m.sites.ofSymbol[r.Symbol]
		if at.region != 0 {
			owner = &m.regions[firstRegion+at.region-1].sites
		}
		*owner = m.sites.Move(&r.run)
	}
}

// Module returns the module, once the verifier is done with it.
func (s *Scanner) Module(outline *symbols.Module, info *verify.Info) *Module {
	m := s.module
	m.Module, m.isUnderstood = outline, info.Unchecked <= s.unknown
	m.createsTasks = slices.ContainsFunc(m.handovers[s.firstHandover:], func(h handoverPair) bool {
		return gcc.CreatesTask(m.Name(h.taker))
	})
	return m
}

// A placedSite is a site while its function is read.
type placedSite struct {
	site
	region uint32 // one more than its number in the function, or zero
	body   uint32 // of a handover, whose target is still the function of libgomp
}

// A bodyReader reads one function.
type bodyReader struct {
	*decoded.Body
	// flow and course are worked out on demand.
	flow               *flow.Graph
	course             *course
	hasFlow, hasCourse bool
	// calls lists the instructions that are calls.
	calls []uint32
	// straight is how many instructions at the start are known to lead to the next and nowhere else.
	straight uint32
	// regionOf has the placedSite.region of each instruction. It may be nil.
	regionOf []uint32
	values   []value // by register

	sites   []placedSite
	marks   []mark
	regions []region
	unknown int
	// run is the sites of the body or of one region, on their way into the module.
	run []site
}

// forget keeps only the memory, for the next function.
func (r *bodyReader) forget() {
	r.flow.Body = nil
	*r = bodyReader{
		flow: r.flow, course: r.course, calls: r.calls[:0], values: r.values, sites: r.sites[:0], run: r.run,
	}
}

// graph returns the control flow, which most functions without calls do not need.
func (r *bodyReader) graph() *flow.Graph {
	if !r.hasFlow {
		r.flow.Reset(r.Body)
		r.hasFlow = true
	}
	return r.flow
}

func (r *bodyReader) read() sizes {
	calls := symbols.RoomForCalls(r.Body)
	r.calls, r.sites = bulk.Reserve(r.calls, calls), bulk.Reserve(r.sites, calls)
	soft := gcc.SoftFrameOf(r.Body)
	fn := sizes{soft: soft.Size, softPadding: narrow(soft.Padding)}
	var laidOut uint64
	fn.local, laidOut, fn.localPadding = r.locals()
	if fn.local > 0 {
		r.findRegions()
	}
	var addresses addressTracker
	var hasAlloca bool
	for i := range uint32(len(r.Instructions)) {
		switch in := &r.Instructions[i]; {
		case in.IsUnknown:
			r.unknown++
			if r.unknown == 1 {
				r.addMarked(i, unknownStatement)
			}
		case in.Op == instr.OpCall:
			r.addCall(i, &addresses)
		case in.Op == instr.OpMov, in.Op == instr.OpSt:
			r.follow(i, &addresses)
		case in.Op == instr.OpAlloca:
			if size := &r.OperandsOf(in)[1]; size.Kind == decoded.Int {
				fn.allocated = max(fn.allocated, narrow(uint64(size.Value)))
			}
			if !hasAlloca {
				hasAlloca = true
				r.addMarked(i, nativeAlloca)
			}
		case in == soft.Alloca:
			r.addMarked(i, softAlloca)
		}
	}
	r.handOverTheRest(&addresses)
	r.groupSites()

	saves, margin := r.estimateSaves()
	fn.native, fn.margin = sum(laidOut, saves), narrow(margin)
	if r.IsKernel {
		fn.native = roundUp(fn.native, uint64(fn.localPadding)+nativeAlignment)
	} else {
		fn.native = sum(fn.native, uint64(fn.localPadding))
	}
	return fn
}

// locals adds up the .local variables, without and with the holes that unusual alignments
// leave between them. Those of two blocks side by side may share their memory.
func (r *bodyReader) locals() (size, laidOut uint64, padding uint32) {
	const usualAlignment = 16
	isLocal := func(v decoded.VariableInfo) bool { return v.Space == isa.Local && v.Place == decoded.InBody }
	if !slices.ContainsFunc(r.Variables, isLocal) {
		return 0, 0, 0
	}
	var holes uint64
	ends := make([]uint64, len(r.Variables))
	for i, v := range r.Variables {
		if v.Place == decoded.InBody && v.Enclosing != decoded.None {
			ends[i] = ends[v.Enclosing]
		}
		if isLocal(v) {
			ends[i] = sum(ends[i], v.Size)
			padding = max(padding, narrow(difference(v.Alignment(), nativeAlignment)))
			if v.Alignment() > usualAlignment {
				holes = sum(holes, roundUp(v.Size, v.Alignment())-v.Size)
			}
		}
	}
	size = slices.Max(ends)
	return size, sum(size, holes), padding
}

func (r *bodyReader) markOf(instruction uint32) mark {
	in := &r.Instructions[instruction]
	return mark{in.Span, symbols.LineOf(r.Body, in)}
}

func (r *bodyReader) siteAt(instruction uint32, kind siteKind, target uint32) placedSite {
	s := placedSite{site: site{kind: kind, target: target, chance: r.chanceOf(instruction)}}
	if r.regionOf != nil {
		s.region = r.regionOf[instruction]
	}
	return s
}

func (r *bodyReader) addMarked(instruction uint32, kind siteKind) {
	r.sites = append(r.sites, r.siteAt(instruction, kind, uint32(len(r.marks))))
	r.marks = append(r.marks, r.markOf(instruction))
}

func (r *bodyReader) addCall(instruction uint32, addresses *addressTracker) {
	in := &r.Instructions[instruction]
	ref := symbols.CalleeOf(r.Body, in)
	s := r.siteAt(instruction, siteKindOf(ref), ref.Target)
	r.calls = append(r.calls, instruction)
	if len(r.sites) == 0 || r.sites[len(r.sites)-1] != s {
		r.sites = append(r.sites, s)
	}
	if call := r.Call(in); s.kind == directCall && gcc.TakesBody(r.Text(call.Callee.Span())) {
		r.handOver(s, call.Arguments, addresses)
	}
}

func siteKindOf(call symbols.Ref) siteKind {
	switch call.Kind {
	case symbols.ListCall:
		return listedCall
	case symbols.PointerCall:
		return pointerCall
	default:
		return directCall
	}
}

// groupSites puts the sites of each region together. Of those that are alike, it keeps the surest.
func (r *bodyReader) groupSites() {
	compare := func(a, b placedSite) int {
		return cmp.Or(cmp.Compare(a.region, b.region), cmp.Compare(a.kind, b.kind),
			cmp.Compare(a.target, b.target), cmp.Compare(a.body, b.body))
	}
	slices.SortFunc(r.sites, func(a, b placedSite) int {
		return cmp.Or(compare(a, b), cmp.Compare(b.chance, a.chance))
	})
	r.sites = slices.CompactFunc(r.sites, func(a, b placedSite) bool { return compare(a, b) == 0 })
}
