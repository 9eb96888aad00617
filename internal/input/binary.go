package input

import (
	"cmp"
	"slices"
	"strings"

	"nvptx-as/internal/input/cstring"
	"nvptx-as/internal/input/extent"
	"nvptx-as/internal/input/fatbin"
	"nvptx-as/internal/input/host"
)

// binary yields the GPU code in the sections of a file. A fatbin or offload binary by itself is like one section.
func (w *walker) binary(f *file, format format) (err error) {
	var h *host.File
	switch format {
	case elfFile:
		h, err = host.ReadELF(f.data)
	case peFile:
		h, err = host.ReadPE(f.data)
	case fatbinFile:
		h = &host.File{Sections: []host.Section{{Role: host.Fatbins, Data: f.data}}}
	default:
		h = &host.File{Sections: []host.Section{{Role: host.Offload, Data: f.data}}}
	}
	if err != nil {
		return err
	}
	code, before := gpuCode{walker: w, file: f, isLinked: h.IsLinked}, w.found
	for _, section := range h.Sections {
		switch section.Role {
		case host.Fatbins, host.DeviceLinked:
			w.report(f.Place, code.addFatbins(section.Data, section.Role))
		case host.Offload:
			w.report(f.Place, code.addOffloaded(section.Data))
		}
	}
	// cuobjdump numbers the code of -rdc after the rest, wherever the linker has put it.
	for _, section := range h.Sections {
		if section.Role == host.Relocatable {
			w.report(f.Place, code.addFatbins(section.Data, section.Role))
		}
	}
	code.emitFatbins()
	for _, section := range h.Sections {
		if section.Role == host.Data {
			w.report(f.Place, code.emitData(section.Data))
		}
	}
	code.emitSkipped()
	if w.isNamed && w.found == before && format == elfFile {
		w.explainAbsence(h)
	}
	return nil
}

// emitData yields the PTX among a program's data. A fatbin there is no item, as the program, not the driver,
// decides on which GPU to load it.
func (c *gpuCode) emitData(data extent.Extent) error {
	// It is searched twice before its modules are loaded. That of most offload programs is small enough to read once.
	const small = 2 << 20
	data, err := c.holdUpTo(small, data)
	if err != nil {
		return err
	}
	for data.Size() > 0 && !c.isStopped {
		before, entries, after, err := fatbin.Cut(data)
		if err := cmp.Or(c.emitStrings(before), err, c.allow(entries)); err != nil {
			return err
		}
		for _, entry := range entries {
			c.emitImage(newImage(entry), "")
		}
		data = after
	}
	return nil
}

func (c *gpuCode) emitStrings(data extent.Extent) error {
	for s, err := range cstring.All(data) {
		if err != nil || c.isStopped {
			return err
		}
		if s.Kind == cstring.Fragment {
			c.skipped[Fragment]++
			continue
		}
		place := c.nextModule()
		place.Program = Program{Name: place.Name, IsPartial: true}
		if s.Kind == cstring.Offloaded {
			place.Program = Program{Name: c.file.Name}
		}
		c.emit(&Module{Place: place, Content: contentIn(s.Data)})
	}
	return nil
}

// explainAbsence notes why a file might have no PTX, where it shows a reason.
func (w *walker) explainAbsence(h *host.File) {
	switch libraries := slices.DeleteFunc(h.Libraries(), isRuntimeLibrary); {
	case h.AwaitsLink():
		w.absence = Skipped{Why: NotLinked}
	case h.Offloads():
		w.absence = Skipped{Why: OffloadingOff}
	case len(libraries) > 0:
		w.absence = Skipped{Why: InSharedLibrary, Libraries: libraries}
	}
}

func isRuntimeLibrary(name string) bool {
	stem, _, _ := strings.Cut(name, ".so")
	switch stem {
	case "libc", "libm", "libmvec", "libdl", "librt", "libpthread", "libgcc_s", "libstdc++", "libgfortran",
		"libquadmath", "libatomic", "libgomp", "libomp", "libomptarget", "libcuda", "libcudart":
		return true
	}
	return strings.HasPrefix(stem, "ld-linux") || stem == "ld64"
}
