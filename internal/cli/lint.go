package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/go-version"
	"github.com/urfave/cli/v2"

	"nvptx-as/diag"
	"nvptx-as/internal/analysis/loading"
	"nvptx-as/internal/analysis/stack"
	"nvptx-as/internal/cli/getopt"
	"nvptx-as/internal/cli/report"
	"nvptx-as/internal/driver"
	"nvptx-as/ptx/isa"
	"nvptx-as/ptxas"
)

// A linter is the lint command, and the base of those that include it.
type linter struct {
	*session
	options  driver.Options
	warnings []string
	format   report.Format
	links    bool
	limits   stack.Options
}

func (s *session) lintCommand() *cli.Command {
	l := &linter{session: s}
	return &cli.Command{
		Name: "lint", Usage: "check PTX in files, folders, CUDA libraries, wheels and inline asm", ArgsUsage: "FILE...",
		Description: "Checks a .s file as the assembler would arrange it, and all else as it is written.\n" +
			"Exits with 0 if all is valid, 1 if there are errors, and 2 if something could not be checked.",
		Flags:  l.flags(),
		Action: func(c *cli.Context) error { return l.run(c) },
	}
}

func (l *linter) flags() []cli.Flag {
	runner, ptxasFlags := ptxasOptions(ptxas.Off)
	l.options = driver.Options{Ptxas: runner, Thorough: true}
	return slices.Concat([]cli.Flag{
		switchOption("link", "check the modules as one program too, and its stacks", func() { l.links = true }),
		gpusOption("fail on what one of the `GPUS`, such as sm_70,H100, cannot run", &l.options.GPUs),
		option("driver", getopt.Required,
			"fail on what one of the `DRIVERS`, such as 535 or nvidia-smi's 12.2, refuses",
			func(value string) error { return appendEach(&l.options.Drivers, value, loading.ParseDriver) }),
		option("cuda", getopt.Required, "fail on what one of the CUDA `RELEASES`, such as 11.8,12.4, refuses",
			func(value string) error { return appendEach(&l.options.Toolkits, value, parseToolkit) }),
		warningOption(&l.warnings),
		formatOption(&l.format, report.Text, report.JSON, report.SARIF, report.GitHub),
		l.colorOption(),
	}, stackOptions(&l.limits), ptxasFlags)
}

func parseToolkit(text string) (isa.Toolkit, error) {
	wanted, err := version.NewVersion(text)
	if err != nil {
		return isa.Toolkit{}, errors.New("expected a release such as 12.4")
	}
	toolkits := isa.Toolkits()
	for _, k := range toolkits {
		if numbers := wanted.Segments(); int(k.Release.Major) == numbers[0] && int(k.Release.Minor) == numbers[1] {
			return k, nil
		}
	}
	return isa.Toolkit{}, fmt.Errorf("no such CUDA release is known; '%s targets' lists them, up to %s",
		programName, toolkits[len(toolkits)-1].Release)
}

// run lints the inputs, with the further passes of another command.
func (l *linter) run(c *cli.Context, passes ...driver.Pass) (err error) {
	// What the stack analysis leaves open is for the stack command to tell, unless a -W asks for it.
	quiet := []diag.Code{diag.Recursion, diag.StackUnknown, diag.AsmPassedOver}
	l.options.Warnings, err = applyWarnings(driver.AllWarnings(quiet...), l.warnings)
	if err != nil {
		return err
	}
	if !l.links && (l.limits.Limit != 0 || l.limits.SoftLimit != 0 || l.limits.Depths != nil) {
		return errors.New("--limit, --soft-limit and --depth need --link")
	}
	inputs, err := l.inputs(c)
	if err != nil {
		return err
	}
	out := l.newConsole(l.newReporter(l.Out, l.format))
	run := driver.New(l.options, out)
	passes = append(passes, driver.AsmPass(), driver.LoadingPass())
	if l.links {
		passes = append(passes, run.LinkPass(l.limits))
	} else {
		passes = append(passes, driver.AlonePass())
	}
	// What was found before a failure is still reported, in a whole document.
	failure := run.Walk(c.Context, inputs, passes...)
	verdict, err := run.Finish()
	err = cmp.Or(failure, err, out.reporter.Close(run.Tally.KernelsPassedOver()...))
	out.summarise(&run.Tally)
	return cmp.Or(err, statusOf(verdict))
}
