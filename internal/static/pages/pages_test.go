package pages

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/internal/static/cache"
)

// loads returns "kind host" for each load of a text.
func loads(language func(string) []reference, text string) string {
	var r Result
	r.add(language(text), func(int) (string, int) { return "", 0 })
	var found []string
	for _, load := range r.Loads {
		found = append(found, fmt.Sprint(load.Kind, " ", load.Host))
	}
	return strings.Join(found, ", ")
}

var pageCases = map[string]string{
	`<script src="https://a.test/x.js"></script>`:                                             "script a.test",
	`<SCRIPT defer SRC=//A.Test:8443/x.js></SCRIPT>`:                                          "script a.test",
	`<link href="https://a.test/x.css" rel="Alternate StyleSheet">`:                           "style a.test",
	`<link rel=preload as=font href="https://a.test/x"><link rel=preconnect href=//b.test>`:   "font a.test, connection b.test",
	`<link rel="shortcut icon" href="https://a.test/x">`:                                      "image a.test",
	`<img src="/x" srcset="https://a.test/1 1x,https://b.test/2 2x">`:                         "image a.test, image b.test",
	`<img src="http&#115;://a.test/x" src="https://b.test/">`:                                 "image a.test",
	`<noscript><iframe src="https://a.test/ns"></iframe></noscript>`:                          "frame a.test",
	`<iframe srcdoc="<img src='https://a.test/x'>"></iframe>`:                                 "image a.test",
	`<video poster="https://a.test/p"><source src="https://b.test/v"></video>`:                "image a.test, media b.test",
	`<svg><script href="//a.test/s"/><image xlink:href="https://b.test/i"/></svg>`:            "script a.test, image b.test",
	`<base href="https://a.test/ui/"><script src="app.js"></script><a href="x">`:              "script a.test",
	`<p style="background: url(https://a.test/x)">`:                                           "image a.test",
	`<style>@import "https://a.test/x";</style><p>url(https://b.test/)`:                       "style a.test",
	`<img src="https://[2001:db8::1]:8/x"><img src="http://192.0.2.1/x">`:                     "image 2001:db8::1, image 192.0.2.1",
	`<script src="https://a.test/x.js?v=`:                                                     "script a.test",
	`<script type="importmap">{"imports": {"x": "https://a.test/x"}}</script>`:                "script a.test",
	`<script type="module">import x from "https://a.test/x"</script>`:                         "script a.test",
	`<script>(function(u){})('//a.test/t.js'); j.src='https://b.test/t?id='+i</script>`:       "script a.test, script b.test",
	`<script {{if .A}}async{{end}} id="{{index . "x"}}" src="https://a.test/{{.V}}/x.js">`:    "script a.test",
	`<img src="{{if .A}}https://a.test/x{{else}}https://b.test/x{{end}}">`:                    "image a.test, image b.test",
	`<img src="https://{{.Region}}.cdn.a.test/x"><img src="{{.Scheme}}://b.test{{ .Path }}">`: "image *.cdn.a.test, image b.test",
	`<script src="https://a.test/lib@%s/x.js"></script>`:                                      "script a.test",

	`<a href="https://a.test/">https://b.test/</a><form action="https://c.test/">`:                 "",
	`<link rel=canonical href="https://a.test/"><link rel=alternate href="https://a.test/feed">`:   "",
	`<meta property="og:image" content="https://a.test/x.png">`:                                    "",
	`<!DOCTYPE html PUBLIC "x" "http://a.test/x.dtd"><svg xmlns="http://a.test/svg">`:              "",
	`<img src="/x"><img src="x//y"><img src="data:image/svg+xml,<svg xmlns= http://a.test/ />">`:   "",
	`<img src="http://localhost:3000/x"><img src="//127.0.0.1/x"><img src="http://[::1]/x">`:       "",
	`<!-- <script src="https://a.test/x.js"></script> -->{{/* <img src="https://a.test/x"> */}}`:   "",
	`<textarea><img src="https://a.test/x"></textarea>&lt;img src="https://a.test/x"&gt;`:          "",
	`<img src="{{.CDN}}/x"><img src="https://{{.Host}}/x"><img src="https://%s/"><img src="*//x">`: "",
	`<img src="https://cdn.{{.Domain}}/x"><img src="https://{{.Name}}.test/x">`:                    "",
	`<script type="application/ld+json">{"url": "https://a.test/x.js"}</script>`:                   "",
	`<script>location.href = "https://a.test/"; x = "https://three.js"</script>`:                   "",
	`<img data-src="https://a.test/x"><input src="https://a.test/x">`:                              "",
}

func TestHTML(t *testing.T) {
	for page, want := range pageCases {
		if got := loads(htmlReferences, page); got != want {
			t.Errorf("%s\ngot  %q\nwant %q", page, got, want)
		}
	}
}

func TestCSS(t *testing.T) {
	for css, want := range map[string]string{
		`@IMPORT URL( 'https://a.test/css?w=4;7' ) screen; p { color: red }`:                            "style a.test",
		`@font-face { font-family: x; src: url(//a.test/f) format("woff") } p { b: url("//b.test/i") }`: "font a.test, image b.test",
		`@media print { p { background: image-set("https://a.test/1" 1x) } }`:                           "image a.test",
		`/*! https://a.test url(https://a.test/x) */ p::after { content: "url(https://a.test/x)" }`:     "",
		`@namespace svg url(http://a.test/svg); p { b: url("data:x,url(https://a.test/x)") }`:           "",
	} {
		if got := loads(cssReferences, css); got != want {
			t.Errorf("%s\ngot  %q\nwant %q", css, got, want)
		}
	}
}

func TestScripts(t *testing.T) {
	for script, want := range map[string]string{
		`import{a}from"https://a.test/x";import("https://b.test/y");import "//c.test/z"`: "script a.test, script b.test, script c.test",
		"importScripts(`https://a.test/${version}/sw.js`)":                               "script a.test",
		`(new Image).src = "https://a.test/p?" + q`:                                      "image a.test",
		`s.setAttribute("src", "https://a.test/t.js")`:                                   "script a.test",
		`s.src = "https://" + host + "/t.js"; s.src = "https://cdn." + domain`:           "",
		`throw Error("see", "https://a.test/lib.js"); ns = "http://a.test/svg"`:          "",
		"// import x from 'https://a.test/x'\n/*\n * s.src = 'https://a.test/x'\n */":    "",
	} {
		if got := loads(scriptReferences, script); got != want {
			t.Errorf("%s\ngot  %q\nwant %q", script, got, want)
		}
	}
}

func TestURLHoldsNoSecrets(t *testing.T) {
	if _, url, _ := thirdParty("https://user:secret@a.test:8/x/***/y.js?key=secret#secret"); url != "https://a.test:8/x/*/y.js" {
		t.Errorf("got %s", url)
	}
}

func zipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	w.Write([]byte(text))
	w.Close()
	return out.String()
}

func TestScan(t *testing.T) {
	const image = `<img src="https://unseen.test/x">`
	dir := t.TempDir()
	for name, content := range map[string]string{
		"page.go": "package ui\n\nimport \"fmt\"\n\nconst cdn = \"https://const.test\"\n\nconst head = `<html>\n<script\n  src=\"https://raw.test/x.js\"></script>`\n\n" +
			"func page(v string) {\n\tfmt.Println(head +\n\t\t\"\\n\\n<link rel=stylesheet href='\" + cdn + \"/\" + v + \".css'>\" +\n\t\tfmt.Sprint(`<img src=\"//inner.test/\">`))\n}\n\n" +
			"func shadow(cdn string) string { return `<img src=\"` + cdn + `/x\">` } // " + image + "\n",
		"page_test.go":    "package ui\n\nconst t = `" + image + "`\n",
		"page_windows.go": "package ui\n\nconst w = `" + image + "`\n",

		"one page.html":          "\ufeff<p>\r\n{{/* a\r\nb */}}\r\n<img src=https://crlf.test/x>",
		"web/INDEX.HTM":          "<style>\n\n@import '//upper.test/x';</style>",
		"web/app.css.gz":         zipped("\np { b: url(//zipped.test/x) }"),
		"web/copy.html":          "<img src=//copy.test/x>",
		"web/copy.html.gz":       zipped("<img src=//copy.test/x>"),
		"web/copy.html.br":       "",
		"web/base.layout.tmpl":   "<iframe src=//template.test/x>",
		"more/_partial.gohtml":   "<img src=//all.test/x>",
		"web/_partial.html":      image,
		"web/.hidden/index.html": image,
		"web/README.md":          image,
		"web/notes.md.tmpl":      image,
		"web/module/go.mod":      "",
		"web/module/index.html":  image,
		"loose.html":             image,
		"web/only.js.br":         "",
		"web/site.zip":           "",
		"web/broken.html.gz":     "not gzip at all",
		"web/huge.html.gz":       strings.Repeat(zipped(strings.Repeat(" ", 1<<20)), MaxFileSize>>20+1),
	} {
		path := filepath.Join(dir, name)
		os.MkdirAll(filepath.Dir(path), 0o777)
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	result, err := Scan(Package{
		Dir:           dir,
		GoFiles:       []string{filepath.Join(dir, "page.go"), filepath.Join(dir, "page_test.go")},
		EmbedPatterns: []string{"web", "web/copy.*", "one page.html", "all:more", "dist/*"},
	})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	short := func(path string) string { return filepath.ToSlash(path[len(dir)+1:]) }
	for _, load := range result.Loads {
		got = append(got, fmt.Sprintf("%s:%d %s %s", short(load.File), load.Line, load.Kind, load.URL))
	}
	for _, unread := range result.Unread {
		got = append(got, fmt.Sprintf("%s: %s", short(unread.File), unread.Cause))
	}
	want := []string{
		"more/_partial.gohtml:1 image //all.test/x",
		"one page.html:4 image https://crlf.test/x",
		"page.go:5 style https://const.test/*.css",
		"page.go:9 script https://raw.test/x.js",
		"page.go:14 image //inner.test/",
		"web/INDEX.HTM:3 style //upper.test/x",
		"web/app.css.gz:2 image //zipped.test/x",
		"web/base.layout.tmpl:1 frame //template.test/x",
		"web/copy.html:1 image //copy.test/x",
		"dist/*: it is embedded, but missing; build or generate it first",
		"web/broken.html.gz: gzip: invalid header",
		"web/huge.html.gz: it is over the limit of 32 MB",
		"web/only.js.br: it is compressed, and not with gzip",
		"web/site.zip: it is an archive",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestAddressesThatFillABlank(t *testing.T) {
	const addresses = `package ui

var data = Data{Main: "https://a.test/v" + version + "/main.js", Theme: "https://b.test/x.css", Home: "https://c.test/"}
`
	for page, want := range map[string]string{
		`<script src="{{ .Main }}"></script>`:       "a.test",
		`<link rel=stylesheet href="%s">`:           "b.test",
		`<script src="{{.Root}}/main.js"></script>`: "",
		`<img src="{{.Logo}}"><a href="{{.Home}}">`: "",
	} {
		dir := t.TempDir()
		for name, content := range map[string]string{"ui.go": addresses, "index.html": page} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		result, err := Scan(Package{Dir: dir, GoFiles: []string{filepath.Join(dir, "ui.go")}, EmbedPatterns: []string{"index.html"}})
		var hosts []string
		for _, load := range result.Loads {
			hosts = append(hosts, load.Host)
		}
		if err != nil || strings.Join(hosts, " ") != want {
			t.Errorf("%s: got %q, %v; want %q", page, hosts, err, want)
		}
	}
}

func hostsOf(loads []Load) string {
	var hosts []string
	for _, load := range loads {
		hosts = append(hosts, load.Host)
	}
	return strings.Join(hosts, " ")
}

func TestFunctionsWithNoTagOfTheirOwn(t *testing.T) {
	for code, want := range map[string]string{
		`const open, tag = "<img ", open + "src=//"; func f() string { return g(tag + "a.test/x>") }; func g(s string) string`: "a.test",
		`func (T) f() { const tag = "\x3cimg src=//"; use(func() { _ = tag + "b.test/x>" }) }`:                                 "b.test",
		`func f() { use("<script src='%s'>") }; func g() { use("https://c.test/x.js") }`:                                       "c.test",
		`func f() { use("<script src='/x.js'>") }; func g() { use("https://c.test/x.js") }`:                                    "",
	} {
		if got := hostsOf(loadsInStrings([]source{{"ui.go", []byte("package ui; " + code)}}, nil)); got != want {
			t.Errorf("%s: got %q, want %q", code, got, want)
		}
	}
}

func TestStoredLoadsFollowTheSourceAndTheBlanks(t *testing.T) {
	dir := t.TempDir()
	for _, step := range []struct {
		text   string
		blanks []Kind
		want   string
	}{
		{"<img src=//a.test/x>", nil, "a.test"},
		{"<img src=//b.test/x>", nil, "b.test"},
		{"https://c.test/x.js", nil, ""},
		{"https://c.test/x.js", []Kind{Script}, "c.test"},
	} {
		sources := []source{{"ui.go", fmt.Appendf(nil, "package ui; const c = %q", step.text)}}
		fresh, again := storedLoads(cache.OpenDir(dir), sources, step.blanks), storedLoads(cache.OpenDir(dir), sources, step.blanks)
		if hostsOf(fresh) != step.want || !slices.Equal(fresh, again) {
			t.Errorf("%s: got %v and then %v, want %q", step.text, fresh, again, step.want)
		}
	}
	if entries, _ := filepath.Glob(filepath.Join(dir, "*", "*", "*")); len(entries) != 4 {
		t.Errorf("the cache has %d entries, want 4", len(entries))
	}
}

func FuzzLanguages(f *testing.F) {
	for page := range pageCases {
		f.Add(page)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, language := range []func(string) []reference{htmlReferences, cssReferences, scriptReferences} {
			var r Result
			lines := lineCounter{text: text, line: 1}
			r.add(language(text), func(offset int) (string, int) { return "", lines.at(offset) })
			for _, load := range r.Loads {
				if load.Host == "" || load.Kind == "" || load.Line < 1 {
					t.Fatalf("unfit load %+v", load)
				}
			}
		}
	})
}
