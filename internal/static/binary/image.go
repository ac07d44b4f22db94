package binary

import (
	"debug/elf"
	"debug/macho"
	"debug/pe"
	"encoding/binary"
	"errors"
	"io"
	"strings"
)

// An image is one executable, in any of the formats.
type image struct {
	format string
	file   *io.SectionReader
	tables []extent // where the function table may be, the likeliest first
	parts  []extent // all that the headers describe
}

// An extent is a range of a file.
type extent struct{ offset, size uint64 }

func (e extent) fits(file *io.SectionReader) bool {
	size := uint64(file.Size())
	return e.size == 0 || e.offset <= size && e.size <= size-e.offset
}

func head(file *io.SectionReader) string {
	start := make([]byte, 4096)
	n, _ := file.ReadAt(start, 0)
	return string(start[:n])
}

func hasPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

func openImages(file *io.SectionReader) ([]image, error) {
	var open func(*io.SectionReader) (image, error)
	members := []*io.SectionReader{file}
	switch start := head(file); {
	case hasPrefix(start, elf.ELFMAG):
		open = openELF
	case hasPrefix(start, "MZ"):
		open = openPE
	case hasPrefix(start, "\xcf\xfa\xed\xfe", "\xce\xfa\xed\xfe"):
		open = openMachO
	case hasPrefix(start, "\xca\xfe\xba\xbe\x00\x00\x00"):
		var err error
		if members, err = architectures(file); err != nil {
			return nil, err
		}
		open = openMachO
	default:
		return nil, otherFile(start)
	}
	var images []image
	for _, member := range members {
		im, err := open(member)
		if err != nil {
			return nil, headerError(err)
		}
		for _, part := range im.parts {
			if !part.fits(member) {
				return nil, errTruncated
			}
		}
		images = append(images, im)
	}
	return images, nil
}

// otherFile says what to do with the files that are named by mistake.
func otherFile(start string) error {
	const tarMagic = 257
	switch {
	case start == "":
		return errors.New("is empty; download or build it again")
	case hasPrefix(start, "#!"):
		return errors.New("is a script, not a Go binary; name the program that it starts")
	case hasPrefix(start, "\x1f\x8b", "PK\x03\x04", "\xfd7zXZ", "BZh", "\x28\xb5\x2f\xfd", "!<arch>", "\xed\xab\xee\xdb"),
		hasPrefix(start[min(tarMagic, len(start)):], "ustar"):
		return errors.New("is an archive, not a Go binary; unpack it, and name the program in it")
	}
	return errors.New("is not a Go binary in the ELF, Mach-O or PE format; name a program that \"go build\" wrote, or check its source")
}

// headerError goes by the text too, since some errors only quote their cause.
func headerError(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || strings.HasSuffix(err.Error(), "EOF") {
		return errTruncated
	}
	return errDamaged
}

func openELF(file *io.SectionReader) (image, error) {
	im := image{format: "ELF", file: file}
	f, err := elf.NewFile(file)
	if err != nil {
		return im, err
	}
	for _, section := range f.Sections {
		if section.Type != elf.SHT_NOBITS {
			im.parts = append(im.parts, extent{section.Offset, section.FileSize})
		}
	}
	// The system's linker folds a relocatable table into .data.rel.ro.
	for _, name := range []string{".gopclntab", ".data.rel.ro.gopclntab", ".data.rel.ro"} {
		if section := f.Section(name); section != nil && section.Type != elf.SHT_NOBITS {
			im.tables = append(im.tables, extent{section.Offset, section.FileSize})
		}
	}
	for _, segment := range f.Progs {
		im.parts = append(im.parts, extent{segment.Off, segment.Filesz})
		if len(f.Sections) == 0 && segment.Type == elf.PT_LOAD {
			im.tables = append(im.tables, extent{segment.Off, segment.Filesz})
		}
	}
	return im, nil
}

func openMachO(file *io.SectionReader) (image, error) {
	im := image{format: "Mach-O", file: file}
	f, err := macho.NewFile(file)
	if err != nil {
		return im, err
	}
	for _, load := range f.Loads {
		if segment, ok := load.(*macho.Segment); ok {
			im.parts = append(im.parts, extent{segment.Offset, segment.Filesz})
		}
	}
	if section := f.Section("__gopclntab"); section != nil {
		im.tables = []extent{{uint64(section.Offset), section.Size}}
	}
	return im, nil
}

// maxArchitectures also tells a universal file from a Java class, which starts
// with the same bytes and then a version of 45 or more.
const maxArchitectures = 8

// architectures returns the members of a universal Mach-O file. It reads the
// header itself, because macho.NewFatFile does not say that a file is truncated.
func architectures(file *io.SectionReader) ([]*io.SectionReader, error) {
	var header struct{ Magic, Count uint32 }
	r := io.NewSectionReader(file, 0, file.Size())
	if binary.Read(r, binary.BigEndian, &header) != nil {
		return nil, errTruncated
	}
	if header.Count == 0 || header.Count > maxArchitectures {
		return nil, errNotGo
	}
	var members []*io.SectionReader
	for range header.Count {
		var arch macho.FatArchHeader
		if binary.Read(r, binary.BigEndian, &arch) != nil || !(extent{uint64(arch.Offset), uint64(arch.Size)}).fits(file) {
			return nil, errTruncated
		}
		members = append(members, io.NewSectionReader(file, int64(arch.Offset), int64(arch.Size)))
	}
	return members, nil
}

func openPE(file *io.SectionReader) (image, error) {
	im := image{format: "PE", file: file}
	f, err := pe.NewFile(file)
	if err != nil {
		return im, err
	}
	for _, section := range f.Sections {
		im.parts = append(im.parts, extent{uint64(section.Offset), uint64(section.Size)})
	}
	// The table has no section of its own, and a stripped file no symbol for it.
	if section := f.Section(".rdata"); section != nil {
		im.tables = []extent{{uint64(section.Offset), uint64(section.Size)}}
	}
	return im, nil
}
