package loader

import (
	"regexp"
	"strings"
	"testing"
)

func TestDropUnexported(t *testing.T) {
	// What stands between « and » must go. A file ends at each ¶.
	for name, marked := range map[string]string{
		"functions":             "func Exported() {}\n«func init() {}\nfunc helper[K any](k K) {}\nfunc assembled()\n»",
		"through a chain":       "func made() a {}\ntype a struct{ b }\n¶type b [n]int\nconst n = 1\nvar V = made()\n",
		"through a length":      "func sized() int {}\n¶func H(b [unsafe.Sizeof(sized())]byte) {}\n",
		"of a generic type":     "type G[K any] int\n«func (g *G[K]) other() {}\n»",
		"that a type asks for":  "type T int\nfunc (T) sealed() {}\n¶type I interface{ sealed() }\n",
		"a cycle of its own":    "«type a struct{ *b }\ntype b struct{ *a }\n»",
		"methods":               "type T int\nfunc (T) M() {}\n«func (t *T) m(\n\tf func(),\n) {}\n»",
		"of a hidden type":      "«type g[K any] int\nfunc (x *g[K]) M() {}\n»",
		"of a reachable type":   "type g int\nfunc (x *g) M() h {}\n«func (g) m() {}\n»type h int\nfunc New() g {}\n",
		"that an interface has": "type T int\nfunc (T) sealed() {}\nfunc (t *(T)) odd() {}\n¶func F(x interface{ sealed() }) {}\n",
		"through an alias":      "type T int\ntype t = T\nfunc (t) M() {}\n",
		"a group stays whole":   "const (\n\ta = iota\n\tB\n)\nvar (c int; d, E int)\nconst (\n\tf = iota\n\tg\n)\nconst H = g\n«const (\n\ti = iota\n\t_\n)\n»",
		"lists of names":        "var a,\n\tB int\n«var c, d int\n»",
		"blanks":                "func F(_ int) {}\n«var _ = 1\n»",
		"texts":                 "const C = `\nfunc text() {}\n`\n«const d = \"(\"\n»var E = '{'\n",
		"function values":       "var F func()\nvar G =\n\tfunc() {}\n«var h =\n\tfunc() {}\n»",
		"odd ends of lines":     "«const a = 1.\n»func B() {}\n«var c int; »func D() {}\r\n«var\ne int\r\n»func F() {}",
		"other alphabets":       "func Ärger() {}\nfunc ärger() {}\n",
	} {
		var outlines [][]byte
		files := strings.Split(marked, "¶")
		for _, file := range files {
			outlines = append(outlines, []byte("package p\n"+strings.NewReplacer("«", "", "»", "").Replace(file)))
		}
		dropUnexported(outlines)
		for i, file := range files {
			if want := "package p\n" + regexp.MustCompile("«[^»]*»").ReplaceAllString(file, ""); string(outlines[i]) != want {
				t.Errorf("%s: got %q, want %q", name, outlines[i], want)
			}
		}
	}
}
