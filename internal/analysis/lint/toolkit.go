package lint

import (
	"fmt"
	"iter"
	"slices"

	"nvptx-as/diag"
	"nvptx-as/internal/analysis/loading"
	"nvptx-as/ptx/isa"
)

// Refusals returns why a CUDA release would refuse a module that is valid otherwise.
func Refusals(m Module, toolkit isa.Toolkit) diag.List {
	comment, hasComment := m.nonASCIIComment()
	return m.refusals(toolkit, comment, hasComment)
}

// Accepting yields the CUDA releases that take a valid module, oldest first.
func Accepting(m Module) iter.Seq[isa.Toolkit] {
	return func(yield func(isa.Toolkit) bool) {
		comment, hasComment := m.nonASCIIComment()
		for _, k := range isa.Toolkits() {
			if k.Takes(m.Info.Header) && m.refusals(k, comment, hasComment) == nil && !yield(k) {
				return
			}
		}
	}
}

func (m Module) refusals(toolkit isa.Toolkit, nonASCII diag.Span, hasNonASCII bool) (refusals diag.List) {
	header, release := m.Info.Header, toolkit.Release
	refuse := func(span diag.Span, fault, hint string) {
		refusals = append(refusals, diag.New(diag.ToolkitMismatch, span, "CUDA "+release.String()+" "+fault).
			WithHint(hint))
	}
	switch {
	case header.Version > toolkit.MaxVersion:
		refuse(m.Info.VersionSpan, fmt.Sprintf("reads PTX ISA up to %s, not %s", toolkit.MaxVersion, header.Version),
			firstRelease(header))
	case header.Target.SM != 0 && (!header.Target.Known() || !toolkit.Takes(header)):
		refuse(m.Info.TargetSpan, "does not know "+header.Target.String(), firstRelease(header))
	case header.Target.SM != 0 && m.GPU.SM != 0 && !slices.Contains(toolkit.GPUs(), m.GPU):
		refuse(m.Info.TargetSpan, "cannot compile for "+m.GPU.String(), loading.ReleasesFor(m.GPU)+" can")
	}
	if m.Info.Narrow != (diag.Span{}) && release.Compare(isa.Release{Major: 12, Minor: 1}) >= 0 {
		refuse(m.Info.Narrow, "does not take 32-bit addresses", "CUDA 12.0 is the last that does")
	}
	if hasNonASCII && release.Compare(isa.Release{Major: 12, Minor: 8}) >= 0 &&
		release.Compare(isa.Release{Major: 13}) <= 0 {
		refuse(nonASCII, "does not take a non-ASCII character, even in a comment", "CUDA 12.6 and 13.1 do")
	}
	if m.Source.HadBOM && !m.IsArranged {
		refuse(diag.Span{}, "does not take the byte order mark at the start of the file", "save the file without it")
	}
	return refusals
}

func firstRelease(header isa.Header) string {
	first, found := isa.FirstToolkit(header)
	if !found {
		return ""
	}
	return "the module needs CUDA " + first.Release.String() + " or later"
}
