package loader

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// A part is a package of the program that TestRandomEdits changes.
type part struct {
	Host    string
	Below   int // which earlier part it builds on
	Send    int // indexes sendBodies
	Shape   int // indexes clientShapes
	Padding int
	Allowed bool
	Broken  bool
}

var (
	sendBodies = []string{
		``,
		`net.Dial("tcp", host)`,
		`net.Dial("tcp", address)`,
		`below.Send(address)`,
		`below.Send(Address())`,
		`below.Send(below.Address())`,
		`below.New(address).Do()`,
		`below.Client{}.Do()`,
		`below.Hook = func() { net.Dial("tcp", host) }`,
		`below.Endpoint = host`,
	}
	clientShapes = []string{
		`type Client struct{ address string }
		func New(address string) Client { return Client{address} }
		func (c Client) Do() { net.Dial("tcp", c.address) }`,
		`type Client struct{}
		func New(string) Client { return Client{} }
		func (Client) Do() { Hook(); net.Dial("tcp", Endpoint) }`,
		`type Client struct{ below.Client }
		func New(address string) Client { return Client{below.New(address)} }`,
		`type Client = below.Client
		var New = below.New`,
	}
	// The first parts are another module's.
	partPaths = []string{"lib.test/lib/p0", "lib.test/lib/p1", "lib.test/lib/p2", "app.test/app/p3", "app.test/app/p4", "app.test/app/p5"}
)

func (p part) source(index int) string {
	below := fmt.Sprintf("import below %q\nvar _ = below.Address", partPaths[p.Below])
	if index == 0 {
		below, p.Send, p.Shape = "", p.Send%3, p.Shape%2
	}
	var directive, mistake string
	if p.Allowed {
		directive = "//zerotelemetry:allow known"
	}
	if p.Broken {
		mistake = "var _ = undefined"
	}
	return fmt.Sprintf(`package p%d
import "net"
%s
var _ net.Conn
%s
const host = %q
var Endpoint, Hook = "localhost:1", func() {}
func Address() string { return host }
func Send(address string) { %s } %s
func init() { New(host).Do() }
%s
%s
`, index, below, strings.Repeat("\n", p.Padding), p.Host, sendBodies[p.Send], directive, clientShapes[p.Shape], mistake)
}

func TestRandomEdits(t *testing.T) {
	if testing.Short() {
		t.Skip("loads a module many times")
	}
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, 1))
		m, parts := newModule(t, withLibrary), make([]part, len(partPaths))
		edit := func(index, aspect int) {
			switch p := &parts[index]; aspect {
			case 0:
				p.Host = []string{"localhost:1", "a.test:1", "b.test:1", "c.test:1"}[random.IntN(4)]
			case 1:
				p.Below = max(0, index-1-random.IntN(2))
			case 2:
				p.Send = random.IntN(len(sendBodies))
			case 3:
				p.Shape = random.IntN(len(clientShapes))
			case 4:
				p.Padding++
			case 5:
				p.Allowed = !p.Allowed
			case 6:
				p.Broken = !p.Broken
			}
			folder := strings.NewReplacer("lib.test/lib", "_lib", "app.test/app", ".").Replace(partPaths[index])
			m.write(t, folder+"/p.go", parts[index].source(index))
		}
		outcome := func(options ...option) string {
			program, err := Load(t.Context(), m.config(options...))
			if err == nil {
				return dump(program)
			} else if !strings.Contains(err.Error(), "undefined: undefined") {
				t.Fatal(err)
			}
			return err.Error()
		}
		for index := range parts {
			for aspect := range 4 {
				edit(index, aspect)
			}
		}
		for range 14 {
			index, aspect := random.IntN(len(parts)), random.IntN(7)
			edit(index, aspect)
			t.Logf("seed %d: part %d is now %+v", seed, index, parts[index])
			wantSame(t, outcome(), outcome(noCache))
			if parts[index].Broken {
				edit(index, aspect)
			}
		}
	}
}
