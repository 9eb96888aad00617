package driver

import (
	"cmp"
	"context"
	"slices"

	"nvptx-as/diag"
	"nvptx-as/internal/input"
)

// visit does all the work on one item.
func (w *walk) visit(ctx context.Context, job *Job, item input.Item, memory *workspace) {
	switch item := item.(type) {
	case *input.Module:
		w.visitModule(ctx, job, item, memory)
	case *input.Fatbin:
		for _, pass := range w.passes {
			if pass.Fatbin != nil {
				pass.Fatbin(job, item)
			}
		}
	case *input.Source:
		w.visitSource(job, item)
	case *input.Skipped:
		if item.Why != input.MachineCode || !slices.ContainsFunc(w.passes, func(p Pass) bool { return p.TakesCubins }) {
			visitSkipped(job, item)
		}
	case *input.Damage:
		job.Unreadable(input.Reason(item.Err))
	}
}

func (w *walk) skipsText(m *input.Module) bool {
	for _, pass := range w.passes {
		if pass.SkipsText == nil || !pass.SkipsText(m) {
			return false
		}
	}
	return len(w.passes) > 0
}

func (w *walk) visitModule(ctx context.Context, job *Job, m *input.Module, memory *workspace) {
	if w.skipsText(m) {
		job.passOverIn(cmp.Or(m.Path, input.StdinName), Count{1, "module"}, "only the headers were read")
		return
	}
	text, err := m.Load()
	if err != nil {
		job.Unreadable(input.Reason(err))
		return
	}
	u := memory.load(job, m, diag.NewSource(m.Name, text))
	memory.visitors = slices.Grow(memory.visitors, len(w.passes))
	visitors := memory.visitors
	for _, pass := range w.passes {
		if pass.Module != nil {
			visitors = append(visitors, pass.Module(u))
		}
	}
	u.Checked(1, "module")
	u.check(ctx, visitors)
	u.account()
}

func (w *walk) visitSource(job *Job, source *input.Source) {
	isRead := false
	for _, pass := range w.passes {
		if pass.Source != nil {
			pass.Source(job, source)
			isRead = true
		}
	}
	if !isRead {
		visitSkipped(job, &input.Skipped{Why: input.OnlySource, IsNamed: source.IsNamed})
	}
}

func visitSkipped(job *Job, skipped *input.Skipped) {
	switch {
	case skipped.IsNamed:
		job.Unreadable(skipped.Reason())
	case skipped.Why.Part() != "":
		job.PassOver(Count{skipped.Count, skipped.Why.Part()}, skipped.Reason())
	default:
		job.PassOver(Count{}, skipped.Reason())
	}
}
