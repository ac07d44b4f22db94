package typedata_test

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/internal/static/loader/typedata"
	"github.com/zerotelemetry/zerotelemetry/internal/static/loader/typetest"
)

const base = `package base

type Reader interface{ Read([]byte) (int, error); sealed() }
type Point struct{ X, y int ` + "`json:\"x\"`" + ` }
type List[T any] struct{ Next *List[T]; Value T }
func (l *List[E]) Each(yield func(E) bool) {}
type Set[T comparable] = map[T]struct{}
type hidden struct{ Deep *deeper }
type deeper struct{ Host string }
func (hidden) Visible() rune { return 0 }
func Hidden() hidden { return hidden{} }
type unmentioned int
`

const tricky = `package tricky

import ("base"; "unsafe")

const (
	Yes, Text, Letter = true, "a\x00\xff", 'x'
	Huge, Negative = 1 << 300, -1 << 70
	Third, Tiny, Vast, Whole = 1.0 / 3, -1e-5000, 1e5000, 2.0
	Turn = 1.5 - 2i
	Typed uint8 = 7
)

var (
	Raw unsafe.Pointer
	Bytes []byte
	Chans struct{ a chan int; b <-chan chan<- error; c [3]any }
	Inferred = base.Hidden()
	Deep = base.Hidden().Deep
	Instance base.List[base.List[interface{ base.Reader; Cloner }]]
	Aliased base.Set[string]
)

type Borrowed base.Point
type BorrowedInterface base.Reader
type Expanded base.List[int]
type Embeds struct{ base.Point; *base.List[Embeds]; error }
type Self interface{ Clone() Self; Nested() interface{ Self } }
type Cloner interface{ Clone() Self }
type Empty interface{}
type Any any

type A = *Loop
type Loop struct{ Next A }
type B[T any] = *GenericLoop[T]
type GenericLoop[T any] struct{ Next *GenericLoop[T]; Text Pair[T] }
type Pair[T any] = struct{ Left, Right T }
type Receiver = Loop
func (*Receiver) ThroughAlias() {}

type Number interface{ ~int | float64; String() string }
type Ordered[T Ordered[T]] interface{ Less(T) bool }
type Tree[K Ordered[K], V any, P interface{ *V; Reset() }] struct{ kids []*Tree[K, V, P] }
func (t Tree[_, W, _]) Get() (value W, ok bool) { return }
func (t *Tree[K, V, P]) put(K, ...V) {}
func Map[S ~[]E, E comparable, N Number](s S, f func(E) N) base.Set[E] { return nil }
func Variadic(format string, rest ...any) {}
`

// user type-checks only if the decoded types behave as the originals do.
const user = `package user

import ("base"; "tricky")

type key int
func (key) Less(key) bool { return false }
func (key) String() string { return "" }
type value struct{}
func (*value) Reset() {}

var (
	tree tricky.Tree[key, value, *value]
	_, _ = tree.Get()
	_ map[string]struct{} = tricky.Map([]string{}, func(string) key { return 0 })
	_ = base.Point(tricky.Borrowed{})
	_ base.Reader = tricky.BorrowedInterface(nil)
	_ = tricky.Inferred == base.Hidden()
	_ string = tricky.Deep.Host
	_ tricky.B[int] = tricky.GenericLoop[int]{}.Next
	_ tricky.Self = tricky.Instance.Value.Value.Clone().Nested()
	_ [tricky.Huge >> 299]int = [2]int{}
	_ [tricky.Third * 3]int = [1]int{}
)

func _(e tricky.Embeds) {
	for each := range e.Each { _ = each.Error() }
	new(tricky.Loop).Next.ThroughAlias()
}
`

type packages map[string]*types.Package

func (p packages) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	return p[path], nil
}

func (p packages) check(t *testing.T, src string) *types.Package {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "x.go", src, 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := (&types.Config{Importer: p}).Check(file.Name.Name, fset, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return pkg
}

// add checks src and makes its decoded copy importable.
func (p packages) add(t *testing.T, src string) (original, decoded *types.Package) {
	t.Helper()
	original = p.check(t, src)
	data, paths := typedata.Encode(original, false)
	var mentioned []*types.Package
	for _, path := range paths {
		mentioned = append(mentioned, p[path])
	}
	decoded, err := typedata.Decode(original.Path(), data, mentioned)
	if err != nil {
		t.Fatal(err)
	}
	p[decoded.Path()] = decoded
	return original, decoded
}

func TestRoundTrip(t *testing.T) {
	p := packages{}
	for _, src := range []string{base, tricky} {
		original, decoded := p.add(t, src)
		typetest.Compare(t, decoded, original)
	}
	p.check(t, user)
	if p["base"].Scope().Lookup("unmentioned") != nil {
		t.Error("a type that no importer can meet was kept")
	}
}

func TestForeignTypesAreNamedNotCopied(t *testing.T) {
	p := packages{}
	p.add(t, base)
	data, mentioned := typedata.Encode(p.check(t, `package p; import "base"; var V = base.Hidden()`), false)
	if !slices.Equal(mentioned, []string{"base"}) || bytes.Contains(data, []byte("Deep")) {
		t.Errorf("mentioned %q, data %q", mentioned, data)
	}
	if _, mentioned := typedata.Encode(p.check(t, `package p; import "base"; func F() { base.Hidden() }`), false); mentioned != nil {
		t.Errorf("an import that only a body uses is mentioned: %q", mentioned)
	}
}

func TestOnlyTheAPIChangesTheData(t *testing.T) {
	encode := func(src string) []byte {
		data, _ := typedata.Encode(packages{}.check(t, src), false)
		return data
	}
	want := encode(base)
	if !bytes.Equal(encode("// Moved.\n\n"+base+"func helper() {}"), want) {
		t.Error("positions or an unexported function changed the data")
	}
	for _, edit := range [][2]string{{"Host string", "Host int"}, {"json:", "yaml:"}, {"T any]", "T comparable]"}, {"rune", "int32"}} {
		if bytes.Equal(encode(strings.Replace(base, edit[0], edit[1], 1)), want) {
			t.Errorf("replacing %q left the data as it was", edit[0])
		}
	}
}

func TestSharedTypesDoNotMultiply(t *testing.T) {
	const depth = 40
	src := "package p; type T " + strings.Repeat("struct{ a, b *", depth) + "int" + strings.Repeat("}", depth)
	if data, _ := typedata.Encode(packages{}.check(t, src), false); len(data) > 50*depth {
		t.Errorf("%d bytes for %d levels", len(data), depth)
	}
}

func TestCutDataIsAnError(t *testing.T) {
	p := packages{}
	p.add(t, base)
	data, _ := typedata.Encode(p.check(t, tricky), false)
	for size := range len(data) {
		if _, err := typedata.Decode("tricky", data[:size], []*types.Package{p["base"]}); err == nil {
			t.Fatalf("the first %d of %d bytes were accepted", size, len(data))
		}
	}
}
