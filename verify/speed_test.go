package verify_test

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"testing"

	"nvptx-as/diag"
	"nvptx-as/object"
	"nvptx-as/ptx/ast"
	"nvptx-as/ptx/parser"
	"nvptx-as/verify"
)

// BenchmarkStages is for profiling. It runs on the files that the pattern in $PTX_FILES matches, or on the example.
func BenchmarkStages(b *testing.B) {
	paths, _ := filepath.Glob(cmp.Or(os.Getenv("PTX_FILES"), "../examples/*.ptx"))
	var files []*ast.File
	var size int64
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			b.Fatal(err)
		}
		files, size = append(files, parser.Parse(diag.NewSource(path, string(text)))), size+int64(len(text))
	}
	var scratch ast.File
	var checker verify.Checker
	for i, stage := range []func(*ast.File){
		func(file *ast.File) { parser.ParseInto(&scratch, file.Source) },
		func(file *ast.File) { checker.Check(file, verify.Options{}) },
		func(file *ast.File) { _ = object.Arrange(file).Write(io.Discard) },
	} {
		b.Run([]string{"parse", "verify", "write"}[i], func(b *testing.B) {
			b.SetBytes(size)
			for b.Loop() {
				for _, file := range files {
					stage(file)
				}
			}
		})
	}
}
