package input

import (
	"iter"

	"github.com/edsrzf/mmap-go"

	"nvptx-as/internal/input/extent"
)

// WalkMapped is [Walk] for one regular file that is to be searched quickly, as a linker searches a library.
// The file is mapped into memory until the program ends, so that the modules are never copied.
func WalkMapped(path string) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		w, place := walker{yield: yield}, Place{Name: path, Path: path}
		text, err := mapFile(path)
		if err == nil {
			w.outermost(&file{Place: place, data: extent.OfText(text), extension: extensionOf(path), origin: named})
		}
		w.report(place, err)
	}
}

func mapFile(path string) (string, error) {
	file, err := Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := mmap.Map(file, mmap.RDONLY, 0)
	return extent.Freeze(data), err
}
