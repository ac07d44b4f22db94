package wire

import (
	"reflect"
	"testing"
)

type record struct {
	names []string
	n     int32
	ok    bool
	raw   []byte
}

func (r *record) code(c *Coder) {
	List(c, &r.names, Text)
	Number(c, &r.n)
	Bool(c, &r.ok)
	Bytes(c, &r.raw)
}

func TestRoundTripAndTruncation(t *testing.T) {
	want := record{[]string{"a", "", "näme", "a", "näme"}, -70000, true, []byte{0, 0x80, 0xff}}
	data := Encode(want.code)
	var got record
	if err := Decode(data, got.code); err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %v, %v; want %v", got, err, want)
	}
	for n := range data {
		if Decode(data[:n], new(record).code) == nil {
			t.Errorf("the first %d of %d bytes pass for all", n, len(data))
		}
	}
}
