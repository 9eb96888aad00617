package program

import (
	"encoding/binary"
	"slices"
	"sort"

	"nvptx-as/ptx/isa"
)

// Each state space has a range of addresses to itself, and variables lie far apart.
// So the value of an address tells its space, and whether it has left its variable.
const (
	RankShift   = 24 // above a shared address: zero, or one more than the rank of another block
	localStart  = 0x1000_0000
	constStart  = 0x2000_0000
	paramStart  = 0x3000_0000
	spacesLimit = 0x4000_0000
	// Window turns an address of those spaces into a generic one. Its low half is not zero,
	// so that a generic address can still be told after it was cut to 32 bits.
	Window      = 0x7000_0000_0000 | spacesLimit
	globalStart = 1<<39 | pointerLow
	// Allocated is below the memory that the host allocates, and above all variables.
	Allocated  = 1 << 47
	pointerLow = 0xc000_0000

	// MostShared is the shared memory of a block on the largest GPUs.
	MostShared = 227 << 10
)

// Pointer returns the nth made-up address in global memory.
func Pointer(n uint64) uint64 { return (1+n%1024)<<33 | 1<<48 | pointerLow }

// IsCutPointer reports whether an address may be the low half of a global one.
func IsCutPointer(address uint64) bool { return uint32(address)>>28 == pointerLow>>28 }

// SpaceOf returns the space that an address was made for. That is [isa.Generic] for one in the Window.
func SpaceOf(address uint64) isa.Space {
	switch {
	case address < spacesLimit:
		return [...]isa.Space{isa.Shared, isa.Local, isa.Const, isa.Param}[address/localStart]
	case address-Window < spacesLimit:
		return isa.Generic
	}
	return isa.Global
}

// Variable is a variable with its place.
type Variable struct {
	Name    string
	Space   isa.Space
	Address uint64
	Size    uint64
	// Offset is its place among the variables of its space, if they lie side by side; of a parameter, its position.
	Offset uint32
	// IsOpen says that the length is not declared. For shared memory, the launch sets it.
	IsOpen   bool
	IsArray  bool
	IsDouble bool
	Initial  []byte
}

// IsMember reports whether a load of some bytes from a parameter takes a part of a structure.
// Compilers also load a part of a number, where they need no more of it.
func (v *Variable) IsMember(size uint8) bool { return v.IsArray && v.Size != uint64(size) }

// InitialValue returns up to 8 bytes of the initial value.
func (v *Variable) InitialValue(offset, size uint64) uint64 {
	var word [8]byte
	copy(word[:size], v.Initial[min(offset, uint64(len(v.Initial))):])
	return binary.LittleEndian.Uint64(word[:])
}

// Memory is the variables of a program.
type Memory struct {
	// Variables are in the order of their addresses.
	Variables []*Variable
	// StaticShared counts the bytes of the shared variables whose length is declared.
	StaticShared uint32
	// SharedSize is what the offsets of shared variables stay below.
	SharedSize uint32
	// Grain is the base-2 logarithm of the shortest access that may be to shared memory, and at most 2.
	Grain uint8
}

// Nearest returns the variable of an address' space that is closest to it, or nil.
func (m *Memory) Nearest(address uint64) *Variable {
	i := sort.Search(len(m.Variables), func(i int) bool { return m.Variables[i].Address > address })
	var nearest *Variable
	for _, v := range m.Variables[max(i-1, 0):min(i+1, len(m.Variables))] {
		if v.Space != SpaceOf(address) {
			continue
		}
		// An index more often runs over the end than before the start.
		if nearest == nil || address >= nearest.Address+nearest.Size &&
			(v.Address-address)*8 < address-nearest.Address-nearest.Size {
			nearest = v
		}
	}
	return nearest
}

func roundUp(n, unit uint64) uint64 { return (n + unit - 1) / unit * unit }

// layOut gives the variables their places, and reports whether they fit.
// A matrix descriptor has only 18 bits for a shared address, so with isCompact those lie closer.
func (m *Memory) layOut(isCompact bool) bool {
	const alignment = 1 << 10 // enough for every swizzling mode
	const widestAccess = 32   // which has to be aligned in the offsets too
	sharedGap := uint64(64 << 10)
	if isCompact || len(m.Variables) > 128 {
		sharedGap = alignment
	}
	// The open array comes last, as it does on the GPU.
	sort.SliceStable(m.Variables, func(i, j int) bool { return !m.Variables[i].IsOpen && m.Variables[j].IsOpen })
	for _, region := range [...]struct {
		space             isa.Space
		start, limit, gap uint64
	}{
		{isa.Shared, 0, 1 << RankShift, sharedGap}, {isa.Local, localStart, constStart, 16 << 10},
		{isa.Const, constStart, paramStart, 64 << 10}, {isa.Param, paramStart, spacesLimit, 4 << 10},
		{isa.Global, globalStart, 1 << 46, 1 << 33},
	} {
		next, offset := region.start, uint64(0)
		for _, v := range m.Variables {
			if v.Space != region.space {
				continue
			}
			v.Address = roundUp(next+region.gap, alignment)
			next = v.Address + v.Size
			if v.Size > region.limit || next > region.limit {
				return false
			}
			if v.Space != isa.Param {
				v.Offset, offset = uint32(offset), offset+roundUp(v.Size, widestAccess)
			}
			if v.Space == isa.Shared {
				m.SharedSize = uint32(offset)
				m.StaticShared += uint32(v.declaredSize())
			}
		}
	}
	slices.SortFunc(m.Variables, func(a, b *Variable) int { return int(int64(a.Address - b.Address)) })
	return m.SharedSize <= 3*MostShared
}

func (v *Variable) declaredSize() uint64 {
	if v.IsOpen {
		return 0
	}
	return v.Size
}
