// Package ld puts a program together from GCC's objects and libraries.
//
// It goes by the markers in their comments, as GCC's tools do, and parses nothing: of the thousands
// of members in GCC's libraries a program takes a few dozen. Package link then checks those.
package ld

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"

	"golang.org/x/sync/errgroup"

	"nvptx-as/internal/base/bulk"
	"nvptx-as/internal/input"
)

// Object is a module with its markers.
type Object struct {
	// Name and Path are those of its [input.Place].
	Name, Path string
	Text       string
	InArchive  bool
	Markers    []Marker
}

func newObject(place input.Place, text string, inArchive bool) *Object {
	return &Object{place.Name, place.Path, text, inArchive, Markers(text)}
}

// Module returns the object as an input of the checks.
func (o *Object) Module() *input.Module {
	// Whatever it was read from, it is now a part of the one program.
	place := input.Place{Name: o.Name, Path: o.Path}
	return &input.Module{Place: place, Content: input.ContentOf(o.Text), InArchive: o.InArchive}
}

// IsMember implements [symbols.Input].
func (o *Object) IsMember() bool { return o.InArchive }

// Defines implements [symbols.Input].
func (o *Object) Defines(yield func(string) bool) { o.globals(true, yield) }

// Needs implements [symbols.Input]. A marker does not tell whether the symbol is used.
func (o *Object) Needs(yield func(string) bool) { o.globals(false, yield) }

func (o *Object) globals(defined bool, yield func(string) bool) {
	for _, m := range o.Markers {
		if m.IsGlobal && m.IsDefinition == defined && !yield(m.Name) {
			return
		}
	}
}

// Read returns the modules in an object, an archive or a linked program.
func Read(path string) ([]*Object, error) {
	const smallestMapped = 64 << 10
	items := input.Walk([]string{path}, nil)
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, fmt.Errorf("cannot read '%s': %s", path, input.Reason(err))
	case info.IsDir():
		return nil, fmt.Errorf("cannot read '%s': it is a folder", path)
	// The assembler makes an empty object of an empty file.
	case info.Mode().IsRegular() && info.Size() == 0, path == os.DevNull:
		return nil, nil
	case info.Mode().IsRegular() && info.Size() >= smallestMapped:
		items = input.WalkMapped(path)
	}
	return objectsAmong(items)
}

func objectsAmong(items iter.Seq[input.Item]) (objects []*Object, err error) {
	for item := range items {
		switch item := item.(type) {
		case *input.Module:
			objects, err = appendModule(objects, item)
		case *input.Damage:
			err = errors.New(input.Reason(item.Err))
		case *input.Skipped:
			if item.IsNamed && item.Why == input.NotLinked {
				err = errors.New(item.Reason())
			} else if item.IsNamed {
				err = errors.New("it is no PTX object, nor an archive of them")
			}
		case *input.Source:
			// No marker can ask for one that is a member of an archive.
			if item.Name == item.Path {
				err = errors.New("it is no PTX object")
			}
		default:
			err = errors.New("it is no PTX object")
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read '%s': %w", item.Where().Name, err)
		}
	}
	return objects, nil
}

func appendModule(objects []*Object, m *input.Module) ([]*Object, error) {
	if m.IsRaw {
		return nil, errors.New("it is the compiler's output, which has to be assembled first")
	}
	text, err := m.Load()
	if err != nil || text == "" {
		return objects, err
	}
	return bulk.Append(objects, newObject(m.Place, text, m.InArchive)), nil
}

// readAll reads files side by side, and returns their modules in order.
func readAll(paths []string) ([]*Object, error) {
	const mostOpen = 16
	files, failures := make([][]*Object, len(paths)), make([]error, len(paths))
	var group errgroup.Group
	group.SetLimit(mostOpen)
	for i, path := range paths {
		group.Go(func() error {
			files[i], failures[i] = Read(path)
			return nil
		})
	}
	_ = group.Wait() // the failures are kept in their order
	return slices.Concat(files...), errors.Join(failures...)
}
