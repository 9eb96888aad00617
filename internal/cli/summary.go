package cli

import (
	"fmt"
	"slices"
	"strings"

	"nvptx-as/internal/analysis/finding"
	"nvptx-as/internal/base/wording"
	"nvptx-as/internal/driver"
)

// countsLine returns a line such as "checked 3 modules: 1 error, 0 warnings".
func countsLine(tally *driver.Tally) string {
	checked := []string{"nothing"}
	if len(tally.Checked) > 0 {
		checked = nil
	}
	for _, c := range tally.Checked {
		checked = append(checked, wording.Count(c.N, c.Noun))
	}
	found := []string{wording.Count(tally.Errors, "error"), wording.Count(tally.Warnings, "warning")}
	if tally.Failures > 0 {
		found = append(found, wording.Count(tally.Failures, "input")+" not checked")
	}
	return "checked " + strings.Join(checked, ", ") + ": " + strings.Join(found, ", ")
}

// omissionLine returns a line such as "passed over 4 statements in a.ptx, b.ptx: the reason".
func omissionLine(o driver.Omission) string {
	var parts []string
	if o.Noun != "" {
		parts = append(parts, wording.Count(o.N, o.Noun))
	}
	separator := ": "
	if o.Items > 1 && strings.HasPrefix(o.Reason, "it ") {
		separator = ", each because "
	}
	if names := strings.Join(o.Names, ", "); o.Items > len(o.Names) {
		parts = append(parts, fmt.Sprintf("%s and %d more", names, o.Items-len(o.Names)))
	} else if names != "" {
		parts = append(parts, names)
	}
	return "passed over " + strings.Join(parts, " in ") + separator + o.Reason
}

// kernelsLine returns the line below that of an omission, which names its first kernels as --kernel takes them.
func kernelsLine(kernels []finding.PassedOver) string {
	const mostNames = 3
	var names []string
	for i, kernel := range kernels {
		name := wording.Quote(finding.Demangle(kernel.Symbol))
		switch {
		case slices.Contains(names, name):
		case len(names) == mostNames:
			return fmt.Sprintf("  for --kernel: %s and %d more, which --format=json lists",
				strings.Join(names, ", "), len(kernels)-i)
		default:
			names = append(names, name)
		}
	}
	return "  for --kernel: " + strings.Join(names, ", ")
}
