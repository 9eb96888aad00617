package machine

import (
	"encoding/binary"

	"nvptx-as/internal/analysis/hazards/order"
	"nvptx-as/internal/analysis/hazards/shadow"
)

const localPageBytes = 32

// localPage is a few bytes of the local memory of each lane. A taint of zero stands for a byte that was never written.
type localPage [order.WarpSize]struct {
	bytes [localPageBytes + 8]byte
	// known holds the complement of each byte's taint.
	known [localPageBytes + 8]byte
}

// localPages hands out the pages of a run, and keeps them for the next.
type localPages struct {
	all  []*localPage
	used int
}

// localMemory is the local memory of a warp.
type localMemory struct {
	pages map[uint32]*localPage
	last  *localPage
	// lastNumber is that of the last page. The lanes of a warp mostly use the same.
	lastNumber uint32
	// origin is that of the latest undefined value that was stored.
	origin origin
}

// localPage returns the page of an offset, or nil if the run has used up its share of memory.
func (m *Machine) localPage(offset uint32) *localPage {
	const mostPages = 1 << 14
	l, pool, number := &m.warp.local, &m.pages, offset/localPageBytes
	if l.last != nil && l.lastNumber == number {
		return l.last
	}
	if l.pages[number] == nil && pool.used < mostPages {
		if pool.used == len(pool.all) {
			pool.all = append(pool.all, new(localPage))
		}
		if l.pages == nil {
			l.pages = map[uint32]*localPage{}
		}
		*pool.all[pool.used] = localPage{}
		l.pages[number] = pool.all[pool.used]
		pool.used++
	}
	l.last, l.lastNumber = l.pages[number], number
	return l.last
}

func putLow(bytes []byte, size uint8, number uint64) {
	mask := uint64(1)<<(8*size) - 1
	binary.LittleEndian.PutUint64(bytes, binary.LittleEndian.Uint64(bytes)&^mask|number&mask)
}

func (m *Machine) storeLocal(lane int, offset uint32, size uint8, number uint64, taint shadow.Taint) {
	const eachByte = 0x0101010101010101
	if page := m.localPage(offset); page != nil {
		putLow(page[lane].bytes[offset%localPageBytes:], size, number)
		putLow(page[lane].known[offset%localPageBytes:], size, uint64(^taint)*eachByte)
	}
}

func (m *Machine) loadLocal(lane int, offset uint32, size uint8) (number uint64, taint shadow.Taint) {
	page := m.localPage(offset)
	if page == nil {
		return 0, shadow.Unknown
	}
	for _, known := range page[lane].known[offset%localPageBytes:][:size] {
		if known == 0 {
			return 0, shadow.Unknown
		}
		taint |= ^shadow.Taint(known)
	}
	return binary.LittleEndian.Uint64(page[lane].bytes[offset%localPageBytes:]), taint
}
