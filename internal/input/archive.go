package input

import (
	"errors"
	"os"
	"path/filepath"

	"nvptx-as/internal/input/ar"
	"nvptx-as/internal/input/extent"
)

// mostInMemory is the size up to which a container is held in memory, which spares a system call for each part.
const mostInMemory = 32 << 20

func (w *walker) archive(f *file) error {
	data, err := w.holdUpTo(mostInMemory, f.data)
	if err != nil {
		return err
	}
	for m, err := range ar.Members(data) {
		if err != nil || w.isStopped {
			return err
		}
		w.visit(f.member(m.Name, m.Data, archived))
	}
	return nil
}

func (w *walker) thinArchive(f *file) error {
	// GNU ar lists the members of a thin archive that is added to another, so one within another is a loop.
	if f.depth > 0 {
		return errors.New("a thin archive within another file cannot be read")
	}
	nested := map[string]map[int64]ar.Member{}
	for m, err := range ar.Members(f.data) {
		if err != nil || w.isStopped {
			return err
		}
		path := m.Name
		if !filepath.IsAbs(path) {
			// Joining would drop a "..", which is wrong after a link.
			path = filepath.Dir(f.Path) + string(filepath.Separator) + path
		}
		w.report(f.part(m.Name), withRegularFile(path, func(data extent.Extent) error {
			member := f.member(m.Name, data, archived)
			if m.NestedAt != 0 {
				if nested[path] == nil {
					nested[path] = membersByPlace(data)
				}
				inner, found := nested[path][m.NestedAt]
				if !found {
					return errors.New("it has changed since it was added to the thin archive")
				}
				member = member.member(inner.Name, inner.Data, archived)
			}
			w.allowance += unpackedFactor * member.data.Size()
			w.visit(member)
			return nil
		}))
	}
	return nil
}

func membersByPlace(archive extent.Extent) map[int64]ar.Member {
	members := map[int64]ar.Member{}
	for m, err := range ar.Members(archive) {
		if err == nil {
			members[m.At] = m
		}
	}
	return members
}

// errNotRegular refuses a pipe or device that nobody has named, as it might never answer.
func errNotRegular() error { return errors.New("it is not a regular file") }

func withRegularFile(path string, use func(extent.Extent) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return errNotRegular()
	}
	return withFile(path, use)
}
