package ptxas

import (
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"strings"

	"nvptx-as/ptx/isa"
)

// Asking a ptxas for its GPUs takes half as long as checking a small module, so
// the answer is kept in the user's cache folder. Verdicts never are. The cache
// is only a shortcut, and any failure to use it is passed over.

// cacheEnd closes an entry, so that one which is cut short is not believed.
const cacheEnd = "\nend\n"

// cacheEntry returns the file for the tool, and the first line that it must have.
func (t *Tool) cacheEntry() (path, stamp string, usable bool) {
	// A script may hand over to any release, so only a real binary, which is far larger, is remembered.
	const smallestBinary = 1 << 20
	folder, err := os.UserCacheDir()
	if err != nil || t.file.Size() < smallestBinary {
		return "", "", false
	}
	hash := fnv.New64a()
	fmt.Fprint(hash, t.Path)
	return filepath.Join(folder, "nvptx-as", fmt.Sprintf("ptxas-%x", hash.Sum64())),
		fmt.Sprintf("%q %d %d\n", t.Path, t.file.Size(), t.file.ModTime().UnixNano()), true
}

func (t *Tool) cachedGPUs() []isa.Target {
	path, stamp, usable := t.cacheEntry()
	if !usable {
		return nil
	}
	entry, _ := os.ReadFile(path)
	list, isCurrent := strings.CutPrefix(string(entry), stamp)
	if !isCurrent || !strings.HasSuffix(list, cacheEnd) {
		return nil
	}
	return parseGPUs(list)
}

func (t *Tool) cacheGPUs() {
	path, stamp, usable := t.cacheEntry()
	if usable && t.gpus != nil {
		// Unlike os.MkdirAll, this leaves a missing home folder missing. If a step fails, there is no cache.
		folder := filepath.Dir(path)
		_, _ = os.Mkdir(filepath.Dir(folder), 0o700), os.Mkdir(folder, 0o755)
		_ = os.WriteFile(path, []byte(stamp+strings.Trim(fmt.Sprint(t.gpus), "[]")+cacheEnd), 0o644)
	}
}
