package report

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"

	"nvptx-as/internal/analysis/finding"
)

// WriteJSON writes a value as one indented JSON document.
func WriteJSON[T any](out io.Writer, value T) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// writeElement writes one element of a list that is streamed, on a line of its own.
func writeElement[T any](out *bufio.Writer, element *T, index int) {
	if index > 0 {
		fmt.Fprint(out, ",")
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(element) // these types always encode, and out keeps a failed write for Flush
}

type jsonRenderer struct{}

func (jsonRenderer) begin(out *bufio.Writer) { fmt.Fprint(out, `{"diagnostics":[`) }

func (jsonRenderer) end(out *bufio.Writer, passedOver []finding.PassedOver) {
	if len(passedOver) > 0 {
		fmt.Fprint(out, `],"kernelsPassedOver":[`)
	}
	for i := range passedOver {
		writeElement(out, &passedOver[i], i)
	}
	fmt.Fprintln(out, "]}")
}

func (jsonRenderer) finding(out *bufio.Writer, f *finding.Finding, index int) {
	writeElement(out, f, index)
}
