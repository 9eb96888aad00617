package finding_test

import (
	"testing"

	"nvptx-as/internal/analysis/finding"
)

// One call into a library can stand for faults in several of its modules.
func TestAbsorbListsEachPlaceOnce(t *testing.T) {
	at := func(line int) *finding.Finding { return &finding.Finding{Place: finding.Place{File: "m", Line: line}} }
	f := at(1)
	for _, line := range []int{1, 2, 1, 2} {
		f.Absorb(at(line))
	}
	if f.Alike != 4 || len(f.AlikeAt) != 1 || f.AlikeAt[0].Line != 2 {
		t.Errorf("%d more, at %v", f.Alike, f.AlikeAt)
	}
}

func TestAbsorbSaysWhenItLeavesPlacesOut(t *testing.T) {
	var f finding.Finding
	for line := 1; line <= 102; line++ {
		f.Absorb(&finding.Finding{Place: finding.Place{Line: line}})
		if f.Alike != line || len(f.AlikeAt) != min(line, 100) || f.IsAlikeAtCut != (line > 100) {
			t.Fatalf("after %d: %d more, at %d places, cut: %t", line, f.Alike, len(f.AlikeAt), f.IsAlikeAtCut)
		}
	}
}
