package driver

import (
	"nvptx-as/diag"
	"nvptx-as/internal/analysis/finding"
	"nvptx-as/internal/analysis/stack"
	"nvptx-as/internal/analysis/symbols"
	"nvptx-as/internal/input"
	"nvptx-as/object"
	"nvptx-as/ptx/ast"
	"nvptx-as/ptx/parser"
	"nvptx-as/verify"
)

// A workspace is the memory that a worker keeps from one module to the next.
type workspace struct {
	file     ast.File
	verifier verify.Checker
	tables   *tables
	unit     Unit
	visitors []Visitor
}

// tables hold what is kept of the modules of one batch.
type tables struct {
	symbols symbols.Tables
	frames  stack.Tables
}

// outlinedModule is the size from which the whole tree of a module is too large for the processor's cache.
const outlinedModule = 256 << 10

// manyItems is from how many on the growth of the tree, and the tables that arrange it, are worth giving back.
const manyItems = 1 << 18

func (w *workspace) load(job *Job, m *input.Module, source *diag.Source) *Unit {
	if len(source.Text) >= outlinedModule {
		parser.OutlineInto(&w.file, source)
	} else {
		parser.ParseInto(&w.file, source)
	}
	if w.tables == nil {
		w.tables = new(tables)
	}
	u := &w.unit
	*u = Unit{
		Job: job, Input: m, File: &w.file, Layout: &u.memory.layout, Locator: &u.memory.locator,
		header: w.verifier.Header(&w.file), verifier: &w.verifier, tables: w.tables,
	}
	*u.Locator = *finding.InFile(u.File)
	if m.IsRaw {
		*u.Layout = *object.Arrange(u.File)
	} else {
		*u.Layout = *object.AsWritten(u.File)
	}
	if len(u.File.Items) >= manyItems {
		freeGarbage()
	}
	return u
}
