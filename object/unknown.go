package object

import (
	"strings"

	"nvptx-as/diag"
	"nvptx-as/internal/base/graph"
	"nvptx-as/ptx/ast"
	"nvptx-as/ptx/lexer"
)

// aroundUnknown arranges a module with items that did not parse. Those may be valid in a newer PTX, and may depend
// on what stands around them. So all stays in its place, but for a declaration that comes after the first mention
// of its name, which goes right ahead of that.
func aroundUnknown(file *ast.File) Layout {
	const immovable = ^uint32(0)
	declaredBy := map[string]uint32{}
	for i := range file.Items {
		item, place := &file.Items[i], uint32(i)
		if hasBody(file, item) || item.Kind == ast.Bad && !strings.HasSuffix(file.Text(item.Span), ";") {
			place = immovable
		}
		eachDeclared(file, item, func(name string) {
			if _, found := declaredBy[name]; !found {
				declaredBy[name] = place
			}
		})
	}
	var needs graph.Graph
	neededBy := make([]int, len(file.Items)) // one more than the last item with an edge to this one
	for i := range file.Items {
		eachNeeded(file, &file.Items[i], func(name string) {
			if place, found := declaredBy[name]; found && place != immovable && neededBy[place] != i+1 {
				neededBy[place] = i + 1
				needs.AddEdge(place)
			}
		})
		needs.EndNode()
	}
	l := Layout{file: file, order: make([]uint32, 0, len(file.Items))}
	needs.Components(func(items []uint32) { l.order = append(l.order, items...) })
	for l.declarations < len(l.order) && isHeader(&file.Items[l.declarations]) {
		l.declarations++
	}
	return l
}

func isHeader(item *ast.Stmt) bool {
	return item.Kind == ast.Version || item.Kind == ast.Target || item.Kind == ast.AddressSize
}

// eachDeclared calls visit for the names that an item declares or, if it starts as a declaration does, may declare.
func eachDeclared(file *ast.File, item *ast.Stmt, visit func(string)) {
	file.EachName(item, func(name diag.Span) { visit(file.Text(name)) })
	if item.Kind != ast.Bad {
		return
	}
	switch file.Text(file.Keyword(item)) {
	case ".extern", ".visible", ".weak", ".common", ".global", ".const", ".shared", ".func", ".entry":
		eachOuterName(file.Text(item.Span), visit)
	}
}

// eachOuterName calls visit for the names outside all brackets, up to an initial value.
func eachOuterName(text string, visit func(string)) {
	depth := 0
	for t := lexer.Next(text, 0); t.Kind != lexer.EOF; t = lexer.Next(text, t.End) {
		switch t.Kind {
		case lexer.LeftParen, lexer.LeftBracket, lexer.LeftBrace:
			depth++
		case lexer.RightParen, lexer.RightBracket, lexer.RightBrace:
			depth--
		case lexer.Assign:
			if depth == 0 {
				return
			}
		case lexer.Name:
			if depth == 0 {
				visit(text[t.Start:t.End])
			}
		default:
		}
	}
}

// eachNeeded calls visit for the names that may have to be declared before an item.
func eachNeeded(file *ast.File, item *ast.Stmt, visit func(string)) {
	switch {
	case hasBody(file, item):
		eachName(file.Text(file.Funcs[item.Func()].BodySpan), visit)
	case item.Kind == ast.Bad:
		eachName(file.Text(item.Span), visit)
	default:
		eachReference(file, item, visit)
	}
}

func eachName(text string, visit func(string)) {
	for t := lexer.Next(text, 0); t.Kind != lexer.EOF; t = lexer.Next(text, t.End) {
		if t.Kind == lexer.Name {
			visit(text[t.Start:t.End])
		}
	}
}
