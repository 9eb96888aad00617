package driver

import (
	"context"
	"slices"

	"nvptx-as/diag"
	"nvptx-as/internal/analysis/finding"
	"nvptx-as/internal/analysis/flow"
	"nvptx-as/internal/analysis/lint"
	"nvptx-as/internal/analysis/stack"
	"nvptx-as/internal/analysis/symbols"
	"nvptx-as/internal/input"
	"nvptx-as/object"
	"nvptx-as/ptx/ast"
	"nvptx-as/ptx/decoded"
	"nvptx-as/ptx/isa"
	"nvptx-as/ptxas"
	"nvptx-as/verify"
)

// A Unit is one module on its way through the checks.
type Unit struct {
	*Job
	Input   *input.Module
	File    *ast.File
	Layout  *object.Layout
	Locator *finding.Locator

	// The rest is set for [Visitor.Checked].

	Info *verify.Info
	// IsValid means that our own checks found no error in the module itself.
	IsValid bool
	// PtxasRuns has a result for each GPU. It is empty if ptxas is off or the module is not valid.
	PtxasRuns []*ptxas.Result

	// compileFor is the assembler's GPU. It is held to the rules of ptxas' --gpu-name, not to those of the driver.
	compileFor isa.Target
	header     isa.Header
	verifier   *verify.Checker
	tables     *tables

	hasGCCFault bool
	shared      symbols.SharedBound
	visitors    []Visitor
	// Each of these is set if it is to see the bodies too.
	lints    *lint.Linter
	bound    *symbols.SharedBound
	outlines *symbols.Builder
	// scanner is set if a visitor has started it.
	scanner *stack.Scanner
	symbols *symbols.Module

	// memory is what the pointers above point to, as garbage of each tiny module would keep the collector busy.
	memory struct {
		layout   object.Layout
		locator  finding.Locator
		lints    lint.Linter
		outlines symbols.Builder
		scanner  stack.Scanner
	}
}

// Symbols returns the module's part of the symbol graph, for [Visitor.Checked]. It outlives the unit.
// If no visitor has expected to need it, the bodies have to be decoded again.
func (u *Unit) Symbols() *symbols.Module {
	if u.symbols == nil {
		info := u.Info
		if u.outlines == nil {
			u.shedVerifier()
			u.startOutlines()
			options := verify.Options{Order: u.Layout.Order(), Record: true, EachBody: u.outlines.AddBody}
			info = verify.Check(u.File, options)
		}
		u.shedVerifier()
		u.symbols = u.outlines.Module(info)
		u.symbols.InArchive = u.Input.InArchive
	}
	return u.symbols
}

func (u *Unit) startOutlines() { u.outlines = u.memory.outlines.Start(u.File, &u.tables.symbols) }

// shedVerifier lets what follows the check of a huge module take the place of its tables and decoded bodies.
func (u *Unit) shedVerifier() {
	if len(u.File.Source.Text) >= hugeModule {
		*u.verifier = verify.Checker{}
		freeGarbage()
	}
}

// check gives the module its verdict: the verifier's, the warnings, and that of ptxas.
func (u *Unit) check(ctx context.Context, visitors []Visitor) {
	// ptxas takes longer to start than our own checks take in all, so they overlap.
	background := u.startPtxas(ctx)
	defer background.stop()

	u.lints = u.memory.lints.Start(u.File.Source, u.options.lints, max(u.newestGPU().SM, u.header.Target.SM))
	u.verify(visitors)
	found := u.Info.Diagnostics
	var surplus finding.Surplus
	if u.lints != nil && u.IsValid && !u.Info.HasSyntaxErrors {
		var warnings diag.List
		warnings, surplus = u.lints.Finish(u.lintModule())
		found = append(found, warnings...)
	}
	found = append(found, u.portability()...)
	if d, isNewer := u.unknownVersion(); isNewer {
		found = append(found, d)
	}
	var failure error
	if !found.HasErrors() {
		u.PtxasRuns, failure = background.wait()
		found = append(found, u.ptxasDiagnostics()...)
	}
	found.Sort()
	if !u.IsValid {
		found = u.reportGCCFaults(found)
	}
	u.Diagnose(u.Locator, found)
	u.countSurplus(surplus)
	if failure != nil {
		u.Report(finding.About(u.File.Source.Name, diag.PtxasFailure, failure.Error()))
	}
	for _, v := range visitors {
		if v.Checked != nil {
			v.Checked(ctx)
		}
	}
}

func (u *Unit) verify(visitors []Visitor) {
	gathersSymbols := slices.ContainsFunc(visitors, func(v Visitor) bool {
		return v.Checked != nil && !v.SparesSymbols
	})
	needsOrigins := slices.ContainsFunc(visitors, func(v Visitor) bool { return v.Body != nil && !v.SparesSymbols })
	if u.lints != nil || slices.ContainsFunc(visitors, func(v Visitor) bool { return v.SparesSymbols }) {
		// If the declarations alone exceed the bound, the symbols will be asked for.
		gathersSymbols = gathersSymbols || u.shared.MayExceed(u.File, symbols.MaxSharedBytes(u.header.Target))
		u.bound = &u.shared
	}
	if gathersSymbols {
		u.startOutlines()
	}
	options := verify.Options{
		Order: u.Layout.Order(), GPU: u.compileFor, Record: gathersSymbols,
		OmitOrigins: !gathersSymbols && !needsOrigins,
	}
	// If nobody wants bodies, none is decoded.
	if needsOrigins || gathersSymbols || u.bound != nil {
		u.visitors, options.EachBody = visitors, u.addBody
	}
	u.Info = u.verifier.Check(u.File, options)
	u.IsValid = !u.Info.Diagnostics.HasErrors()
}

func (u *Unit) addBody(body *decoded.Body) {
	if len(body.Instructions) >= flow.HugeBody {
		freeGarbage()
	}
	for _, v := range u.visitors {
		if v.Body != nil {
			v.Body(body)
		}
	}
	if u.lints != nil {
		u.lints.Body(body)
	}
	if u.bound != nil {
		u.bound.AddBody(body)
	}
	if u.outlines != nil {
		u.outlines.AddBody(body)
	}
}

func (u *Unit) lintModule() lint.Module {
	return lint.Module{
		File: u.File, Info: u.Info, GPU: u.newestGPU(), IsArranged: u.Layout.Order() != nil,
		Symbols: u.Symbols, Shared: &u.shared,
	}
}

// newestGPU returns the one of those that the user has named, or zero.
func (u *Unit) newestGPU() isa.Target {
	newest := u.compileFor
	for _, gpu := range u.gpus() {
		if gpu.SM > newest.SM {
			newest = gpu
		}
	}
	return newest
}
