package loader

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

func TestARecalledDigestDoesNotHideAnEdit(t *testing.T) {
	defer func(usual time.Duration) { settling = usual }(settling)
	settling = 50 * time.Millisecond
	m := newModule(t, "-- a.go --\npackage a\n\nconst A = 1\n")
	name := filepath.Join(m.dir, "a.go")
	before, err := os.Stat(name)
	if err != nil {
		t.Fatal(err)
	}
	time.Sleep(2 * settling)
	m.load(t)

	program := m.load(t)
	src, err := program.run.open(program.run.graph.byID["app.test/app"])
	if err != nil {
		t.Fatal(err)
	}
	if src.filled && (runtime.GOOS == "linux" || runtime.GOOS == "darwin") {
		t.Error("a rerun reads a file that has not changed")
	}

	m.replace(t, "a.go", "1", "2")
	if err := os.Chtimes(name, before.ModTime(), before.ModTime()); err != nil {
		t.Fatal(err)
	}
	time.Sleep(2 * settling)
	wantList(t, analysed(m.load(t)), "app.test/app")

	// As after a fresh checkout, the times differ and the content does not.
	m.replace(t, "a.go", "2", "2")
	time.Sleep(2 * settling)
	wantList(t, analysed(m.load(t)))
}
