package hazards

import (
	"fmt"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"nvptx-as/diag"
	"nvptx-as/internal/analysis/hazards/machine"
	"nvptx-as/internal/analysis/hazards/order"
	"nvptx-as/internal/analysis/hazards/program"
	"nvptx-as/internal/analysis/hazards/shadow"
	"nvptx-as/internal/base/wording"
	"nvptx-as/ptx/isa"
	"nvptx-as/ptx/isa/instr"
)

// narrator tells how a fault came about.
type narrator struct {
	witness
	module  *program.Module
	program *program.Program
}

func (n narrator) step(site machine.Site) *program.Step { return &n.program.Steps[site.Step] }

func (n narrator) diagnostic() diag.Diagnostic {
	code, story, hint := n.story()
	d := diag.New(code, n.step(n.At).Span, n.launch()+", "+story).WithHint(hint)
	if n.Other.Step != machine.Nowhere && n.step(n.Other).Span != d.Span {
		d = d.WithNote(n.step(n.Other).Span, n.otherEnd())
	}
	return d
}

func (n narrator) origin(site machine.Site) (_ string, isKnown bool) {
	step := n.step(site)
	if step.Origin == 0 {
		return "", false
	}
	at := step.Body.Origins[step.Origin]
	name, isKnown := n.module.Info.FileNames[at.File]
	return fmt.Sprintf("%s:%d", name[strings.LastIndexAny(name, `/\`)+1:], at.Line), isKnown && at.Line != 0
}

// where names the line of the source, or else that of the PTX.
func (n narrator) where(site machine.Site) string {
	if origin, isKnown := n.origin(site); isKnown {
		return "at " + origin
	}
	step := n.step(site)
	return fmt.Sprintf("at line %d", step.Body.Source.Position(step.Span.Start).Line)
}

// launch tells the shape, and those of the made-up inputs that the fault depends on.
func (n narrator) launch() string {
	parts := []string{"a block of " + n.run.Block.String()}
	if n.run.Cluster.Count() > 1 {
		parts = append(parts, "a cluster of "+n.run.Cluster.String())
	}
	if n.run.IsInner {
		parts[0] += " in the middle of a 3x3 grid"
	}
	// A test against the number of the block leaves no taint, yet it needs the arguments to end the problem early.
	needsArguments := n.Doubts()&(shadow.Argument|shadow.ByArgument) != 0 || !n.run.isRound()
	if needsArguments && n.run.ReadsArguments {
		parts = append(parts, n.arguments())
	}
	if n.Doubts()&(shadow.Data|shadow.ByData) != 0 {
		contents := [...]string{
			machine.Zeros: "zeros", machine.Scattered: "small numbers", machine.Ascending: "ascending numbers",
		}
		parts = append(parts, contents[n.run.Contents]+" in global memory")
	}
	last := len(parts) - 1
	if last == 0 {
		return "with " + parts[0]
	}
	return "with " + strings.Join(parts[:last], ", ") + " and " + parts[last]
}

// arguments tells the made-up integers, which the parameters take in turn.
func (n narrator) arguments() string {
	numbers := strings.ReplaceAll(strings.Trim(fmt.Sprint(n.run.Integers), "[]"), " ", ", ")
	text := "integer arguments of " + numbers
	if len(n.run.Integers) > 1 {
		text = "integer arguments that repeat (" + numbers + ") from position 0 on"
	}
	var exceptions []string
	if n.program.HasSwitches && n.run.Contents == machine.Ascending {
		exceptions = append(exceptions, "0 for switches")
	}
	if n.program.HasShifts {
		exceptions = append(exceptions, "the binary logarithm for shift counts")
	}
	if exceptions != nil {
		text += " (but " + strings.Join(exceptions, ", and ") + ")"
	}
	return text
}

func (n narrator) who(site machine.Site) string {
	if site.Thread == machine.Nowhere {
		return "a copy"
	}
	threads := n.run.Block.Count()
	at := n.run.Block.Coordinates(site.Thread % threads)
	var name string
	switch {
	case n.run.Block[2] > 1:
		name = fmt.Sprintf("thread (%d,%d,%d)", at[0], at[1], at[2])
	case n.run.Block[1] > 1:
		name = fmt.Sprintf("thread (%d,%d)", at[0], at[1])
	default:
		name = fmt.Sprint("thread ", at[0])
	}
	if n.run.Cluster.Count() > 1 {
		name += fmt.Sprint(" of block ", site.Thread/threads)
	}
	return name
}

// agent is who, for work that a thread has only issued.
func (n narrator) agent(site machine.Site) string {
	if step := n.step(site); step.Effects.Has(instr.Issues) && site.Thread != machine.Nowhere {
		return fmt.Sprintf("the %s of %s", step.Op, n.who(site))
	}
	return n.who(site)
}

func verb(site machine.Site) string {
	if site.Mode&shadow.Writes != 0 {
		return "writes"
	}
	return "reads"
}

func isAsMbarrier(site machine.Site) bool { return site.Mode&shadow.AsMbarrier != 0 }

// action is the verb for one access of a race.
func (n narrator) action(site machine.Site) string {
	if isAsMbarrier(site) {
		return n.mbarrierVerb(site)
	}
	return verb(site)
}

func (n narrator) mbarrierVerb(site machine.Site) string {
	switch step := n.step(site); {
	case step.Op == instr.OpMbarrierInit:
		return "initialises"
	case step.Effects.Has(instr.Waits):
		return "waits on"
	case step.Effects.Has(instr.Arrives):
		return "arrives on"
	}
	return "reports to"
}

func (n narrator) mbarrier() string { return "the mbarrier at " + n.place() }

func (n narrator) variable() string {
	if n.Variable == nil {
		return "no variable"
	}
	// A variable of a C++ function is known by its own name.
	name := demangle.Filter(n.Variable.Name, demangle.NoParams, demangle.NoTemplateParams)
	return wording.Quote(name[strings.LastIndex(name, ":")+1:])
}

func (n narrator) place() string { return fmt.Sprintf("byte %d of %s", n.Offset, n.variable()) }

func (n narrator) otherEnd() string {
	switch {
	case n.Kind == machine.Outlived:
		return n.who(n.Other) + " ends here"
	case isRace(n.Kind):
		return fmt.Sprintf("%s %s it here", n.agent(n.Other), n.action(n.Other))
	case n.Kind == machine.InFlight || n.Kind == machine.TensorUnwaited:
		return "the work starts here"
	case n.Other.Thread == machine.Nowhere:
		return "the value is undefined from here on"
	}
	return n.who(n.Other) + " is here"
}

func (n narrator) story() (code diag.Code, story, hint string) {
	switch {
	case n.Kind == machine.Outlived:
		story = fmt.Sprintf("%s %s %s in block %d %s, and that block may have ended", n.who(n.At), verb(n.At),
			n.place(), n.Other.Thread/n.run.Block.Count(), n.where(n.At))
		return diag.SharedRace, story, "put a barrier of the cluster before the end of the kernel"
	case isRace(n.Kind):
		return n.race()
	case n.Kind <= machine.TensorUnwaited:
		return n.unwaited()
	case n.Kind <= machine.UnsetMbarrier:
		return n.barrier()
	case n.Kind <= machine.AbsentValue:
		return n.mask()
	case n.Kind <= machine.WrongSpace:
		return n.address()
	case n.Kind == machine.UnsetCarry:
		return diag.UnsetValue, fmt.Sprintf("%s uses a carry, read %s, that is not set since the last barrier or call",
			n.who(n.At), n.where(n.Other)), "start the chain with add.cc or sub.cc"
	}
	return n.unset()
}

func (n narrator) unset() (code diag.Code, story, hint string) {
	name := wording.Quote(n.program.Kernel.Text(n.program.Slots[n.Register].Name))
	switch read := n.step(n.Other); {
	case read.Span == n.step(n.At).Span:
		story = fmt.Sprintf("%s uses %s without having set it", n.who(n.At), name)
	case read.IsMultiplication():
		story = fmt.Sprintf("%s uses a result of the %s %s, whose accumulator starts from %s, which it has not set",
			n.who(n.At), read.Op, n.where(n.Other), name)
		if read.Async == instr.AsyncWgmma {
			return diag.UnsetValue, story, "set the accumulators to zero, or make scale-d false in the first wgmma"
		}
		return diag.UnsetValue, story, "set the accumulators to zero first"
	default:
		story = fmt.Sprintf("%s uses a value that comes from %s, which it reads %s without having set it",
			n.who(n.At), name, n.where(n.Other))
	}
	return diag.UnsetValue, story, "give the variable a value on every path"
}

func (n narrator) race() (code diag.Code, story, hint string) {
	first, second := n.place(), "it"
	if isAsMbarrier(n.Other) {
		first = n.mbarrier()
	} else if isAsMbarrier(n.At) {
		second = "an mbarrier there"
	}
	story = fmt.Sprintf("%s %s %s %s and %s %s %s %s, ", n.agent(n.Other), n.action(n.Other), first, n.where(n.Other),
		n.agent(n.At), n.action(n.At), second, n.where(n.At))
	switch {
	case n.Kind == machine.Unfenced:
		return diag.MissingProxyFence, story + "with no proxy fence between",
			"put fence.proxy.async after the store and before the barrier"
	case n.Kind == machine.AsyncRace || n.step(n.At).Effects.Has(instr.Issues) && n.At.Step == n.Other.Step:
		return diag.AsyncRace, story + "with no wait between that it knows of",
			"wait for the group or the mbarrier first, and put a barrier after that if another thread waits"
	case n.At.Step == n.Other.Step:
		code, hint = diag.SharedRace, "let one thread write each place, or use an atomic"
		if n.Kind == machine.WarpRace {
			code = diag.WarpRace
		}
		return code, story + "with different values", hint
	}
	code, barrier, ends := diag.SharedRace, "__syncthreads()", "them"
	if n.At.Thread/n.run.Block.Count() != n.Other.Thread/n.run.Block.Count() {
		barrier = "a barrier of the cluster"
	} else if n.Kind == machine.WarpRace {
		code, barrier = diag.WarpRace, "__syncwarp()"
	}
	if isAsMbarrier(n.At) && isAsMbarrier(n.Other) && !n.IsOfTwoStores() {
		ends = "mbarrier.init and the other threads' uses of the mbarrier"
	}
	return code, story + "with no barrier between", "put " + barrier + " between " + ends
}

func (n narrator) unwaited() (code diag.Code, story, hint string) {
	switch n.Kind {
	case machine.NoWgmmaFence:
		return diag.MissingWait, n.who(n.At) + " issues its first wgmma without a fence", "put wgmma.fence before it"
	case machine.InFlight:
		return diag.MissingWait, fmt.Sprintf("%s reads a register that the wgmma %s may still be writing",
			n.who(n.At), n.where(n.Other)), "put wgmma.commit_group and wgmma.wait_group before it"
	default:
		return diag.MissingWait, fmt.Sprintf("%s frees tensor memory that %s may still be reading %s",
			n.who(n.At), n.who(n.Other), n.where(n.Other)), "put tcgen05.wait::ld after the load and before the barrier"
	}
}

func (n narrator) barrier() (code diag.Code, story, hint string) {
	const sameBarriers = "let all threads run the same barriers: move this one out of its condition"
	waits := n.who(n.At) + " waits at this barrier"
	switch {
	case n.Kind == machine.SkippedBarrier:
		return diag.BarrierDivergence, fmt.Sprintf("%s, but %s goes around it and accesses memory %s",
			waits, n.who(n.Other), n.where(n.Other)), sameBarriers
	case n.Kind == machine.LeftLoop:
		return diag.BarrierDivergence, fmt.Sprintf("%s in a loop that %s has left in an earlier turn",
			waits, n.who(n.Other)), sameBarriers
	case n.Kind == machine.Spins:
		story = n.who(n.At) + " spins for ever in this loop, as no thread is left to change what it reads"
		return diag.Deadlock, story, "set the flag to the value that the loop waits for, and before any barrier"
	case n.Kind == machine.UnsetMbarrier:
		story = fmt.Sprintf("%s %s %s, which no thread has initialised",
			n.agent(n.At), n.mbarrierVerb(n.At), n.mbarrier())
		return diag.Deadlock, story, "run mbarrier.init first, and then a barrier"
	case n.Kind == machine.StuckMbarrier:
		story = fmt.Sprintf("%s waits for ever on %s, whose phase %s", n.who(n.At), n.mbarrier(), n.shortfall())
		return diag.Deadlock, story, "make the count of mbarrier.init, the bytes and the parity agree with what arrives"
	case n.Kind == machine.StuckBarrier && n.Expected != 0:
		return diag.Deadlock, fmt.Sprintf("%s for %d threads, but only %d come", waits, n.Expected, n.Actual),
			"make the count agree with the warps that arrive"
	case n.Other.Step == machine.Nowhere:
		return diag.Deadlock, waits + " for ever", sameBarriers
	}
	story = fmt.Sprintf("%s while %s waits %s", waits, n.who(n.Other), n.where(n.Other))
	return diag.BarrierDivergence, story, sameBarriers
}

// shortfall tells why the phase of an mbarrier does not end.
func (n narrator) shortfall() string {
	tell := func(missing int64, noun string) string {
		if missing < 0 {
			return "has " + wording.Count(int(-missing), noun) + " too many"
		}
		return "lacks " + wording.Count(int(missing), noun)
	}
	switch arrivals, bytes := tell(n.Expected, "arrival"), tell(n.Actual, "byte"); {
	case n.Actual == 0:
		return arrivals
	case n.Expected == 0:
		return bytes
	default:
		return arrivals + " and " + bytes
	}
}

func (n narrator) mask() (code diag.Code, story, hint string) {
	const exactLanes = "name exactly the lanes that run the instruction, or move it out of the branch"
	lane := n.At.Thread % n.run.Block.Count() % order.WarpSize
	switch {
	case n.Kind == machine.NotInMask:
		story = fmt.Sprintf("%s runs this with the mask %#08x, which lacks its own lane %d", n.who(n.At), n.Mask, lane)
	case n.Kind == machine.AbsentValue:
		story = fmt.Sprintf("%s uses a value that the shuffle %s read from a lane that took no part",
			n.who(n.At), n.where(n.Other))
	case n.Other.Step == machine.Nowhere:
		story = fmt.Sprintf("%s waits for ever for the lanes of the mask %#08x", n.who(n.At), n.Mask)
	default:
		story = fmt.Sprintf("%s waits for the lanes of the mask %#08x, but %s waits %s",
			n.who(n.At), n.Mask, n.who(n.Other), n.where(n.Other))
	}
	return diag.SyncMask, story, exactLanes
}

func (n narrator) address() (code diag.Code, story, hint string) {
	access := fmt.Sprintf("%s %s %s", n.who(n.At), verb(n.At), wording.Count(int(n.Size), "byte"))
	switch {
	case n.Kind == machine.Misaligned && n.Variable == nil:
		return diag.MisalignedAccess, fmt.Sprintf("%s at %s past a multiple of %d, in global memory",
				access, wording.Count(int(uint64(n.Offset)%uint64(n.Expected)), "byte"), n.Expected),
			"count the index in whole vectors, or use a narrower access"
	case n.Kind == machine.Misaligned:
		story = fmt.Sprintf("%s at %s, which is no multiple of %d", access, n.place(), n.Expected)
		return diag.MisalignedAccess, story, "correct the offset, or pad the rows to a multiple of the vector"
	case n.Kind == machine.OutOfBounds && n.Variable == nil:
		return diag.OutOfBounds, access + " far outside any variable", "check the index"
	case n.Kind == machine.OutOfBounds:
		story = fmt.Sprintf("%s at %s, which has %s", access, n.place(), wording.Count(int(n.Expected), "byte"))
		return diag.OutOfBounds, story,
			"check the index against the size; if the block is smaller, say so with __launch_bounds__ or --block"
	case n.Variable != nil && n.Space == isa.Generic && n.Found == isa.Generic:
		return diag.WrongSpace, fmt.Sprintf("%s of %s in %s memory, where this instruction does not work",
			access, n.variable(), n.Variable.Space), "keep the data in another state space, or use another instruction"
	}
	target := ""
	if n.Variable != nil {
		target = " of " + n.variable()
	}
	story = fmt.Sprintf("%s through a %s address%s, but the instruction takes a %s one",
		access, n.Found, target, n.Space)
	return diag.WrongSpace, story, "convert the address with cvta or cvta.to, or name its space in the instruction"
}
