package stack_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"nvptx-as/diag"
	"nvptx-as/internal/analysis/finding"
	"nvptx-as/internal/analysis/stack"
	"nvptx-as/internal/analysis/symbols"
	"nvptx-as/ptx/parser"
	"nvptx-as/verify"
)

const header = ".version 7.3\n.target sm_75\n.address_size 64\n"

// program links modules, which are given without their header unless they need another.
func program(t *testing.T, texts ...string) *stack.Program {
	t.Helper()
	var linked []*symbols.Module
	var modules []*stack.Module
	for i, text := range texts {
		if !strings.HasPrefix(text, ".version") {
			text = header + text
		}
		file := parser.Parse(diag.NewSource(fmt.Sprint(i, ".ptx"), text))
		info := new(verify.Checker).Check(file, verify.Options{Record: true, KeepBodies: true})
		if info.Diagnostics.HasErrors() {
			d := info.Diagnostics[0]
			t.Fatalf("module %d, line %d: %s", i, file.Source.Position(d.Span.Start).Line, d.Message)
		}
		outlines := new(symbols.Builder).Start(file, new(symbols.Tables))
		scanner := new(stack.Scanner).Start(file, new(stack.Tables))
		for _, body := range info.Bodies {
			outlines.AddBody(body)
			scanner.AddBody(body)
		}
		linked = append(linked, outlines.Module(info))
		modules = append(modules, scanner.Module(linked[i], info))
	}
	return stack.Link(symbols.Link(linked), modules)
}

type outcome struct {
	*stack.Analysis
	Kernels     []*stack.Kernel
	Diagnostics []finding.Finding
}

func analyse(t *testing.T, options stack.Options, texts ...string) *outcome {
	t.Helper()
	analysis := program(t, texts...).Analyse(options)
	result := &outcome{Analysis: analysis, Kernels: slices.Collect(analysis.Kernels)}
	analysis.Findings(func(diag.Code) bool { return true }, func(found finding.Draft) {
		result.Diagnostics = append(result.Diagnostics, found.Word())
	})
	return result
}

func depth(function string, calls uint64) stack.Options {
	return stack.Options{Depths: []stack.Depth{{Function: function, Calls: calls}}}
}

// native returns a function with a native frame.
func native(name string, size uint64, body string) string {
	return fmt.Sprintf(".visible .func %s() {\n.local .align 8 .b8 frame[%d];\n%s\n}\n", name, size, body)
}

// soft returns a function with a frame on the soft stack, as GCC writes it.
func soft(name string, size uint64, body string) string {
	return fmt.Sprintf(`.visible .func %s() {
.reg .u64 %%stack, %%frame, %%sspprev, %%r<4>; .reg .pred %%p;
{ sub.u64 %%frame, %%sspprev, %d; sub.u64 %%stack, %%frame, 0; }
%s
}
`, name, size, body)
}

func kernel(body string) string {
	return ".visible .entry k() {\n.reg .u64 %r<4>; .reg .pred %p;\n" + body + "\n}\n"
}

func declare(names ...string) (text string) {
	for _, name := range names {
		text += ".visible .func " + name + "();\n"
	}
	return text
}

// handOver passes the address of a function to one of libgomp.
func handOver(runtime, body string) string {
	return fmt.Sprintf(`mov.u64 %%r1, %s; mov.u64 %%r2, %%r1;
{ .param .u64 a<2>; st.param.u64 [a0], %%r2; st.param.u64 [a1], %%r3; call %s, (a0); }
`, body, runtime)
}

const usesLibgomp = ".extern .func gomp_nvptx_main(.param .u64 fn);\n.extern .func GOMP_parallel(.param .u64 fn);\n"

// recursive is a function that calls itself, which puts a kernel under the driver's limit.
const recursive = ".visible .func loop() { call loop; }\n"

// libgomp has what makes the real one look unbounded: indirect calls, a cycle, alloca and a fatal error.
const libgomp = `
.visible .func gomp_fatal() { .local .b8 message[4000]; }
.func priority_tree_find() { .local .b8 frame[8]; call priority_tree_find; }
.visible .func gomp_nvptx_main(.param .u64 fn) {
	.reg .u64 %r, %stack; .local .b8 frame[64];
	sub.u64 %stack, %stack, %r;
	p: .callprototype _ (); call %r, p;
	call priority_tree_find;
}
.visible .func GOMP_parallel(.param .u64 fn) {
	.reg .u64 %r; .local .b8 frame[32];
	p: .callprototype _ (); call %r, p;
	call gomp_fatal;
}`

// openMP returns a program whose kernel runs the function "impl".
func openMP(functions string) []string {
	return []string{usesLibgomp + functions + kernel(handOver("gomp_nvptx_main", "impl")), libgomp}
}

func pathOf(b *stack.Budget) string {
	var names []string
	for _, frame := range b.Path {
		names = append(names, frame.Function)
	}
	return strings.Join(names, " ")
}

func wantCodes(t *testing.T, result *outcome, want ...diag.Code) {
	t.Helper()
	var got []diag.Code
	for _, d := range result.Diagnostics {
		got = append(got, d.Code)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got the diagnostics %v, want %v", result.Diagnostics, want)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
