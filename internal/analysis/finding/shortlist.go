package finding

import (
	"cmp"
	"slices"

	"nvptx-as/diag"
)

// MostShown bounds the errors, the warnings and the notes that are shown of one item. All of them are counted.
const MostShown = 1000

// A Shortlist takes findings in any order. Of each code it keeps those that come early enough
// to be shown, and only counts the others. It is for one goroutine.
type Shortlist[Item any] struct {
	// Compare gives the order in which they are shown. Equal ones stay in the order in which they were added.
	Compare func(a, b Item) int

	byCode map[diag.Code]*contenders[Item]
	added  int
}

// Surplus is how many findings of each code a shortlist has left out, not counting those that a comment silences.
type Surplus map[diag.Code]int

type contenders[Item any] struct {
	severity diag.Severity
	items    []numbered[Item]
	dropped  int
}

type numbered[Item any] struct {
	item   Item
	number int
}

// Add enters a finding at a place of a source, unless a comment silences it there.
func (s *Shortlist[Item]) Add(code diag.Code, source *diag.Source, span diag.Span, item Item) {
	c := s.byCode[code]
	if c == nil {
		if s.byCode == nil {
			s.byCode = map[diag.Code]*contenders[Item]{}
		}
		c = &contenders[Item]{severity: code.Severity()}
		s.byCode[code] = c
	}
	if c.severity != diag.Error && ignoreAt(source.Text, int(span.Start)).Covers(code) {
		return
	}
	if len(c.items) == 2*MostShown {
		s.cut(c)
	}
	c.items, s.added = append(c.items, numbered[Item]{item, s.added}), s.added+1
}

func (s *Shortlist[Item]) sort(items []numbered[Item]) {
	slices.SortFunc(items, func(a, b numbered[Item]) int {
		return cmp.Or(s.Compare(a.item, b.item), cmp.Compare(a.number, b.number))
	})
}

func (s *Shortlist[Item]) cut(c *contenders[Item]) {
	if len(c.items) > MostShown {
		s.sort(c.items)
		c.items, c.dropped = c.items[:MostShown], c.dropped+len(c.items)-MostShown
	}
}

// Result returns the findings that were kept, in their order.
func (s *Shortlist[Item]) Result() (first []Item, surplus Surplus) {
	if s.byCode == nil {
		return nil, nil
	}
	var kept []numbered[Item]
	surplus = Surplus{}
	for code, c := range s.byCode {
		s.cut(c)
		kept, surplus[code] = append(kept, c.items...), c.dropped
	}
	s.sort(kept)
	for _, n := range kept {
		first = append(first, n.item)
	}
	return first, surplus
}
