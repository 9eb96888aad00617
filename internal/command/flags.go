package command

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"nvptx-as/diag"
	"nvptx-as/internal/getopt"
	"nvptx-as/internal/lint"
	"nvptx-as/internal/report"
	"nvptx-as/ptx/isa"
	"nvptx-as/ptxas"
	"nvptx-as/verify"
)

// A handler is the value of an option that acts each time it is given, in the order of the command line.
type handler struct {
	set      func(value string) error
	argument getopt.Argument
}

func (h *handler) Set(value string) error { return h.set(value) }

func (*handler) String() string { return "" }

// IsBoolFlag tells package flag that the option takes no value.
func (h *handler) IsBoolFlag() bool { return h.argument == getopt.None }

// A handledFlag is an option with a [handler].
type handledFlag struct{ *cli.GenericFlag }

// TakesValue lets the help show a value only for an option that takes one.
func (f handledFlag) TakesValue() bool { return f.argument() != getopt.None }

// String returns the option's line in the help, where an optional value is attached as it must be.
func (f handledFlag) String() string {
	line := cli.FlagStringer(f)
	switch {
	case f.argument() != getopt.Optional:
		return line
	case len(f.Name) == 1:
		return strings.Replace(line, " ", "", 1)
	default:
		return strings.Replace(line, " ", "=", 1)
	}
}

func (f handledFlag) argument() getopt.Argument {
	h, _ := f.Value.(*handler) // option makes no other kind
	return h.argument
}

func option(name string, argument getopt.Argument, usage string, set func(string) error) cli.Flag {
	return handledFlag{&cli.GenericFlag{Name: name, Usage: usage, Value: &handler{set, argument}}}
}

// switchOption returns an option without a value.
func switchOption(name, usage string, set func()) cli.Flag {
	return option(name, getopt.None, usage, func(string) error {
		set()
		return nil
	})
}

// listOption returns an option whose values are collected, to be judged once all options are known.
func listOption(name string, argument getopt.Argument, usage string, values *[]string) cli.Flag {
	return option(name, argument, usage, func(value string) error {
		*values = append(*values, value)
		return nil
	})
}

// choiceOption returns an option that takes one of a few words; without one, if it may be left out, the second.
func choiceOption[T ~string](name string, argument getopt.Argument, usage string, chosen *T, choices ...T) cli.Flag {
	words := make([]string, len(choices))
	for i, choice := range choices {
		words[i] = string(choice)
	}
	*chosen = choices[0]
	return option(name, argument, fmt.Sprintf("%s: %s (default: %s)", usage, diag.OneOf(words), words[0]), func(value string) error {
		switch {
		case value == "" && argument == getopt.Optional:
			*chosen = choices[1]
		case slices.Contains(words, value):
			*chosen = T(value)
		default:
			return errors.New("expected " + diag.OneOf(words))
		}
		return nil
	})
}

// optionsOf describes flags to package getopt, with the help that package cli adds.
func optionsOf(flags []cli.Flag) []getopt.Option {
	options := []getopt.Option{{Name: "help"}, {Name: "h"}}
	for _, flag := range flags {
		if handled, isHandled := flag.(handledFlag); isHandled {
			options = append(options, getopt.Option{Name: handled.Name, Argument: handled.argument()})
		}
	}
	return options
}

func (s *session) colorOption() cli.Flag {
	return choiceOption("color", getopt.Optional, "`WHEN` to colour the messages", &s.color, "auto", "always", "never")
}

func formatOption(format *report.Format, choices ...report.Format) cli.Flag {
	return choiceOption("format", getopt.Required, "the `FORMAT` of the report", format, choices...)
}

// gpuOption returns -m for the commands that GCC does not call, where a bad value is always an error.
func gpuOption(usage string, gpu *isa.Target) cli.Flag {
	return option("m", getopt.Required, usage, func(value string) (err error) {
		*gpu, err = parseGPU(value)
		return err
	})
}

func parseGPU(name string) (isa.Target, error) {
	gpu, isTarget := isa.ParseTarget(name)
	switch {
	case !isTarget:
		return isa.Target{}, fmt.Errorf("%s names no GPU; expected a name such as sm_75", diag.Quote(name))
	case !gpu.Known() && !gpu.Newer():
		return isa.Target{}, fmt.Errorf("%s names no GPU; %s", diag.Quote(name), verify.SuggestTarget(gpu))
	}
	return gpu, nil
}

func warningOption(values *[]string) cli.Flag {
	return listOption("W", getopt.Optional, "show the warning `CODE`; also -Wno-CODE, -Wall and -Werror", values)
}

func applyWarnings(warnings lint.Warnings, values []string) (lint.Warnings, error) {
	for _, value := range values {
		if err := warnings.Set(value); err != nil {
			return warnings, err
		}
	}
	return warnings, nil
}

// ptxasVariable sets the default of --ptxas for the commands that look for a ptxas by themselves.
const ptxasVariable = "NVPTX_AS_PTXAS"

// ptxasOptions returns the options that set up a driver, whose Setting is the default.
func ptxasOptions(driver *ptxas.Driver, defaultText string) []cli.Flag {
	return []cli.Flag{
		option("ptxas", getopt.Required, "`WHICH` ptxas to run as well: auto, off, require or a path (default: "+defaultText+")", func(value string) error {
			if driver.Setting = value; strings.TrimSpace(value) == "" {
				return errors.New("expected auto, off, require or a path")
			}
			return nil
		}),
		option("timeout", getopt.Required, "give up on a ptxas after `TIME`, such as 90s (default: 30s, and 1m more for each MB)", func(value string) (err error) {
			if driver.Timeout, err = time.ParseDuration(value); err != nil || driver.Timeout <= 0 {
				return errors.New("expected a time such as 90s or 5m")
			}
			return nil
		}),
	}
}

// automaticPtxas returns a driver that finds a ptxas unless the environment says otherwise, and its options.
func automaticPtxas() (*ptxas.Driver, []cli.Flag) {
	driver := &ptxas.Driver{Setting: cmp.Or(os.Getenv(ptxasVariable), ptxas.Auto)}
	return driver, ptxasOptions(driver, "$"+ptxasVariable+" or auto")
}

// Environment describes the variables that the program reads.
const Environment = ptxasVariable + " is the default of --ptxas, except for lint. A ptxas is looked for on PATH, then under CUDA_HOME and CUDA_PATH. " +
	"NO_COLOR turns colour off. What each ptxas supports is remembered under XDG_CACHE_HOME."
