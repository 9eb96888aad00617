// Nvptx-as is an assembler for GCC's nvptx toolchain, and a verifier and linter
// for PTX that needs no CUDA. Run "nvptx-as --help" for its usage.
package main

import (
	"os"

	"nvptx-as/internal/command"
)

func main() {
	os.Exit(command.Run(os.Args[1:], command.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
}
