package report

import (
	"fmt"
	"strings"

	"nvptx-as/internal/analysis/finding"
	"nvptx-as/internal/analysis/ld"
)

// LinkMap returns a line for each module of a program. That of an archive's member says what it is linked for.
func LinkMap(program *ld.Program) string {
	var text strings.Builder
	for _, choice := range program.Modules {
		line := choice.Input.Name
		if need := choice.Need; need != nil {
			line += fmt.Sprintf(": for '%s', which %s needs", finding.Demangle(need.Name), need.By.Name)
		}
		text.WriteString(Printable(line) + "\n")
	}
	return text.String()
}
