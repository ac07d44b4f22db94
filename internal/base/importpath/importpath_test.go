package importpath

import "testing"

func TestCanonical(t *testing.T) {
	for path, want := range map[string]string{
		"":                                  "",
		"net/http":                          "net/http",
		"github.com/Owner/Repo/v12/sub":     "github.com/owner/repo/sub",
		"github.com/owner/repo/v2/sub/v3":   "github.com/owner/repo/sub",
		"github.com/v2/v3":                  "github.com/v2/v3",
		"resty.dev/v3":                      "resty.dev",
		"k8s.io/api/core/v1":                "k8s.io/api/core/v1",
		"a.example/v2beta/v02/v/v0":         "a.example/v2beta/v02/v/v0",
		"gopkg.in/yaml.v3":                  "github.com/go-yaml/yaml",
		"gopkg.in/mgo.v2-unstable/bson":     "github.com/go-mgo/mgo/bson",
		"gopkg.in/DataDog/trace.v1/sub":     "github.com/datadog/trace/sub",
		"gopkg.in/owner/repo/not-a-root.v1": "gopkg.in/owner/repo/not-a-root.v1",
	} {
		if got := Canonical(path); got != want {
			t.Errorf("Canonical(%q) = %q, want %q", path, got, want)
		}
	}
}

func TestCovers(t *testing.T) {
	for _, test := range []struct {
		pattern, path string
		want          bool
	}{
		{"a.example/lib", "a.example/lib", true},
		{"a.example/lib/...", "a.example/lib", true},
		{"a.example/LIB", "a.example/lib/sub", true},
		{"a.example/lib/sub", "a.example/lib/v2/sub", true},
		{"a.example/lib/v2", "a.example/lib/v2/sub", true},
		{"github.com/owner/repo", "gopkg.in/owner/repo.v3", true},
		{"a.example/lib/v2", "a.example/lib/v3", false},
		{"a.example/lib/v2", "a.example/lib", false},
		{"a.example/lib", "a.example/library", false},
		{"a.example/lib/sub", "a.example/lib", false},
		{"", "", false},
	} {
		if got := Covers(test.pattern, test.path); got != test.want {
			t.Errorf("Covers(%q, %q) = %v", test.pattern, test.path, got)
		}
	}
}
