// Package inspect works out what the commands info and targets show.
package inspect

import (
	"cmp"
	"strings"

	"nvptx-as/diag"
	"nvptx-as/internal/analysis/lint"
	"nvptx-as/internal/analysis/symbols"
	"nvptx-as/ptx/isa"
	"nvptx-as/verify"
)

// Module is what a module declares and what it needs.
type Module struct {
	File        string      `json:"file"`
	Version     isa.Version `json:"version"`
	Target      isa.Target  `json:"target"`
	AddressSize int         `json:"addressSize,omitempty"`
	// Needs is nil if the module has errors, or is newer than we know.
	Needs *Needs `json:"needs,omitempty"`
	// CUDA lists the releases that take the module as it is declared.
	CUDA []isa.Release `json:"cuda"`
	// Driver is the oldest branch of the GPU driver that does; zero if not known.
	Driver int `json:"minimumDriver,omitempty"`
	// Kernels are left to the writer of the document.
	Kernels []Kernel `json:"-"`
}

// Needs is the oldest header that would do for a module.
type Needs struct {
	Version       isa.Version `json:"version"`
	VersionReason *Reason     `json:"versionReason,omitempty"`
	Target        isa.Target  `json:"target"`
	TargetReason  *Reason     `json:"targetReason,omitempty"`
}

// Reason is the first use of the feature that rules out anything older.
type Reason struct {
	Feature string `json:"feature"`
	Line    int    `json:"line"`
}

// Kernel is a kernel with the bytes that it takes, including those of the functions it calls in its module.
type Kernel struct {
	Name   string `json:"-"`
	Line   int    `json:"line"`
	Params uint64 `json:"paramBytes"`
	Shared uint64 `json:"sharedBytes"`
	Const  uint64 `json:"constBytes"`
	// IsLowerBound means that its calls are too tangled to add up, so that Shared and Const may be higher.
	IsLowerBound bool `json:"lowerBound,omitempty"`
}

// Describe returns the facts about a module that was verified with [verify.Options.Record].
// The Kernels are left to a second step, which needs no tree.
func Describe(m lint.Module) (_ *Module, addKernels func()) {
	info := m.Info
	d := &Module{
		File: m.Source.Name, Version: info.Header.Version, Target: info.Header.Target, AddressSize: info.AddressSize,
		CUDA: []isa.Release{},
	}
	table := m.Symbols()
	kernels, totals := table.KernelTotals()
	params := make([]uint64, len(kernels))
	for i, kernel := range kernels {
		params[i] = verify.ParamBytes(m.File, &m.Funcs[info.Globals[kernel].Func()])
	}
	addKernels = func() {
		shared, constant := totals(symbols.SharedBytes, 0), totals(symbols.ConstBytes, 0)
		d.Kernels = make([]Kernel, len(kernels))
		for i, kernel := range kernels {
			place := symbols.Place{Module: table, Index: kernel}
			line := table.Source.Position(place.Span().Start).Line
			d.Kernels[i] = Kernel{
				Name: strings.Clone(place.Name()), Line: line, Params: params[i], Shared: shared[i].Least,
				Const: constant[i].Least, IsLowerBound: !shared[i].IsExact() || !constant[i].IsExact(),
			}
		}
	}
	if info.Diagnostics.HasErrors() || info.IsNewer() || info.Header.Version == 0 {
		return d, addKernels
	}
	d.Needs = needs(m.Source, info.Header.Version, info.Needs)
	const usual = 64
	releases := make([]isa.Release, 0, usual) // on the stack
	for toolkit := range lint.Accepting(m) {
		releases, d.Driver = append(releases, toolkit.Release), cmp.Or(d.Driver, toolkit.Driver)
	}
	d.CUDA = append(d.CUDA, releases...)
	return d, addKernels
}

func needs(source *diag.Source, declared isa.Version, features []verify.Need) *Needs {
	const usual = 16
	gates := make([]isa.Gate, 0, usual) // on the stack
	for _, feature := range features {
		gates = append(gates, feature.Gate)
	}
	// A wider target is no gain if it takes a version that the module does without.
	oldest, found := isa.Lowest(isa.Header{}, append(gates, isa.Gate{Kind: isa.Until, Version: declared + 1}))
	if !found {
		return nil
	}
	n := &Needs{Version: oldest.Version, Target: oldest.Target}
	var versionAt, targetAt *verify.Need
	for i := range features {
		feature := &features[i]
		isEarlier := func(best *verify.Need) bool { return best == nil || feature.Span.Start < best.Span.Start }
		if feature.Gate.Kind != isa.Until && feature.Gate.Version == oldest.Version && isEarlier(versionAt) {
			versionAt = feature
		}
		if feature.Gate.Kind != isa.Needs || feature.Gate.SM == 0 && feature.Gate.Only == nil {
			continue
		}
		// The feature that alone needs the highest target is the one to blame.
		if targetAt == nil || demand(feature) > demand(targetAt) ||
			demand(feature) == demand(targetAt) && isEarlier(targetAt) {
			targetAt = feature
		}
	}
	if targetAt != nil {
		n.TargetReason = &Reason{targetAt.Feature, source.Position(targetAt.Span.Start).Line}
	}
	if versionAt != nil {
		n.VersionReason = &Reason{versionAt.Feature, source.Position(versionAt.Span.Start).Line}
	} else if targetAt != nil {
		n.VersionReason = &Reason{"the target " + oldest.Target.String(), n.TargetReason.Line}
	}
	return n
}

// demand ranks a feature by the first target that has it.
func demand(feature *verify.Need) int {
	for rank, target := range isa.Targets() {
		if feature.Gate.Covers(target) {
			return rank
		}
	}
	return 0
}
