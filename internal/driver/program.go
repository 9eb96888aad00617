package driver

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"nvptx-as/internal/analysis/stack"
	"nvptx-as/internal/analysis/symbols"
	"nvptx-as/internal/base/bulk"
	"nvptx-as/internal/input"
	"nvptx-as/ptx/ast"
)

// A program is the modules that are linked with each other.
type program struct {
	input.Program
	// These have the parts of a [programModule] for each valid module. There are texts only if the set keeps them.
	outlines []*symbols.Module
	frames   []*stack.Module
	isRaw    []bool
	texts    []string
	// isIncomplete means that one of its modules is not valid, and would cause faults that only follow from that.
	isIncomplete bool
}

// A programModule is what is kept of a unit.
type programModule struct {
	set *programSet // that it is for
	// Module is nil unless the unit is valid.
	*symbols.Module
	// frames is nil until the module is scanned.
	frames *stack.Module
	isRaw  bool
	// text is what ptxas is to get, if the set keeps that.
	text string
}

// A programSet gathers the programs of a walk.
type programSet struct {
	programs   []*program
	byID       map[input.Program]*program
	keepsTexts bool
	// takesAll means that the members of archives have been chosen already.
	takesAll  bool
	collector *collector
}

// gather is the [Pass.Module] that fills the set.
func (s *programSet) gather(u *Unit) (v Visitor) {
	isKernel := func(f ast.Func) bool { return f.IsKernel }
	// A program takes few members of a library. Reading those twice costs far less than scanning all.
	if s.takesAll || !u.Input.InArchive || slices.ContainsFunc(u.File.Funcs, isKernel) {
		v.Body = u.startScanner().AddBody
	}
	v.Checked = func(context.Context) { s.keep(u) }
	return v
}

func (u *Unit) startScanner() *stack.Scanner {
	u.scanner = u.memory.scanner.Start(u.File, &u.tables.frames)
	return u.scanner
}

// keep leaves with the job what the set needs of a unit.
func (s *programSet) keep(u *Unit) {
	m := programModule{set: s, isRaw: u.Input.IsRaw}
	if u.IsValid {
		m.Module = u.Symbols()
		s.collector.keep(int64(len(m.Source.Text)))
		if u.scanner != nil {
			m.frames = u.scanner.Module(m.Module, u.Info)
		}
		if s.keepsTexts {
			m.text = u.textForPtxas()
		}
	}
	u.countRegisters()
	if u.Input.Program.IsPartial {
		u.checkAlone()
	}
	u.kept = m
}

func (s *programSet) add(id input.Program, m programModule) {
	p := s.byID[id]
	if p == nil {
		if s.byID == nil {
			s.byID = map[input.Program]*program{}
		}
		p = &program{Program: id}
		s.byID[id], s.programs = p, append(s.programs, p)
	}
	if m.Module == nil {
		p.isIncomplete = true
		return
	}
	p.outlines, p.frames = bulk.Append(p.outlines, m.Module), bulk.Append(p.frames, m.frames)
	p.isRaw = bulk.Append(p.isRaw, m.isRaw)
	if s.keepsTexts {
		p.texts = append(p.texts, m.text)
	}
}

// calls returns the call graph. It first scans those of the linked modules that were left for later.
func (p *program) calls(linked *symbols.Program) *stack.Program {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, m := range linked.Modules {
		if p.frames[m.Input] == nil {
			group.Go(func() error {
				p.frames[m.Input] = scan(m, p.isRaw[m.Input])
				return nil
			})
		}
	}
	_ = group.Wait() // a scan cannot fail
	calls := stack.Link(linked, p.frames)
	calls.IsPartial = p.IsPartial
	return calls
}

func scan(m *symbols.Module, isRaw bool) *stack.Module {
	u := new(workspace).load(nil, &input.Module{IsRaw: isRaw}, m.Source)
	scanner := u.startScanner()
	u.verify([]Visitor{{Body: scanner.AddBody}})
	return scanner.Module(m, u.Info)
}
