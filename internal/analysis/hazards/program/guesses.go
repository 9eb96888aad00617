package program

import (
	"slices"

	"nvptx-as/ptx/isa"
	"nvptx-as/ptx/isa/instr"
)

// Guesses count the made-up numbers that go into some addresses.
type Guesses struct {
	Arguments, Data int
	// HasMember says that one of the arguments is in a structure.
	HasMember bool
	// HasDistance says that one number from memory is subtracted from another, which presumes their order.
	HasDistance bool
}

// GuessesBehind returns those of the addresses of some steps. An argument that the user has stated is none.
func (p *Program) GuessesBehind(isStated func(position int) bool, steps ...int32) (guesses Guesses) {
	// Compilers write most registers once and before their use, so few passes follow the rest around loops.
	const mostPasses = 3
	isSource := make([]bool, len(p.Slots))
	for _, step := range steps {
		for _, at := range p.Steps[step].At {
			isSource[at.Base] = true
		}
	}
	isLoaded := p.loadedSlots()
	for range mostPasses {
		guesses = Guesses{}
		for i := len(p.Steps) - 1; i >= 0; i-- {
			s := &p.Steps[i]
			for _, result := range s.Out {
				if result == Discard || !isSource[result] {
					continue
				}
				if s.Kind == Load && p.Slots[result].Use != AsPointer {
					guesses.addLoad(p, s, isStated)
				}
				if s.Op == instr.OpSub && len(s.In) > 1 && isLoaded[s.In[0]] && isLoaded[s.In[1]] {
					guesses.HasDistance = true
				}
				for _, source := range s.In {
					isSource[source] = true
				}
			}
		}
	}
	return guesses
}

// loadedSlots says for each slot whether it comes from other memory than the parameters, in the first turn of a loop.
func (p *Program) loadedSlots() []bool {
	isLoaded := make([]bool, len(p.Slots))
	for i := range p.Steps {
		s := &p.Steps[i]
		if s.Kind == Load && s.At[0].Space != isa.Param ||
			slices.ContainsFunc(s.In, func(source Slot) bool { return isLoaded[source] }) {
			for _, result := range s.Out {
				isLoaded[result] = true
			}
		}
	}
	return isLoaded
}

func (g *Guesses) addLoad(p *Program, load *Step, isStated func(position int) bool) {
	const ofArray = 4
	switch at, base := load.At[0], p.Slots[load.At[0].Base]; {
	case at.Space == isa.Global || at.Space == isa.Generic:
		g.Data++
	case at.Space != isa.Param:
	case base.Kind == Register:
		g.Arguments += ofArray
	default:
		v := p.Nearest(base.Value)
		isMember := v == nil || v.IsMember(load.Size)
		if isMember || !isStated(int(v.Offset)) {
			g.Arguments++
		}
		g.HasMember = g.HasMember || isMember
	}
}
