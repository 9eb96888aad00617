package isa

import (
	"slices"
	"strings"
)

// Header is what a module declares in .version and .target.
type Header struct {
	Version Version
	Target  Target
}

// GateKind says how a [Gate] reads.
type GateKind uint8

const (
	// Needs opens from the gate's version on, and on the gate's targets only.
	Needs GateKind = iota
	// Until closes from the gate's version on, on the gate's targets.
	Until
	// LateOn opens from the gate's version on for the gate's targets, and always for the others.
	LateOn
)

// Gate limits a feature to some versions and targets. The zero value is always open.
type Gate struct {
	Kind    GateKind
	Version Version
	// The gate's targets are those from SM up and those in Only; with neither, all.
	// In Only, sm_100f also stands for the a and f variants of its later family members.
	SM   uint16
	Only []Target
	// Instead names the replacement of a feature that an Until gate closes.
	Instead string
}

// Since returns the gate of a feature that needs a version and, unless sm is zero, a target.
func Since(version Version, sm uint16) Gate { return Gate{Version: version, SM: sm} }

// Allows reports whether the feature may be used in a module with this header.
func (g Gate) Allows(h Header) bool {
	reached, covered := h.Version >= g.Version, g.Covers(h.Target)
	switch g.Kind {
	case Until:
		return !reached || !covered
	case LateOn:
		return reached || !covered
	default:
		return reached && covered
	}
}

// Covers reports whether t is one of the gate's targets.
func (g Gate) Covers(t Target) bool {
	if t.SM >= g.SM && (g.SM != 0 || g.Only == nil) {
		return true
	}
	return slices.ContainsFunc(g.Only, func(only Target) bool {
		if only.Variant != Family {
			return t == only
		}
		return t.Variant != Plain && t.SM >= only.SM && t.Chip()/10 == only.Chip()/10
	})
}

// TargetNames describes the gate's targets, as in "sm_80 or later".
func (g Gate) TargetNames() string {
	var names []string
	for _, only := range g.Only {
		if only.Variant == Family {
			specific := Target{only.SM, Specific}
			names = append(names, specific.String())
		}
		names = append(names, only.String())
	}
	if g.SM != 0 {
		names = append(names, Target{SM: g.SM}.String(), "later")
	}
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
}

// Lowest returns the header with the lowest target, and for it the oldest
// version, that opens all gates and is no lower than floor.
func Lowest(floor Header, gates []Gate) (Header, bool) {
	for _, row := range targets {
		below := row.target.SM < floor.Target.SM || row.target.SM == floor.Target.SM && row.target.Variant == Plain && floor.Target.Variant != Plain
		if below || row.first == (Release{}) && row.target != floor.Target {
			continue
		}
		for _, version := range versions {
			h := Header{version, row.target}
			if version >= max(floor.Version, row.minVersion) && !slices.ContainsFunc(gates, func(g Gate) bool { return !g.Allows(h) }) {
				return h, true
			}
		}
	}
	return Header{}, false
}
