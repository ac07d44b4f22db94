package observed

import (
	"go/token"
	"reflect"
	"strconv"
	"testing"
)

// fill gives every field another value, so that one which the codec forgets shows.
func fill(v reflect.Value, count *int) {
	switch *count++; v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i), count)
		}
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), count)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), count)
	case reflect.String:
		v.SetString(strconv.Itoa(*count))
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Uint8:
		v.SetUint(uint64(*count))
	default:
		if v.Type() != reflect.TypeFor[token.Pos]() {
			v.SetInt(int64(*count))
		}
	}
}

func TestEveryFieldIsStored(t *testing.T) {
	want := new(Package)
	fill(reflect.ValueOf(want).Elem(), new(int))
	if got, err := Decode(want.Encode()); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v (%v), want %+v", got, err, want)
	}
}
