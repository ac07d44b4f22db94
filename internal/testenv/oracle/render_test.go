package oracle

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"
)

// modules are what every batch shares. The first is the one that is analysed.
const modules = `-- go.mod --
module app.example/app

go 1.26.0

require (
	lib.example/kit v1.0.0
	other.example/deep v1.0.0
)

replace lib.example/kit => ./_kit

replace other.example/deep => ./_deep
-- .zerotelemetry.yaml --
allow:
  - via: lib.example/kit/allowed
    reason: asked for
-- _kit/go.mod --
module lib.example/kit

go 1.26.0

require other.example/deep v1.0.0
-- _deep/go.mod --
module other.example/deep

go 1.26.0
`

var packages = [...]struct{ module, root, dir, name, otherName string }{
	inMain:     {"app.example/app", "", "p%d", "main", "main"},
	inInternal: {"app.example/app", "", "p%d/internal/%s", "near", "logging"},
	inPublic:   {"app.example/app", "", "p%d/%s", "public", "testutil"},
	inKit:      {"lib.example/kit", "_kit/", "p%d/%s", "kit", "localdb"},
	inAllowed:  {"lib.example/kit", "_kit/", "allowed/p%d/%s", "hop", "hop"},
	inSub:      {"lib.example/kit", "_kit/", "p%d/%s", "sub", "mock"},
	inDeep:     {"other.example/deep", "_deep/", "p%d/%s", "deep", "decoder"},
}

// suggestiveNames are those that an analysis might be tempted to trust.
var suggestiveNames = strings.Fields("Log Debugf Print Decode Unmarshal Load Local Unix Listen Test Mock Noop Close Host URL Addr Default Validate Must Errorf")

var stdImports = func() map[string]string {
	paths := map[string]string{}
	for path := range strings.FieldsSeq(`bufio bytes cmp container/list container/ring context crypto/tls database/sql database/sql/driver
		encoding/base64 encoding/gob encoding/json encoding/xml errors expvar flag fmt image io iter log log/slog maps net net/http
		net/http/httptest net/http/httputil net/rpc net/smtp net/textproto net/url os os/exec path reflect regexp slices sort strconv strings sync
		sync/atomic text/template time unique`) {
		paths[path[strings.LastIndex(path, "/")+1:]] = path
	}
	return paths
}()

var qualifier = regexp.MustCompile(`\b([a-z0-9]+)\.[A-Z]`)

// goFile puts the package clause and the imports before body.
func goFile(name, body string, imports map[string]bool) []byte {
	for _, m := range qualifier.FindAllStringSubmatch(body, -1) {
		if path, ok := stdImports[m[1]]; ok {
			imports[`"`+path+`"`] = true
		}
	}
	head := "package " + name + "\n\n"
	if len(imports) > 0 {
		head += "import (\n" + strings.Join(slices.Sorted(maps.Keys(imports)), "\n") + "\n)\n\n"
	}
	return []byte(head + body + "\n")
}

// bodies returns the declarations of each package.
func (c code) bodies() map[place]string {
	bodies := map[place]string{}
	for at, decls := range c.decls {
		bodies[at] = strings.Join(decls, "\n\n") + "\n\n"
	}
	main := c.mainStatements()
	switch c.start {
	case fromMain:
		main = c.first + main
	case fromInit:
		bodies[c.startPlace] += "func init() {\n" + c.first + "}\n\n"
	case fromVariable:
		bodies[c.startPlace] += "var _ = func() bool {\n" + c.first + "return true\n}()\n\n"
	}
	bodies[inMain] += "func main() {\n" + main + "}"
	return bodies
}

func (c code) mainStatements() string {
	var statements string
	for _, s := range c.later {
		if s != "" {
			statements += s + "\n"
		}
	}
	return statements
}

// files lays the program out in its packages.
func (p program) files(id int) []txtar.File {
	c := p.build(id)
	bodies := c.bodies()
	usedIn := map[string]map[place]bool{}
	for at, body := range bodies {
		for _, m := range markPattern.FindAllStringSubmatch(body, -1) {
			if usedIn[m[1]] == nil {
				usedIn[m[1]] = map[place]bool{}
			}
			usedIn[m[1]][at] = true
		}
	}
	names := slices.Sorted(maps.Keys(usedIn))
	where := func(at place) (name, dir string) {
		pkg := packages[at]
		if name = pkg.name; p.variant == renamed {
			name = pkg.otherName
		}
		if at == inMain {
			return name, fmt.Sprintf(pkg.dir, id)
		}
		return name, fmt.Sprintf(pkg.dir, id, name)
	}
	importOf := func(at place) string {
		_, dir := where(at)
		return `"` + packages[at].module + "/" + dir + `"`
	}

	var files []txtar.File
	for _, at := range slices.Sorted(maps.Keys(bodies)) {
		imports := map[string]bool{}
		body := markPattern.ReplaceAllStringFunc(bodies[at], func(mark string) string {
			m := markPattern.FindStringSubmatch(mark)
			name := m[1]
			if i := slices.Index(names, name); p.variant == renamed {
				name = fmt.Sprint(suggestiveNames[(i+p.salt)%len(suggestiveNames)], "Of", i)
			}
			if p.unexported && m[3] == "" && len(usedIn[m[1]]) == 1 {
				name = strings.ToLower(name[:1]) + name[1:]
			}
			if m[2] == "" || place(m[2][0]-'0') == at {
				return name
			}
			home := place(m[2][0] - '0')
			imports[importOf(home)] = true
			pkg, _ := where(home)
			return pkg + "." + name
		})
		if at == inMain && c.startPlace != inMain && !imports[importOf(c.startPlace)] {
			imports["_ "+importOf(c.startPlace)] = true
		}
		name, dir := where(at)
		files = append(files, txtar.File{Name: packages[at].root + dir + "/" + name + ".go", Data: goFile(name, body, imports)})
	}
	return files
}

// runner returns one main package that runs each of the programs in turn.
func runner(programs []program) []byte {
	var body, list strings.Builder
	for id, p := range programs {
		c := p.build(id)
		var all []string
		for _, at := range slices.Sorted(maps.Keys(c.decls)) {
			all = append(all, c.decls[at]...)
		}
		all = append(all, fmt.Sprintf("func run%d() {\n%s%s}\n\n", id, c.first, c.mainStatements()))
		body.WriteString(markPattern.ReplaceAllString(strings.Join(all, "\n\n"), fmt.Sprintf("${1}_%d", id)))
		fmt.Fprintf(&list, "{%q, run%d},\n", hostOf(id), id)
	}
	return goFile("main", body.String()+`func main() {
	transport := http.DefaultTransport
	for _, p := range []struct{ host string; run func() }{
`+list.String()+`} {
		os.Setenv("ENDPOINT", p.host)
		os.Args = []string{os.Args[0], p.host}
		p.run()
		http.DefaultTransport = transport
		log.SetOutput(os.Stderr)
	}
}`, map[string]bool{})
}
