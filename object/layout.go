// Package object writes the object files of GCC's nvptx toolchain.
//
// An object is PTX text. GCC emits declarations and variables as it meets them,
// while ptxas wants each name declared before its use, so the items of the module
// are put in three parts: declarations, variables, and functions. Comments move
// with the item below them, since the linker and mkoffload read some of them.
package object

import (
	"slices"

	"nvptx-as/diag"
	"nvptx-as/internal/base/graph"
	"nvptx-as/internal/base/names"
	"nvptx-as/ptx/ast"
	"nvptx-as/ptx/isa"
)

// Layout is a module with an order of its items.
type Layout struct {
	file *ast.File
	// order is nil for the order of the source.
	order []uint32
	// declarations is how many items at the start of order form the first part.
	declarations int
}

// AsWritten returns the layout that moves nothing.
func AsWritten(file *ast.File) *Layout { return &Layout{file: file} }

// Order returns the indexes of the file's Items in their new order, or nil for [AsWritten].
func (l *Layout) Order() []uint32 { return l.order }

// Faults returns those of the parser's errors that keep a module from being written.
// Any other text that did not parse is passed through.
func Faults(file *ast.File) (faults diag.List) {
	for _, d := range file.Errors {
		if d.Code == diag.Unterminated || d.Code == diag.Encoding || d.Code == diag.LimitExceeded {
			faults = append(faults, d)
		}
	}
	return faults
}

type part uint8

const (
	declarations part = iota
	variables
	definitions
)

// Arrange returns the layout of an object file. If an item of the module did not parse, nothing
// moves but the declarations that would otherwise come too late.
func Arrange(file *ast.File) *Layout {
	// This is small enough to be inlined, so that the caller decides where the layout lives.
	return new(arrange(file))
}

func arrange(file *ast.File) Layout {
	if slices.ContainsFunc(file.Items, func(item ast.Stmt) bool { return item.Kind == ast.Bad }) {
		return aroundUnknown(file)
	}
	a := arranger{File: file, parts: make([]part, len(file.Items))}
	hasReferences := false
	for i := range file.Items {
		item := &file.Items[i]
		a.parts[i] = a.partOf(item)
		if !hasReferences && a.parts[i] != definitions {
			eachReference(a.File, item, func(string) { hasReferences = true })
		}
	}
	if hasReferences {
		a.keepBehindBodies()
	}
	l := Layout{file: file, order: a.appendPart(make([]uint32, 0, len(file.Items)), declarations)}
	l.declarations = len(l.order)
	if hasReferences {
		l.order = a.appendVariables(l.order)
	} else {
		l.order = a.appendPart(l.order, variables)
	}
	l.order = a.appendPart(l.order, definitions)
	return l
}

type arranger struct {
	*ast.File
	parts []part // by item
}

func (a *arranger) partOf(item *ast.Stmt) part {
	switch item.Kind {
	case ast.Function:
		if a.Funcs[item.Func()].HasBody {
			return definitions
		}
	case ast.Variables:
		v := &a.Vars[item.Vars().First]
		if v.Linkage != ast.Extern && (v.Space == isa.Global || v.Space == isa.Const) {
			return variables
		}
	case ast.Section, ast.SourceSection, ast.Dwarf:
		return definitions
	default:
	}
	return declarations
}

func (a *arranger) appendPart(order []uint32, p part) []uint32 {
	for i := range a.parts {
		if a.parts[i] == p {
			order = append(order, uint32(i))
		}
	}
	return order
}

// A roster has a value for each name, that of its first declaration.
type roster[Value any] struct {
	file   *ast.File
	index  *names.Index
	spans  []diag.Span
	values []Value
}

func newRoster[Value any](file *ast.File, room int) *roster[Value] {
	r := &roster[Value]{file: file, spans: make([]diag.Span, 0, room), values: make([]Value, 0, room)}
	r.index = names.NewIndex(room, func(number uint32) string { return file.Text(r.spans[number]) })
	return r
}

func (r *roster[Value]) add(name diag.Span, value Value) {
	if next := uint32(len(r.spans)); r.index.Add(r.file.Text(name), next) == next {
		r.spans, r.values = append(r.spans, name), append(r.values, value)
	}
}

func (r *roster[Value]) find(name string) (value Value, found bool) {
	if number, found := r.index.Find(name); found {
		return r.values[number], true
	}
	return value, false
}

// eachReference calls visit for each name that an alias or initial value mentions, in order.
func eachReference(file *ast.File, item *ast.Stmt, visit func(string)) {
	mentions := func(r ast.ExprRange) {
		for id := r.First; id < r.Limit; id++ {
			switch file.Exprs[id].Kind {
			case ast.Apply:
				id++ // the operator's name
			case ast.Name:
				visit(file.ExprText(id))
			default:
			}
		}
	}
	switch item.Kind {
	case ast.Alias:
		mentions(item.Parts)
	case ast.Variables:
		for _, v := range file.VarsIn(item.Vars()) {
			if v.Flags&ast.HasInit != 0 {
				mentions(ast.ExprRange{First: v.Init(), Limit: file.After(v.Init())})
			}
		}
	default:
	}
}

// keepBehindBodies leaves an item among the definitions if it mentions a name
// that only an earlier one of them declares: a function without a prototype, or
// a variable that had to stay for that reason.
func (a *arranger) keepBehindBodies() {
	late, hasLate := newRoster[bool](a.File, len(a.Funcs)), false
	for i := range a.Items {
		item := &a.Items[i]
		if hasLate && a.parts[i] != definitions {
			eachReference(a.File, item, func(name string) {
				if isLate, _ := late.find(name); isLate {
					a.parts[i] = definitions
				}
			})
		}
		if a.parts[i] == variables {
			continue
		}
		isLate := a.parts[i] == definitions
		declare := func(name diag.Span) { late.add(name, isLate) }
		hasLate = hasLate || isLate
		a.EachName(item, declare)
		// A body may hold the only declaration of an external function.
		if item.Kind == ast.Function {
			for id := item.Func() + 1; int(id) < len(a.Funcs) && a.Funcs[id].Name.Start < item.Span.End; id++ {
				declare(a.Funcs[id].Name)
			}
		}
	}
}

// appendVariables puts each variable after those that its initial value
// mentions. Variables that mention each other stay in source order, in which
// ptxas takes them if an .extern declaration comes first.
func (a *arranger) appendVariables(order []uint32) []uint32 {
	items := a.appendPart(make([]uint32, 0, len(a.parts)), variables)
	nodes := newRoster[uint32](a.File, len(items))
	for node, item := range items {
		a.EachName(&a.Items[item], func(name diag.Span) { nodes.add(name, uint32(node)) })
	}
	g := graph.New(len(items), 0)
	for _, item := range items {
		eachReference(a.File, &a.Items[item], func(name string) {
			if node, found := nodes.find(name); found {
				g.AddEdge(node)
			}
		})
		g.EndNode()
	}
	g.Components(func(component []uint32) {
		for _, node := range component {
			order = append(order, items[node])
		}
	})
	return order
}
