package isa

import (
	"cmp"
	"strconv"
)

// Release is the number of a CUDA release.
type Release struct{ Major, Minor uint8 }

// String returns r as "12.4".
func (r Release) String() string {
	return strconv.Itoa(int(r.Major)) + "." + strconv.Itoa(int(r.Minor))
}

// Compare orders releases by age.
func (r Release) Compare(other Release) int {
	return cmp.Or(cmp.Compare(r.Major, other.Major), cmp.Compare(r.Minor, other.Minor))
}

// Toolkit describes one CUDA release.
type Toolkit struct {
	Release    Release
	MaxVersion Version // the newest PTX that it reads
	Driver     int     // the first driver branch that reads that PTX; zero if not documented
}

// From the release history in the PTX manual. CUDA 12.7 was a driver only.
var toolkits = [...]Toolkit{
	{Release{1, 0}, 10, 0}, {Release{1, 1}, 11, 0},
	{Release{2, 0}, 12, 0}, {Release{2, 1}, 13, 0}, {Release{2, 2}, 14, 0},
	{Release{3, 0}, 20, 195}, {Release{3, 1}, 21, 256}, {Release{3, 2}, 22, 260},
	{Release{4, 0}, 23, 270}, {Release{4, 1}, 30, 285}, {Release{4, 2}, 30, 295},
	{Release{5, 0}, 31, 302}, {Release{5, 5}, 32, 319},
	{Release{6, 0}, 40, 331}, {Release{6, 5}, 41, 340},
	{Release{7, 0}, 42, 346}, {Release{7, 5}, 43, 352},
	{Release{8, 0}, 50, 361},
	{Release{9, 0}, 60, 384}, {Release{9, 1}, 61, 387}, {Release{9, 2}, 62, 396},
	{Release{10, 0}, 63, 400}, {Release{10, 1}, 64, 418}, {Release{10, 2}, 65, 440},
	{Release{11, 0}, 70, 445}, {Release{11, 1}, 71, 455}, {Release{11, 2}, 72, 460},
	{Release{11, 3}, 73, 465}, {Release{11, 4}, 74, 470}, {Release{11, 5}, 75, 495},
	{Release{11, 6}, 76, 510}, {Release{11, 7}, 77, 515}, {Release{11, 8}, 78, 520},
	{Release{12, 0}, 80, 525}, {Release{12, 1}, 81, 530}, {Release{12, 2}, 82, 535},
	{Release{12, 3}, 83, 545}, {Release{12, 4}, 84, 550}, {Release{12, 5}, 85, 555},
	{Release{12, 6}, 85, 560}, {Release{12, 8}, 87, 570}, {Release{12, 9}, 88, 575},
	{Release{13, 0}, 90, 580}, {Release{13, 1}, 91, 590}, {Release{13, 2}, 92, 595},
	{Release{13, 3}, 93, 610}, {Release{13, 4}, 94, 615},
}

// Toolkits returns every known CUDA release, oldest first.
func Toolkits() []Toolkit {
	all := toolkits // unlike a clone, this copy can stay on the caller's stack
	return all[:]
}

// GPUs returns the targets that k generates code for.
func (k Toolkit) GPUs() []Target {
	var gpus []Target
	for _, row := range targets {
		if k.isWithin(row.first, row.last) {
			gpus = append(gpus, row.target)
		}
	}
	return gpus
}

// isWithin reports whether k is among the releases that have a target. Both may be zero: for none, and for no end.
func (k Toolkit) isWithin(first, last Release) bool {
	return first != Release{} && first.Compare(k.Release) <= 0 && (last == Release{} || last.Compare(k.Release) >= 0)
}

// Takes reports whether k reads a module with this header and has a GPU that runs it.
func (k Toolkit) Takes(h Header) bool {
	first, _ := h.Target.Releases()
	if h.Version > k.MaxVersion || first.Compare(k.Release) > 0 {
		return false
	}
	for i := range targets {
		if row := &targets[i]; h.Target.RunsOn(row.target) && k.isWithin(row.first, row.last) {
			return true
		}
	}
	return false
}

// FirstToolkit returns the oldest CUDA release that takes a module with this header.
func FirstToolkit(h Header) (Toolkit, bool) {
	for _, k := range toolkits {
		if k.Takes(h) {
			return k, true
		}
	}
	return Toolkit{}, false
}

// MarshalText makes r appear as its [Release.String] in JSON.
func (r Release) MarshalText() ([]byte, error) { return []byte(r.String()), nil }
