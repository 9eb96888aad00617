package machine

import (
	"nvptx-as/internal/analysis/hazards/order"
	"nvptx-as/internal/analysis/hazards/program"
	"nvptx-as/internal/analysis/hazards/shadow"
	"nvptx-as/ptx/isa"
)

// Kind says what went wrong. The comments tell which fields of a [Fault] hold, besides At.
type Kind uint8

// The kinds of fault.
const (
	Race      Kind = iota // Other came first; Place
	WarpRace              // the same, between two lanes of one warp
	AsyncRace             // the same; Other is asynchronous work
	Unfenced              // At reads through the async proxy what Other wrote; Place
	Outlived              // At accesses the Place of another block, whose last thread ends at Other

	InFlight       // At reads a register that the wgmma at Other has yet to write
	NoWgmmaFence   // At is a warp's first wgmma
	TensorUnwaited // At frees the tensor memory that the tcgen05.ld at Other reads

	SplitWarp      // two lanes of a warp are at different aligned barriers
	OutOfStep      // Other's thread passed its barrier together with At's, which comes to that one later
	SkippedBarrier // Other's thread went around the barrier, and made an access behind it
	LeftLoop       // Other's thread ended after the barrier there, and the others come round to one in the same loop
	StuckBarrier   // Expected threads, of which Actual come; Other, if any, is where one more waits
	StuckMbarrier  // Expected arrivals and Actual bytes are missing; Place
	Spins          // At closes a loop that waits for shared memory to change
	UnsetMbarrier  // Place

	NotInMask   // Mask
	AbsentLane  // Other's thread is in the Mask, but waits elsewhere
	AbsentValue // At uses what the shuffle at Other read from a lane that took no part

	OutOfBounds // Place; Expected is the size of the variable
	Misaligned  // Place; Expected is the alignment
	WrongSpace  // Place; Found is the space that the address was made for
	Unset       // At uses a value that goes back to the unset Register, which Other reads
	UnsetCarry  // the same for the carry
)

// Nowhere is the step of a [Site] that does not exist.
const Nowhere = -1

// Site is a step as one thread took it.
type Site struct {
	Step int32
	// Thread counts through the blocks of the cluster. It is Nowhere for a copy that reports to an mbarrier.
	Thread int
	Mode   shadow.Mode
	Taint  shadow.Taint
}

// Place is some bytes of memory.
type Place struct {
	Variable *program.Variable // nil if none is near
	Offset   int64
	Size     uint32
	Space    isa.Space // that the instruction needs
}

// Fault is something that went wrong in a run.
type Fault struct {
	Kind      Kind
	At, Other Site
	Place
	Found            isa.Space
	Register         program.Slot
	Mask             order.Lanes
	Expected, Actual int64
	Extent
}

// Endless is the [Extent.Farthest] of an overflow that came near another variable.
const Endless = 1 << 40

// Extent sums up all the times that a run met a fault.
type Extent struct {
	Count uint32
	// Farthest is the highest offset, and Thread the lowest thread.
	Farthest int64
	Thread   int
	// Meetings counts the barriers that had opened before the first time.
	Meetings uint32
	// IsPast says that the run went on for long after the last time.
	IsPast bool
}

// Key tells faults apart, whichever threads meet them and in whichever order.
type Key struct {
	Kind        Kind
	First, Last int32
}

// Key returns what f has in common with the same fault in another run.
func (f *Fault) Key() Key {
	return Key{f.Kind, min(f.At.Step, f.Other.Step), max(f.At.Step, f.Other.Step)}
}

// Doubts returns the made-up inputs that f depends on.
func (f *Fault) Doubts() shadow.Taint { return (f.At.Taint | f.Other.Taint) & shadow.Doubts }

// IsOfTwoStores reports whether both accesses of a race write.
func (f *Fault) IsOfTwoStores() bool { return f.At.Mode&f.Other.Mode&shadow.Writes != 0 }

// Steps returns the one or two that f is about.
func (f *Fault) Steps() []int32 {
	if f.Other.Step != Nowhere {
		return []int32{f.At.Step, f.Other.Step}
	}
	return []int32{f.At.Step}
}

// Ending is how a run ended.
type Ending uint8

// The endings.
const (
	Finished Ending = iota
	Stuck           // no thread could go on
	Cut             // by the budget or an obstacle
	Refused         // the kernel trapped on its launch or its arguments
)

// Result is the outcome of a run.
type Result struct {
	Faults   []Fault
	Ending   Ending
	Obstacle program.Obstacle
	// Visits says for each step how often threads took it.
	Visits []uint32
	// WasIdle says for each step whether some store of it left shared memory as it was, which hides a race.
	WasIdle []bool
	// Footprints are by step, for loads and stores. They are nil if the run was brief or made none in shared memory.
	Footprints []Footprint
	// Doubts are the inputs that bore on the accesses to variables, or on whether threads met.
	Doubts shadow.Taint
	// ReadsArguments says that a parameter that is no pointer was made up.
	ReadsArguments bool
	// RowsOverlap says that the block is larger than the [program.Step.Room] of some store.
	RowsOverlap bool
	Usage       shadow.Usage
	// Meetings counts the barriers that opened.
	Meetings uint32
	// Work counts the steps of all warps.
	Work int
}

// mostFaults bounds the faults of one run.
const mostFaults = 512

func (m *Machine) report(f Fault) {
	if f.Doubts()&shadow.Unknown != 0 {
		return
	}
	m.result.Doubts |= f.Doubts()
	faults := &m.result.Faults
	at, isKnown := m.lastFault, m.lastFault < len(*faults) && (*faults)[m.lastFault].Key() == f.Key()
	if !isKnown {
		at, isKnown = m.faults[f.Key()]
	}
	switch {
	case isKnown && f.Doubts() < (*faults)[at].Doubts():
		f.Extent = (*faults)[at].Extent
		(*faults)[at] = f
	case !isKnown && len(*faults) == mostFaults:
		return
	case !isKnown:
		at, f.Extent = len(*faults), Extent{Farthest: f.Offset, Thread: f.At.Thread, Meetings: m.result.Meetings}
		m.faults[f.Key()], *faults = at, append(*faults, f)
	}
	e := &(*faults)[at].Extent
	e.Count++
	e.Farthest, e.Thread = max(e.Farthest, f.Offset), min(e.Thread, f.At.Thread)
	if f.Variable != (*faults)[at].Variable {
		e.Farthest = Endless
	}
	e.IsPast = 2*m.warp.budget > m.launch.Budget
	m.lastFault = at
}

// site returns the current step as a lane takes it.
func (m *Machine) site(lane int, taint shadow.Taint) Site {
	return Site{Step: m.pc, Thread: m.warp.thread(lane), Taint: m.control | taint}
}

func nowhere() Site { return Site{Step: Nowhere, Thread: Nowhere} }
