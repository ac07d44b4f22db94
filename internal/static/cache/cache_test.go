package cache

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

func keyOf(values ...string) Key {
	h := NewHash("test")
	h.Strings(values...)
	return h.Sum()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func has(c *Cache, key Key) bool {
	_, ok := c.Get(key)
	return ok
}

func TestPutThenGet(t *testing.T) {
	c := OpenDir(filepath.Join(t.TempDir(), "not", "yet"))
	for _, want := range []string{"", "first", "second"} {
		c.Put(keyOf("a"), []byte(want))
		if got, ok := c.Get(keyOf("a")); !ok || string(got) != want {
			t.Errorf("got %q, %v; want %q", got, ok, want)
		}
	}
	if has(c, keyOf("b")) {
		t.Error("found what was never stored")
	}
}

func TestLocation(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, home)
	}
	t.Chdir(home)
	user, err := os.UserCacheDir()
	must(t, err)
	for value, want := range map[string]string{"": filepath.Join(user, "zerotelemetry"), "relative": filepath.Join(home, "relative")} {
		t.Setenv(EnvVar, value)
		if got := filepath.Dir(Open().dir); got != want {
			t.Errorf("%s=%s: %s, want %s", EnvVar, value, got, want)
		}
	}
	for _, value := range []string{"off", "OFF"} {
		t.Setenv(EnvVar, value)
		c := Open()
		c.Put(keyOf("a"), nil)
		c.Trim()
		if entries, _ := os.ReadDir(home); has(c, keyOf("a")) || len(entries) > 0 {
			t.Errorf("%s=%s stored something", EnvVar, value)
		}
	}
}

func TestKeysKeepValuesApart(t *testing.T) {
	twoLists := NewHash("test")
	twoLists.Strings("a")
	twoLists.Strings("b")
	otherKind := NewHash("other")
	otherKind.Strings("a", "b")
	seen := map[Key]bool{}
	for i, key := range []Key{keyOf("a", "b"), keyOf("ab"), keyOf("ab", ""), keyOf("b", "a"), twoLists.Sum(), otherKind.Sum()} {
		if seen[key] {
			t.Errorf("key %d repeats an earlier one", i)
		}
		seen[key] = true
	}
}

func TestKeysHoldTheBuild(t *testing.T) {
	before, original := keyOf("a"), buildID
	defer func() { buildID = original }()
	buildID = func() string { return "another build" }
	if keyOf("a") == before {
		t.Error("two builds share a key")
	}
	buildID = func() string { return "" }
	if OpenDir(t.TempDir()) != nil {
		t.Error("a program that cannot tell its build has a cache")
	}
}

func TestBuildID(t *testing.T) {
	idOf := func(content string) string {
		name := filepath.Join(t.TempDir(), "program")
		must(t, os.WriteFile(name, []byte(content), 0o666))
		return buildIDOf(name)
	}
	stamp := strings.Repeat("aaaaaaaaaaaaaaaaaaaa/", 3) + "bbbbbbbbbbbbbbbbbbbb"
	if got := idOf("\xff Go build ID: \"" + stamp + "\"\n"); got != stamp {
		t.Errorf("got %q, want the stamp", got)
	}
	fixed := "\xff Go build ID: \"redacted\"\n" + strings.Repeat("x", 1<<16)
	if idOf(fixed+"1") == idOf(fixed+"2") {
		t.Error("two programs with a fixed stamp have one id")
	}
	if BuildID() == "" {
		t.Error("this program has no id")
	}
}

func TestDamageIsAMiss(t *testing.T) {
	c := OpenDir(t.TempDir())
	key, data := keyOf("a"), []byte("some content")
	c.Put(key, data)
	c.Put(keyOf("b"), data)
	intact, err := os.ReadFile(c.path(key))
	must(t, err)
	misplaced, err := os.ReadFile(c.path(keyOf("b")))
	must(t, err)

	damaged := [][]byte{misplaced, append(bytes.Clone(intact), 0), make([]byte, len(intact))}
	for i := range intact {
		flipped := bytes.Clone(intact)
		flipped[i] ^= 1
		damaged = append(damaged, flipped, intact[:i])
	}
	for _, content := range damaged {
		must(t, os.WriteFile(c.path(key), content, 0o666))
		if has(c, key) {
			t.Fatalf("accepted %q", content)
		}
		if c.Put(key, data); !has(c, key) {
			t.Fatalf("Put did not repair %q", content)
		}
	}
}

func TestReadersSeeWholeEntries(t *testing.T) {
	dir, key := t.TempDir(), keyOf("shared")
	var group sync.WaitGroup
	for writer := range 8 {
		group.Go(func() {
			c := OpenDir(dir)
			for range 30 {
				c.Put(key, bytes.Repeat([]byte(strconv.Itoa(writer)), 50_000))
				if got, ok := c.Get(key); ok && (len(got) != 50_000 || bytes.Count(got, got[:1]) != len(got)) {
					t.Error("read a mixed entry")
				}
			}
		})
	}
	group.Wait()
	c := OpenDir(dir)
	if files, _ := os.ReadDir(filepath.Dir(c.path(key))); len(files) != 1 || !has(c, key) {
		t.Errorf("left behind %v", files)
	}
}

func TestTrim(t *testing.T) {
	dir := t.TempDir()
	c := OpenDir(dir)
	age := func(name string, by time.Duration) {
		must(t, os.Chtimes(name, time.Time{}, time.Now().Add(-by)))
	}
	exists := func(name string) bool {
		_, err := os.Stat(name)
		return err == nil
	}
	idle, used, recent := keyOf("idle"), keyOf("used"), keyOf("recent")
	for _, key := range []Key{idle, used, recent} {
		c.Put(key, nil)
	}
	orphan, foreign := c.path(idle)+".tmp1", filepath.Join(dir, "notes.txt")
	must(t, os.WriteFile(orphan, nil, 0o666))
	must(t, os.WriteFile(foreign, nil, 0o666))
	for _, name := range []string{c.path(idle), c.path(used), orphan, foreign} {
		age(name, maxIdle+time.Hour)
	}
	age(c.path(recent), maxIdle-time.Hour)
	c.Get(used)

	c.Trim()
	for name, want := range map[string]bool{c.path(idle): false, orphan: false, c.path(used): true, c.path(recent): true, foreign: true} {
		if exists(name) != want {
			t.Errorf("%s: kept is %v, want %v", name, !want, want)
		}
	}

	age(c.path(recent), maxIdle+time.Hour)
	if c.Trim(); !exists(c.path(recent)) {
		t.Error("trimmed twice in one day")
	}
	age(filepath.Join(c.dir, "trimmed"), trimInterval+time.Hour)
	if c.Trim(); exists(c.path(recent)) {
		t.Error("did not trim on the next day")
	}
}
