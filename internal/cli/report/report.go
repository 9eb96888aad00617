// Package report renders findings for people, for programs and for CI services.
package report

import (
	"bufio"
	"io"

	"nvptx-as/internal/analysis/finding"
)

// Format is a kind of report.
type Format string

// The formats.
const (
	Text   Format = "text"
	JSON   Format = "json"
	SARIF  Format = "sarif"
	GitHub Format = "github"
)

// Options describe a report.
type Options struct {
	Format  Format
	Color   bool
	Version string // of the program, for SARIF
}

// Reporter writes one report, finding by finding.
type Reporter struct {
	out    *bufio.Writer
	format renderer
	count  int
}

// A renderer writes to a buffer, which keeps the first error for Flush.
type renderer interface {
	begin(out *bufio.Writer)
	finding(out *bufio.Writer, f *finding.Finding, index int)
	end(out *bufio.Writer, passedOver []finding.PassedOver)
}

// New starts a report.
func New(out io.Writer, options Options) *Reporter {
	r := &Reporter{out: bufio.NewWriter(out)}
	switch options.Format {
	case JSON:
		r.format = jsonRenderer{}
	case SARIF:
		r.format = sarifRenderer{options.Version}
	case GitHub:
		r.format = githubRenderer{}
	default:
		r.format = textRenderer{NewPalette(options.Color)}
	}
	r.format.begin(r.out)
	return r
}

// Add writes findings, and returns the error if the output has failed.
func (r *Reporter) Add(findings ...finding.Finding) error {
	if len(findings) == 0 {
		return nil
	}
	for i := range findings {
		r.format.finding(r.out, &findings[i], r.count)
		r.count++
	}
	return r.out.Flush()
}

// Close completes the report. Only JSON lists the kernels that were passed over.
func (r *Reporter) Close(passedOver ...finding.PassedOver) error {
	r.format.end(r.out, passedOver)
	return r.out.Flush()
}
