package summary

import (
	"sort"
	"strings"
	"sync"
	"sync/atomic"
)

// A directory finds the parts of a package's encoding. It holds offsets, which the
// garbage collector need not read.
type directory struct {
	data                           reader
	names, bodies, types, excerpts []int32 // the last three are sorted by the name that starts each
	allowed                        []int32 // the sites that a directive covers

	decodedBodies []atomic.Pointer[Body]
	decodedTypes  []atomic.Pointer[Type]
	sites         func() []Site
}

func decodeDirectory(data reader, sites func() []Site) *directory {
	d, r := &directory{data: data, sites: sites}, data
	for i, list := range [...]*[]int32{&d.names, &d.bodies, &d.types, &d.excerpts} {
		*list = make([]int32, r.count())
		for j := range *list {
			(*list)[j] = int32(len(data) - len(r))
			if r.string(); i > 0 {
				r.string()
			}
		}
	}
	for r != "" {
		d.allowed = append(d.allowed, int32(r.uint()))
	}
	d.decodedBodies, d.decodedTypes = make([]atomic.Pointer[Body], len(d.bodies)), make([]atomic.Pointer[Type], len(d.types))
	return d
}

func (d *directory) nameAt(offset int32) string {
	r := d.data[offset:]
	return r.string()
}

func (d *directory) entryAt(offset int32) (name string, encoded reader) {
	r := d.data[offset:]
	return r.string(), reader(r.string())
}

func (d *directory) find(list []int32, name string) (int, bool) {
	return sort.Find(len(list), func(i int) int { return strings.Compare(name, d.nameAt(list[i])) })
}

func (d *directory) has(list []int32, name string) bool {
	_, found := d.find(list, name)
	return found
}

func (d *directory) symbol(r *reader) Symbol {
	if number := r.uint(); number > 0 {
		return Symbol(d.nameAt(d.names[number-1]))
	}
	return ""
}

// once returns what a slot holds, which the first caller to finish decodes.
func once[T any](slot *atomic.Pointer[T], decode func() *T) *T {
	if slot.Load() == nil {
		slot.CompareAndSwap(nil, decode())
	}
	return slot.Load()
}

// A Function stands for a summary that may not have been decoded.
type Function struct {
	directory *directory
	index     int
}

// Body returns the summary, and keeps it.
func (f Function) Body() *Body {
	return once(&f.directory.decodedBodies[f.index], func() *Body { return f.decode(new(Body), nil) })
}

type scratch struct {
	body Body
	args []Ref
}

var spareBodies = sync.Pool{New: func() any { return &scratch{args: make([]Ref, 1<<12)} }}

// Read shows the summary to read, which must keep none of it but its texts.
// Most that are linked are never needed again.
func (f Function) Read(read func(*Body)) {
	if b := f.directory.decodedBodies[f.index].Load(); b != nil {
		read(b)
		return
	}
	s := spareBodies.Get().(*scratch)
	defer spareBodies.Put(s)
	read(f.decode(&s.body, s.args))
}
