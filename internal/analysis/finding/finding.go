// Package finding turns diagnostics into values that stand without their module:
// with file, line, column and excerpt, ready for any kind of report.
package finding

import (
	"slices"
	"strings"
	"unicode/utf8"

	"nvptx-as/diag"
	"nvptx-as/internal/base/wording"
	"nvptx-as/ptx/ast"
)

// Finding is a diagnostic with its places worked out.
type Finding struct {
	Place
	Severity diag.Severity `json:"severity"`
	Code     diag.Code     `json:"code"`
	Message  string        `json:"message"`
	Hint     string        `json:"hint,omitempty"`
	Function string        `json:"function,omitempty"` // demangled
	Origin   *ast.Origin   `json:"origin,omitempty"`
	Notes    []Note        `json:"notes,omitempty"`
	Kernels  Kernels       `json:"kernels,omitzero"`

	// IsCompilersFault means that the PTX is invalid although its source is not.
	IsCompilersFault bool `json:"-"`
	// Gist, if set, is the same for findings that have one cause although their messages differ.
	Gist string `json:"-"`
	// Alike is how many further findings this one stands for. AlikeAt has their places, each once.
	Alike   int     `json:"alike,omitempty"`
	AlikeAt []Place `json:"alikeAt,omitempty"`
	// IsAlikeAtCut says that there are more places than AlikeAt holds.
	IsAlikeAtCut bool `json:"alikeAtIsCut,omitempty"`
}

// Absorb lets f stand for another finding too.
func (f *Finding) Absorb(other *Finding) {
	const mostPlaces = 100
	f.Alike += 1 + other.Alike
	isKnown := func(p Place) bool { return p.File == other.File && p.Line == other.Line && p.Column == other.Column }
	switch {
	case f.IsAlikeAtCut || isKnown(f.Place) || slices.ContainsFunc(f.AlikeAt, isKnown):
	case len(f.AlikeAt) == mostPlaces:
		f.IsAlikeAtCut = true
	default:
		place := other.Place
		place.Excerpt = Excerpt{} // which is never shown
		f.AlikeAt = append(f.AlikeAt, place)
	}
	f.Kernels.absorb(other.Kernels)
}

// A Draft is a finding that is put into words only if it is shown.
type Draft struct {
	Code     diag.Code
	Severity diag.Severity
	Ignore   Ignore
	Word     func() Finding
}

// DraftAt returns the draft of a finding at a span.
func DraftAt(source *diag.Source, span diag.Span, code diag.Code, word func() Finding) Draft {
	return Draft{code, code.Severity(), ignoreAt(source.Text, int(span.Start)), word}
}

// Note is a second place, which may be in another module.
type Note struct {
	Place
	Message string `json:"message"`
}

// Place is a range on one line. Line and the columns are zero for a file as a whole.
type Place struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndColumn int    `json:"endColumn,omitempty"`
	// Container is the file on disk, if File names only a part of one.
	Container string  `json:"container,omitempty"`
	Excerpt   Excerpt `json:"-"`
	Ignore    Ignore  `json:"-"`
}

// Excerpt is the text of a place with some of its line on either side.
type Excerpt struct{ Before, Text, After string }

// About returns a finding about a file as a whole.
func About(file string, code diag.Code, message string) Finding {
	return Finding{Place: Place{File: file}, Severity: code.Severity(), Code: code, Message: message}
}

// PlaceOf returns the place of a span, cut at the end of its first line.
func PlaceOf(source *diag.Source, span diag.Span) Place {
	const context = 100 // bytes, so that a huge line gives a short excerpt
	text, start := source.Text, int(span.Start)
	before := text[characterStart(text, max(0, start-context)):start]
	if at := strings.LastIndexByte(before, '\n'); at >= 0 {
		before = before[at+1:]
	} else if start > context {
		before = "..." + before
	}
	end := characterStart(text, min(len(text), start+2*context))
	rest, _, lineEnds := strings.Cut(text[start:end], "\n")
	rest = strings.TrimRight(rest, "\r")
	length := min(int(span.End-span.Start), len(rest))
	after := rest[length:]
	if !lineEnds && end < len(text) {
		after += "..."
	}
	at := source.Position(span.Start)
	// The copies let the module's text be freed.
	excerpt := Excerpt{strings.Clone(before), strings.Clone(rest[:length]), strings.Clone(after)}
	return Place{
		File: source.Name, Line: at.Line, Column: at.Column,
		EndColumn: at.Column + max(utf8.RuneCountInString(excerpt.Text), 1),
		Excerpt:   excerpt, Ignore: ignoreAt(text, start),
	}
}

// characterStart moves an offset back to where its character starts, so that an excerpt cuts none in two.
func characterStart(text string, offset int) int {
	for at := offset; at >= 0 && at > offset-utf8.UTFMax; at-- {
		if at == len(text) || utf8.RuneStart(text[at]) {
			return at
		}
	}
	return offset
}

// Locator makes the findings of one module.
type Locator struct {
	file    *ast.File
	origins *ast.Origins
}

// InFile returns the locator for a module.
func InFile(file *ast.File) *Locator { return &Locator{file: file} }

// InText returns the locator for a text that is no module, such as a C++ file.
func InText(source *diag.Source) *Locator { return InFile(&ast.File{Source: source}) }

// IgnoreAt returns what comments silence at a span.
func (l *Locator) IgnoreAt(span diag.Span) Ignore {
	return ignoreAt(l.file.Source.Text, int(span.Start))
}

// Locate returns the finding for a diagnostic.
func (l *Locator) Locate(d diag.Diagnostic) Finding {
	if l.origins == nil {
		l.origins = new(l.file.Origins())
	}
	f := Finding{
		Place:    PlaceOf(l.file.Source, d.Span),
		Severity: d.Severity,
		Code:     d.Code,
		Message:  d.Message,
		Hint:     d.Hint,
	}
	// A quote that is cut short can no longer be demangled.
	if name := l.file.Source.Slice(d.Span); strings.HasPrefix(name, "_Z") {
		f.Message = strings.ReplaceAll(f.Message, wording.Quote(name), wording.Quote(Demangle(name)))
	}
	if fn := l.file.FuncAt(d.Span.Start); fn != nil && fn.HasBody {
		f.Function = Demangle(l.file.Text(fn.Name))
	}
	if origin, found := l.origins.At(d.Span.Start); found {
		f.Origin = &origin
	}
	for _, note := range d.Notes {
		f.Notes = append(f.Notes, Note{PlaceOf(l.file.Source, note.Span), note.Message})
	}
	return f
}
