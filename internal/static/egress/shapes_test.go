package egress

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/zerotelemetry/zerotelemetry/internal/base/distinct"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
)

// Each file of an archive in testdata/shapes is one way to write a program,
// named "WHAT IT IS: DESTINATION, …". The code before "//app", or else before
// main, is package lib. It is analysed as a part of main, as an internal package
// and as a dependency; only as the last if the name starts with "dependency's".
//
// A destination is a host, an origin, or "?" for a computed value. "A|B" is
// either, "[A]" is optional, and "local" is none. No other may be found.
func TestShapes(t *testing.T) {
	paths, _ := filepath.Glob("testdata/shapes/*.txtar")
	if len(paths) == 0 {
		t.Fatal("there are no shapes")
	}
	for _, file := range paths {
		archive, err := txtar.ParseFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, shape := range archive.Files {
			name, want, _ := strings.Cut(shape.Name, ": ")
			t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar")+"/"+name, func(t *testing.T) {
				for _, lib := range []string{"lib", "app/internal/lib", "app"} {
					if b := analyse(t, layOut(string(shape.Data), lib)); !isAnswer(want, b.destinations()) {
						t.Errorf("in %s: got %q, want %s", lib, b.destinations(), want)
					}
					if strings.HasPrefix(name, "dependency's") {
						break
					}
				}
			})
		}
	}
}

var (
	shapeImports = strings.Fields(`bufio bytes cmp container/heap container/list container/ring context crypto/tls database/sql database/sql/driver
		embed encoding/base64 encoding/csv encoding/gob encoding/json encoding/xml errors expvar flag fmt io io/fs iter log log/slog log/syslog maps
		math/rand net net/http net/http/httptest net/http/httputil net/netip net/rpc net/smtp net/url os os/exec os/signal path path/filepath reflect
		regexp runtime slices sort strconv strings sync sync/atomic syscall text/tabwriter text/template time compress/gzip unique`)
	appStart = regexp.MustCompile(`(?m)^(//app|func main\()`)

	// A shape that mentions one of these in lib gets its declaration.
	shapeHelpers = [][2]string{
		{"Ping()", `func Ping() { http.Get("https://a.test/") }`},
		{"Sender", "type Sender interface{ Send() }"},
		{"Remote", "type Remote struct{ N int }\n" + `func (*Remote) Send() { http.Get("https://a.test/") }`},
	}
)

func layOut(shape, libPath string) string {
	start := appStart.FindStringIndex(shape)[0]
	lib, app := shape[:start], shape[start:]
	for _, helper := range shapeHelpers {
		if regexp.MustCompile(`(lib\.|[^.\w])` + strings.TrimSuffix(helper[0], "()") + `\b`).MatchString(" " + shape) {
			lib += helper[1] + "\n"
		}
	}
	file := func(name, pkg, code string, imports ...string) string {
		for _, imported := range shapeImports {
			if strings.Contains(code, path.Base(imported)+".") {
				imports = append(imports, imported)
			}
		}
		head := fmt.Sprintf("-- %s --\npackage %s\n", name, pkg)
		for _, imported := range imports {
			head += fmt.Sprintf("import %q\n", imported)
		}
		return head + code
	}
	if libPath == "app" {
		return file("app", "main", lib+strings.ReplaceAll(app, "lib.", ""))
	}
	return file("app", "main", app, libPath) + file(libPath, "lib", lib)
}

func (b *build) destinations() (all []string) {
	for _, s := range b.sends {
		if s.Host != "" {
			all = distinct.Append(all, strings.TrimSuffix(s.Host+":"+s.Port, ":"))
		}
		for _, o := range s.Origins {
			if o.Kind == observed.Computed {
				all = distinct.Append(all, "?")
			} else {
				all = distinct.Append(all, o.String())
			}
		}
	}
	return all
}

func isAnswer(want string, got []string) bool {
	rest := slices.Clone(got)
	for item := range strings.SplitSeq(want, ", ") {
		meets := func(found string) bool {
			host, _, _ := strings.Cut(found, ":")
			options := strings.Split(strings.Trim(item, "[]"), "|")
			return slices.Contains(options, found) || slices.Contains(options, host)
		}
		if item != "local" && item[0] != '[' && !slices.ContainsFunc(got, meets) {
			return false
		}
		rest = slices.DeleteFunc(rest, meets)
	}
	return len(rest) == 0
}
