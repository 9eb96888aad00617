// Package lint finds the bugs in valid modules that ptxas lets through.
//
// A lint is a [check]: its codes, and a function of one decoded body or of the whole module.
package lint

import (
	"cmp"
	"slices"
	"sync"

	"nvptx-as/diag"
	"nvptx-as/internal/analysis/finding"
	"nvptx-as/internal/analysis/symbols"
	"nvptx-as/ptx/ast"
	"nvptx-as/ptx/decoded"
	"nvptx-as/ptx/isa"
	"nvptx-as/verify"
)

// A check runs if one of its codes is shown. It has one of the two functions, or both.
type check struct {
	codes  []diag.Code
	body   func(*function)
	module func(*module)
}

var allChecks = [...]check{
	{codes: []diag.Code{diag.OutOfBounds}, body: checkBounds},
	{codes: []diag.Code{diag.MisalignedAccess}, body: checkAlignment},
	{codes: []diag.Code{diag.WrongSpace}, body: checkSpaces},
	{codes: []diag.Code{diag.NeverWritten, diag.UnsetValue}, body: checkUnsetRegisters},
	{codes: []diag.Code{diag.UnsetValue}, body: checkCarry},
	{codes: []diag.Code{diag.ResultNotSet}, body: checkResult},
	{codes: []diag.Code{diag.MissingWait}, body: checkWaitsExist},
	{codes: []diag.Code{diag.MissingWait}, body: checkWaitsInTime},
	{codes: []diag.Code{diag.MissingProxyFence}, body: checkProxyFence},
	{codes: []diag.Code{diag.UnsyncedWarp}, body: checkWarpSync},
	{codes: []diag.Code{diag.InitializerRange}, body: checkBodyInitializers, module: checkInitializers},
	{codes: []diag.Code{diag.SharedSize}, module: checkSharedSize},
	{codes: []diag.Code{diag.SharedPointerParam}, module: checkPointerParams},
	{codes: []diag.Code{diag.Module32Bit}, module: checkAddressSize},
	{codes: []diag.Code{diag.NonASCIIComment}, module: checkComments},
}

// Module is a module that passed the verifier.
type Module struct {
	*ast.File
	Info *verify.Info
	// GPU is what the module is meant to run on; zero if not known.
	GPU isa.Target
	// IsArranged means that the assembler rewrites the module before ptxas sees it.
	IsArranged bool
	// Symbols returns its part of the symbol graph. That is costly, so a check asks only if it expects a fault.
	Symbols func() *symbols.Module
	// Shared has seen all of its bodies.
	Shared *symbols.SharedBound
}

type module struct {
	Module
	*warnings
}

// A Linter looks for the warnings about one module.
type Linter struct {
	runs   Selection
	sm     uint16
	found  warnings
	module module // only for its memory
}

// warnings are held until the module is known to be valid.
type warnings struct {
	source *diag.Source

	mutex sync.Mutex
	list  finding.Shortlist[diag.Diagnostic]
}

func (w *warnings) warn(d diag.Diagnostic) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.list.Add(d.Code, w.source, d.Span, d)
}

func byPlace(a, b diag.Diagnostic) int { return cmp.Compare(a.Span.Start, b.Span.Start) }

// A Selection says which checks run.
type Selection [len(allChecks)]bool

// Select returns the checks for the codes that are shown.
func Select(shows func(diag.Code) bool) (runs Selection) {
	for i := range allChecks {
		runs[i] = slices.ContainsFunc(allChecks[i].codes, shows)
	}
	return runs
}

// Start makes l the linter of a module and returns it, or nil if it would have nothing to look for.
// sm is the newest GPU that the module is for, by its .target or by the user's word.
func (l *Linter) Start(source *diag.Source, runs Selection, sm uint16) *Linter {
	if runs == (Selection{}) {
		return nil
	}
	*l = Linter{runs: runs, sm: sm}
	l.found.source, l.found.list.Compare = source, byPlace
	return l
}

// functions keeps the buffers of one body for the next.
var functions sync.Pool

// Body checks a function. It may be called from several goroutines at once.
func (l *Linter) Body(body *decoded.Body) {
	f, isUsed := functions.Get().(*function)
	if !isUsed {
		f = new(function)
	}
	f.start(body, l.sm)
	f.warnings = &l.found
	for i := range allChecks {
		if c := &allChecks[i]; l.runs[i] && c.body != nil {
			c.body(f)
		}
	}
	functions.Put(f)
}

// Finish checks the module itself, after its bodies. It returns the first warnings of each code, in their order.
func (l *Linter) Finish(whole Module) (diag.List, finding.Surplus) {
	l.module = module{whole, &l.found}
	for i := range allChecks {
		if c := &allChecks[i]; l.runs[i] && c.module != nil {
			c.module(&l.module)
		}
	}
	return l.found.list.Result()
}
