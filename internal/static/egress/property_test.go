package egress

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
)

// A route declares HERE(to string), which hands to on to NEXT. N makes its
// other names unique.
var routes = map[string]string{
	"call":        `func HERE(to string) { NEXT(to) }`,
	"goroutine":   `func HERE(to string) { go func() { NEXT(to) }() }`,
	"defer":       `func HERE(to string) { defer NEXT(to) }`,
	"closure":     `func makeN(to string) func() { return func() { NEXT(to) } }; func HERE(to string) { makeN(to)() }`,
	"result":      `func sameN(s string) (int, string) { return 0, s }; func HERE(to string) { _, s := sameN(to); NEXT(s) }`,
	"generic":     `func sameN[T any](v T) T { return v }; func HERE(to string) { NEXT(sameN(to)) }`,
	"recursion":   `func downN(s string, n int) { if n > 0 { downN(s, n-1) } else { NEXT(s) } }; func HERE(to string) { downN(to, 3) }`,
	"field":       `type tN struct{ to string }; func (t *tN) run() { NEXT(t.to) }; func HERE(to string) { (&tN{to}).run() }`,
	"embedded":    `type inN struct{ to string }; type tN struct{ inN }; func HERE(to string) { var t tN; t.to = to; NEXT(t.inN.to) }`,
	"variable":    `var vN string; func runN() { NEXT(vN) }; func HERE(to string) { vN = to; runN() }`,
	"slice":       `func HERE(to string) { for _, s := range append([]string{"localhost"}, to) { NEXT(s) } }`,
	"variadic":    `func allN(list ...string) { NEXT(list[0]) }; func HERE(to string) { allN(to) }`,
	"map":         `func HERE(to string) { m := map[int]string{}; m[1] = to; NEXT(m[1]) }`,
	"map key":     `func HERE(to string) { for s := range map[string]bool{to: true} { NEXT(s) } }`,
	"channel":     `func HERE(to string) { c := make(chan string, 1); c <- to; NEXT(<-c) }`,
	"queue":       `var cN = make(chan string); func workN() { for s := range cN { NEXT(s) } }; func HERE(to string) { go workN(); cN <- to }`,
	"branch":      `func HERE(to string) { s := "localhost"; if len(os.Args) > 1 { s = to }; NEXT(s) }`,
	"loop":        `func HERE(to string) { s := "localhost"; for range 2 { NEXT(s); s = to } }`,
	"any":         `func HERE(to string) { var v any = to; NEXT(v.(string)) }`,
	"named":       `type tN string; func (t tN) run() { NEXT(string(t)) }; func HERE(to string) { tN(to).run() }`,
	"interface":   `type iN interface{ run(string) }; type tN struct{}; func (tN) run(s string) { NEXT(s) }; func HERE(to string) { iN(tN{}).run(to) }`,
	"method":      `type tN struct{}; func (tN) run(s string) { NEXT(s) }; func HERE(to string) { f := tN{}.run; f(to) }`,
	"callback":    `func withN(s string, f func(string)) { f(s) }; func HERE(to string) { withN(to, NEXT) }`,
	"hook":        `var hookN = NEXT; func HERE(to string) { hookN(to) }`,
	"table":       `var tableN = map[string]func(string){"a": NEXT}; func HERE(to string) { tableN[os.Args[0]](to) }`,
	"option":      `type tN struct{ to string }; func withN(s string) func(*tN) { return func(t *tN) { t.to = s } }; func HERE(to string) { t := new(tN); withN(to)(t); NEXT(t.to) }`,
	"iterator":    `func eachN(s string) func(func(string) bool) { return func(yield func(string) bool) { yield(s) } }; func HERE(to string) { for s := range eachN(to) { NEXT(s) } }`,
	"once":        `func HERE(to string) { new(sync.Once).Do(func() { NEXT(to) }) }`,
	"Sprintf":     `func HERE(to string) { NEXT(fmt.Sprintf("%s", strings.TrimSpace(to))) }`,
	"Builder":     `func HERE(to string) { var b strings.Builder; b.WriteString(to); NEXT(b.String()) }`,
	"URL":         `func HERE(to string) { u, _ := url.Parse("https://" + to + "/a"); NEXT(u.Hostname()) }`,
	"pointer":     `func setN(p *string, s string) { *p = s }; func HERE(to string) { s := "localhost"; setN(&s, to); NEXT(s) }`,
	"bytes":       `func HERE(to string) { NEXT(string([]byte(to))) }`,
	"sync.Map":    `var mN sync.Map; func HERE(to string) { mN.Store(1, to); v, _ := mN.Load(1); NEXT(v.(string)) }`,
	"generic box": `type boxN[T any] struct{ v T }; func (b boxN[T]) get() T { return b.v }; func HERE(to string) { NEXT(boxN[string]{to}.get()) }`,
}

var sinks = []string{
	`http.Get("https://" + to + "/v1")`,
	`r, _ := http.NewRequest("GET", fmt.Sprintf("http://%s:%d/", to, 80), nil); new(http.Client).Do(r)`,
	`u := url.URL{Scheme: "https", Host: to}; http.Head(u.String())`,
	`net.Dial("udp", net.JoinHostPort(to, "53"))`,
	`net.LookupHost(to)`,
	`exec.Command("ssh", to).Run()`,
}

const everyImport = `import ("fmt"; "net"; "net/http"; "net/url"; "os"; "os/exec"; "strings"; "sync")`

// drawProgram passes source through some of the routes to a sink. The far end
// may lie in other packages of the module, and in other modules.
func drawProgram(t *rapid.T, source string, names []string, most int) string {
	const header = "-- %s --\npackage %s\n" + everyImport + "\n"
	places := []string{"app", "app/internal/near", "app/public", "lib/far", "other/farther"}
	var out strings.Builder
	fmt.Fprintf(&out, header, places[0], "main")
	body := "func main() { NEXT(" + source + ") }"
	taken := rapid.SliceOfN(rapid.SampledFrom(names), 0, most).Draw(t, "routes")
	for i, at := 0, 0; i <= len(taken); i++ {
		next := fmt.Sprint("Step", i)
		further := min(at+max(0, rapid.IntRange(-2, 3).Draw(t, "packages")), len(places)-1)
		if further == at {
			fmt.Fprintln(&out, strings.ReplaceAll(body, "NEXT", next))
		} else {
			source := strings.Replace(out.String(), "import (", fmt.Sprintf("\x00next %q; ", places[further]), 1)
			out.Reset()
			fmt.Fprintln(&out, source+strings.ReplaceAll(body, "NEXT", "next."+next))
			fmt.Fprintf(&out, header, places[further], "p")
		}
		if at = further; i < len(taken) {
			body = strings.ReplaceAll(strings.ReplaceAll(routes[taken[i]], "NEXT", "\x01"), "N", fmt.Sprint(i))
			body = strings.NewReplacer("\x01", "NEXT", "HERE", next).Replace(body)
		} else {
			fmt.Fprintf(&out, "func %s(to string) { %s }\n", next, rapid.SampledFrom(sinks).Draw(t, "sink"))
		}
	}
	return strings.ReplaceAll(out.String(), "\x00", "import (")
}

func routeNames(except ...string) []string {
	var names []string
	for name := range routes {
		if !slices.Contains(except, name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func TestNoOutsideHostComesOutClean(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		source := rapid.SampledFrom([]string{`"a.test"`, `"a" + ".test"`, `os.Getenv("HOST")`, `os.Args[1] + ".a.test"`, `"localhost" + os.Args[1]`}).Draw(t, "source")
		program := drawProgram(t, source, routeNames(), 5)
		if len(analyse(t, program).sends) == 0 {
			t.Fatalf("this came out clean:\n%s", program)
		}
	})
}

// Some routes lose the value, which then is unproven. So does a function that
// stores its parameter and is called through a value.
var (
	lossyRoutes   = []string{"pointer", "bytes", "sync.Map"}
	storingRoutes = []string{"field", "embedded", "variable", "queue", "option", "generic box", "iterator"}
	dynamicRoutes = []string{"interface", "method", "callback", "hook", "table"}
)

func TestTheHostIsNamed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		without := rapid.SampledFrom([][]string{storingRoutes, dynamicRoutes}).Draw(t, "without")
		program := drawProgram(t, `"a.test"`, routeNames(slices.Concat(lossyRoutes, without)...), 3)
		if b := analyse(t, program); !slices.ContainsFunc(b.sends, func(s observed.Send) bool { return s.Host == "a.test" }) {
			t.Fatalf("the host is not named in\n%s\n%s", b.messages(), program)
		}
	})
}

func TestLocalhostIsNeverTakenForAHost(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		program := drawProgram(t, `"localhost"`, routeNames(), 4)
		if b := analyse(t, program); slices.ContainsFunc(b.sends, func(s observed.Send) bool { return s.Host != "" }) {
			t.Fatalf("a host was made up in\n%s\n%s", b.messages(), program)
		}
	})
}

func TestLocalhostIsSilent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		program := drawProgram(t, `"localhost"`, routeNames(slices.Concat(lossyRoutes, dynamicRoutes)...), 3)
		// A package that other modules can import answers for its parameters.
		if b := analyse(t, program); len(b.sends) > 0 && !strings.Contains(program, "app/public") {
			t.Fatalf("a false alarm:\n%s\n%s", b.messages(), program)
		}
	})
}

func TestOutputIsDeterministic(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		program := drawProgram(t, `os.Args[1]`, routeNames(), 5)
		if x, y := analyse(t, program), analyse(t, program); x.messages() != y.messages() || !bytes.Equal(x.encoded, y.encoded) {
			t.Fatalf("two runs differ:\n%s\n%s\n%s", x.messages(), y.messages(), program)
		}
	})
}
