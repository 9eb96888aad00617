package diag

import (
	"slices"
	"strings"
)

// Code names a kind of diagnostic. Codes are never renamed or reused.
type Code string

// The codes of errors in one module.
const (
	Syntax                 Code = "syntax"
	Unterminated           Code = "unterminated"
	Encoding               Code = "encoding"
	NonASCII               Code = "non-ascii"
	LimitExceeded          Code = "limit-exceeded"
	Constant               Code = "constant"
	Header                 Code = "header"
	Version                Code = "version"
	Target                 Code = "target"
	GPUMismatch            Code = "gpu-mismatch"
	NeedsVersion           Code = "needs-version"
	NeedsTarget            Code = "needs-target"
	RemovedFeature         Code = "removed-feature"
	UnknownInstruction     Code = "unknown-instruction"
	UnknownModifier        Code = "unknown-modifier"
	MissingModifier        Code = "missing-modifier"
	ModifierConflict       Code = "modifier-conflict"
	OperandCount           Code = "operand-count"
	Operand                Code = "operand"
	StateSpace             Code = "state-space"
	AddressWidth           Code = "address-width"
	UndeclaredName         Code = "undeclared-name"
	DuplicateName          Code = "duplicate-name"
	Declaration            Code = "declaration"
	ConflictingDeclaration Code = "conflicting-declaration"
	Alignment              Code = "alignment"
	Initializer            Code = "initializer"
	SizeLimit              Code = "size-limit"
	MissingBody            Code = "missing-body"
	Call                   Code = "call"
	CallingConvention      Code = "calling-convention"
	Alias                  Code = "alias"
	Directive              Code = "directive"
	DebugInfo              Code = "debug-info"
	ToolkitMismatch        Code = "toolkit-mismatch"
)

// The codes of warnings.
const (
	UnknownVersion   Code = "unknown-version"
	NeverWritten     Code = "never-written"
	InitializerRange Code = "initializer-range"
	OutOfBounds      Code = "out-of-bounds"
	ResultNotSet     Code = "result-not-set"
	SharedSize       Code = "shared-size"
	UnsyncedWarp     Code = "unsynced-warp"
	Module32Bit      Code = "module-32-bit"
	NonASCIIComment  Code = "non-ascii-comment"
)

// The codes of checks across modules.
const (
	UndefinedSymbol     Code = "undefined-symbol"
	UnusedUndefined     Code = "unused-undefined"
	MultipleDefinition  Code = "multiple-definition"
	SymbolMismatch      Code = "symbol-mismatch"
	IncompatibleModules Code = "incompatible-modules"
	StackOverflow       Code = "stack-overflow"
	SoftStackOverflow   Code = "soft-stack-overflow"
	SIMDStackOverflow   Code = "simd-stack-overflow"
	Recursion           Code = "recursion"
	StackUnknown        Code = "stack-unknown"
)

// The codes of what comes from outside the module.
const (
	PtxasError   Code = "ptxas"
	PtxasWarning Code = "ptxas-warning"
	PtxasFailure Code = "ptxas-failure"
	Unreadable   Code = "unreadable"
)

// Entry documents a code.
type Entry struct {
	Code     Code
	Severity Severity
	Summary  string // one line
	Cause    string
	Fix      string
	// Example is PTX that gets this diagnostic, or "" if no module alone does. See [Entry.ExampleModules].
	Example string
	// Command is the command line that shows the example's diagnostic, if not plain "lint".
	Command string
}

// ExampleSeparator is the line between two modules of an example.
const ExampleSeparator = "// another module\n"

// ExampleModules returns the modules of the example, each with its header.
func (e Entry) ExampleModules() []string {
	modules := strings.Split(e.Example, ExampleSeparator)
	for i, text := range modules {
		if !strings.HasPrefix(text, ".version") {
			modules[i] = ".version 7.0\n.target sm_75\n.address_size 64\n" + text
		}
	}
	return modules
}

// Entries returns the documentation of every code.
func Entries() []Entry { return slices.Clone(registry[:]) }

// Lookup returns the documentation of a code.
func Lookup(code Code) (Entry, bool) {
	for i := range registry {
		if registry[i].Code == code {
			return registry[i], true
		}
	}
	return Entry{}, false
}
