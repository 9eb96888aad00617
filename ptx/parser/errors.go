package parser

import (
	"fmt"
	"strings"

	"nvptx-as/diag"
	"nvptx-as/ptx/ast"
	"nvptx-as/ptx/lexer"
)

// checkBytes finds what keeps a file from being read as text at all.
func checkBytes(src string) (diag.Diagnostic, bool) {
	if len(src) > diag.MaxSourceSize {
		return diag.New(diag.LimitExceeded, diag.Span{}, fmt.Sprintf("the module is larger than %d MiB", diag.MaxSourceSize>>20)), true
	}
	nul := strings.IndexByte(src, 0)
	if nul < 0 {
		return diag.Diagnostic{}, false
	}
	// UTF-16 spells ASCII with a NUL in every other byte.
	if nul < 4 && nul+2 < len(src) && src[nul+1] != 0 && src[nul+2] == 0 {
		return diag.New(diag.Encoding, diag.Span{}, "the file is in UTF-16, but PTX is ASCII text").
			WithHint("save it as ASCII or UTF-8"), true
	}
	return diag.New(diag.Encoding, diag.Span{Start: uint32(nul), End: uint32(nul + 1)}, "NUL byte in the input, which is not PTX text"), true
}

// report records a fault that does not disturb parsing.
func (p *parser) report(d diag.Diagnostic) {
	if !p.failed && !p.Errors.Full() {
		p.Errors = append(p.Errors, d)
	}
}

// fail records a syntax error.
func (p *parser) fail(d diag.Diagnostic) {
	p.report(d)
	p.failed = true
}

// stop records a fault after which the rest of the input cannot be read.
func (p *parser) stop(d diag.Diagnostic) {
	if !p.stopped {
		p.Errors = append(p.Errors, d)
	}
	p.failed, p.stopped = true, true
	end := uint32(len(p.src))
	p.tok, p.prevEnd = lexer.Token{Kind: lexer.EOF, Start: end, End: end}, end
}

// expected fails at the current token.
func (p *parser) expected(what string) {
	switch {
	case p.failed:
	case p.tok.Kind == lexer.EOF || p.tok.Kind == lexer.Unterminated:
		p.truncated("expected " + what + ", but the file ends here")
	case p.Errors.Full():
		p.failed = true
	case p.tok.Kind == lexer.Illegal:
		p.fail(p.illegalToken())
	default:
		p.fail(p.unexpectedToken(what))
	}
}

// truncated stops at the end of the input, or at the comment or string that swallows it.
func (p *parser) truncated(message string) {
	span := diag.Span{Start: p.prevEnd, End: p.prevEnd}
	if p.tok.Kind == lexer.Unterminated {
		span, message = diag.Span{Start: p.tok.Start, End: p.tok.Start + 1}, "this comment is never closed"
		if p.src[p.tok.Start] == '"' {
			message = "this string is never closed"
		}
	}
	p.stop(diag.New(diag.Unterminated, span, message))
}

func (p *parser) illegalToken() diag.Diagnostic {
	switch c := p.src[p.tok.Start]; {
	case c >= 0x80:
		return diag.New(diag.NonASCII, p.span(), "non-ASCII character outside a comment")
	case c == '#':
		return diag.New(diag.Syntax, p.span(), "unexpected preprocessor line").
			WithHint(`PTX takes only complete lines of the form '#line 5 "file"'; run a preprocessor first`)
	default:
		return diag.New(diag.Syntax, p.span(), "unexpected character "+diag.Quote(p.text()))
	}
}

func (p *parser) unexpectedToken(what string) diag.Diagnostic {
	d := diag.New(diag.Syntax, p.span(), "expected "+what+", found "+diag.Quote(p.text()))
	afterNumber := p.prevEnd == p.tok.Start && p.prevEnd > 0 && lexer.IsWordByte(p.src[p.prevEnd-1])
	switch {
	case afterNumber && p.tok.Kind == lexer.Name && lexer.IsWordByte(p.src[p.tok.Start]):
		d.Hint = "a number takes no suffix but U; 0f needs 8 hexadecimal digits and 0d needs 16"
	case p.tok.Kind == lexer.Minus:
		d.Hint = "a negative offset is written +-4"
	}
	return d
}

// semicolon ends a statement. If only the semicolon is missing at the end of a
// line, the statement stands, and the error is at the next token as with ptxas.
func (p *parser) semicolon() {
	if p.got(lexer.Semicolon) || p.failed {
		return
	}
	switch p.tok.Kind {
	case lexer.Name, lexer.Dotted, lexer.At, lexer.LeftBrace, lexer.RightBrace:
		if p.startsLine() {
			p.report(diag.New(diag.Syntax, p.span(), "expected ';' before "+diag.Quote(p.text())).
				WithNote(diag.Span{Start: p.prevEnd, End: p.prevEnd}, "the statement before it ends here"))
			return
		}
	}
	p.expected("';'")
}

// A mark is a state of the parser that it can return to.
type mark struct {
	start, prevEnd            uint32
	stmts, exprs, vars, funcs int
}

func (p *parser) setMark(m *mark) {
	m.start, m.prevEnd = p.tok.Start, p.prevEnd
	m.stmts, m.exprs, m.vars, m.funcs = len(p.Stmts), len(p.Exprs), len(p.Vars), len(p.Funcs)
}

// rewind drops the nodes made since m and, unless the input is given up, reads on from there.
func (p *parser) rewind(m *mark) {
	p.Stmts, p.Exprs, p.Vars, p.Funcs = p.Stmts[:m.stmts], p.Exprs[:m.exprs], p.Vars[:m.vars], p.Funcs[:m.funcs]
	if !p.stopped {
		p.tok, p.prevEnd, p.failed = lexer.Next(p.src, m.start), m.prevEnd, false
	}
}

// skipStatement passes over a statement of a body that did not parse.
func (p *parser) skipStatement() {
	// These directives have no semicolon to look for.
	oneLine := p.atWord(".loc") || p.atWord(".file") || p.atWord(".target") || p.at(lexer.Dwarf) || p.src[p.tok.Start] == '#'
	for braces := 0; !p.atEnd(); {
		kind := p.tok.Kind
		switch kind {
		case lexer.LeftBrace:
			braces++
		case lexer.RightBrace:
			braces--
		}
		p.next()
		if kind == lexer.Semicolon || oneLine && p.startsLine() || p.closesBlock(braces) {
			return
		}
	}
}

// closesBlock reports whether the token is a brace that ends a block, not a vector.
func (p *parser) closesBlock(openVectors int) bool {
	if p.tok.Kind != lexer.RightBrace || openVectors > 0 {
		return false
	}
	follower := p.peek()
	return p.startsLine() || follower != lexer.Comma && follower != lexer.Semicolon && follower != lexer.RightBracket
}

// skipItem passes over a statement at module scope that did not parse.
func (p *parser) skipItem() {
	for braces := 0; !p.atEnd(); {
		kind := p.tok.Kind
		p.next()
		switch kind {
		case lexer.LeftBrace:
			braces++
		case lexer.RightBrace:
			if braces--; braces <= 0 && p.tok.Kind != lexer.Comma {
				p.got(lexer.Semicolon)
				return
			}
		case lexer.Semicolon:
			if braces <= 0 {
				return
			}
		}
		// Inside braces only a function can start afresh, as bodies hold declarations too.
		if p.tok.Kind == lexer.Dotted && (p.atFunction() || braces <= 0 && startsItem(p.text())) && p.startsLine() {
			return
		}
		if braces > 0 && p.atEnd() {
			p.truncated("expected '}', but the file ends here")
		}
	}
}

func (p *parser) atEnd() bool {
	if p.tok.Kind == lexer.Unterminated {
		p.truncated("")
	}
	return p.tok.Kind == lexer.EOF
}

// addBad appends the text from start on as a Bad statement. A run of them past
// the error limit becomes one, so that rubbish takes no memory.
func (p *parser) addBad(list []ast.Stmt, start uint32) []ast.Stmt {
	if last := len(list) - 1; p.Errors.Full() && last >= 0 && list[last].Kind == ast.Bad {
		list[last].Span.End = p.prevEnd
		return list
	}
	return append(list, ast.Stmt{Kind: ast.Bad, Span: p.since(start)})
}
