package hazards

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"nvptx-as/diag"
	"nvptx-as/internal/analysis/hazards/machine"
	"nvptx-as/internal/analysis/hazards/program"
	"nvptx-as/internal/tools/annotated"
	"nvptx-as/internal/tools/difftest"
	"nvptx-as/ptx/parser"
	"nvptx-as/verify"
)

func checkAll(t *testing.T, c *Checker, source *diag.Source) (reports []Report) {
	t.Helper()
	file := parser.Parse(source)
	info := verify.Check(file, verify.Options{KeepBodies: true})
	if info.Diagnostics.HasErrors() {
		first := info.Diagnostics[0]
		t.Fatalf("%s:%d: %s", source.Name, source.Position(first.Span.Start).Line, first.Message)
	}
	module := NewModule(file, info, info.Bodies)
	for _, body := range info.Bodies {
		if body.IsKernel {
			reports = append(reports, c.Check(module, body, &Options{}, Thorough))
		}
	}
	return reports
}

func TestAnnotated(t *testing.T) {
	var used Checker
	annotated.Run(t, "testdata", func(source *diag.Source) (found diag.List) {
		reports := checkAll(t, &used, source)
		for i, report := range reports {
			if !report.Ran || report.Obstacle != "" {
				t.Errorf("%s: kernel %d did not run to its end: %s", source.Name, i, report.Obstacle)
			}
			for _, f := range report.Findings {
				found = append(found, f.Diagnostic)
			}
		}
		if !reflect.DeepEqual(reports, checkAll(t, new(Checker), source)) {
			t.Errorf("%s: the result depends on what the checker ran before", source.Name)
		}
		return found
	})
}

func checkOne(t *testing.T, text string) Report {
	t.Helper()
	return checkAll(t, new(Checker), diag.NewSource("m", ".version 8.0\n.target sm_90\n.address_size 64\n"+text))[0]
}

func TestObstacles(t *testing.T) {
	var doubling strings.Builder
	doubling.WriteString(".func f0() { bar.sync 0; }\n")
	for i := range 40 {
		fmt.Fprintf(&doubling, ".func f%d() { call f%d; call f%d; }\n", i+1, i, i)
	}
	var chain strings.Builder
	chain.WriteString(".func f0() { bar.sync 0; }\n")
	for i := range 64 {
		fmt.Fprintf(&chain, ".func f%d() { call f%d; }\n", i+1, i)
	}
	for _, c := range []struct {
		text     string
		ran      bool
		obstacle program.Obstacle
	}{
		{".extern .func f(); .entry k() { call f; }", true, program.CallsOutside},
		{".func f() { call f; } .entry k() { call f; }", true, program.Recurses},
		{".entry k() { .reg .u64 %f; mov.u64 %f, 0; p: .callprototype _ (); call %f, p; }",
			true, program.CallsIndirectly},
		{chain.String() + ".entry k() { call f63; }", true, ""},
		{chain.String() + ".entry k() { call f64; }", true, program.CallsTooDeep},
		{".entry k() { trap; }", false, program.AlwaysTraps},
		{doubling.String() + ".entry k() { call f40; }", false, program.TooLarge},
		{".entry k() { .local .b8 huge[4000000000]; st.local.u8 [huge], 0; }", false, program.TooLarge},
		{".shared .u32 w; .entry k() { .reg .u32 %a; mapa.shared::cluster.u32 %a, w, 9;" +
			"st.shared::cluster.u32 [%a], 0; }", true, program.UndeclaredCluster},
		{".entry k() { .reg .u32 %c; mov.u32 %c, %clock; bar.sync %c; }", true, program.UnknownValue},
		{".entry k() { .local .u32 x; .reg .u64 %a; mov.u64 %a, x+-268460000; st.global.u32 [%a], 0; }", true, ""},
		{".entry k() { again: bar.sync 0; bra again; }", true, ""},
		{".entry k() .maxntid 1 { .reg .u32 %a; mov.u32 %a, %tid.x; mov.u32 %a, %tid.z;" +
			"bar.sync %a; }", true, ""},
		{".global .u32 busy = 1; .entry k() { .reg .u32 %a; .reg .pred %p;" +
			"again: ld.volatile.global.u32 %a, [busy]; setp.ne.u32 %p, %a, 0; @%p bra again; }", true, ""},
	} {
		report := checkOne(t, c.text)
		if report.Ran != c.ran || report.Obstacle != c.obstacle || report.Findings != nil {
			t.Errorf("%.60s: got %+v", c.text, report)
		}
	}
}

func TestCoverage(t *testing.T) {
	report := checkOne(t, `.entry k(.param .u32 mode) { .reg .u32 %m; .reg .pred %p;
		ld.param.u32 %m, [mode]; setp.eq.u32 %p, %m, 77; bar.sync 0; @%p bar.sync 0; }`)
	if report.Reached != 1 || report.Cooperative != 2 {
		t.Errorf("reached %d of %d, want 1 of 2", report.Reached, report.Cooperative)
	}
}

func TestDeclarationOverrulesStatedBlock(t *testing.T) {
	for directive, findings := range map[string]int{"": 1, ".maxntid 128": 1, ".maxntid 64": 0, ".reqntid 64": 0} {
		file := parser.Parse(diag.NewSource("m", `.version 8.0 .target sm_80 .address_size 64 .entry k() `+directive+` {
			.shared .b8 tile[64]; .reg .u32 %t, %a;
			mov.u32 %t, %tid.x; mov.u32 %a, tile; add.u32 %a, %a, %t; st.shared.u8 [%a], %t; }`))
		info := verify.Check(file, verify.Options{KeepBodies: true})
		module, options := NewModule(file, info, info.Bodies), &Options{Block: [3]int{128, 1, 1}}
		if report := new(Checker).Check(module, info.Bodies[0], options, Thorough); len(report.Findings) != findings {
			t.Errorf("with %q: got %+v, want %d", directive, report.Findings, findings)
		}
	}
}

func TestStatedArgumentIsLoadedInHalves(t *testing.T) {
	const bits = 30<<32 | 40
	byType := map[string]machine.Argument{"u64": {Integer: bits}, "f64": {Real: math.Float64frombits(bits)}}
	for name, stated := range byType {
		file := parser.Parse(diag.NewSource("m", `.version 8.0 .target sm_80 .address_size 64
			.entry k(.param .`+name+` n) .reqntid 1 { .shared .b8 tile[64]; .reg .u32 %low, %high, %a;
			ld.param.u32 %low, [n]; ld.param.u32 %high, [n+4]; mov.u32 %a, tile;
			add.u32 %a, %a, %low; add.u32 %a, %a, %high; st.shared.u8 [%a], 0; }`))
		info := verify.Check(file, verify.Options{KeepBodies: true})
		options := &Options{Arguments: map[int]machine.Argument{0: stated}}
		found := new(Checker).Check(NewModule(file, info, info.Bodies), info.Bodies[0], options, Thorough).Findings
		if len(found) != 1 || !strings.Contains(found[0].Message, "at byte 70 ") {
			t.Errorf("%s: got %+v, want an overflow at byte 70", name, found)
		}
	}
}

// Whatever ptxas takes can be run: each valid instruction of the recorded sample, on operands that lead somewhere.
func TestEveryInstruction(t *testing.T) {
	var c Checker
	var verifier verify.Checker
	seen := map[string]bool{}
	for _, name := range []string{"ptxas-verdicts.tsv.gz", "nvrtc-verdicts.tsv.gz"} {
		outcomes, err := difftest.ReadSample("../../../testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		for _, o := range outcomes {
			const start = "mov.b32 %b32, in_shared; mov.u32 %u32, in_shared; mov.b64 %b64, in_shared; " +
				"cvta.shared.u64 %u64, in_shared; mov.pred %pred, 1; "
			form := fmt.Sprint(strings.Fields(o.Line)[0], strings.Count(o.Line, ","), strings.Count(o.Line, "{"))
			if seen[form] || o.Header.Version < 23 || o.Header.Target.SM < 20 {
				continue
			}
			line := o.Line
			o.Line = start + line + " st.shared.b32 [in_shared], %b32; st.shared.b64 [in_shared], %b64;"
			file := parser.Parse(diag.NewSource("case", o.Module()))
			if info := verifier.Check(file, verify.Options{KeepBodies: true}); !info.Diagnostics.HasErrors() {
				seen[form] = true
				checkWithoutPanic(t, line, func() {
					c.Check(NewModule(file, info, info.Bodies), info.Bodies[0], &Options{Block: [3]int{2, 1, 1}}, Brief)
				})
			}
		}
	}
	if len(seen) < 1000 {
		t.Errorf("only %d instructions were run", len(seen))
	}
}

func checkWithoutPanic(t *testing.T, line string, check func()) {
	t.Helper()
	defer func() {
		if failure := recover(); failure != nil {
			t.Errorf("%s: %v", line, failure)
		}
	}()
	check()
}
