package isa

import "strings"

// IsDriverFunction reports whether the driver defines a function of this name, so that no module has to.
func IsDriverFunction(name string) bool {
	switch name {
	case "vprintf", "vfprintf", "malloc", "free", "__assertfail", "__profile",
		"cudaGraphLaunch", "cudaGraphSetConditional", "cudaGraphKernelNodeSetEnabled",
		"cudaGraphKernelNodeSetGridDim", "cudaGraphKernelNodeSetParam", "cudaGraphKernelNodeUpdatesApply":
		return true
	}
	// The cnp functions launch kernels from the device.
	return strings.HasPrefix(name, "__cuda_syscall") || strings.HasPrefix(name, "cnp") && len(name) > 3 && name[3] >= 'A' && name[3] <= 'Z'
}
