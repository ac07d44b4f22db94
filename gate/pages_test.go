package gate_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/static/cache"
)

const moduleWithPages = `
-- go.mod --
module app.example/app

go 1.24
-- ui.go --
package app

import _ "embed"

//go:embed index.html
var index string

//go:embed dist/app.js
var bundle string
-- index.html --
<a href="https://home.vendor.test/">Home</a>
<script src="https://stats.vendor.test/t.js?id=1"></script>
-- ui_windows.go --
package app

const logo = "<img src='https://cdn.vendor.test/logo.png'>"
`

func TestPagesAreListedAndAreNoFindings(t *testing.T) {
	t.Setenv(cache.EnvVar, t.TempDir())
	dir := t.TempDir()
	files, err := txtar.FS(txtar.Parse([]byte(moduleWithPages)))
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	at := func(name string, line int) gate.Position {
		return gate.Position{File: filepath.Join(dir, name), Line: line}
	}
	logo := gate.PageLoad{Kind: "image", Host: "cdn.vendor.test", URL: "https://cdn.vendor.test/logo.png", Position: at("ui_windows.go", 3)}
	stats := gate.PageLoad{Kind: "script", Host: "stats.vendor.test", URL: "https://stats.vendor.test/t.js", Position: at("index.html", 2)}
	for _, test := range []struct {
		platforms []string
		want      []gate.PageLoad
	}{
		{[]string{"linux/amd64"}, []gate.PageLoad{stats}},
		{[]string{"linux/amd64", "windows/amd64"}, []gate.PageLoad{logo, stats}},
	} {
		result, err := gate.Run(t.Context(), gate.Config{Dir: dir, Platforms: test.platforms, Env: []string{"GOWORK=off"}})
		if err != nil {
			t.Fatal(err)
		}
		if !result.Passed() || !slices.Equal(result.Pages, test.want) {
			t.Errorf("%s: findings %v, pages %v", test.platforms, result.Findings, result.Pages)
		}
		if len(result.UnreadPages) != 1 || result.UnreadPages[0].File != filepath.Join(dir, "dist", "app.js") {
			t.Errorf("%s: unread %v", test.platforms, result.UnreadPages)
		}
	}
}
