package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func goTool(t *testing.T, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %v: %v", args, err)
	}
	return string(out)
}

// The layers of docs/architecture.md. A package imports only from those before its own.
var layers = [][]string{
	{"diag", "ptx/isa", "ptx/lexer", "internal/graph", "internal/bulk"},
	{"ptx/isa/instr", "ptx/ast", "ptxas", "internal/getopt", "internal/input"},
	{"ptx/parser", "verify", "object"},
	{"internal/finding", "internal/outline"},
	{"internal/lint", "internal/link", "internal/report"},
	{"internal/check", "internal/inspect"},
	{"internal/stack"},
	{"internal/command"},
	{"cmd/nvptx-as"},
}

func TestImportsRunOneWay(t *testing.T) {
	layerOf := func(path string) int {
		return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, strings.TrimPrefix(path, "nvptx-as/")) })
	}
	for line := range strings.Lines(goTool(t, "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`)) {
		paths := strings.Fields(line)
		if paths[0] == "net" {
			t.Error("the program links the network")
		}
		if !strings.HasPrefix(paths[0], "nvptx-as/") {
			continue
		}
		for _, imported := range paths[1:] {
			if layerOf(paths[0]) < 0 || strings.HasPrefix(imported, "nvptx-as/") && layerOf(imported) >= layerOf(paths[0]) {
				t.Errorf("%s imports %s against the layers", paths[0], imported)
			}
		}
	}
}

// GCC starts the program once for each small object, so none of our packages may work before main.
func TestNoWorkBeforeMain(t *testing.T) {
	program := filepath.Join(t.TempDir(), "nvptx-as.exe")
	goTool(t, "build", "-o", program)
	cmd := exec.CommandContext(t.Context(), program, "--version")
	cmd.Env = []string{"GODEBUG=inittrace=1"}
	out, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(out), "init runtime") || strings.Contains(string(out), "init nvptx-as") {
		t.Errorf("%v\n%s", err, out)
	}
}
