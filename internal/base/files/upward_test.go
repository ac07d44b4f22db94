package files

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
)

func TestEnclosing(t *testing.T) {
	root := t.TempDir()
	if err := os.CopyFS(root, fstest.MapFS{"go.mod": {}, "a/.git/HEAD": {}, "a/b/go.mod/x": {}, "a/b/c/here": {}}); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"go.mod": ".", ".git": "a", "here": "a/b/c"} {
		if got, ok := Enclosing(filepath.Join(root, "a/b/c"), name); !ok || got != filepath.Join(root, want) {
			t.Errorf("%s: got %q, want %s", name, got, want)
		}
	}
	if got, ok := Enclosing(root, "no such marker"); ok {
		t.Errorf("found in %s", got)
	}
}
