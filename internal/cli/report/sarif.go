package report

import (
	"bufio"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"nvptx-as/diag"
	"nvptx-as/internal/analysis/finding"
)

// The parts of SARIF 2.1.0 that a report uses.
type (
	sarifTool struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID               diag.Code  `json:"id"`
		ShortDescription sarifText  `json:"shortDescription"`
		FullDescription  sarifText  `json:"fullDescription"`
		Help             sarifText  `json:"help"`
		Configuration    sarifLevel `json:"defaultConfiguration"`
	}
	sarifLevel struct {
		Level diag.Severity `json:"level"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		RuleID    diag.Code       `json:"ruleId"`
		Level     diag.Severity   `json:"level"`
		Message   sarifText       `json:"message"`
		Locations []sarifLocation `json:"locations"`
		Related   []sarifLocation `json:"relatedLocations,omitempty"`
	}
	sarifLocation struct {
		ID       int           `json:"id,omitzero"`
		Physical sarifPhysical `json:"physicalLocation"`
		Message  sarifText     `json:"message,omitzero"`
	}
	sarifPhysical struct {
		Artifact sarifArtifact `json:"artifactLocation"`
		Region   sarifRegion   `json:"region"`
	}
	sarifArtifact struct {
		URI string `json:"uri"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn,omitzero"`
		EndColumn   int `json:"endColumn,omitzero"`
	}
)

type sarifRenderer struct{ version string }

func (r sarifRenderer) begin(out *bufio.Writer) {
	tool := sarifTool{Name: "nvptx-as", Version: r.version}
	for _, e := range diag.Entries() {
		tool.Rules = append(tool.Rules, sarifRule{
			e.Code, sarifMessage(e.Summary), sarifMessage(e.Cause), sarifMessage(e.Fix), sarifLevel{e.Severity},
		})
	}
	const schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	fmt.Fprint(out, `{"$schema":"`+schema+`",`)
	fmt.Fprint(out, `"version":"2.1.0","runs":[{"columnKind":"unicodeCodePoints","tool":{"driver":`)
	writeElement(out, &tool, 0)
	fmt.Fprint(out, `},"results":[`)
}

func (sarifRenderer) end(out *bufio.Writer, _ []finding.PassedOver) { fmt.Fprintln(out, "]}]}") }

func (sarifRenderer) finding(out *bufio.Writer, f *finding.Finding, index int) {
	result := sarifResult{RuleID: f.Code, Level: f.Severity, Message: sarifMessage(fullMessage(f))}
	result.Locations = []sarifLocation{{Physical: sarifPlace(onDisk(&f.Place, f.Origin))}}
	for i, note := range f.Notes {
		if note.Container != "" {
			note.Message = position(&note.Place) + ": " + note.Message
		}
		place := sarifPlace(onDisk(&note.Place, nil))
		result.Related = append(result.Related, sarifLocation{i + 1, place, sarifMessage(note.Message)})
	}
	writeElement(out, &result, index)
}

// sarifMessage doubles the braces, which in SARIF mark placeholders.
func sarifMessage(text string) sarifText {
	return sarifText{strings.ReplaceAll(strings.ReplaceAll(text, "{", "{{"), "}", "}}")}
}

func sarifPlace(place finding.Place) sarifPhysical {
	uri := url.URL{Path: filepath.ToSlash(place.File)}
	if filepath.IsAbs(place.File) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	// GitHub refuses a result without a region.
	return sarifPhysical{sarifArtifact{uri.String()}, sarifRegion{max(place.Line, 1), place.Column, place.EndColumn}}
}
