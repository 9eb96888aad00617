//go:build unix

package ptxas

import (
	"os/exec"
	"syscall"
)

// killWithChildren makes a cancelled command take its children along, as ptxas may be a wrapper script.
func killWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
