package drivers

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"go/build"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/static/cache"
)

// digestName lies beside shieldedName, and spares each importer the hashing.
const digestName = "digest"

// An outcome is what unitchecker made of a unit.
type outcome struct {
	digest [sha256.Size]byte // of vetx
	output []byte
	vetx   []byte
}

func (o outcome) encode() []byte {
	return slices.Concat(o.digest[:], binary.AppendUvarint(nil, uint64(len(o.output))), o.output, o.vetx)
}

func decodeOutcome(entry []byte) (o outcome, ok bool) {
	entry = entry[copy(o.digest[:], entry):]
	size, n := binary.Uvarint(entry)
	if n <= 0 || size > uint64(len(entry)-n) {
		return o, false
	}
	o.output, o.vetx = entry[n:n+int(size)], entry[n+int(size):]
	return o, true
}

// serve writes the unit's facts and diagnostics, from the cache if it can.
func (u *unit) serve(store *cache.Cache, stdout, stderr io.Writer) error {
	key, err := u.key()
	if err != nil {
		return err
	}
	entry, _ := store.Get(key)
	o, ok := decodeOutcome(entry)
	if ok {
		err = os.WriteFile(u.VetxOutput, o.vetx, 0o666)
	} else if o.vetx, o.output, err = u.compute(stderr); err == nil {
		o.digest = sha256.Sum256(o.vetx)
		store.Put(key, o.encode())
	}
	if folder, name := filepath.Split(u.VetxOutput); err == nil && name == shieldedName {
		err = os.WriteFile(filepath.Join(folder, digestName), o.digest[:], 0o666)
	}
	if err != nil {
		return err
	}
	if u.Stdout != "" {
		return os.WriteFile(u.Stdout, o.output, 0o666)
	}
	_, err = stdout.Write(o.output)
	return err
}

func (u *unit) key() (cache.Key, error) {
	hash := cache.NewHash("vet unit")
	hash.Strings(u.ID, u.ImportPath, u.Dir, u.GoVersion, u.ModulePath, build.Default.GOOS, build.Default.GOARCH, fmt.Sprint(u.ImportMap))
	if u.Module != nil {
		hash.Strings(u.Module.Path)
	}
	if !u.VetxOnly {
		hash.Strings(append(u.arguments(), "report", u.digest)...)
	}
	for _, file := range u.GoFiles {
		content, err := os.ReadFile(file)
		if err != nil {
			return cache.Key{}, err
		}
		// cgo's output lies in a folder whose name changes from run to run.
		hash.Strings("source", strings.TrimPrefix(file, u.workDir))
		hash.Bytes(content)
	}
	for _, path := range slices.Sorted(maps.Keys(u.PackageVetx)) {
		digest, err := vetxDigest(u.PackageVetx[path])
		if err != nil {
			return cache.Key{}, err
		}
		hash.Strings("import", path)
		hash.Bytes(digest)
	}
	return hash.Sum(), nil
}

// vetxDigest returns the SHA-256 of a facts file. Such a file covers all of a
// package's dependencies, so it is read only if nobody has hashed it yet.
func vetxDigest(file string) ([]byte, error) {
	folder, name := filepath.Split(file)
	if name == shieldedName {
		return os.ReadFile(filepath.Join(folder, digestName))
	}
	// The go command's cache names a file by its content.
	if stem, ok := strings.CutSuffix(name, "-d"); ok {
		if digest, err := hex.DecodeString(stem); err == nil && len(digest) == sha256.Size {
			return digest, nil
		}
	}
	content, err := os.ReadFile(file)
	digest := sha256.Sum256(content)
	return digest[:], err
}
