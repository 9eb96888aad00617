package report

import (
	"fmt"
	"strings"

	"nvptx-as/internal/analysis/finding"
	"nvptx-as/internal/base/wording"
	"nvptx-as/ptx/ast"
)

// details returns the lines that stand between a finding's message and its hint.
func details(f *finding.Finding) (lines []string) {
	for _, line := range [...]string{context(f), alike(f), concerned(f.Kernels)} {
		if line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// context returns where in the original program a finding is, or "".
func context(f *finding.Finding) string {
	var parts []string
	if f.Function != "" {
		parts = append(parts, "in function '"+f.Function+"'")
	}
	if f.Origin != nil {
		parts = append(parts, fmt.Sprintf("from %s:%d", f.Origin.File, f.Origin.Line))
	}
	return strings.Join(parts, ", ")
}

// alike tells of the further findings that f stands for, or returns "".
func alike(f *finding.Finding) string {
	if f.Alike == 0 {
		return ""
	}
	const mostPlaces = 3
	var places []string
	for i := range min(len(f.AlikeAt), mostPlaces) {
		places = append(places, positionFrom(&f.Place, &f.AlikeAt[i]))
	}
	return fmt.Sprintf("%d more like this", f.Alike) + examples(places, len(f.AlikeAt))
}

func concerned(kernels finding.Kernels) string {
	if kernels.Count == 0 {
		return ""
	}
	var names []string
	for _, name := range kernels.Names {
		names = append(names, wording.Quote(name))
	}
	return "concerns " + wording.Count(kernels.Count, "kernel") + examples(names, kernels.Count)
}

// examples lists some of a number of things, after a colon.
func examples(some []string, all int) string {
	switch len(some) {
	case 0:
		return ""
	case all:
		return ": " + strings.Join(some, ", ")
	}
	return ": " + strings.Join(some, ", ") + ", ..."
}

func position(place *finding.Place) string {
	if place.Line == 0 {
		return place.File
	}
	return fmt.Sprintf("%s:%d:%d", place.File, place.Line, place.Column)
}

// positionFrom leaves out the file and containers that a place shares with one that was just shown.
func positionFrom(shown, place *finding.Place) string {
	if place.File == shown.File && place.Line != 0 {
		return fmt.Sprintf("line %d", place.Line)
	}
	shared := 0
	for i := 0; i < min(len(shown.File), len(place.File)) && shown.File[i] == place.File[i]; i++ {
		if place.File[i] == '(' && strings.HasSuffix(place.File, ")") {
			shared = i
		}
	}
	return position(place)[shared:]
}

// fullMessage returns a finding's message with its details and hint, for formats that have one text.
func fullMessage(f *finding.Finding) string {
	lines := []string{f.Message}
	if f.Container != "" {
		lines = append(lines, "at "+position(&f.Place))
	}
	lines = append(lines, details(f)...)
	if f.Hint != "" {
		lines = append(lines, "hint: "+f.Hint)
	}
	return strings.Join(lines, "\n")
}

// onDisk returns a place in a real file, for the services that open it. For a module
// within a file that is the line of the source program, or else that file as a whole.
func onDisk(place *finding.Place, origin *ast.Origin) finding.Place {
	switch {
	case place.Container == "":
		return *place
	case origin != nil:
		return finding.Place{File: finding.PathOf(origin.File), Line: origin.Line}
	default:
		return finding.Place{File: place.Container}
	}
}
