package ast

import (
	"strings"

	"nvptx-as/diag"
	"nvptx-as/ptx/lexer"
)

// StmtKind says what a [Stmt] is, and so what its Parts index.
type StmtKind uint8

// The kinds of statement. Unless noted, Parts is a list of expressions.
const (
	Bad StmtKind = iota // text that did not parse

	Version     // .version: one Float64
	Target      // .target: Names
	AddressSize // .address_size: one Int
	FileName    // .file: Int, String, then optional Ints for time and size
	Pragma      // .pragma: Strings
	Alias       // .alias: two Names
	Dwarf       // an @@DWARF line
	Section     // .section: Parts indexes Stmts, which are Label or Data
	Data        // a run of lines such as ".b8 1, 2" with one type: Ints, Names, Words or Differences
	Variables   // a declaration: Parts indexes Vars
	Function    // a declaration or definition: Parts indexes one of Funcs

	Open        // {
	Close       // }
	Label       // one Name
	Guard       // @p or @!p before the next statement: one Name or Not
	Instruction // the operands
	Loc         // .loc: three Ints; if inlined, a Name or Word and three more Ints

	// These are named by the Label before them.
	Prototype     // .callprototype: Parts indexes one of Funcs
	BranchTargets // .branchtargets: Names and Series
	CallTargets   // .calltargets: Names
)

// Stmt is a directive, declaration, label or instruction.
type Stmt struct {
	Span  diag.Span
	Parts Range
	Kind  StmtKind
	// Head is the length of an instruction's opcode and modifiers, or zero if
	// blanks lie between them or they are very long. Use [File.Mnemonic].
	Head uint16
}

// Mnemonic returns the opcode and modifiers of an instruction, such as
// "ld.global.u32". Blanks or comments between them come back as one space.
func (f *File) Mnemonic(s *Stmt) string {
	if s.Head != 0 {
		return f.Source.Text[s.Span.Start : s.Span.Start+uint32(s.Head)]
	}
	return f.spreadMnemonic(s)
}

func (f *File) spreadMnemonic(s *Stmt) string {
	src := f.Source.Text
	var text strings.Builder
	for token := lexer.Next(src, s.Span.Start); ; text.WriteByte(' ') {
		end := lexer.SkipModifiers(src, token.End)
		text.WriteString(src[token.Start:end])
		if token = lexer.Next(src, end); token.Kind != lexer.Dotted {
			return text.String()
		}
	}
}

// Keyword returns the first token of a statement, such as ".b8".
func (f *File) Keyword(s *Stmt) diag.Span {
	token := lexer.Next(f.Source.Text, s.Span.Start)
	return diag.Span{Start: token.Start, End: token.End}
}
