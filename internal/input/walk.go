// Package input finds GPU code wherever it lies: in files, folders, archives, zips,
// the output of the nvptx linker and of cuobjdump, fatbins, and the host's binaries.
//
// Each format has a package below this one. This one tells them apart, descends, and names what it finds.
package input

import (
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"nvptx-as/internal/input/ar"
	"nvptx-as/internal/input/extent"
)

// The limits on containers. That on one module is [extent.CheckSize].
const (
	deepest = 8 // archives and zips within each other
	// All that is unpacked from a file may be so much, and so many times the file's size.
	unpackedBase, unpackedFactor = 1 << 30, 100
	// Each part counts for so much more, as empty ones by the million would cost time and memory too.
	costOfMember, costOfImage = 4 << 10, 1 << 10
)

// Walk yields what the named files and folders hold, in a stable order; "-" is stdin, unless that is nil.
func Walk(paths []string, stdin io.Reader) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		w := walker{yield: yield}
		for _, path := range paths {
			if w.isStopped {
				return
			}
			if path == "-" && stdin != nil {
				w.stream(stdin)
			} else if info, err := os.Stat(path); err == nil && info.IsDir() {
				w.tree(path)
			} else {
				w.report(Place{Name: path, Path: path}, w.open(path, named))
			}
		}
	}
}

type walker struct {
	yield     func(Item) bool
	isStopped bool
	items     int
	found     int   // of those, the ones that are not passed over
	held      int64 // see [Place.Held]

	// These are about the file on disk that is being read.
	isNamed   bool
	allowance int64   // how many more bytes may be unpacked
	absence   Skipped // why it has no PTX, should it have none
}

// An origin is how a file was come upon, which says how much is expected of it.
type origin uint8

const (
	named    origin = iota // it must hold something
	archived               // it is an object of some kind
	browsed                // in a folder or zip, it may be anything
)

// A file is one on disk, or a member of a container.
type file struct {
	Place
	data      extent.Extent
	extension string // in lower case
	origin    origin
	depth     int
}

func extensionOf(name string) string { return strings.ToLower(filepath.Ext(name)) }

// part returns the place of something within f.
func (f *file) part(name string) Place { return Place{Name: f.Name + "(" + name + ")", Path: f.Path} }

func (f *file) member(name string, data extent.Extent, o origin) *file {
	return &file{Place: f.part(name), data: data, extension: extensionOf(name), origin: o, depth: f.depth + 1}
}

func (w *walker) emit(item Item) {
	w.items++
	if _, isSkipped := item.(*Skipped); !isSkipped {
		w.found++
	}
	item.hold(w.held)
	w.held = 0
	w.isStopped = w.isStopped || !w.yield(item)
}

func (w *walker) report(place Place, err error) {
	if err != nil {
		w.emit(&Damage{place, err})
	}
}

func (w *walker) skip(place Place, why Why, count int) {
	if count > 0 {
		w.emit(&Skipped{Place: place, Why: why, Count: count})
	}
}

func (w *walker) stream(stdin io.Reader) {
	place := Place{Name: StdinName}
	text, err := ReadAll(stdin)
	if err == nil {
		w.outermost(&file{Place: place, data: extent.OfText(text), origin: named})
	}
	w.report(place, err)
}

func (w *walker) open(path string, o origin) error {
	return withFile(path, func(data extent.Extent) error {
		w.outermost(&file{Place: Place{Name: path, Path: path}, data: data, extension: extensionOf(path), origin: o})
		return nil
	})
}

func (w *walker) outermost(f *file) {
	w.isNamed, w.absence = f.origin == named, Skipped{}
	w.allowance = unpackedBase + unpackedFactor*f.data.Size()
	w.visit(f)
}

// visit yields what a file holds, or else says that it was passed over.
func (w *walker) visit(f *file) {
	before := w.found
	format, err := f.identify()
	if err == nil {
		err = w.read(f, format)
	}
	w.report(f.Place, err)
	switch {
	case w.found > before:
	case format == archiveFile && f.data.Size() == int64(len(ar.Magic)): // GCC installs empty ones
		w.skip(f.Place, NoPTX, 1)
	case f.origin == browsed && format == otherFile:
	case f.origin == archived && (format == elfFile || format == peFile): // the archive speaks for them
	case format == packedFile:
		w.emit(&Skipped{Place: f.Place, Why: Packed, Count: 1, IsNamed: f.origin == named})
	case f.origin == named:
		w.emit(&Skipped{Place: f.Place, Why: w.absence.Why, Count: 1, IsNamed: true, Libraries: w.absence.Libraries})
	case format == misnamedFile:
		w.skip(f.Place, Misnamed, 1)
	default:
		w.skip(f.Place, NoPTX, 1)
	}
}

func (w *walker) read(f *file, format format) error {
	if f.depth > deepest {
		return fmt.Errorf("it lies more than %d archives deep", deepest)
	}
	switch format {
	case textFile:
		return w.text(f)
	case sourceFile:
		w.emit(&Source{Place: f.Place, Content: contentIn(f.data), IsNamed: f.origin == named})
	case listingFile:
		return w.listing(f)
	case archiveFile:
		return w.archive(f)
	case thinArchiveFile:
		return w.thinArchive(f)
	case zipFile:
		return w.zip(f)
	case cubinFile:
		return w.cubin(f)
	case elfFile, peFile, fatbinFile, offloadFile:
		return w.binary(f, format)
	}
	return nil
}

// holdUpTo reads data into memory unless it is larger than a limit.
func (w *walker) holdUpTo(limit int64, data extent.Extent) (extent.Extent, error) {
	if data.Size() > limit || data.IsInMemory() {
		return data, nil
	}
	w.held += data.Size()
	return data.InMemory()
}

// spend takes bytes that are to be unpacked from the allowance.
func (w *walker) spend(size uint64) error {
	if size > uint64(w.allowance) {
		return fmt.Errorf("the file unpacks to more than the limit of %d GiB and %d times its size",
			unpackedBase>>30, unpackedFactor)
	}
	w.allowance -= int64(size)
	return nil
}
