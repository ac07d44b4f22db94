package loader

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
	"testing"
)

func TestCutBodies(t *testing.T) {
	for src, isCut := range map[string]bool{
		"func f() {\n\tg()\n}":  true,
		"func f() { g() } // }": true,
		"func f(\n\ta int, // {\n) (b struct{ c int }) {\n\treturn\n}":  false,
		"func f(\n\ta int, // {\n) (b interface{ c() }) {\n\treturn\n}": true,
		"func (t *T[K]) f(a [len([...]int{1})]int) func() {\n\tg()\n}":  true,
		"func f[T interface{ ~int }]() {\n\t_ = `}\nfunc g() {`\n}":     true,
		"func f() {\r\n\t_ = '}' /* } */\r\n}\r":                        true,
		"func f() {\n\t_ = make(chan struct{})\n}":                      true,
		"func f() {\n\tswitch x.(type) {\n\t} // type of x\n}":          true,
		"func initial() {\n}":                                        true,
		"func asm()\nvar v = T{1}\nfunc f() {\n}":                    true,
		"func asm() // elsewhere\n\nfunc f() {\n}":                   true,
		"func asm() /*\n*/ func f() {\n}":                            false,
		"func f() interface /**/ { g() }":                            false,
		"func init() {\n\tg()\n}":                                    false,
		"func  init() {\n\tg()\n}":                                   false,
		"func f() {\n\ttype t int\n}":                                false,
		"func f() { type (t int) }":                                  false,
		"func f() {\n\tvar _ struct\n\t{ a int }\n}":                 false,
		"func f() {\n//line a.y:1\n}":                                false,
		"func f() {\n\tg() //ZeroTelemetry:allow it is asked for\n}": false,
		"func f() { g() }; var a int":                                false,
		"var f =\nfunc () {\n\tg()\n}":                               false,
		"var f = g( // a\nfunc () {\n\tg()\n})":                      false,
		"/*\nfunc f() {\n}\n*/":                                      false,
	} {
		// outside lists where the names outside bodies stand.
		outside := func(src []byte) (names []string, bodies int) {
			fset := token.NewFileSet()
			file, err := parser.ParseFile(fset, "", src, 0)
			if err != nil {
				t.Fatalf("%v in\n%s", err, src)
			}
			ast.Inspect(file, func(n ast.Node) bool {
				if ident, ok := n.(*ast.Ident); ok {
					names = append(names, fmt.Sprint(ident, fset.PositionFor(ident.Pos(), false)))
				} else if _, ok := n.(*ast.BlockStmt); ok {
					bodies++
					return false
				}
				return true
			})
			return names, bodies
		}
		src = "package p\n" + src + "\nvar last int\n"
		rest, functions := cutBodies([]byte(src))
		want, before := outside([]byte(src))
		if got, after := outside(rest); !slices.Equal(got, want) || after < before != isCut {
			t.Errorf("%q became %q", src, rest)
		}
		for _, f := range functions {
			if text := src[f.Offset:][:f.Size]; strings.LastIndex(text, "func f") > 0 || !strings.HasPrefix(text, "func") || !strings.HasSuffix(text, "}") || strings.Count(src[:f.Offset], "\n")+1 != int(f.Line) {
				t.Errorf("%q has no function %q on line %d", src, text, f.Line)
			}
		}
	}
}
