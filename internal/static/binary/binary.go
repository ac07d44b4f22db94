// Package binary reads what a built Go program says of itself, and never runs
// it. Stripping removes nothing that is used here.
//
// The rules:
//
//  1. The build's settings and modules are those that the go command recorded.
//  2. A package is linked if the runtime's function table names one of its
//     functions, inlined or not. A module's being recorded proves nothing: the
//     linker drops code that nothing reaches.
//  3. A program has an [Ability] if it links a function that abilities.txt
//     lists, or if it holds C code of its own.
//
// Assumed: the file is what the Go linker wrote. System calls made by number,
// or from assembly, are not seen.
package binary

import (
	"debug/buildinfo"
	"errors"
	"fmt"
	"go/version"
	"io"
	"os"
	"strings"
)

// MaxSize is the size of the largest file that is read. Of a file, only the
// section with the function table is held in memory.
const MaxSize = 2 << 30

// oldestGo is the first release to record the build's settings.
const oldestGo = "go1.18"

// A Program is one architecture's code in a file. Its text comes from the
// file, and is not escaped.
type Program struct {
	Format string // "ELF", "Mach-O" or "PE"
	Build

	Packages  []string  // the import paths that have code in it, sorted; the main package is "main"
	SDKs      []SDK     // sorted by path
	Abilities []Ability // at most one of each kind
}

// Read returns the program in a file: one, or one for each architecture of a
// universal Mach-O file. An error names the file, the cause and the cure.
func Read(path string) ([]*Program, error) {
	// Opening a pipe would wait for its writer.
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot read the binary: %w; give the path of a built Go program", err)
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder; name the built program in it", path)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file; save the program to one", path)
	case info.Size() > MaxSize:
		return nil, fmt.Errorf("%s is over the limit of 2 GB; check its source instead", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the binary: %w", err)
	}
	defer file.Close()
	programs, err := readAll(io.NewSectionReader(file, 0, info.Size()))
	if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	return programs, nil
}

// Each error completes a sentence that starts with the file's name.
var (
	errTruncated = errors.New("is truncated: its headers describe more than it holds; download or build it again")
	errDamaged   = errors.New("is damaged: its headers cannot be read; download or build it again")
	errNotGo     = errors.New("is not a Go program, or its build information was removed; to see what any program sends, use \"zerocanary run\"")
	errPacked    = errors.New("is packed with UPX; unpack a copy with \"upx -d\", and name that")
	errNoTable   = errors.New("has no readable function table, so what it links is unknown: it is damaged, obfuscated or linked against a shared Go runtime; check its source instead")
)

func readAll(file *io.SectionReader) (programs []*Program, err error) {
	// The debug packages may panic on a malformed file, and say so.
	defer func() {
		if recover() != nil {
			programs, err = nil, errDamaged
		}
	}()
	images, err := openImages(file)
	if err != nil {
		return nil, err
	}
	for _, image := range images {
		program, err := image.read()
		if err != nil {
			return nil, err
		}
		programs = append(programs, program)
	}
	return programs, nil
}

func (im image) read() (*Program, error) {
	info, err := buildinfo.Read(im.file)
	if err != nil {
		if strings.Contains(head(im.file), "UPX!") {
			return nil, errPacked
		}
		return nil, errNotGo
	}
	release, _, _ := strings.Cut(info.GoVersion, " ")
	if version.IsValid(release) && version.Compare(version.Lang(release), oldestGo) < 0 {
		return nil, fmt.Errorf("was built with %s, which records too little; rebuild it with %s or later, or check its source", version.Lang(release), oldestGo)
	}
	functions, err := im.functions()
	if err != nil {
		return nil, err
	}
	p := &Program{Format: im.format, Build: newBuild(info), Packages: packagesOf(functions)}
	p.SDKs = p.linkedSDKs()
	p.Abilities = p.abilities(functions)
	return p, nil
}
