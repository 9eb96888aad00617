package driver

import (
	"strings"

	"nvptx-as/diag"
	"nvptx-as/internal/analysis/finding"
	"nvptx-as/internal/input"
)

// A Job gathers what comes of one item, or of one step over all items. It is for one goroutine.
type Job struct {
	options *Options
	place   input.Place

	tally    Tally
	admitted finding.Counts
	findings []finding.Finding
	// withoutTree are steps for the worker once it has given up the tree of a huge module.
	withoutTree []func()
	inOrder     []func() error
	// kept joins its program once all earlier items are done. It is zero if no pass gathers programs.
	kept programModule
}

// forget keeps only some memory, for another item.
func (j *Job) forget() { *j = Job{tally: Tally{Checked: j.tally.Checked[:0]}} }

// Report adds findings, as far as the user wants them.
func (j *Job) Report(findings ...finding.Finding) {
	for _, f := range findings {
		word := func() finding.Finding { return f }
		j.offer(finding.Draft{Code: f.Code, Severity: f.Severity, Ignore: f.Ignore, Word: word})
	}
}

// Diagnose is [Job.Report] for diagnostics. It works out the places only of those that are shown.
func (j *Job) Diagnose(locator *finding.Locator, list diag.List) {
	for _, d := range list {
		word := func() finding.Finding { return locator.Locate(d) }
		j.offer(finding.Draft{Code: d.Code, Severity: d.Severity, Ignore: locator.IgnoreAt(d.Span), Word: word})
	}
}

// reportFirst is [Job.Report] for the result of a shortlist.
func (j *Job) reportFirst(first []finding.Finding, surplus finding.Surplus) {
	j.Report(first...)
	j.countSurplus(surplus)
}

// countSurplus counts what a shortlist has left out, once the findings that it has kept are reported.
func (j *Job) countSurplus(surplus finding.Surplus) {
	for code, n := range surplus {
		j.admit(finding.Draft{Code: code, Severity: code.Severity()}, n)
	}
}

func (j *Job) offer(d finding.Draft) {
	if severity, isShown := j.admit(d, 1); isShown {
		f := d.Word()
		f.Severity = severity
		f.DemangleMessages()
		j.findings = append(j.findings, f)
	}
}

// admit is the one filter, for n findings of a kind: it drops what is switched off or silenced, and counts all else.
func (j *Job) admit(d finding.Draft, n int) (_ diag.Severity, isShown bool) {
	severity := d.Severity
	if severity != diag.Error {
		if !j.options.Warnings.Shows(d.Code) || d.Ignore.Covers(d.Code) {
			return severity, false
		}
		if severity == diag.Warning && j.options.Warnings.isFatal(d.Code) {
			severity = diag.Error
		}
	}
	j.tally.count(d.Code, severity, n)
	j.admitted[severity] += n
	return severity, j.admitted[severity] <= finding.MostShown
}

// shown returns the findings to show, with a note of those beyond the limit.
func (j *Job) shown() []finding.Finding { return j.admitted.NoteUnshown(j.findings, finding.MostShown) }

// Unreadable reports that the job's item could not be read.
func (j *Job) Unreadable(reason string) {
	j.Report(finding.About(j.place.Name, diag.Unreadable, "cannot check this: "+reason))
}

// Checked counts things of a kind, such as "kernel", for the closing count.
func (j *Job) Checked(n int, noun string) { j.tally.addChecked(Count{n, noun}) }

// PassOver notes that something of the job's item was not checked. With a zero count it is the whole item.
func (j *Job) PassOver(what Count, reason string) { j.passOverIn(j.place.Name, what, reason) }

// passOverKernel is [Job.PassOver] for a kernel, or for something in it.
func (j *Job) passOverKernel(symbol string, what Count, reason string) {
	// The copy lets the module's text be freed.
	kernel := finding.PassedOver{File: j.place.Name, Symbol: strings.Clone(symbol), Reason: reason}
	j.passOverIn(j.place.Name, what, reason, kernel)
}

func (j *Job) passOverIn(name string, what Count, reason string, kernels ...finding.PassedOver) {
	omission := Omission{Count: what, Reason: reason, Kernels: kernels}
	if name != "" {
		omission.Names, omission.Items = []string{name}, 1
	}
	j.tally.addOmission(omission)
}

// Fail makes the verdict [Incomplete], for a cause that has been reported or passed over.
func (j *Job) Fail() { j.tally.Failures++ }

// InOrder has a step run later, when all earlier items are done. No two such steps run at once.
func (j *Job) InOrder(step func() error) { j.inOrder = append(j.inOrder, step) }
