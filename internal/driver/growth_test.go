// The race detector makes a sync.Pool drop what it gets, which adds garbage.
//go:build !race

package driver

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"nvptx-as/internal/analysis/finding"
	"nvptx-as/internal/analysis/stack"
	"nvptx-as/internal/input"
)

// A leanWatch notes whether the growth of a run was ever lean.
type leanWatch struct {
	run     *Run
	wasLean bool
}

func (*leanWatch) Add(...finding.Finding) error { return nil }

func (w *leanWatch) Progress(*Tally) {
	c := &w.run.collector
	c.change(func() { w.wasLean = w.wasLean || c.growth.isLean })
}

func TestOnlyModulesWithLittleGarbageLoosenThePace(t *testing.T) {
	// Each worker has buffers to fill first, so that more of them would take a longer program.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	for body, isLean := range map[string]bool{"ret;": true, ".local .u32 x; st.local.u32 [x+8], 0;": false} {
		var program strings.Builder
		for i := range 30_000 {
			fmt.Fprintf(&program, ".version 7.3\n.target sm_75\n.address_size 64\n.entry k%d() { %s }\n\x00", i, body)
		}
		watch := new(leanWatch)
		run := New(Options{Warnings: AllWarnings()}, watch)
		watch.run = run
		items := input.Walk([]string{"-"}, strings.NewReader(program.String()))
		if err := run.Walk(t.Context(), items, run.LinkPass(stack.Options{})); err != nil {
			t.Fatal(err)
		}
		if watch.wasLean != isLean || run.collector.growth.isLean {
			t.Errorf("with %q it was lean: %t, and at the end: %t", body, watch.wasLean, run.collector.growth.isLean)
		}
	}
}
