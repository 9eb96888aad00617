package input

import (
	"slices"
	"strconv"
	"strings"

	"nvptx-as/internal/input/cubin"
	"nvptx-as/internal/input/extent"
	"nvptx-as/internal/input/fatbin"
	"nvptx-as/internal/input/host"
	"nvptx-as/internal/input/listing"
	"nvptx-as/ptx/isa"
)

// gpuCode gathers and names the images of one file.
type gpuCode struct {
	*walker
	file     *file
	isLinked bool
	fatbins  []*Fatbin
	ptxSize  int64
	modules  int
	skipped  [whyCount]int
	parts    parts
}

func (w *walker) cubin(f *file) error {
	c, err := cubin.Read(f.data)
	if err != nil {
		return err
	}
	code := gpuCode{walker: w, file: f}
	code.add([]fatbin.Entry{plainEntry(fatbin.Cubin, c.Target, f.data)}, c.IsRelocatable)
	code.emitFatbins()
	code.emitSkipped()
	return nil
}

// listing yields no fatbins, as it does not show where one ends.
func (w *walker) listing(f *file) error {
	code := gpuCode{walker: w, file: f}
	for block, err := range listing.Blocks(f.data) {
		if err != nil || w.isStopped {
			return err
		}
		code.emitImage(newImage(block.Entry), block.Member)
	}
	code.emitSkipped()
	return nil
}

func plainEntry(kind fatbin.Kind, target isa.Target, data extent.Extent) fatbin.Entry {
	header := fatbin.Header{Kind: kind, Target: target, StoredSize: data.Size(), Size: data.Size()}
	return fatbin.Entry{Header: header, Stored: data}
}

func isForLinking(h fatbin.Header) bool {
	options := strings.Fields(h.Options)
	return slices.Contains(options, "--compile-only") || slices.Contains(options, "-c")
}

func (c *gpuCode) add(entries []fatbin.Entry, isRelocatable bool) *Fatbin {
	f := &Fatbin{File: c.file.Name, IsRelocatable: isRelocatable}
	for _, entry := range entries {
		image := newImage(entry)
		image.Fatbin, f.Images = f, append(f.Images, image)
		if image.Kind == fatbin.PTX {
			c.ptxSize += image.Size
		}
		f.IsRelocatable = f.IsRelocatable || isForLinking(entry.Header)
	}
	c.fatbins = append(c.fatbins, f)
	return f
}

func (c *gpuCode) addFatbins(section extent.Extent, role host.Role) error {
	isDeviceLinked := role == host.DeviceLinked
	for entries, err := range fatbin.All(section) {
		if err != nil {
			return err
		}
		if err := c.allow(entries); err != nil {
			return err
		}
		f := c.add(entries, role == host.Relocatable)
		f.isDeviceLinked, isDeviceLinked = isDeviceLinked, false
	}
	return nil
}

func (c *gpuCode) allow(entries []fatbin.Entry) error {
	for _, entry := range entries {
		if err := c.spend(costOfImage + uint64(entry.Size)); err != nil {
			return err
		}
	}
	return c.spend(costOfImage)
}

func (c *gpuCode) emitFatbins() {
	for i, f := range c.fatbins {
		f.Place, f.IsPart = c.file.Place, f.IsRelocatable && c.isLinked
		if len(c.fatbins) > 1 {
			f.Place = c.file.part(label("fatbin "+strconv.Itoa(i+1), f.source()))
		}
		if f.IsPart {
			c.parts.add(f)
		}
	}
	for _, f := range c.fatbins {
		if f.isDeviceLinked && !f.HasPTX() {
			f.Parts = c.parts.distinct
		}
		c.emit(f)
		for _, image := range f.Images {
			c.emitImage(image, "")
		}
	}
}

func (f *Fatbin) source() string {
	// The device linker lists all of its objects there.
	if len(f.Images) == 0 || f.isDeviceLinked {
		return ""
	}
	return f.Images[0].sourceFile()
}

// sourceFile leaves out the folders, which are those of the machine that built it, on any system.
func (i *Image) sourceFile() string { return i.Source[strings.LastIndexAny(i.Source, `/\`)+1:] }

func (c *gpuCode) emitImage(image *Image, member string) {
	if why, isOpaque := image.opaque(); isOpaque {
		c.skipped[why]++
		return
	}
	place := c.nextModule(member, image.sourceFile(), image.Target.String())
	place.Program = c.programOf(image, place.Name)
	inArchive := place.Program.Name == "" && c.file.origin == archived
	c.emit(&Module{
		Place: place, Content: Content{Size: image.Size, load: image.text}, InArchive: inArchive,
		Image: image, PTXInFile: c.ptxSize,
	})
}

func (c *gpuCode) programOf(ptx *Image, name string) Program {
	switch {
	case ptx.Fatbin == nil || !ptx.Fatbin.IsRelocatable:
		return Program{Name: name, Target: ptx.Target, IsPartial: isForLinking(ptx.Header)}
	case ptx.Fatbin.IsPart:
		return Program{Name: c.file.Name, Target: ptx.Target, IsPartial: !c.parts.allHavePTX(ptx.Target)}
	}
	return Program{Target: ptx.Target}
}

// nextModule numbers the modules of a file as "cuobjdump -all -lptx" does.
func (c *gpuCode) nextModule(details ...string) Place {
	c.modules++
	return c.file.part(label(strconv.Itoa(c.modules), details...))
}

func label(first string, details ...string) string {
	for _, detail := range details {
		if detail != "" {
			first += ":" + detail
		}
	}
	return first
}

func (c *gpuCode) emitSkipped() {
	for why, count := range c.skipped {
		c.skip(c.file.Place, Why(why), count)
	}
}
