package driver

import (
	"context"
	"slices"
	"sync"

	"nvptx-as/diag"
	"nvptx-as/internal/analysis/finding"
	"nvptx-as/internal/analysis/flow"
	"nvptx-as/internal/analysis/hazards"
	"nvptx-as/ptx/decoded"
	"nvptx-as/verify"
)

// kernelBatch is how many kernels are run between two looks at the allowance.
// It is fixed, so that the result does not depend on the number of cores.
const kernelBatch = 16

// kernelRun is the run of one module's kernels.
type kernelRun struct {
	*sanitizer
	unit      *Unit
	module    hazards.Module
	templates hazards.Templates
	batch     []*decoded.Body
	workLeft  int
	found     []hazards.Finding
}

// runKernels runs as many kernels as the allowance lasts for.
// They are decoded anew, a batch at a time: to keep them all would take many times the module's size.
func (s *sanitizer) runKernels(ctx context.Context, u *Unit, survey *hazards.Survey) {
	var callees []*decoded.Body
	if isNeeded := survey.Callees(u.Info); isNeeded != nil {
		u.decodeInOrder(func(body *decoded.Body) {
			if !body.IsKernel && isNeeded[body.Symbol] {
				callees = append(callees, body.Clone())
			}
		})
	}
	r := kernelRun{
		sanitizer: s, unit: u, module: hazards.NewModule(u.File, u.Info, callees),
		templates: hazards.Templates{}, workLeft: survey.Allowance(),
	}
	u.decodeInOrder(func(body *decoded.Body) {
		if !body.IsKernel || ctx.Err() != nil || !s.selects(body) {
			return
		}
		if r.workLeft <= 0 {
			u.passOverKernel(body.Text(body.Name), Count{1, "kernel"}, "not run: the module's work is used up")
			return
		}
		// A huge one ends its batch, and so needs no copy.
		isHuge := len(body.Instructions) >= flow.HugeBody
		if !isHuge {
			body = body.Clone()
		}
		r.batch = append(r.batch, body)
		if isHuge || len(r.batch) == kernelBatch {
			r.runBatch()
		}
	})
	r.runBatch()
	u.reportHazards(r.found)
}

func (u *Unit) decodeInOrder(visit func(*decoded.Body)) {
	u.shedVerifier()
	verify.Check(u.File, verify.Options{Order: u.Layout.Order(), Workers: 1, EachBody: visit})
}

func (r *kernelRun) runBatch() {
	var reports [kernelBatch]hazards.Report
	var running sync.WaitGroup
	for i, kernel := range r.batch {
		effort, checker := r.templates.Effort(kernel), <-r.idle
		running.Go(func() {
			reports[i] = checker.Check(r.module, kernel, &r.Options, effort)
			r.idle <- checker
		})
	}
	running.Wait()
	for i, report := range reports[:len(r.batch)] {
		r.workLeft, r.found = r.workLeft-report.Work, append(r.found, report.Findings...)
		r.unit.countKernel(r.batch[i].Text(r.batch[i].Name), report)
	}
	r.batch = r.batch[:0]
}

func (u *Unit) countKernel(symbol string, report hazards.Report) {
	const cooperative = "shared-memory or barrier instruction"
	kernel := Count{1, "kernel"}
	if report.Ran {
		u.Checked(1, "kernel")
		u.Checked(report.Reached, cooperative)
	}
	switch {
	case !report.Ran:
		u.passOverKernel(symbol, kernel, "not run: "+string(report.Obstacle))
	case report.Obstacle != "":
		u.passOverKernel(symbol, kernel, "run only up to "+string(report.Obstacle))
	}
	if report.IsUndecided {
		u.passOverKernel(symbol, kernel, "undecided, as a fault may come from a wrong guess; try --block and --arg")
	}
	if missed := report.Cooperative - report.Reached; missed > 0 {
		u.passOverKernel(symbol, Count{missed, cooperative}, "not reached by any run")
	}
}

func (u *Unit) reportHazards(found []hazards.Finding) {
	linted := u.findings
	for _, hazard := range found {
		f := u.Locator.Locate(hazard.Diagnostic)
		f.Gist = hazard.Gist
		if !slices.ContainsFunc(linted, func(lint finding.Finding) bool { return saysTheSame(&lint, &f) }) {
			u.Report(f)
		}
	}
}

// saysTheSame reports whether lint has already warned of a fault.
func saysTheSame(lint, hazard *finding.Finding) bool {
	code := lint.Code
	if code == diag.NeverWritten {
		code = diag.UnsetValue
	}
	return code == hazard.Code && (lint.Line == hazard.Line ||
		slices.ContainsFunc(hazard.Notes, func(n finding.Note) bool { return n.Line == lint.Line }))
}
