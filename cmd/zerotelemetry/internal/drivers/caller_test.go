package drivers

import (
	"strings"
	"testing"
)

func TestOnlyOwnFoldersLetGoVetCache(t *testing.T) {
	for _, test := range []struct {
		dir, command string
		want         bool
	}{
		{"/src/app", "go vet -vettool=/bin/zt ./...", true},
		{"/src/app", "/usr/bin/go vet -vettool /bin/zt", true},
		{"/src/app", "go -C /src/app vet -tags beta -config ci.yaml . ../lib", true},
		{"/src/app", "go vet all", false},
		{"/src/app", "go vet ./... lib.example/kit", false},
		{"/src/app", "go vet -unknown value ./...", false},
		{"/src/app", "go vet ./vendor/lib.example/kit", false},
		{"/src/app", "go vet ../../mod/lib.example/kit@v1.0.0/...", false},
		{"/src/app/vendor/lib.example/kit", "go vet .", false},
		{"/src/app", "go test ./...", false},
		{"/src/app", "sh vet ./...", false},
	} {
		if got := parseCaller(test.dir, strings.Fields(test.command)).namesOwnFoldersOnly(); got != test.want {
			t.Errorf("%q in %s: got %v", test.command, test.dir, got)
		}
	}
}
