package input

import (
	"slices"
	"strings"

	"nvptx-as/internal/input/extent"
	"nvptx-as/internal/input/fatbin"
	"nvptx-as/ptx/isa"
)

// An Item is one thing that [Walk] finds: a *[Module], *[Fatbin], *[Source], *[Skipped] or *[Damage].
// It needs no closing, stays valid after the walk, and may be used from any goroutine.
type Item interface {
	Where() Place
	hold(bytes int64)
}

// Place says where an item lies.
type Place struct {
	// Name lets a person find it: "a.ptx", "lib.a(member.o)", "prog(3)", "pkg.whl(libk.so)(2:k.cu:sm_80)".
	Name string
	// Path is the file on disk that holds it; it is empty for standard input.
	// It equals Name exactly if the item is that whole file, so that its lines are the file's.
	Path    string
	Program Program
	// Held is how much of containers the walk has copied to memory or to temporary files since the item before.
	// That stays as long as this item or the next ones do, however small they are.
	Held int64
}

// Where implements [Item].
func (p *Place) Where() Place { return *p }

func (p *Place) hold(bytes int64) { p.Held = bytes }

// Program is equal for the modules that are linked with each other.
// It is zero for loose files and archives of PTX, which together make one program.
type Program struct {
	// Name is that of the executable, shared library or self-contained fatbin.
	// It is empty for code that is still to be linked.
	Name string
	// Target keeps apart the PTX that nvcc made of the same sources for several GPUs. It is zero elsewhere.
	Target isa.Target
	// IsPartial means that it may be linked with code which is not there as PTX, so a missing symbol is no fault.
	IsPartial bool
}

// Content is text that is read and unpacked only on demand.
type Content struct {
	// Size is about the memory that Load takes, and no less than the length of the text.
	Size int64
	// load is nil if text is at hand.
	load func() (string, error)
	text string
	// mayBeCut marks a module from a file or an archive, which has to be checked for that.
	mayBeCut bool
}

// ContentOf returns the content of a text that is in memory.
func ContentOf(text string) Content { return Content{Size: int64(len(text)), text: text} }

func contentIn(data extent.Extent) Content {
	if data.IsInMemory() {
		if text, err := data.Text(); err == nil {
			return ContentOf(text)
		}
	}
	return Content{Size: data.Size(), load: data.Text}
}

// Load returns the text, anew on each call. An error means damage at the item's place.
func (c Content) Load() (text string, err error) {
	text = c.text
	if c.load != nil {
		text, err = c.load()
	}
	if err == nil && c.mayBeCut {
		err = checkWhole(text)
	}
	return text, err
}

// Module is one PTX module.
type Module struct {
	Place
	Content
	// IsRaw marks compiler output, which is valid only once the assembler has arranged it.
	IsRaw bool
	// InArchive marks a module that a program includes only if it needs it.
	InArchive bool
	// Image is its entry in a fatbin, or nil.
	Image *Image
	// PTXInFile is, for an image, the unpacked size of the PTX in all [Fatbin] items of its file.
	PTXInFile int64
}

// Source is a C, C++ or CUDA file, which may have inline PTX.
type Source struct {
	Place
	Content
	IsNamed bool // on the command line, not found in a folder or zip
}

// Fatbin is the images among which the driver chooses one for a GPU: a fatbin, or a cubin that stands alone.
// Each of its PTX images follows it as a [Module].
type Fatbin struct {
	Place
	// File names the object, library or executable around it; for a file of its own that is Name.
	File   string
	Images []*Image
	// IsRelocatable marks code of -rdc, which is loaded only as a part of what is linked from it.
	IsRelocatable bool
	// IsPart marks a relocatable one in a file that is linked already.
	IsPart bool
	// Parts are the relocatable fatbins that this one was linked from. If no image of this one fits a GPU,
	// the driver links their PTX. Of those whose PTX has the same headers, one stands for all.
	Parts []*Fatbin

	isDeviceLinked bool
}

// HasPTX reports whether one of its own images is PTX.
func (f *Fatbin) HasPTX() bool {
	return slices.ContainsFunc(f.Images, func(i *Image) bool { return i.Kind == fatbin.PTX })
}

// Skipped is something that is sound, but holds nothing that can be checked.
type Skipped struct {
	Place
	Why Why
	// Count is how many of [Why.Part] in this file it stands for; it is 1 for a file or folder.
	Count int
	// IsNamed marks a file on the command line that gave no other item, which is a failure.
	IsNamed bool
	// Libraries are those that it needs, with [InSharedLibrary].
	Libraries []string
}

// Reason returns a sentence that says why it was passed over.
func (s *Skipped) Reason() string {
	if len(s.Libraries) == 0 {
		return s.Why.String()
	}
	return s.Why.String() + "; it needs " + strings.Join(s.Libraries, ", ")
}

// Why is the reason to pass something over.
type Why uint8

// The reasons to pass something over.
const (
	NoPTX Why = iota
	EmptyFolder
	MachineCode
	LTOIR
	UnknownImage
	Obfuscated
	NotLinked
	OffloadingOff
	InSharedLibrary
	Fragment
	Misnamed
	Packed
	LinkToAncestor
	Unopened
	OnlySource
	whyCount
)

// Part names what of a file is passed over for this reason, or is empty if all of it is.
func (w Why) Part() string {
	switch w {
	case MachineCode, LTOIR, UnknownImage, Obfuscated:
		return "image"
	case Fragment:
		return "string"
	default:
		return ""
	}
}

// String returns a sentence about what was passed over.
func (w Why) String() string {
	return [...]string{
		NoPTX:        "it holds no PTX",
		EmptyFolder:  "the folder holds no PTX",
		MachineCode:  "machine code cannot be checked",
		LTOIR:        "the compiler's intermediate code cannot be checked",
		UnknownImage: "code of an unknown kind cannot be checked",
		Obfuscated:   "obfuscated PTX cannot be checked",
		NotLinked:    "it holds no PTX yet: GCC compiles the offloaded code when it links, so name the linked program",
		OffloadingOff: "it holds no PTX: it has offloaded regions, but was built without code for the GPU; " +
			"install GCC's nvptx offload compiler and build with -foffload=nvptx-none",
		InSharedLibrary: "it holds no PTX: if its kernels are in a shared library, name that",
		Fragment:        "a string that is only a piece or template of PTX cannot be checked",
		Misnamed:        "it starts as PTX, but its name does not end in .ptx; name it to have it checked",
		Packed:          "it is packed in a format that is not read; unpack it first",
		LinkToAncestor:  "it links to a folder around the one named",
		Unopened:        "it cannot be opened",
		OnlySource:      "it is source code, whose inline asm only lint checks; name what is built from it",
	}[w]
}

// Damage is an input, or a part of one, that cannot be read.
type Damage struct {
	Place
	Err error // says at which byte, where that is known; print it with [Reason]
}
