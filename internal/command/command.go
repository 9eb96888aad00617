// Package command is the command line of nvptx-as: options, files, workers and exit status.
package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"nvptx-as/diag"
	"nvptx-as/internal/getopt"
	"nvptx-as/internal/report"
)

const programName = "nvptx-as"

// Streams are the standard streams of a run.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// An exitStatus ends a command that has already said all that there is to say.
type exitStatus int

const (
	// foundErrors is also the only failure of the assembler, as GCC expects.
	foundErrors exitStatus = 1
	couldNotRun exitStatus = 2
)

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// A session is one run of the program.
type session struct {
	Streams
	color       string // auto, always or never
	stopSignals context.CancelFunc
}

// Run runs the program with the arguments after its name, and returns the exit status.
func Run(args []string, streams Streams) int {
	s := &session{Streams: streams, stopSignals: func() {}}
	defer func() { s.stopSignals() }()

	// Only a first argument can name a command, so that a file of any name can be assembled.
	app, failure, prefix := s.app(), foundErrors, []string{programName}
	flags, foreign := app.Flags, hostOptions()
	if i := slices.IndexFunc(app.Commands, func(c *cli.Command) bool { return len(args) > 0 && c.Name == args[0] }); i >= 0 {
		flags, foreign, failure, prefix, args = app.Commands[i].Flags, nil, couldNotRun, append(prefix, args[0]), args[1:]
	}
	_, posix := os.LookupEnv("POSIXLY_CORRECT")
	args, err := getopt.Rewrite(args, append(optionsOf(flags), foreign...), posix)
	if err != nil {
		s.complain(err.Error())
		fmt.Fprintf(s.Err, "Try '%s --help'.\n", strings.Join(prefix, " "))
		return int(failure)
	}
	if failure == foundErrors && !slices.Contains(args, "--help") && !slices.Contains(args, "-h") {
		app.Commands = nil
	}
	if err = app.Run(append(prefix, args...)); err == nil {
		return 0
	}
	if status, isStatus := errors.AsType[exitStatus](err); isStatus {
		return int(status)
	}
	s.complain(err.Error())
	return int(failure)
}

// App describes the whole command line, for the manual page and the shell completions.
func App() *cli.App { return new(session).app() }

func (s *session) app() *cli.App {
	assembler := &assembler{session: s}
	app := &cli.App{
		Name:      programName,
		Usage:     "assemble, verify and lint NVIDIA PTX, with any CUDA or none",
		UsageText: programName + " [OPTION...] [FILE]\n" + programName + " COMMAND [OPTION...] [ARGUMENT...]",
		Description: "Without a command, it is the assembler of GCC's nvptx toolchain: it checks FILE or standard input,\n" +
			"and writes the object to the file after -o or to standard output. It exits with 0 or 1.",
		Flags:  assembler.flags(),
		Action: assembler.run,
		Commands: []*cli.Command{
			s.lintCommand(), s.stackCommand(), s.infoCommand(), s.targetsCommand(), s.explainCommand(), s.gccFlagsCommand(),
		},
		Reader: s.In, Writer: s.Out, ErrWriter: s.Err,
		// The built-in --version claims -v, and the help command would take a file called "h".
		HideVersion: true, HideHelpCommand: true, DisableSliceFlagSeparator: true,
		OnUsageError:   passUsageError,
		ExitErrHandler: func(*cli.Context, error) {},
	}
	for _, c := range app.Commands {
		c.HideHelpCommand, c.OnUsageError = true, passUsageError
	}
	return app
}

// passUsageError keeps package cli from printing the whole help after an error.
func passUsageError(_ *cli.Context, err error, _ bool) error { return err }

// interruptible returns a context that ends at a signal, so that the caller can
// remove its files and stop its children before it exits.
func (s *session) interruptible(parent context.Context) context.Context {
	signals := slices.DeleteFunc([]os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}, signal.Ignored)
	if len(signals) == 0 {
		return parent
	}
	var ctx context.Context
	ctx, s.stopSignals = signal.NotifyContext(parent, signals...)
	return ctx
}

// complain prints an error that is about no place in a module.
func (s *session) complain(message string) {
	palette := s.palette(s.Err)
	fmt.Fprintf(s.Err, "%s %s %s\n", palette.Bold(programName+":"), palette.Severity(diag.Error, "error:"), report.Printable(message))
}

// say prints a remark of the program itself.
func (s *session) say(message string) {
	fmt.Fprintf(s.Err, "%s: %s\n", programName, report.Printable(message))
}

func (s *session) print(text string) error {
	_, err := io.WriteString(s.Out, text)
	return err
}

func (s *session) palette(stream io.Writer) report.Palette {
	return report.NewPalette(s.colors(stream))
}

func (s *session) colors(stream io.Writer) bool {
	return s.color == "always" || s.color != "never" && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && isTerminal(stream)
}

func isTerminal(stream io.Writer) bool {
	file, isFile := stream.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}
