// Package program turns a kernel into the flat list of steps that the machine runs: calls are inlined,
// every operand is a numbered slot, and what cannot bear on a finding is left out.
package program

import (
	"nvptx-as/diag"
	"nvptx-as/internal/analysis/hazards/operation"
	"nvptx-as/ptx/decoded"
	"nvptx-as/ptx/isa"
	"nvptx-as/ptx/isa/instr"
)

// Program is a kernel, ready to run.
type Program struct {
	Kernel *decoded.Body
	// Steps ends with an Exit.
	Steps []Step
	Slots []SlotInfo
	Memory
	Traits
}

// Traits sum up what the steps do.
type Traits struct {
	Effects instr.Effects // of all steps
	// UsesAxis says which of x, y and z of %tid and %ntid the kernel reads, for more than a member mask.
	UsesAxis [3]bool
	// splitsRows says that some step may tell the warps of a row apart.
	splitsRows       bool
	NamesOtherBlocks bool // of a cluster
	ReadsBlockSize   bool
	ThreadTests      []ThreadTest
	// CountsWarps says that some step may wait for a warp that has ended.
	CountsWarps bool
	// BarrierCounts are the first few numbers of threads that barriers name.
	BarrierCounts []int
	// Fits are the first few blocks that some store has just room for. An axis that it does not tell of is zero.
	Fits [][3]int
	// HasRoomFor says for each axis that some store has room for several threads along it.
	HasRoomFor [3]bool
	// Cooperative counts the steps that are [Step.IsCooperative] and that some path leads to.
	// CutOff counts those that none does, as behind an obstacle. No launch is worth trying for them.
	Cooperative, CutOff int
	// HasUnsizedCopies says that a tensor map decides how much of shared memory some copy touches.
	HasUnsizedCopies bool
	HasMemberMasks   bool
	// HasReciprocals says that some quotient is not modelled, as it takes a reciprocal from the host.
	HasReciprocals bool
	// HasSwitches and HasShifts say that some parameter is used [AsSwitch] or [AsShift].
	HasSwitches, HasShifts bool
	// Integers counts those that the steps load from parameters.
	Integers int
	// InLockStep says that the target is older than sm_70, where the lanes of a warp run together.
	InLockStep bool
}

// Slot holds a value for each thread: a register, a constant or a special register.
type Slot uint32

// The slots that every program has.
const (
	None    Slot = iota // an operand that is not there; it reads as zero
	Discard             // the destination "_"
	Carry
	Opaque // a value that is not modelled
	fixedSlots
)

// SlotKind says what a slot starts with.
type SlotKind uint8

// The kinds of slot.
const (
	Register SlotKind = iota // nothing
	Constant                 // Value
	Symbol                   // Value, which is the address of a variable
	Special                  // the special register
)

// Use is what a kernel takes a value for, and so what is made up if it is an input.
type Use uint8

// The uses.
const (
	AsInteger Use = iota
	AsShift       // the count of a shift
	AsPair        // of two 32-bit integers
	AsPointer
	AsHalves // one or two 16-bit floats
	AsFloat
	AsDouble
	AsSwitch // a parameter that is only tested for being some constant
)

// SlotInfo describes a slot.
type SlotInfo struct {
	Value   uint64
	Name    diag.Span // of a register that the module declares
	Kind    SlotKind
	Use     Use
	Special isa.SpecialID
	Axis    uint8
}

// Kind says how the machine runs a step.
type Kind uint8

// The kinds of step. Those up to Unmodelled only compute.
const (
	Move       Kind = iota
	Compute         // Out[0] = Func(In...)
	Product         // a Compute that multiplies In[0] by In[1]
	Test            // a Compute that compares
	Select          // a Compute that picks In[0] or In[1] by the predicate In[2]
	Blend           // a Compute whose result may not need all its sources, as in packing halves
	Unmodelled      // the results are made up

	Load
	Store
	Atomic
	Rows     // ldmatrix and stmatrix
	Fragment // wmma.load and wmma.store
	Copy     // asynchronous
	Group    // commits asynchronous work, or waits for it
	Fence
	Mbarrier
	TensorCore // wgmma.mma_async and tcgen05
	Exchange   // between the lanes of a warp
	Barrier    // of the block
	ClusterBarrier
	Forget // Out loses its value

	Branch // to Targets[0], or to the one that In[0] picks
	Exit
	Trap
	Stop // the machine cannot go on; Obstacle says why
)

// Obstacle is why a kernel cannot be run, or not to its end.
type Obstacle string

// The obstacles.
const (
	CallsOutside      Obstacle = "a call into another module"
	CallsIndirectly   Obstacle = "a call through a pointer"
	Recurses          Obstacle = "a recursive call"
	CallsTooDeep      Obstacle = "a call more than 64 deep"
	UnknownValue      Obstacle = "a barrier, copy or branch table that takes a value that is not modelled"
	TooLarge          Obstacle = "too large"
	UnknownStatement  Obstacle = "an instruction that is not modelled"
	NarrowAddresses   Obstacle = "32-bit addresses"
	UndeclaredCluster Obstacle = "an access to a block outside the cluster, or to one of over 8"
	AlwaysTraps       Obstacle = "a trap on every launch that was tried"
)

// Address is an operand that names memory.
type Address struct {
	*instr.Operand
	Offset   int64
	Base     Slot
	IsNarrow bool // Base has 32 bits
}

// Step is an instruction, or a part of one.
type Step struct {
	*decoded.Instruction
	Body *decoded.Body

	Kind    Kind
	Negated bool // the guard
	// IsJoin says that the step is the Join of some branch.
	IsJoin bool
	// IsInTail says that no path from here leads to a store to shared memory, or to a meeting of warps.
	IsInTail bool
	// IsOfRow marks a store to shared memory that has one address for each row of the block.
	IsOfRow bool
	// IsSpin marks a branch back that is taken for as long as memory stays the same.
	IsSpin bool
	// IsGuess marks a load whose value a compare-and-swap then checks, so that it may be stale.
	IsGuess bool
	// IsCopy marks a store of what some load gave.
	IsCopy bool
	// Increments marks a store of one more than was loaded from the same address, and StoresBack one of just that.
	Increments, StoresBack bool
	Size                   uint8 // the bytes of one of the values that it loads or stores
	// Addend indexes In. For an mma it is the first of the accumulators, which match Out, or zero if they do not.
	// For a wgmma it is the predicate that says whether Out is added to.
	Addend uint8
	// Room is, for a store, how many threads fit along each axis before they write the places
	// of the next row or block. It is zero if the address does not tell.
	Room    [3]uint16
	Guard   Slot
	Members Slot // the member mask, or the thread count of a barrier
	Length  Slot
	// Join is where the threads that part at a branch meet again.
	Join int32

	Out, In  []Slot
	At       []Address
	Func     operation.Func
	Targets  []int32
	Obstacle Obstacle
}

// IsCooperative reports whether the step names shared memory or synchronises threads.
func (s *Step) IsCooperative() bool {
	for i := range s.At {
		if s.At[i].Space == isa.Shared {
			return true
		}
	}
	return s.Kind == Barrier || s.Kind == ClusterBarrier || s.Kind == Mbarrier || s.Members != None
}

// IsMultiplication reports whether the step adds a product of matrices to accumulators in registers.
func (s *Step) IsMultiplication() bool {
	return s.Op == instr.OpMma || s.Op == instr.OpWmmaMma || s.Op == instr.OpWgmmaMmaAsync
}

// Stride returns the number of elements from one row of a [Fragment] to the next, or None if it is not given.
func (s *Step) Stride() Slot {
	if s.Kind != Fragment || len(s.Body.OperandsOf(s.Instruction)) <= 2 {
		return None
	}
	return s.In[len(s.In)-1]
}

// Successors calls visit for each step that can come right after the one at an index.
func (p *Program) Successors(index int32, visit func(int32)) {
	s := &p.Steps[index]
	for _, target := range s.Targets {
		visit(target)
	}
	if s.Kind < Branch || s.Guard != None {
		visit(index + 1)
	}
}

// After says for each step whether a path leads there from the one at an index.
func (p *Program) After(index int32) []bool {
	reached := make([]bool, len(p.Steps))
	for work := []int32{index}; len(work) > 0; {
		from := work[len(work)-1]
		work = work[:len(work)-1]
		p.Successors(from, func(to int32) {
			if !reached[to] {
				reached[to], work = true, append(work, to)
			}
		})
	}
	return reached
}
