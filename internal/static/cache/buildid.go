package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"regexp"
	"runtime"
	"sync"
)

// BuildID identifies the running program's code. It is empty if the program
// cannot read itself, and then Open returns no cache.
func BuildID() string { return buildID() }

var buildID = sync.OnceValue(func() string {
	// Unlike the program's name, this link survives an upgrade under way.
	if runtime.GOOS == "linux" {
		if id := buildIDOf("/proc/self/exe"); id != "" {
			return id
		}
	}
	name, err := os.Executable()
	if err != nil {
		return ""
	}
	return buildIDOf(name)
})

// buildIDOf prefers the id that the go command stamps near the start of a
// program, which ends in a hash of its content. Release builds often blank or
// fix that id, and those are hashed whole.
func buildIDOf(name string) string {
	file, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	head := make([]byte, 32<<10)
	n, _ := io.ReadFull(file, head)
	head = head[:n]

	stamp := regexp.MustCompile(`^[\w-]{20}(/[\w-]{20}){3}`)
	for _, marker := range []string{"\x04\x00\x00\x00Go\x00\x00", "\xff Go build ID: \""} { // ELF, all others
		if _, rest, ok := bytes.Cut(head, []byte(marker)); ok {
			if id := stamp.Find(rest); id != nil {
				return string(id)
			}
		}
	}
	sum := sha256.New()
	if _, err := io.Copy(sum, io.MultiReader(bytes.NewReader(head), file)); err != nil {
		return ""
	}
	return hex.EncodeToString(sum.Sum(nil))
}
