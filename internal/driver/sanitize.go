package driver

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync/atomic"

	"nvptx-as/internal/analysis/finding"
	"nvptx-as/internal/analysis/hazards"
	"nvptx-as/internal/base/wording"
	"nvptx-as/internal/input"
	"nvptx-as/ptx/decoded"
)

// SanitizeOptions say which kernels are run, and how.
type SanitizeOptions struct {
	hazards.Options
	// Kernels are parts of names, mangled or not. Without any, all kernels are run.
	Kernels []string
}

type sanitizer struct {
	*SanitizeOptions
	// idle has a checker for each core, which bounds both the kernels that run at once and their memory.
	idle    chan *hazards.Checker
	isFound []atomic.Bool // for each of Kernels
	// isTaken says for each of Arguments whether some kernel has a number at its position.
	isTaken map[int]*atomic.Bool
}

// SanitizePass runs the kernels of each valid module.
func SanitizePass(options *SanitizeOptions) Pass {
	s := &sanitizer{
		SanitizeOptions: options, idle: make(chan *hazards.Checker, runtime.GOMAXPROCS(0)),
		isFound: make([]atomic.Bool, len(options.Kernels)), isTaken: map[int]*atomic.Bool{},
	}
	for position := range options.Arguments {
		s.isTaken[position] = new(atomic.Bool)
	}
	for range cap(s.idle) {
		s.idle <- new(hazards.Checker)
	}
	return Pass{Module: s.visit, Source: passOverSource, End: s.checkOptions}
}

func (s *sanitizer) visit(u *Unit) Visitor {
	var survey hazards.Survey
	return Visitor{
		SparesSymbols: true,
		Body: func(body *decoded.Body) {
			if body.IsKernel && s.selects(body) {
				s.noteArguments(body)
			} else if body.IsKernel {
				return
			}
			survey.Add(body)
		},
		Checked: func(ctx context.Context) {
			if n := survey.Kernels(); n > 0 && u.IsValid {
				s.runKernels(ctx, u, &survey)
			} else if n > 0 {
				u.PassOver(Count{n, "kernel"}, "in a module with errors")
			}
		},
	}
}

// passOverSource keeps a check of inline PTX from being taken for one of the kernels.
func passOverSource(job *Job, source *input.Source) {
	if source.IsNamed {
		job.PassOver(Count{}, "only compiled kernels can be run; make PTX with nvcc -ptx -lineinfo")
		job.Fail()
	}
}

func (s *sanitizer) selects(kernel *decoded.Body) bool {
	symbol, isSelected := kernel.Text(kernel.Name), len(s.Kernels) == 0
	for i, part := range s.Kernels {
		if finding.IsPartOfName(part, symbol) {
			s.isFound[i].Store(true)
			isSelected = true
		}
	}
	return isSelected
}

func (s *sanitizer) noteArguments(kernel *decoded.Body) {
	const widestNumber = 8
	for position, param := range kernel.In(kernel.Signature.Params) {
		isTaken := s.isTaken[position]
		if isTaken != nil && param.Kind == decoded.Variable && kernel.Variables[param.Index].Size <= widestNumber {
			isTaken.Store(true)
		}
	}
}

// checkOptions refuses one that had no effect, as the user would trust a result that it had no part in.
func (s *sanitizer) checkOptions(context.Context, *Job) error {
	for i, part := range s.Kernels {
		if !s.isFound[i].Load() {
			return fmt.Errorf("--kernel: no kernel has %s in its name", wording.Quote(part))
		}
	}
	for _, position := range slices.Sorted(maps.Keys(s.isTaken)) {
		if !s.isTaken[position].Load() {
			return fmt.Errorf("--arg: no kernel takes a number at position %d; the first is 0", position)
		}
	}
	return nil
}
