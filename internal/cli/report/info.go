package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"nvptx-as/internal/analysis/finding"
	"nvptx-as/internal/analysis/inspect"
	"nvptx-as/ptx/isa"
)

// table returns rows of tab-separated cells with their columns aligned.
func table(rows []string) string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprint(w, strings.Join(rows, "\n")+"\n")
	_ = w.Flush() // a Builder takes every write
	return text.String()
}

// WriteInfo writes the description of a file for people: its summary, and then its modules.
// After a summary, those without kernels are left out unless showsAll is set.
func WriteInfo(out io.Writer, f *inspect.File, showsAll bool, palette Palette) error {
	w, separator := bufio.NewWriter(out), ""
	startPart := func(text ...string) {
		write(w, separator)
		write(w, text...)
		separator = "\n"
	}
	if f.IsSummarised() {
		startPart(summary(f, palette))
	}
	shown, releases := 0, releaseWording{}
	for _, m := range f.Described {
		if showsAll || !f.IsSummarised() || len(m.Kernels) > 0 {
			startPart(palette.Bold(Printable(m.File)), "\n")
			writeModule(w, m, &releases)
			shown++
		}
	}
	if shown < max(len(f.Described), f.PTXImages()) {
		startPart("--modules describes every PTX module.\n")
	}
	return w.Flush()
}

// write leaves no garbage, unlike package fmt. A file may have a module for every hundred bytes.
func write(w *bufio.Writer, pieces ...string) {
	for _, piece := range pieces {
		_, _ = w.WriteString(piece) // the writer keeps its first error for Flush
	}
}

// A releaseWording remembers the last [releaseRanges], as the modules of a file mostly have the same.
type releaseWording struct {
	releases []isa.Release
	text     string
}

func (r *releaseWording) of(releases []isa.Release) string {
	if r.text == "" || !slices.Equal(releases, r.releases) {
		r.releases, r.text = releases, releaseRanges(releases)
	}
	return r.text
}

func writeModule(w *bufio.Writer, m *inspect.Module, releases *releaseWording) {
	if m.Version == 0 || m.Target.SM == 0 {
		fmt.Fprintln(w, "  declares  nothing that can be read")
		return
	}
	row := func(heading string, text ...string) {
		const blanks = "          " // up to the second column
		write(w, "  ", heading, blanks[len(heading):])
		write(w, text...)
		write(w, "\n")
	}
	var addresses string
	if m.AddressSize != 0 {
		addresses = ", " + strconv.Itoa(m.AddressSize) + "-bit addresses"
	}
	row("declares", "PTX ISA ", m.Version.String(), ", ", m.Target.String(), addresses)
	if n := m.Needs; n == nil {
		row("needs", "unknown, as the module has errors or is newer than nvptx-as")
	} else {
		row("needs", "PTX ISA ", n.Version.String(), because(n.VersionReason))
		row("", n.Target.String(), because(n.TargetReason))
		row("CUDA", releases.of(m.CUDA))
	}
	if m.Driver != 0 {
		row("driver", strconv.Itoa(m.Driver), " or later")
	}
	if len(m.Kernels) == 0 {
		row("kernels", "none")
		return
	}
	row("kernels", strconv.Itoa(len(m.Kernels)), ", with their sizes in bytes:")
	writeKernels(w, m.Kernels)
}

// writeKernels aligns its columns itself, as a [table] would hold all of the text several times.
func writeKernels(w *bufio.Writer, kernels []inspect.Kernel) {
	var most inspect.Kernel
	for _, k := range kernels {
		most.Params, most.Shared = max(most.Params, k.Params), max(most.Shared, k.Shared)
		most.Const = max(most.Const, k.Const)
	}
	width := func(heading string, most uint64) int { return max(len(heading), len(fmt.Sprint(most))) }
	columns := fmt.Sprintf("  %%-%dv  %%-%dv  %%-%dv  ",
		width("param", most.Params), width("shared", most.Shared), width("const", most.Const))
	fmt.Fprintf(w, columns+"kernel\n", "param", "shared", "const")
	row := columns + "%s (line %d)%s\n"
	for _, k := range kernels {
		var caveat string
		if k.IsLowerBound {
			caveat = ", at least"
		}
		fmt.Fprintf(w, row, k.Params, k.Shared, k.Const, Printable(finding.Demangle(k.Name)), k.Line, caveat)
	}
}

// because returns the reason as the end of a sentence, or "" if there is none.
func because(r *inspect.Reason) string {
	if r == nil {
		return ""
	}
	return fmt.Sprintf(", for %s (line %d)", Printable(r.Feature), r.Line)
}

func releaseRanges(releases []isa.Release) string {
	toolkits := isa.Toolkits()
	has := func(i int) bool { return slices.Contains(releases, toolkits[i].Release) }
	return cmp.Or(ranges(len(toolkits), has, func(i int) string { return toolkits[i].Release.String() }), "no release")
}

// ranges names some of n things that are in order of age, as in "9.0 to 12.6, 13.1 and later".
func ranges(n int, has func(int) bool, name func(int) string) string {
	var parts []string
	for first := 0; first < n; first++ {
		if !has(first) {
			continue
		}
		last := first
		for last+1 < n && has(last+1) {
			last++
		}
		text := name(first)
		if last == n-1 {
			text += " and later"
		} else if last > first {
			text += " to " + name(last)
		}
		parts, first = append(parts, text), last
	}
	return strings.Join(parts, ", ")
}
