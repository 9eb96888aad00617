package cli

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"time"

	"github.com/urfave/cli/v2"

	"nvptx-as/internal/analysis/finding"
	"nvptx-as/internal/cli/report"
	"nvptx-as/internal/driver"
	"nvptx-as/internal/input"
)

// mostHeld bounds the errors, the warnings and the notes that wait for the end of a run.
const mostHeld = 10 * finding.MostShown

// A console is the [driver.Output] of a command: findings on standard output, and counts on standard error.
type console struct {
	*session
	// Without a reporter the findings are held, for a command that prints them after or within its own report.
	reporter *report.Reporter
	held     []finding.Finding
	seen     finding.Counts

	nextProgress    time.Time // zero if there is no terminal to show it
	isProgressShown bool
}

func (s *session) newConsole(reporter *report.Reporter) *console {
	const longRun = 500 * time.Millisecond
	c := &console{session: s, reporter: reporter, held: []finding.Finding{}}
	if isTerminal(s.Err) {
		c.nextProgress = time.Now().Add(longRun)
	}
	return c
}

func (s *session) newReporter(stream io.Writer, format report.Format) *report.Reporter {
	options := report.Options{Format: format, Color: s.colors(stream)}
	if format == report.SARIF {
		options.Version = Version()
	}
	return report.New(stream, options)
}

func (c *console) Add(findings ...finding.Finding) error {
	if c.reporter == nil {
		for _, f := range findings {
			c.seen[f.Severity]++
			if c.seen[f.Severity] <= mostHeld {
				c.held = append(c.held, f)
			}
		}
		return nil
	}
	c.clearProgress()
	return c.reporter.Add(findings...)
}

// heldFindings returns those that are held, with a note of those beyond the limit.
func (c *console) heldFindings() []finding.Finding { return c.seen.NoteUnshown(c.held, mostHeld) }

func (c *console) Progress(tally *driver.Tally) {
	const interval = 100 * time.Millisecond
	if !c.nextProgress.IsZero() && time.Now().After(c.nextProgress) {
		fmt.Fprintf(c.Err, "\r\x1b[K%s: %s so far", programName, countsLine(tally))
		c.isProgressShown, c.nextProgress = true, time.Now().Add(interval)
	}
}

func (c *console) clearProgress() {
	if c.isProgressShown {
		fmt.Fprint(c.Err, "\r\x1b[K")
		c.isProgressShown = false
	}
}

// summarise ends a command with what it passed over and what it checked.
func (c *console) summarise(tally *driver.Tally) {
	c.sayOmissions(tally)
	c.say(countsLine(tally))
}

func (c *console) sayOmissions(tally *driver.Tally) {
	c.clearProgress()
	for _, omission := range tally.PassedOver {
		c.say(omissionLine(omission))
		if omission.Kernels != nil {
			c.say(kernelsLine(omission.Kernels))
		}
	}
}

// statusOf returns how a command ends.
func statusOf(verdict driver.Verdict) error {
	switch verdict {
	case driver.Passed:
		return nil
	case driver.FoundErrors:
		return foundErrors
	case driver.FoundNothing:
		return driver.ErrNoPTX
	default:
		return couldNotRun
	}
}

// inputs returns what the paths on a command line hold, or stdin if there are none and it is not a terminal.
func (s *session) inputs(c *cli.Context) (iter.Seq[input.Item], error) {
	if c.Args().Present() {
		return input.Walk(c.Args().Slice(), s.In), nil
	}
	if file, isFile := s.In.(*os.File); isFile && isTerminal(file) {
		return nil, errors.New("name the files or folders to read, or '-' for standard input")
	}
	return input.Walk([]string{"-"}, s.In), nil
}
