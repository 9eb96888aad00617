// Package driver is the engine of every command. It loads each module once, checks it, runs the
// command's passes over it, and turns what they find into one verdict.
//
// Every finding goes through a [Job], which applies the user's switches and counts it before any limit
// on what is shown. [Run.Finish] makes the verdict of those counts.
package driver

import (
	"cmp"
	"context"
	"sync"

	"nvptx-as/internal/analysis/finding"
	"nvptx-as/internal/analysis/lint"
	"nvptx-as/internal/analysis/loading"
	"nvptx-as/internal/base/interrupt"
	"nvptx-as/internal/input"
	"nvptx-as/ptx/decoded"
	"nvptx-as/ptx/isa"
	"nvptx-as/ptxas"
)

// Options say what each module is held against.
type Options struct {
	GPUs     []isa.Target     // that must run it
	Drivers  []loading.Driver // that must load it
	Toolkits []isa.Toolkit    // that must take it
	Warnings Warnings
	// Ptxas checks it as well, unless it is nil.
	Ptxas *ptxas.Driver
	// Thorough asks for the full run of ptxas whatever the target.
	Thorough bool

	lints lint.Selection // by Warnings
}

// Output takes what a run has to tell. It is called from one goroutine at a time.
type Output interface {
	// Add shows findings, in the order of the inputs.
	Add(findings ...finding.Finding) error
	// Progress is told the counts so far, every few milliseconds of a long run.
	Progress(*Tally)
}

// A Pass is a command's own work. Each field may be nil.
type Pass struct {
	// Module, Fatbin and Source run on the workers, for several items at once.
	Module func(*Unit) Visitor
	Fatbin func(*Job, *input.Fatbin)
	Source func(*Job, *input.Source)
	// SkipsText tells that the pass can do without a module. One that all passes skip is not even read.
	SkipsText func(*input.Module) bool
	// TakesCubins tells that machine code is of use to the command, and so is not passed over.
	TakesCubins bool
	// End runs once, after all items.
	End func(context.Context, *Job) error
}

// A Visitor is the work of a pass on one module.
type Visitor struct {
	// Body gets each function that has no error, as [verify.Options.EachBody] does: several at once, and each only for
	// the time of the call. It must not use the unit's job.
	Body func(*decoded.Body)
	// Checked runs when the module has its verdict, whatever that is. The unit is valid only until it returns.
	Checked func(context.Context)
	// SparesSymbols means that Checked is unlikely to ask for [Unit.Symbols], so that they need not be gathered ahead.
	// Body then does without the lines of the source program too.
	SparesSymbols bool
}

// A Run is one run of a command. Make it with [New] and end it with [Run.Finish].
type Run struct {
	Options
	Tally Tally

	collector collector
	output    Output
	alike     merger
	// files has, for each item that is only a part of a file, that file.
	files map[string]string
	// newParts are entered there only once a finding needs it.
	newParts []parts
}

// parts are items of one file.
type parts struct {
	path  string
	names []string
}

// New starts a run.
func New(options Options, output Output) *Run {
	if options.Ptxas == nil {
		options.Ptxas = &ptxas.Driver{Setting: ptxas.Off}
	}
	StopOnSignal(options.Ptxas)
	options.lints = lint.Select(options.Warnings.Shows)
	return &Run{Options: options, output: output}
}

// StopOnSignal sees to it that a signal leaves no ptxas running, and none of its files.
func StopOnSignal(runner *ptxas.Driver) {
	runner.Guard = sync.OnceFunc(func() { interrupt.OnSignal(runner.Stop) })
}

// Do runs work that belongs to no one item, and reports what it finds, even if it then fails.
func (r *Run) Do(work func(*Job) error) error {
	job := &Job{options: &r.Options}
	err := work(job)
	return cmp.Or(err, r.collect(job))
}

// collect takes over the results of a job. Jobs come in the order of the inputs.
func (r *Run) collect(job *Job) error {
	interrupt.Yield()
	if place := job.place; place.Name != place.Path && place.Path != "" {
		r.addPart(place)
	}
	// What is alike is merged within one file, as each file has to be mended by itself.
	if job.place.Path != r.alike.path || r.alike.isFull() {
		if err := r.flush(); err != nil {
			return err
		}
		r.alike.path = job.place.Path
	}
	r.Tally.add(&job.tally)
	for _, f := range job.shown() {
		r.alike.add(f)
	}
	if set := job.kept.set; set != nil {
		set.add(job.place.Program, job.kept)
	}
	for _, step := range job.inOrder {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (r *Run) addPart(place input.Place) {
	const most = 1 << 10 // in one list, so that no long one has to grow
	n := len(r.newParts)
	switch {
	case n == 0 || r.newParts[n-1].path != place.Path:
		r.newParts = append(r.newParts, parts{path: place.Path})
	case len(r.newParts[n-1].names) == most:
		r.newParts = append(r.newParts, parts{place.Path, make([]string, 0, most)})
	}
	last := &r.newParts[len(r.newParts)-1]
	last.names = append(last.names, place.Name)
}

func (r *Run) flush() error {
	findings := r.alike.take()
	if len(findings) == 0 {
		return nil
	}
	if r.files == nil {
		r.files = map[string]string{}
	}
	for _, p := range r.newParts {
		for _, name := range p.names {
			r.files[name] = p.path
		}
	}
	r.newParts = nil
	for i := range findings {
		f := &findings[i]
		f.Container = r.files[f.File]
		for j := range f.AlikeAt {
			f.AlikeAt[j].Container = r.files[f.AlikeAt[j].File]
		}
		for j := range f.Notes {
			f.Notes[j].Container = r.files[f.Notes[j].File]
		}
	}
	return r.output.Add(findings...)
}

// Finish shows the last findings and returns the verdict.
func (r *Run) Finish() (Verdict, error) {
	return r.Tally.verdict(), r.flush()
}
