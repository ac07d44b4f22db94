// Package wire stores plain data compactly. One function describes a type for
// both directions, so that writer and reader cannot drift apart. The format
// holds for one build of the program only.
package wire

import (
	"encoding/binary"
	"errors"
	"slices"
	"sync"
)

// A Coder writes the values that it is shown, or reads into them.
type Coder struct {
	data    []byte
	reading bool
	damaged bool
	numbers map[string]int // each text is spelled out once
	texts   []string
}

// Encode returns what describe shows to a Coder.
func Encode(describe func(*Coder)) (data []byte) {
	Lend(describe, func(lent []byte) { data = slices.Clone(lent) })
	return data
}

var spareBuffers = sync.Pool{New: func() any { return new([]byte) }}

// Lend is [Encode] for data that is not kept once use returns.
func Lend(describe func(*Coder), use func(data []byte)) {
	buffer := spareBuffers.Get().(*[]byte)
	defer spareBuffers.Put(buffer)
	c := &Coder{data: (*buffer)[:0], numbers: map[string]int{}}
	describe(c)
	*buffer = c.data
	use(c.data)
}

// Decode fills what describe shows to a Coder.
func Decode(data []byte, describe func(*Coder)) error {
	c := &Coder{data: data, reading: true}
	if describe(c); c.damaged || len(c.data) > 0 {
		return errors.New("the stored data is damaged")
	}
	return nil
}

// Number codes an integer.
func Number[T ~int | ~int32 | ~uint8](c *Coder, n *T) {
	if !c.reading {
		c.data = binary.AppendVarint(c.data, int64(*n))
		return
	}
	if len(c.data) > 0 && c.data[0]&0x81 == 0 { // most are small
		*n, c.data = T(c.data[0]>>1), c.data[1:]
		return
	}
	value, width := binary.Varint(c.data)
	if width <= 0 {
		c.damaged = true
		return
	}
	*n, c.data = T(value), c.data[width:]
}

// Bool codes a truth value.
func Bool(c *Coder, b *bool) {
	n := 0
	if *b {
		n = 1
	}
	if Number(c, &n); c.reading {
		*b = n == 1
	}
}

// Text codes a string: as its number if it has occurred, or else as its length,
// negated, and its bytes.
func Text[T ~string](c *Coder, text *T) {
	n := 0
	if !c.reading {
		if *text != "" {
			n = c.numbers[string(*text)]
		}
		if n > 0 || *text == "" {
			Number(c, &n)
			return
		}
		c.numbers[string(*text)], n = len(c.numbers)+1, -len(*text)
		Number(c, &n)
		c.data = append(c.data, *text...)
		return
	}
	switch Number(c, &n); {
	case n > len(c.texts) || n < -len(c.data):
		c.damaged = true
	case n > 0:
		*text = T(c.texts[n-1])
	case n < 0:
		*text, c.data = T(c.data[:-n]), c.data[-n:]
		c.texts = append(c.texts, string(*text))
	}
}

// Bytes codes a run of bytes. What it reads is a part of the data, and no copy.
func Bytes(c *Coder, b *[]byte) {
	n := len(*b)
	switch Number(c, &n); {
	case !c.reading:
		c.data = append(c.data, *b...)
	case n < 0 || n > len(c.data):
		c.damaged = true
	default:
		*b, c.data = c.data[:n:n], c.data[n:]
	}
}

// List codes a slice, each of whose elements takes at least a byte.
func List[T any](c *Coder, list *[]T, describe func(*Coder, *T)) {
	n := len(*list)
	if Number(c, &n); c.reading && n != 0 {
		if n < 0 || n > len(c.data) {
			c.damaged = true
			return
		}
		*list = make([]T, n)
	}
	for i := range *list {
		describe(c, &(*list)[i])
	}
}

// Optional codes a pointer that may be nil.
func Optional[T any](c *Coder, pointer **T, describe func(*Coder, *T)) {
	isSet := *pointer != nil
	if Bool(c, &isSet); isSet && c.reading {
		*pointer = new(T)
	}
	if isSet {
		describe(c, *pointer)
	}
}
