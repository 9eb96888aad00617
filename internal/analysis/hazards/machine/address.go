package machine

import (
	"math"

	"nvptx-as/internal/analysis/hazards/order"
	"nvptx-as/internal/analysis/hazards/program"
	"nvptx-as/internal/analysis/hazards/shadow"
	"nvptx-as/ptx/isa"
	"nvptx-as/ptx/isa/instr"
)

// place is where one lane's address leads.
type place struct {
	variable *program.Variable // nil in global memory that the host allocated
	offset   uint64            // in the variable, or else the address
	block    *block            // of shared memory
}

func (p *place) space() isa.Space {
	if p.variable == nil {
		return isa.Global
	}
	return p.variable.Space
}

// dense returns the offset in the shared memory of the block or the local memory of the thread.
func (p *place) dense() uint32 { return p.variable.Offset + uint32(p.offset) }

// request is an access before its address is known.
type request struct {
	*program.Address
	size, alignment uint32
	// sharedOnly says that a generic address has to lead to shared memory.
	sharedOnly bool
}

func plain(at *program.Address) request {
	return request{Address: at, size: uint32(at.Bytes), alignment: uint32(at.Bytes)}
}

func (m *Machine) sizeOf(v *program.Variable) uint64 {
	switch {
	case v.IsOpen && v.Space != isa.Shared:
		return math.MaxUint32 >> 8
	case v.IsOpen && m.launch.Shared != nil:
		return min(v.Size, uint64(*m.launch.Shared))
	}
	return v.Size
}

// resolve fills in the places of the lanes whose address is sound, and returns those with the taint of the address.
func (m *Machine) resolve(r request, lanes order.Lanes) (sound order.Lanes, taint shadow.Taint) {
	base := m.slot(r.Base)
	m.demand(base, lanes)
	m.hasVariables, m.hasShared = false, false
	if base.taint&shadow.Unknown != 0 {
		return 0, base.taint
	}
	width := uint64(math.MaxUint64)
	if r.IsNarrow {
		width = math.MaxUint32
	}
	// Most lanes stay in the variable of the lane before, which begins at origin.
	// It takes a span of addresses from start on.
	var last place
	var origin, start, span uint64
	for rest := lanes; rest != 0; rest &= rest - 1 {
		lane := rest.First()
		address := (base.at(lane) + uint64(r.Offset)) & width
		if address-start >= span || address&uint64(r.alignment-1) != 0 {
			found, isSound := m.locate(r, address, lane, base.taint)
			if !isSound {
				continue
			}
			last, origin = found, address-found.offset
			start, span = m.spanOf(found, r.size, origin)
			m.hasVariables = m.hasVariables || found.variable != nil
			m.hasShared = m.hasShared || found.space() == isa.Shared
		}
		m.places[lane] = place{last.variable, address - origin, last.block}
		sound |= order.Lane(lane)
	}
	if m.hasShared {
		m.result.Doubts |= base.taint | m.control
	}
	return sound, base.taint
}

// spanOf returns the addresses at which an access lies in the same variable as a place, or likewise in none.
func (m *Machine) spanOf(p place, size uint32, origin uint64) (start, span uint64) {
	switch {
	case p.variable != nil:
		return origin, m.sizeOf(p.variable) - uint64(size) + 1
	case p.offset >= program.Allocated:
		return program.Allocated, math.MaxInt64
	}
	return 0, 0
}

// decodedAddress is what the bits of an address tell.
type decodedAddress struct {
	// found is the space that it was made for, and inner the address in that space or behind the window.
	found isa.Space
	inner uint64
	// rank is one more than that of the block whose shared memory it names, or zero for the thread's own.
	rank int
}

func (m *Machine) decodeAddress(address uint64, wanted isa.Space) decodedAddress {
	d := decodedAddress{found: program.SpaceOf(address), inner: address}
	isCutGeneric := program.SpaceOf(program.Window&^math.MaxUint32|address) == isa.Generic
	if d.found == isa.Generic || wanted != isa.Global && isCutGeneric {
		d.found, d.inner = isa.Generic, uint64(uint32(address-program.Window))
	}
	if program.SpaceOf(d.inner) == isa.Shared && m.program.NamesOtherBlocks {
		d.rank, d.inner = int(d.inner>>program.RankShift), d.inner&(1<<program.RankShift-1)
	}
	return d
}

// locate returns the place of one address, or reports what is wrong with it.
func (m *Machine) locate(r request, address uint64, lane int, taint shadow.Taint) (p place, isSound bool) {
	d, isLocated := m.decodeAddress(address, r.Space), taint&shadow.Located != 0
	p = place{offset: address, block: m.warp.block}
	if isLocated && d.inner < program.Allocated {
		p.variable = m.program.Nearest(d.inner)
	}
	if p.variable != nil {
		p.offset = d.inner - p.variable.Address
	}
	if p.variable != nil && d.rank > len(m.blocks) && m.holds(p, r.size) {
		m.cut(program.UndeclaredCluster)
		return p, false
	}
	if isLocated && d.rank > 0 && d.rank <= len(m.blocks) {
		p.block = m.blocks[d.rank-1]
	}
	fault := Fault{
		At: m.site(lane, taint), Other: nowhere(), Found: d.found,
		Place: Place{Variable: p.variable, Offset: int64(p.offset), Size: r.size, Space: r.Space},
	}
	if r.Access.Writes() {
		fault.At.Mode = shadow.Writes
	}
	isAnywhere := r.Space == isa.Generic || r.Space == isa.Global
	isPointer := !isLocated && d.found == isa.Global && program.IsCutPointer(address)
	switch {
	case isPointer && (!isAnywhere || r.sharedOnly):
		fault.Kind = WrongSpace
	case !isAnywhere && (!isLocated || address >= program.Allocated && address <= math.MaxInt64):
		return p, false // an absolute address, which only the hardware can place, or an offset taken for a pointer
	case p.variable == nil && !isAnywhere:
		fault.Kind = OutOfBounds
	case p.variable != nil && !m.holds(p, r.size):
		fault.Kind, fault.Expected = OutOfBounds, int64(m.sizeOf(p.variable))
	case p.variable != nil && !r.reaches(d.found, p.space()):
		fault.Kind = WrongSpace
	case address&uint64(r.alignment-1) != 0:
		fault.Kind, fault.Expected = Misaligned, int64(r.alignment)
	default:
		return p, true
	}
	m.report(fault)
	// What the host allocated is made up at any address, and two loads of one word have to agree.
	return p, fault.Kind == Misaligned && p.variable == nil
}

func (m *Machine) holds(p place, size uint32) bool {
	return p.offset < m.sizeOf(p.variable) && p.offset+uint64(size) <= m.sizeOf(p.variable)
}

// reaches reports whether the access works on a variable in a space, through an address that was made for another.
func (r request) reaches(found, space isa.Space) bool {
	switch {
	case r.sharedOnly && space != isa.Shared, r.Access == instr.Atomic && space == isa.Local,
		r.Access.Writes() && (space == isa.Const || space == isa.Param):
		return false
	case r.Space == isa.Generic:
		return found == isa.Generic || found == isa.Global
	case r.Space == isa.Param || r.Space == isa.Local:
		return found == isa.Param || found == isa.Local
	}
	return found == r.Space
}
