package report

import (
	"bufio"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/fatih/color"

	"nvptx-as/diag"
	"nvptx-as/internal/analysis/finding"
)

// Palette colours text for one stream, or leaves it alone.
type Palette struct{ enabled bool }

// NewPalette returns a palette. The choice is made here, since package color looks at stdout only.
func NewPalette(enabled bool) Palette { return Palette{enabled} }

func (p Palette) paint(text string, attributes ...color.Attribute) string {
	if !p.enabled {
		return text
	}
	c := color.New(attributes...)
	c.EnableColor()
	return c.Sprint(text)
}

// Bold marks what the eye should find first.
func (p Palette) Bold(text string) string { return p.paint(text, color.Bold) }

// Good marks a success.
func (p Palette) Good(text string) string { return p.paint(text, color.Bold, color.FgGreen) }

// Severity marks text in the colour of a severity.
func (p Palette) Severity(s diag.Severity, text string) string {
	colors := [...]color.Attribute{diag.Error: color.FgRed, diag.Warning: color.FgMagenta, diag.Info: color.FgCyan}
	return p.paint(text, color.Bold, colors[s])
}

type textRenderer struct{ Palette }

func (textRenderer) begin(*bufio.Writer) {}

func (textRenderer) end(*bufio.Writer, []finding.PassedOver) {}

func (r textRenderer) finding(out *bufio.Writer, f *finding.Finding, _ int) {
	r.place(out, &f.Place, f.Severity, f.Message+" ["+string(f.Code)+"]")
	for _, line := range details(f) {
		fmt.Fprintf(out, "      = %s\n", Printable(line))
	}
	if f.Hint != "" {
		fmt.Fprintf(out, "      = %s %s\n", r.Good("hint:"), Printable(f.Hint))
	}
	for i := range f.Notes {
		r.place(out, &f.Notes[i].Place, diag.Info, f.Notes[i].Message)
	}
}

func (r textRenderer) place(out *bufio.Writer, place *finding.Place, severity diag.Severity, message string) {
	fmt.Fprintf(out, "%s %s %s\n",
		r.Bold(Printable(position(place))+":"), r.Severity(severity, severity.String()+":"), Printable(message))
	if place.Excerpt == (finding.Excerpt{}) {
		return
	}
	before, text := Printable(place.Excerpt.Before), Printable(place.Excerpt.Text)
	number := fmt.Sprintf("%5d", place.Line)
	caret := "^" + strings.Repeat("~", max(utf8.RuneCountInString(text)-1, 0))
	fmt.Fprintf(out, "%s | %s%s%s\n", number, before, text, Printable(place.Excerpt.After))
	fmt.Fprintf(out, "%*s | %*s%s\n", len(number), "", utf8.RuneCountInString(before), "", r.Severity(severity, caret))
}
