package lint_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nvptx-as/diag"
	"nvptx-as/internal/analysis/lint"
	"nvptx-as/internal/analysis/symbols"
	"nvptx-as/internal/tools/annotated"
	"nvptx-as/ptx/decoded"
	"nvptx-as/ptx/isa"
	"nvptx-as/ptx/parser"
	"nvptx-as/verify"
)

// linted returns a module with its errors or, if it has none, its warnings.
func linted(source *diag.Source) (m lint.Module, found diag.List) {
	file := parser.Parse(source)
	outlines, shared := new(symbols.Builder).Start(file, new(symbols.Tables)), new(symbols.SharedBound)
	all := lint.Select(func(diag.Code) bool { return true })
	linter := new(lint.Linter).Start(source, all, verify.Header(file).Target.SM)
	info := verify.Check(file, verify.Options{Record: true, EachBody: func(body *decoded.Body) {
		outlines.AddBody(body)
		shared.AddBody(body)
		linter.Body(body)
	}})
	outline := func() *symbols.Module { return outlines.Module(info) }
	m = lint.Module{File: file, Info: info, Symbols: outline, Shared: shared}
	if info.Diagnostics.HasErrors() {
		return m, info.Diagnostics
	}
	found, _ = linter.Finish(m)
	found.Sort()
	return m, found
}

const testdata = "../../../testdata"

func TestWarnings(t *testing.T) {
	annotated.Run(t, filepath.Join(testdata, "lint"), func(source *diag.Source) diag.List {
		_, found := linted(source)
		return found
	})
}

func TestAccepting(t *testing.T) {
	for _, c := range []struct {
		text            string
		takes, refusing []string
	}{
		{".version 6.0\n.target sm_30\n", []string{"9.0", "13.2"}, []string{"8.0"}},
		{".version 8.6\n.target sm_101a\n", []string{"12.8", "13.0"}, []string{"12.6"}},
		{".version 7.0\n.target sm_75\n.address_size 32\n", []string{"11.0", "12.0"}, []string{"12.1", "13.2"}},
		{".version 7.0\n.target sm_75 // é\n", []string{"12.6", "13.1"}, []string{"12.8", "12.9", "13.0"}},
		{"\uFEFF.version 7.0\n.target sm_75\n", nil, []string{"11.8", "13.2"}},
	} {
		m, _ := linted(diag.NewSource("m", c.text))
		accepting := slices.Collect(lint.Accepting(m))
		for _, release := range slices.Concat(c.takes, c.refusing) {
			got := slices.ContainsFunc(accepting, func(k isa.Toolkit) bool { return k.Release.String() == release })
			if got != slices.Contains(c.takes, release) {
				t.Errorf("%q: CUDA %s takes it: %v", c.text, release, got)
			}
		}
	}
}

// Whatever body the verifier hands out, in a known version or a newer one, its warnings lie in the text.
func FuzzLint(f *testing.F) {
	paths, _ := filepath.Glob(filepath.Join(testdata, "*", "*.ptx"))
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		f.Add(string(text))
		f.Add(strings.Replace(string(text), ".version ", ".version 9", 1))
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, found := linted(diag.NewSource("m", text))
		for _, d := range found {
			if d.Span.Start > d.Span.End || int(d.Span.End) > len(m.Source.Text) {
				t.Fatalf("malformed %v", d)
			}
		}
	})
}
