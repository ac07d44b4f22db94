package binary

import (
	"bytes"
	"debug/elf"
	"debug/macho"
	"debug/pe"
	"encoding/binary"
	"slices"
	"strings"
)

// These write the least that passes for a Go program in each format. A real
// one is a megabyte, too much for the fuzzer to get at its headers.

func pack(values ...any) []byte {
	var out bytes.Buffer
	for _, value := range values {
		if err := binary.Write(&out, binary.LittleEndian, value); err != nil {
			panic(err)
		}
	}
	return out.Bytes()
}

func padded(data []byte, size int) []byte {
	return append(data, make([]byte, size-len(data))...)
}

func functionTable(functions ...string) []byte {
	const header, record = 72, 44
	var names, index, records []byte
	for i, function := range functions {
		index = append(index, pack(uint32(i), uint32(8*len(functions)+4+len(records)))...)
		records = append(records, padded(pack(uint32(i), uint32(len(names))), record)...)
		names = append(append(names, function...), 0)
	}
	names = padded(names, (len(names)+3)&^3)
	end := uint64(header + len(names))
	return slices.Concat(
		pack(tableMagics[0], []byte{0, 0, 1, 8}, []uint64{uint64(len(functions)), 0, 0, header, end, end, end, end}),
		names, index, pack(uint32(len(functions))), records)
}

const (
	infoAt, infoSize = 0x400, 0x200
	tableOffset      = infoAt + infoSize
)

// A synthetic is a program's content, to be wrapped in a format.
type synthetic struct {
	version, settings string
	table             []byte
}

func (s synthetic) after(headers []byte) []byte {
	info := padded([]byte("\xff Go buildinf:\x08\x02"), 32)
	frame := strings.Repeat("-", 16)
	for _, text := range []string{s.version, frame + "path\tapp.example/app\n" + s.settings + frame} {
		info = append(binary.AppendUvarint(info, uint64(len(text))), text...)
	}
	return slices.Concat(padded(headers, infoAt), padded(info, infoSize), s.table)
}

func (s synthetic) elf() []byte {
	const names = "\x00.go.buildinfo\x00.gopclntab\x00"
	return s.after(pack(
		elf.Header64{Ident: [16]byte{0x7f, 'E', 'L', 'F', 2, 1, 1}, Version: 1, Phoff: 64, Phentsize: 56, Phnum: 1, Shoff: 120, Shentsize: 64, Shnum: 4, Shstrndx: 3},
		elf.Prog64{Type: uint32(elf.PT_LOAD), Off: infoAt, Vaddr: infoAt, Filesz: infoSize},
		elf.Section64{},
		elf.Section64{Name: 1, Type: uint32(elf.SHT_PROGBITS), Addr: infoAt, Off: infoAt, Size: infoSize},
		elf.Section64{Name: 15, Type: uint32(elf.SHT_PROGBITS), Off: tableOffset, Size: uint64(len(s.table))},
		elf.Section64{Type: uint32(elf.SHT_STRTAB), Off: 120 + 4*64, Size: uint64(len(names))},
		[]byte(names)))
}

func (s synthetic) machO() []byte {
	name := func(text string) [16]byte { return [16]byte(padded([]byte(text), 16)) }
	const commandSize = 72 + 2*80
	return s.after(pack(
		macho.FileHeader{Magic: macho.Magic64, Ncmd: 1, Cmdsz: commandSize}, uint32(0),
		macho.Segment64{Cmd: macho.LoadCmdSegment64, Len: commandSize, Addr: infoAt, Offset: infoAt, Filesz: uint64(infoSize + len(s.table)), Nsect: 2},
		macho.Section64{Name: name("__go_buildinfo"), Addr: infoAt, Offset: infoAt, Size: infoSize},
		macho.Section64{Name: name("__gopclntab"), Offset: tableOffset, Size: uint64(len(s.table))}))
}

func (s synthetic) pe() []byte {
	name := func(text string) [8]byte { return [8]byte(padded([]byte(text), 8)) }
	const writableData = pe.IMAGE_SCN_CNT_INITIALIZED_DATA | pe.IMAGE_SCN_MEM_READ | pe.IMAGE_SCN_MEM_WRITE
	return s.after(pack(
		padded([]byte("MZ"), 0x3c), uint32(0x40), []byte("PE\x00\x00"),
		pe.FileHeader{Machine: pe.IMAGE_FILE_MACHINE_AMD64, NumberOfSections: 2},
		pe.SectionHeader32{Name: name(".data"), VirtualAddress: infoAt, VirtualSize: infoSize, PointerToRawData: infoAt, SizeOfRawData: infoSize, Characteristics: writableData},
		pe.SectionHeader32{Name: name(".rdata"), PointerToRawData: tableOffset, SizeOfRawData: uint32(len(s.table))}))
}

func universal(members ...[]byte) []byte {
	const headerSize = 64
	header, _ := binary.Append(nil, binary.BigEndian, []uint32{macho.MagicFat, uint32(len(members))})
	var body []byte
	for _, member := range members {
		header, _ = binary.Append(header, binary.BigEndian, macho.FatArchHeader{Offset: uint32(headerSize + len(body)), Size: uint32(len(member))})
		body = append(body, member...)
	}
	return append(padded(header, headerSize), body...)
}

func linking(functions ...string) synthetic {
	return synthetic{version: "go1.26.0", table: functionTable(append(functions, "runtime.main")...)}
}

func samples() map[string][]byte {
	s := linking("syscall.socket", "github.com/getsentry/sentry-go.Init")
	s.settings = "dep\tgithub.com/getsentry/sentry-go\tv0.30.0\th1:x\nbuild\t-tags=a,b\nbuild\tGOOS=linux\nbuild\tGOARCH=arm64\n"
	return map[string][]byte{"ELF": s.elf(), "Mach-O": s.machO(), "PE": s.pe(), "universal": universal(s.machO(), s.machO())}
}
