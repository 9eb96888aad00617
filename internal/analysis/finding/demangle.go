package finding

import (
	"strings"

	"github.com/ianlancetaylor/demangle"
)

// longestName keeps a line readable. The full names of template instances reach thousands of characters.
const longestName = 160

// Demangle returns the name that a symbol has in C++, Rust or a Fortran module, with any suffix
// that GCC gave it, or else the symbol itself. A long name loses its parameters, then its template arguments.
func Demangle(symbol string) string {
	name := DemangleWhole(symbol)
	if len(name) > longestName {
		name = demangled(symbol, demangle.NoParams)
	}
	if len(name) > longestName {
		name = demangled(symbol, demangle.NoParams, demangle.NoTemplateParams)
	}
	if len(name) > longestName {
		return name[:longestName] + "..."
	}
	return strings.Clone(name)
}

// DemangleWhole is [Demangle] without the shortening.
func DemangleWhole(symbol string) string { return demangled(symbol) }

// IsPartOfName reports whether a text is in a symbol, in its whole name, or in the shortened one that reports show.
func IsPartOfName(text, symbol string) bool {
	if strings.Contains(symbol, text) {
		return true
	}
	whole := DemangleWhole(symbol)
	return strings.Contains(whole, text) || len(whole) > longestName && strings.Contains(Demangle(symbol), text)
}

func demangled(symbol string, options ...demangle.Option) string {
	const longestSymbol, longestShift = 1 << 14, 12
	if len(symbol) > longestSymbol {
		return symbol
	}
	base, _, _ := strings.Cut(symbol, "$")
	name := demangle.Filter(base, append(options, demangle.MaxLength(longestShift))...)
	if module, procedure, found := strings.Cut(base, "_MOD_"); found && strings.HasPrefix(module, "__") {
		name = module[2:] + "::" + procedure
	}
	return name + symbol[len(base):]
}

// DemangleMessages gives the symbols that f's messages quote their names in the source program.
// A hint keeps its symbols, as they are there to be typed.
func (f *Finding) DemangleMessages() {
	f.Message = demangleQuoted(f.Message)
	for i := range f.Notes {
		f.Notes[i].Message = demangleQuoted(f.Notes[i].Message)
	}
}

func demangleQuoted(message string) string {
	if !strings.Contains(message, "'_") {
		return message
	}
	parts := strings.Split(message, "'")
	for i, part := range parts {
		if strings.HasPrefix(part, "_") && !strings.Contains(part, " ") && !strings.HasSuffix(part, "...") {
			parts[i] = Demangle(part)
		}
	}
	return strings.Join(parts, "'")
}
