package symbols

import "slices"

// An Input is a module as far as the choice of archive members looks at it.
type Input interface {
	// IsMember reports whether it comes from an archive.
	IsMember() bool
	// Defines yields the names that it offers to others, and Needs those that it leaves to them.
	Defines(yield func(name string) bool)
	Needs(yield func(name string) bool)
}

// A Choice is an input that a program includes.
type Choice[I Input] struct {
	Input I
	// Need is nil unless it is a member of an archive.
	Need *Need[I]
}

// A Need says which input needs which name of a member.
type Need[I Input] struct {
	By   I
	Name string
}

// Choose returns the inputs that make up a program: all that are in no archive, then the members that it needs.
// A member is needed if it is the first to define a name that the program lacks; a weak definition will do.
func Choose[I Input](inputs []I) (chosen []Choice[I]) {
	const defined = -1
	providers, loose := map[string]int{}, len(inputs)
	for i, input := range slices.Backward(inputs) {
		if input.IsMember() {
			loose--
			for name := range input.Defines {
				providers[name] = i
			}
		}
	}
	chosen = slices.Grow(chosen, loose)
	include := func(choice Choice[I]) {
		chosen = append(chosen, choice)
		if len(providers) == 0 {
			return
		}
		for name := range choice.Input.Defines {
			if _, isKnown := providers[name]; isKnown {
				providers[name] = defined
			}
		}
	}
	for _, input := range inputs {
		if !input.IsMember() {
			include(Choice[I]{Input: input})
		}
	}
	// The list grows while it is walked.
	for next := 0; next != len(chosen) && len(providers) > 0; next++ {
		for name := range chosen[next].Input.Needs {
			if i, isKnown := providers[name]; isKnown && i != defined && !isLeftToDriver(name) {
				include(Choice[I]{inputs[i], &Need[I]{chosen[next].Input, name}})
			}
		}
	}
	return chosen
}

// isLeftToDriver reports whether a function pulls in no member that defines it.
// The driver's other functions yield to a library: its vfprintf, for one, does not take newlib's FILE.
func isLeftToDriver(name string) bool { return name == "vprintf" || name == "malloc" || name == "free" }

// IsMember implements [Input].
func (m *Module) IsMember() bool { return m.InArchive }

// Defines implements [Input].
func (m *Module) Defines(yield func(string) bool) { m.linkedNames(true, yield) }

// Needs implements [Input].
func (m *Module) Needs(yield func(string) bool) { m.linkedNames(false, yield) }

func (m *Module) linkedNames(defined bool, yield func(string) bool) {
	for place := range m.Linked {
		if place.Symbol().IsDefined == defined && !yield(place.Name()) {
			return
		}
	}
}
