package input

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"

	"nvptx-as/internal/input/extent"
)

// StdinName is how messages call standard input.
const StdinName = "{standard input}"

// ReadAll returns all that a reader holds, within the limit for one module.
// If it is a regular file, that takes no more memory than its size.
func ReadAll(r io.Reader) (string, error) {
	if file, isFile := r.(*os.File); isFile {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
			// Standard input may have been read in part.
			if at, err := file.Seek(0, io.SeekCurrent); err == nil {
				return extent.Of(file, info.Size()).From(at).Text()
			}
		}
	}
	return readStream(r)
}

// readStream joins its pieces only once the end has come, so that refusing an endless pipe costs no second copy.
func readStream(r io.Reader) (string, error) {
	var pieces [][]byte
	for total := int64(0); ; {
		if err := extent.CheckSize(total); err != nil {
			return "", err
		}
		piece := make([]byte, min(max(total, 16<<10), 4<<20))
		n, err := io.ReadFull(r, piece)
		pieces, total = append(pieces, piece[:n]), total+int64(n)
		if err == nil {
			continue
		}
		if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			return "", err
		}
		if err := extent.CheckSize(total); err != nil {
			return "", err
		}
		return extent.Freeze(bytes.Join(pieces, nil)), nil
	}
}

// A diskFile can still be read once it is closed, by opening it again. So items need no closing,
// and any number of them can wait for a worker.
type diskFile struct{ *os.File }

func (d diskFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := d.File.ReadAt(p, offset)
	if !errors.Is(err, os.ErrClosed) {
		return n, err
	}
	file, err := Open(d.Name())
	if err != nil {
		return 0, err
	}
	defer file.Close()
	return file.ReadAt(p, offset)
}

// withFile calls use with the bytes of a file, which it reads at once only if it is a pipe or the like.
func withFile(path string, use func(extent.Extent) error) error {
	file, err := Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		return use(extent.Of(diskFile{file}, info.Size()))
	}
	text, err := readStream(file)
	if err != nil {
		return err
	}
	return use(extent.OfText(text))
}

// Reason returns what went wrong with a file, without the path and system call that package os adds.
func Reason(err error) string {
	if pathErr, found := errors.AsType[*fs.PathError](err); found {
		return pathErr.Err.Error()
	}
	if linkErr, found := errors.AsType[*os.LinkError](err); found {
		return linkErr.Err.Error()
	}
	return err.Error()
}
