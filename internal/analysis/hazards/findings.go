package hazards

import (
	"cmp"
	"fmt"
	"slices"

	"nvptx-as/diag"
	"nvptx-as/internal/analysis/hazards/machine"
	"nvptx-as/internal/analysis/hazards/program"
	"nvptx-as/internal/analysis/hazards/shadow"
)

// mostFindings bounds those of one kernel. A missing barrier makes many pairs of accesses race.
const mostFindings = 8

// cause is the same for the faults of a kernel that one change mends.
type cause struct {
	code     diag.Code
	variable *program.Variable
	stretch  int
}

// gist is the same for one fault in the instances of a template.
type gist struct {
	text string
	// isOfSource says that it has lines of the source, and so tells one fault from another by itself.
	isOfSource bool
}

// group is the faults with one cause. The first stands for all.
type group struct {
	cause
	first diag.Diagnostic
	// gist is the least of theirs, as it differs between instances which comes first.
	gist gist
}

// findings words the faults of a trial.
func findings(module *program.Module, p *program.Program, t *trial) (found []Finding) {
	groups := groupFaults(module, p, slices.Clone(t.faults))
	slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(a.first.Span.Start, b.first.Span.Start) })
	earlier := map[gist]int{}
	for _, g := range groups {
		// Without source lines, two faults of one kernel stay apart, and pair with those of another in order.
		found = append(found, Finding{g.first, fmt.Sprint(g.gist.text, earlier[g.gist])})
		if !g.gist.isOfSource {
			earlier[g.gist]++
		}
	}
	return found
}

func groupFaults(module *program.Module, p *program.Program, faults []witness) (groups []group) {
	indexOf := func(c cause) int { return slices.IndexFunc(groups, func(g group) bool { return g.cause == c }) }
	// A race between warps needs the stronger remedy, which mends that within a warp too.
	slices.SortStableFunc(faults, func(a, b witness) int { return rank(a.Kind) - rank(b.Kind) })
	template := ""
	if len(faults) > 0 {
		template = templateOf(p.Kernel)
	}
	for _, w := range faults {
		n := narrator{w, module, p}
		d := n.diagnostic()
		c := cause{d.Code, w.Variable, stretchOf(p, w.Key().Last)}
		if w.Kind == machine.SkippedBarrier || w.Kind == machine.LeftLoop {
			c.stretch = stretchOf(p, w.At.Step)
		} else if w.Kind == machine.Unset && n.step(w.Other).IsMultiplication() {
			c.stretch = machine.Nowhere // the accumulators are stored in parts, but set together
		}
		isWeaker := c.code == diag.WarpRace && indexOf(cause{diag.SharedRace, c.variable, c.stretch}) >= 0
		if isWeaker || slices.ContainsFunc(faults, w.followsFrom) {
			continue
		}
		switch at, own := indexOf(c), n.gist(template); {
		case at < 0 && len(groups) < mostFindings:
			groups = append(groups, group{c, d, own})
		case at >= 0 && own.text < groups[at].gist.text:
			groups[at].gist = own
		}
	}
	return groups
}

// gist is the variable of a fault with its lines of source, or else with the kernel's template and the instructions.
func (n narrator) gist(template string) gist {
	var parts []string
	isOfSource := true
	for _, index := range n.Steps() {
		step := &n.program.Steps[index]
		at := step.Body.Origins[step.Origin]
		part := fmt.Sprint(n.module.Info.FileNames[at.File], ":", at.Line)
		if _, isKnown := n.origin(machine.Site{Step: index}); !isKnown {
			part, isOfSource = template+" "+step.Op.String(), false
		} else if at.InlinedAt.Line != 0 {
			// The line of a function such as __shfl_sync is that of all its calls.
			part += fmt.Sprint(" in ", n.module.Info.FileNames[at.InlinedAt.File], ":", at.InlinedAt.Line)
		}
		parts = append(parts, part)
	}
	slices.Sort(parts)
	return gist{fmt.Sprint(n.variable(), parts), isOfSource}
}

// followsFrom reports whether w is a hang on an mbarrier whose mbarrier.init came late in a race.
func (w witness) followsFrom(race witness) bool {
	return (w.Kind == machine.UnsetMbarrier || w.Kind == machine.StuckMbarrier) &&
		isRace(race.Kind) && isAsMbarrier(race.At) && race.At.Mode&shadow.Writes != 0 && isAsMbarrier(race.Other) &&
		race.Variable == w.Variable && race.Offset == w.Offset
}

func rank(kind machine.Kind) int {
	if kind == machine.WarpRace {
		return 1
	}
	return 0
}

// stretchOf counts the barriers that come before a step in the text.
func stretchOf(p *program.Program, step int32) (barriers int) {
	for i := range p.Steps[:step] {
		if p.Steps[i].Kind == program.Barrier {
			barriers++
		}
	}
	return barriers
}
