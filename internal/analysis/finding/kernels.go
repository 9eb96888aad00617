package finding

import (
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"
)

// Kernels are those that a finding about whole fatbins concerns.
type Kernels struct {
	Count int `json:"count"`
	// Names has a few different ones, without parameters or template arguments:
	// the first of one fatbin, and then one of each further fatbin.
	Names []string `json:"names"`
}

// PassedOver is a kernel that was not checked, or not wholly.
type PassedOver struct {
	File   string `json:"file"`
	Symbol string `json:"symbol"`
	Reason string `json:"reason"`
}

// KernelsOf sums up the mangled names of one fatbin.
func KernelsOf(mangled []string) Kernels {
	const mostNamed, mostTried = 3, 30 // the instances of a template have one name
	k := Kernels{Count: len(mangled)}
	for _, symbol := range mangled[:min(len(mangled), mostTried)] {
		name := demangled(symbol, demangle.NoParams, demangle.NoTemplateParams)
		if len(k.Names) < mostNamed && !slices.Contains(k.Names, name) {
			k.Names = append(k.Names, strings.Clone(name))
		}
	}
	return k
}

func (k *Kernels) absorb(other Kernels) {
	const mostNamed = 6
	k.Count += other.Count
	at := slices.IndexFunc(other.Names, func(name string) bool { return !slices.Contains(k.Names, name) })
	if at >= 0 && len(k.Names) < mostNamed {
		k.Names = append(k.Names, other.Names[at])
	}
}
