package egress

import "github.com/zerotelemetry/zerotelemetry/internal/static/summary"

// tables hold what a program knows of the index's entries. The next program reuses them.
type tables struct {
	known   []numbers  // by entry
	imports []imported // by path
	names   []*name
	members []member
	bodies  []*body

	spareNodes    batch[node]
	spareFrames   batch[frame]
	spareInitials batch[initialValue]
}

// numbers count from 1. They are 0 until they are asked for, and -1 for nothing.
type numbers struct{ name, member int32 }

type imported struct {
	pkg       *summary.Package
	isKnown   bool
	isSettled bool // the index's edition is this one, while the linker has the lock
}

// about returns a pointer that holds until it is next called.
func (t *tables) about(id int32) *numbers { return grownTo(&t.known, id) }

func (t *tables) importOf(pathID int32) *imported { return grownTo(&t.imports, pathID) }

func grownTo[T any](list *[]T, i int32) *T {
	if int(i) >= len(*list) {
		*list = append(*list, make([]T, int(i)+1-len(*list))...)
	}
	return &(*list)[i]
}

func (x *Index) borrow() *tables {
	if t, ok := x.spare.Get().(*tables); ok {
		return t
	}
	return new(tables)
}

// release ends the use of the program.
func (p *program) release() {
	clear(p.known)
	clear(p.imports)
	clear(p.names)
	clear(p.bodies)
	p.spareNodes.reuse()
	p.spareFrames.reuse()
	p.spareInitials.reuse()
	p.names, p.members, p.bodies = p.names[:0], p.members[:0], p.bodies[:0]
	p.index.spare.Put(p.tables)
	p.tables = nil
}

// A batch allocates many values at once.
type batch[T any] struct {
	spare  []T
	chunks [][]T
	used   int // of chunks
}

// reuse ends the use of all that was taken.
func (b *batch[T]) reuse() {
	for _, chunk := range b.chunks[:b.used] {
		clear(chunk)
	}
	b.spare, b.used = nil, 0
}

func (b *batch[T]) take() *T {
	if len(b.spare) == 0 {
		if b.used == len(b.chunks) {
			b.chunks = append(b.chunks, make([]T, 8<<min(b.used, 6)))
		}
		b.spare, b.used = b.chunks[b.used], b.used+1
	}
	value := &b.spare[0]
	b.spare = b.spare[1:]
	return value
}
