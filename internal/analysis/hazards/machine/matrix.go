package machine

import (
	"nvptx-as/internal/analysis/hazards/order"
	"nvptx-as/internal/analysis/hazards/program"
	"nvptx-as/internal/analysis/hazards/shadow"
	"nvptx-as/ptx/decoded"
	"nvptx-as/ptx/isa"
	"nvptx-as/ptx/isa/instr"
)

// rowBytes is the length of a row of the core matrices that wgmma reads.
const rowBytes = 16

// accessRow reads or writes values that are not modelled.
func (m *Machine) accessRow(s *program.Step, p *place, lane int, length uint32, taint shadow.Taint) {
	if s.Effects.Has(instr.Stores) {
		a := m.accessor(lane, shadow.Writes, taint)
		m.fillShared(&a, p, length, nil)
	} else {
		a := m.accessor(lane, shadow.ForOthers, taint)
		m.readShared(&a, p, length)
	}
}

// accessRows takes ldmatrix or stmatrix, in which each of the first lanes names a row.
func (m *Machine) accessRows(s *program.Step, lanes order.Lanes) {
	r, rows := plain(&s.At[0]), 8*s.Repeats
	r.sharedOnly = true
	m.demandSums(s.In, lanes)
	if s.M == 16 && s.N == 16 {
		rows *= 2
	}
	sound, taint := m.resolve(r, lanes&(order.AllLanes>>max(order.WarpSize-rows, 0)))
	for lane := range sound.All() {
		if p := &m.places[lane]; p.space() == isa.Shared {
			m.accessRow(s, p, lane, r.size, taint)
		}
	}
	m.makeUp(s.Out, lanes, mark{})
}

// accessFragment takes wmma.load or wmma.store. Which lane moves what is not specified, so the warp acts as one.
func (m *Machine) accessFragment(s *program.Step, lanes order.Lanes) {
	defer m.makeUp(s.Out, lanes, mark{})
	m.demandSums(s.In, lanes)
	rows, columns := s.M, s.N
	switch s.Op {
	case instr.OpWmmaLoadA:
		columns = s.K
	case instr.OpWmmaLoadB:
		rows = s.K
	default:
	}
	if s.Is(instr.ModCol) {
		rows, columns = columns, rows
	}
	lane, bits, stride := lanes.First(), s.Types[0].Bits(), value{scalar: uint64(columns)}
	if s.Stride() != program.None {
		stride = *m.slot(s.Stride())
	}
	if stride.taint&shadow.Unknown != 0 {
		return
	}
	m.control |= stride.taint & shadow.Doubts
	m.syncLanes(lanes)
	at, length := s.At[0], uint32(columns*bits/8)
	for range rows {
		sound, taint := m.resolve(request{Address: &at, size: length, alignment: 4}, order.Lane(lane))
		if p := &m.places[lane]; sound != 0 && p.space() == isa.Shared {
			m.accessRow(s, p, lane, length, taint)
		}
		at.Offset += int64(uint32(stride.at(lane))) * int64(bits) / 8
	}
	m.syncLanes(lanes)
}

// descriptor is a matrix in shared memory, as wgmma and tcgen05 name it.
type descriptor struct {
	start, leading, stride uint64
	// swizzle is the bytes in a row of the swizzling pattern, or zero.
	swizzle uint64
}

func decodeDescriptor(bits uint64) descriptor {
	field := func(shift int) uint64 { return bits >> shift & 0x3fff << 4 }
	return descriptor{field(0), field(16), field(32), [...]uint64{0, 128, 64, 32}[bits>>62]}
}

// piece returns the address of 16 bytes of a matrix. Its rows run along K, or if it is transposed along M or N.
func (d descriptor) piece(row, column uint64, isTransposed bool) uint64 {
	switch {
	case d.swizzle == 0 && isTransposed:
		return d.start + row/8*d.leading + row%8*rowBytes + column*d.stride
	case d.swizzle == 0:
		return d.start + row/8*d.stride + row%8*rowBytes + column*d.leading
	}
	columns := d.swizzle / rowBytes
	address := d.start + row/8*d.stride + row%8*d.swizzle + column%columns*rowBytes + column/columns*d.leading
	return address ^ address>>3&(d.swizzle-rowBytes)
}

// pieces are some rows and columns of those in a matrix.
type pieces struct {
	firstRow, rows, firstColumn, columns uint64
	isTransposed                         bool
}

// readMatrix records that asynchronous work reads a part of a matrix, by the first word of each piece.
func (m *Machine) readMatrix(s *program.Step, lane int, bits *value, part pieces) {
	if bits.taint&shadow.Unknown != 0 {
		return
	}
	d, a := decodeDescriptor(bits.at(lane)), m.accessor(lane, 0, bits.taint)
	a.Agent = m.rowOf(m.warp, agentOf(s.Async)).Agent(lane)
	v := m.program.Nearest(d.start)
	for row := part.firstRow; row < part.firstRow+part.rows && v != nil; row++ {
		for column := range part.columns {
			offset := d.piece(row, part.firstColumn+column, part.isTransposed) - v.Address
			if offset < m.sizeOf(v) {
				m.readThroughProxy(&a, &place{v, offset, m.warp.block}, 4)
			}
		}
	}
}

func (m *Machine) tensorCore(s *program.Step, lanes order.Lanes) {
	w, here := m.warp, m.site(lanes.First(), 0)
	switch {
	case s.Async == instr.AsyncWgmma:
		m.wgmma(s, lanes)
	case s.Op == instr.OpTcgen05Alloc:
		if p, taint, isSound := m.sharedPlace(plain(&s.At[0]), lanes.First()); isSound {
			a := m.accessor(lanes.First(), shadow.Writes, taint)
			m.fillShared(&a, &p, 4, nil)
			m.syncLanes(lanes)
		}
	case s.Op == instr.OpTcgen05Dealloc:
		for i := range w.block.warps {
			if load := w.block.warps[i].tensorLoad; load.Step != Nowhere {
				m.report(Fault{Kind: TensorUnwaited, At: here, Other: load})
			}
		}
	case s.Async == instr.AsyncTensorLoad:
		w.tensorLoad, w.hasFlights = here, true
		m.makeUp(s.Out, lanes, mark{flight: m.now, origin: origin{step: m.pc + 1}})
	case s.Async == instr.AsyncTensorCore:
		m.readDescribed(s, lanes.First())
	}
}

// readDescribed records the first piece of each matrix that a tcgen05 instruction names by a descriptor.
func (m *Machine) readDescribed(s *program.Step, lane int) {
	const startBits = 0x3fff
	for i, operand := range s.Body.OperandsOf(s.Instruction) {
		// The operands up to the second descriptor are one slot each.
		if i <= 2 && operand.Kind == decoded.Register && operand.Type.Bits() == 64 {
			bits := m.slot(s.In[i])
			start := value{scalar: bits.at(lane) & startBits, mark: bits.mark}
			m.readMatrix(s, lane, &start, pieces{rows: 1, columns: 1})
		}
	}
}

const warpsInGroup = 4

// awaitWgmmas completes all but the latest groups. They are the work of the whole warpgroup,
// so the warp waits until the other three have issued their parts.
func (m *Machine) awaitWgmmas(lanes order.Lanes, latest uint64) (waiting order.Lanes) {
	w := m.warp
	if latest >= uint64(len(w.wgmmaCommits)) {
		return 0
	}
	group, first := len(w.wgmmaCommits)-1-int(latest), w.index/warpsInGroup*warpsInGroup
	var done *order.Clock
	for i := first; i < min(first+warpsInGroup, len(w.block.warps)); i++ {
		if other := &w.block.warps[i]; group < len(other.wgmmaCommits) {
			done = done.With(m.rowOf(other, wgmmas), order.AllLanes, other.wgmmaCommits[group])
		} else if other.live != 0 {
			m.poll(lanes)
			return lanes
		}
	}
	w.landed = w.wgmmaCommits[group]
	w.acquire(lanes, done)
	return 0
}

func (m *Machine) wgmma(s *program.Step, lanes order.Lanes) {
	const rowsOfWarp, fragmentRegisters = 16, 4
	w, lane := m.warp, lanes.First()
	if !w.hasWgmmaFence {
		m.report(Fault{Kind: NoWgmmaFence, At: m.site(lane, 0), Other: nowhere()})
	}
	// Only 16-bit matrices can be transposed, which the last operands tell.
	read := func(bits, transposed program.Slot, first, count uint64) {
		const depth, inPiece = 16, 8 // elements of 16 bits
		part := pieces{firstRow: first, rows: count, columns: depth / inPiece}
		if s.Types[1].Bits() == 16 && m.slot(transposed).scalar != 0 {
			part = pieces{rows: depth, firstColumn: first / inPiece, columns: count / inPiece, isTransposed: true}
		}
		m.readMatrix(s, lane, m.slot(bits), part)
	}
	b := fragmentRegisters
	if s.Body.OperandsOf(s.Instruction)[1].Kind != decoded.Vector {
		b = 1
		read(s.In[0], s.In[len(s.In)-2], uint64(w.index%warpsInGroup*rowsOfWarp), rowsOfWarp)
	}
	read(s.In[min(b, len(s.In)-1)], s.In[len(s.In)-1], 0, uint64(s.N))
	w.hasFlights = true
	w.budget -= s.N / 8
	m.addAsync(s, lanes)
}
