// Nvptx-as checks PTX modules.
package main

import (
	"fmt"
	"os"
	"strings"

	"nvptx-as/diag"
	"nvptx-as/object"
	"nvptx-as/ptx/parser"
	"nvptx-as/verify"
)

func main() {
	status := 0
	for _, path := range os.Args[2:] {
		text, err := os.ReadFile(path)
		if err != nil {
			fmt.Println(err)
			os.Exit(2)
		}
		file := parser.Parse(diag.NewSource(path, string(text)))
		if os.Args[1] == "write" {
			if object.Arrange(file).Write(os.Stdout) != nil {
				os.Exit(2)
			}
			continue
		}
		var options verify.Options
		if strings.HasSuffix(path, ".s") {
			options.Order = object.Arrange(file).Order()
		}
		for _, d := range verify.Check(file, options).Diagnostics {
			at := file.Source.Position(d.Span.Start)
			fmt.Printf("%s:%d:%d: %s: %s [%s] %s\n", path, at.Line, at.Column, d.Severity, d.Message, d.Code, d.Hint)
			status = 1
		}
	}
	os.Exit(status)
}
