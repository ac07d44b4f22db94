package binary

import (
	"bytes"
	"debug/gosym"
	"encoding/binary"
	"slices"
	"strings"
)

// The function table starts with one of these, in the target's byte order.
var tableMagics = []uint32{0xfffffff1, 0xfffffff0} // since Go 1.20, and 1.18

// These bound the work that a crafted file can cause. The largest programs
// have some hundreds of thousands of functions.
const (
	maxFunctions = 4 << 20
	maxTables    = 8
)

// functions returns the sorted names of all functions, inlined ones included.
func (im image) functions() ([]string, error) {
	tries := 0
	for _, where := range im.tables[:min(len(im.tables), maxTables)] {
		if !where.fits(im.file) {
			return nil, errTruncated
		}
		data := make([]byte, where.size)
		if _, err := im.file.ReadAt(data, int64(where.offset)); err != nil {
			continue
		}
		// The program may embed another. Its own table comes after its data.
		for start := (len(data) - 1) &^ 3; start >= 0 && tries < maxTables; start -= 4 {
			t, ok := tableAt(data[start:])
			if !ok {
				continue
			}
			if names := t.names(); contains(names, "runtime.main") {
				return names, nil
			}
			tries++
		}
	}
	return nil, errNoTable
}

func contains(sorted []string, name string) bool {
	_, found := slices.BinarySearch(sorted, name)
	return found
}

// A table is a function table whose header has been checked. Package gosym
// trusts the header, and would allocate whatever it asks for.
type table struct {
	data     []byte
	order    binary.ByteOrder
	count    int
	nameList []byte // each name ends in a zero byte
	records  []byte // count pairs of offsets, then what they point to
}

// tableAt reads the runtime's pcHeader.
func tableAt(data []byte) (table, bool) {
	const prefix, words = 8, 8
	if len(data) < prefix+words*8 || data[1] != 0xff || data[4] != 0 || data[5] != 0 || data[7] != 4 && data[7] != 8 {
		return table{}, false
	}
	t := table{data: data, order: binary.LittleEndian}
	if data[0] == 0xff {
		t.order = binary.BigEndian
	}
	word := func(i int) uint64 {
		if data[7] == 4 {
			return uint64(t.order.Uint32(data[prefix+4*i:]))
		}
		return t.order.Uint64(data[prefix+8*i:])
	}
	count, files, size := word(0), word(1), uint64(len(data))
	names, units, fileNames, lines, records := word(3), word(4), word(5), word(6), word(7)
	if !slices.Contains(tableMagics, t.order.Uint32(data)) ||
		!slices.IsSorted([]uint64{names, units, fileNames, lines, records, size}) ||
		count > maxFunctions || count*8+4 > size-records || files > min(maxFunctions, lines-fileNames) {
		return table{}, false
	}
	t.count, t.nameList, t.records = int(count), data[names:units], data[records:]
	return t, true
}

// names returns nothing if the table is damaged.
func (t table) names() []string {
	if !t.namesAreApart() {
		return nil
	}
	parsed, err := gosym.NewTable(nil, gosym.NewLineTable(t.data, 0))
	if err != nil || len(parsed.Funcs) != t.count {
		return nil
	}
	var names []string
	for _, function := range parsed.Funcs {
		names = append(names, function.Name)
	}
	// Package gosym leaves out what is only ever inlined, which may be all of
	// a small SDK.
	for name := range strings.SplitSeq(string(t.nameList), "\x00") {
		if name != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// namesAreApart reports whether each function points at the start of a name.
// Names that overlap would be copied out one by one.
func (t table) namesAreApart() bool {
	if !bytes.HasSuffix(t.nameList, []byte{0}) || bytes.Count(t.nameList, []byte{0}) > 2*maxFunctions {
		return false
	}
	for i := range t.count {
		record := uint64(t.order.Uint32(t.records[8*i+4:]))
		if record+8 > uint64(len(t.records)) {
			return false
		}
		name := uint64(t.order.Uint32(t.records[record+4:]))
		if name >= uint64(len(t.nameList)) || name > 0 && t.nameList[name-1] != 0 {
			return false
		}
	}
	return true
}
