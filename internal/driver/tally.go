package driver

import (
	"errors"
	"slices"

	"nvptx-as/diag"
	"nvptx-as/internal/analysis/finding"
)

// Verdict is how a run ends.
type Verdict uint8

// The verdicts.
const (
	Passed       Verdict = iota
	FoundErrors          // all was checked, and something is wrong
	Incomplete           // something that should have been checked was not
	FoundNothing         // there was nothing to check
)

// ErrNoPTX says that a command got nothing to work on.
var ErrNoPTX = errors.New("found no PTX")

// A Tally counts what was checked, what was not, and what was found.
type Tally struct {
	Checked          []Count
	PassedOver       []Omission
	Errors, Warnings int
	// Failures is how many inputs were not checked, or not wholly, although they had to be.
	Failures int
}

// Count is a number of things, such as 3 of "module".
type Count struct {
	N    int
	Noun string
}

// An Omission is all that was passed over for one reason.
type Omission struct {
	Count  // zero if whole items were
	Reason string
	// Items is how many are concerned, and Names has the first of them.
	Items int
	Names []string
	last  string // so that the parts of one file count as one item
	// Kernels are all that are concerned, if they can be checked one by one.
	Kernels []finding.PassedOver
}

func (t *Tally) count(code diag.Code, severity diag.Severity, n int) {
	switch {
	case code == diag.Unreadable || code == diag.PtxasFailure:
		t.Failures += n
	case severity == diag.Error:
		t.Errors += n
	case severity == diag.Warning:
		t.Warnings += n
	}
}

func (t *Tally) add(other *Tally) {
	t.Errors += other.Errors
	t.Warnings += other.Warnings
	t.Failures += other.Failures
	for _, c := range other.Checked {
		t.addChecked(c)
	}
	for _, o := range other.PassedOver {
		t.addOmission(o)
	}
}

func (t *Tally) addChecked(c Count) {
	if at := slices.IndexFunc(t.Checked, func(known Count) bool { return known.Noun == c.Noun }); at >= 0 {
		t.Checked[at].N += c.N
	} else {
		t.Checked = append(t.Checked, c)
	}
}

func (t *Tally) addOmission(o Omission) {
	const mostNames = 3
	at := slices.IndexFunc(t.PassedOver, func(known Omission) bool {
		return known.Noun == o.Noun && known.Reason == o.Reason
	})
	if at < 0 {
		t.PassedOver = append(t.PassedOver, o)
		return
	}
	known := &t.PassedOver[at]
	known.N += o.N
	known.Items += o.Items
	known.Kernels = append(known.Kernels, o.Kernels...)
	for _, name := range o.Names {
		switch {
		case name == known.last || slices.Contains(known.Names, name):
			known.Items--
		case len(known.Names) < mostNames:
			known.Names = append(known.Names, name)
		}
		known.last = name
	}
}

// KernelsPassedOver returns those of all omissions.
func (t *Tally) KernelsPassedOver() (kernels []finding.PassedOver) {
	for _, o := range t.PassedOver {
		kernels = append(kernels, o.Kernels...)
	}
	return kernels
}

func (t *Tally) verdict() Verdict {
	switch {
	case t.Failures > 0:
		return Incomplete
	case t.Errors > 0:
		return FoundErrors
	case len(t.Checked) == 0:
		return FoundNothing
	}
	return Passed
}
