package driver

import (
	"strings"

	"nvptx-as/diag"
	"nvptx-as/internal/analysis/finding"
	"nvptx-as/ptx/ast"
)

// A merger makes one finding of those that have one cause: copies of a source line that was unrolled,
// inlined or instantiated, and the same complaint about several modules of a file.
type merger struct {
	path     string
	findings []finding.Finding
	first    map[likeness]int // indexes findings
}

type likeness struct {
	code     diag.Code
	severity diag.Severity // so that no warning stands for an error
	gist     string
	origin   ast.Origin
}

// isFull bounds the memory that findings take while they wait for others like them.
func (m *merger) isFull() bool { return len(m.findings) >= 4*finding.MostShown }

func (m *merger) add(f finding.Finding) {
	key := likeness{code: f.Code, severity: f.Severity, gist: f.Gist}
	// A gist needs no source line: a race may be shown at either of its two.
	if f.Gist == "" {
		key.gist = withoutRegisterNumbers(f.Message)
	}
	if f.Gist == "" && f.Origin != nil {
		key.origin = *f.Origin
	}
	at, found := m.first[key]
	// Without a source line, each place in one module is a fault of its own.
	if found && (f.Origin != nil || f.Gist != "" || f.File != m.findings[at].File) {
		m.findings[at].Absorb(&f)
		return
	}
	if m.first == nil {
		m.first = map[likeness]int{}
	}
	if !found {
		m.first[key] = len(m.findings)
	}
	m.findings = append(m.findings, f)
}

func (m *merger) take() []finding.Finding {
	findings := m.findings
	m.findings, m.first = nil, nil
	return findings
}

// withoutRegisterNumbers makes "'%r12'" and "'%r13'" the same, as each copy of a line has registers of its own.
func withoutRegisterNumbers(message string) string {
	inRegister := false
	return strings.Map(func(r rune) rune {
		inRegister = r == '%' || inRegister && r != '\'' && r != ' '
		if inRegister && '0' <= r && r <= '9' {
			return -1
		}
		return r
	}, message)
}
