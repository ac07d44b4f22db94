package destination

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// parse reads "a|b" as a value and "a,b" as a list.
func parse(s string) (v Value) {
	for i, element := range strings.Split(s, ",") {
		for alternative := range strings.SplitSeq(element, "|") {
			t := text(alternative).trim().Term()
			if strings.Contains(s, ",") {
				t.At = PlaceOfIndex(int64(i))
			}
			v = v.with(t)
		}
	}
	return v
}

func TestFunctions(t *testing.T) {
	for call, want := range map[string]string{
		"concat;https://;a.test|b.test;/x":      "{https://a.test/<path>, https://b.test/<path>}",
		"sprintf;%s://%[3]s:%[2]d;https,1,a":    "{https://a:1}",
		"trimsuffix;a.test:80;:80":              "{a.test}",
		"trimsuffix;https://a.test/v1/;/":       "{https://a.test/<path>}",
		"after;https://a.test;://":              "{a.test}",
		"after;{input};://":                     "{<computed from $X>}",
		"prefix;a.test":                         "{<computed>}",
		"replaceall;https://H/;H,a.test":        "{https://a.test/}",
		"template;https://a.test/{{.Version}}":  "{https://a.test/<path>}",
		"withhost;https://a.test/x;b.test":      "{https://b.test/}",
		"withpath;https://;a.test/x":            "{https://a.test/<path>}",
		"joinpath;http://;v2,x":                 "{http:///<path>}",
		"resolve;http://localhost/;x|{input}":   "{<$X>, http://localhost/}",
		"or;|a;b":                               "{a, b}",
		"append;a,b;c,d":                        "{1:a, 2:b, 3:c, 4:d}",
		"append;a,b;{input}":                    "{<$X>, 1:a, 2:b}",
		"network;a.test:1;unix|tcp":             "{<file>, a.test:1}",
		"contents;{input}/etc/app.yaml|{param}": "{<a file>}",
	} {
		fields := strings.Split(call, ";")
		var args []Value
		for _, arg := range fields[1:] {
			args = append(args, parse(arg))
		}
		if got := Functions[fields[0]].Apply(args).String(); got != want {
			t.Errorf("%s is %s, want %s", call, got, want)
		}
	}
}

func TestConditionsKeepAllThatMayPass(t *testing.T) {
	v := parse("|http://a/|b|{input}")
	for test, want := range map[Test]string{
		IsEmpty: "{}", -IsEmpty: "{<$X>, b, http://a/}", HasSuffix: "{<$X>, http://a/}", -HasSuffix: "{, <$X>, b}",
	} {
		if got := v.Passing(test, map[bool]string{true: "/"}[max(test, -test) == HasSuffix]).String(); got != want {
			t.Errorf("test %d keeps %s, want %s", test, got, want)
		}
	}
}

var someValue = rapid.Custom(func(t *rapid.T) (v Value) {
	texts := []string{"", "a", "b", "c", "localhost:1", "a.test:1", "https://a.test/", "https://b.test/", "{input}", "{number}"}
	for _, s := range rapid.SliceOfN(rapid.SampledFrom(texts), 0, 8).Draw(t, "texts") {
		v = v.with(text(s).Term().placed(Place(rapid.IntRange(0, 2).Draw(t, "place"))))
	}
	return v
})

func TestUnionIsAJoin(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, y, z := someValue.Draw(t, "x"), someValue.Draw(t, "y"), someValue.Draw(t, "z")
		before := slices.Clone(x)
		for _, pair := range [][2]Value{{x.Union(x), x}, {x.Union(y), y.Union(x)}, {x.Union(y).Union(z), x.Union(y.Union(z))}, {x, before}} {
			if pair[0].String() != pair[1].String() {
				t.Fatalf("%s is not %s", pair[0], pair[1])
			}
		}
	})
}

func TestWhatDoesNotFitIsLostAndStaysSo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, y, room := someValue.Draw(t, "x"), someValue.Draw(t, "y"), rapid.IntRange(1, 4).Draw(t, "room")
		sum, _ := Value(nil).Added(x, room)
		sum, _ = sum.Added(y, room)
		for _, term := range x.Union(y) {
			if !slices.Contains(sum, term) && !sum.Has(Lost) && (!sum.Has(Words) || term.Thing() != 0) {
				t.Fatalf("%s lacks %s", sum, term.Text())
			}
		}
		if again, _ := sum.Added(x.Union(y), room); !slices.Equal(again, sum) {
			t.Fatalf("%s became %s", sum, again)
		}
	})
}

func TestARememberedProductIsTheSame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		terms := someValue.Draw(t, "x").Union(someValue.Draw(t, "y")).Union(someValue.Draw(t, "z"))
		// Each is asked for twice, among others of the same terms.
		for _, room := range []int{2, 32, 2, 32} {
			for i := range terms {
				want, _ := Value(nil).Added(Concat(terms[:i], terms[i:]), room)
				if got := Product(terms[:i], terms[i:], room); !slices.Equal(got, want) {
					t.Fatalf("%s and %s in a room of %d: got %s, want %s", terms[:i], terms[i:], room, got, want)
				}
			}
		}
	})
}

func TestALongSumKeepsEachTermOnceAndInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var sum Sum
		var want Value
		for _, numbers := range rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, 300), 0, 80), 1, 8).Draw(t, "values") {
			var v Value
			for _, n := range numbers {
				term := Text(strconv.Itoa(n / 3)).Term().placed(Place(n % 3))
				v, want = v.with(term), want.with(term)
			}
			before := slices.Clone(v[:cap(v)])
			sum.Add(v)
			if sum.Put(Text("put").Term()); !slices.Equal(v[:cap(v)], before) {
				t.Fatalf("the sum wrote to %s", v)
			}
			want = want.with(Text("put").Term())
		}
		if !slices.Equal(sum.Value(), want) {
			t.Fatalf("got %s, want %s", sum.Value(), want)
		}
	})
}
