//go:build !unix

package ptxas

import "os/exec"

// killWithChildren leaves the command as it is: without process groups, only ptxas itself is stopped.
func killWithChildren(*exec.Cmd) {}
