package report

import (
	"bufio"
	"fmt"
	"strings"

	"nvptx-as/diag"
	"nvptx-as/internal/analysis/finding"
)

// githubRenderer writes the workflow commands that GitHub Actions turns into annotations.
type githubRenderer struct{}

func (githubRenderer) begin(*bufio.Writer) {}

func (githubRenderer) end(*bufio.Writer, []finding.PassedOver) {}

func (githubRenderer) finding(out *bufio.Writer, f *finding.Finding, _ int) {
	command := [...]string{diag.Error: "error", diag.Warning: "warning", diag.Info: "notice"}[f.Severity]
	place := onDisk(&f.Place, f.Origin)
	file := strings.NewReplacer(":", "%3A", ",", "%2C").Replace(githubData(place.File))
	fmt.Fprintf(out, "::%s file=%s", command, file)
	if place.Line != 0 {
		fmt.Fprintf(out, ",line=%d", place.Line)
	}
	if place.Column != 0 {
		fmt.Fprintf(out, ",col=%d,endColumn=%d", place.Column, place.EndColumn)
	}
	message := fullMessage(f)
	for i := range f.Notes {
		message += "\n" + position(&f.Notes[i].Place) + ": " + f.Notes[i].Message
	}
	fmt.Fprintf(out, ",title=%s::%s\n", f.Code, githubData(message))
}

func githubData(text string) string {
	return Printable(strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace(text))
}
