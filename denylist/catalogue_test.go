package denylist

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
)

func TestBadData(t *testing.T) {
	const crash, good = "data/crash.tsv", "# heading\r\na.example/sdk\tA\r\n"
	for _, test := range []struct{ file, content, want string }{
		{crash, good + "b.example/sdk", "data/crash.tsv:3: want a path, a vendor"},
		{crash, good + "b.example/sdk/\tB", "data/crash.tsv:3: malformed import path"},
		{crash, good + "b.example/sdk\tB\thttps://b.test", "data/crash.tsv:3: bad host"},
		{crash, good + "b.example/sdk/v2\tB", "data/crash.tsv:3: write b.example/sdk/v2 as b.example/sdk"},
		{crash, good + "b.example/sdk\tB\t\t\tb.FromEnv", "data/crash.tsv:3: the fifth column"},
		{"data/logs.tsv", "a.example/SDK\tA", "data/logs.tsv:1: a.example/SDK repeats data/crash.tsv:2"},
		{exceptionsFile, "a.example/sdk/types", "data/exceptions.tsv:1: want a path and why"},
		{exceptionsFile, "a.example/sdks\ttypes", "data/exceptions.tsv:1: a.example/sdks is not beneath"},
		{exceptionsFile, "a.example/sdk\ttypes", "data/exceptions.tsv:1: a.example/sdk repeats"},
	} {
		files := fstest.MapFS{exceptionsFile: {}}
		for _, category := range Categories() {
			files["data/"+string(category)+".tsv"] = &fstest.MapFile{}
		}
		files[crash].Data = []byte(good)
		files[test.file].Data = []byte(test.content)
		if _, err := readCatalogue(files); err == nil || !strings.HasPrefix(err.Error(), test.want) {
			t.Errorf("%q: got %v, want %s", test.content, err, test.want)
		}
	}
}

func TestEachHostHasOneOwner(t *testing.T) {
	for _, rule := range builtin() {
		for _, host := range rule.owns {
			if owner := owners()[host]; owner.entry.Vendor != rule.entry.Vendor {
				t.Errorf("%s: %s is also owned by %s (%s): mark one with ~", rule.row, host, owner.entry.Vendor, owner.row)
			}
		}
	}
}

func TestEveryDataFileIsRead(t *testing.T) {
	read := map[string]bool{}
	for _, rule := range builtin() {
		read[rule.row.file] = true
	}
	names, _ := fs.Glob(data, "data/*")
	for _, name := range names {
		if !read[name] {
			t.Errorf("%s is empty, or named after no category", name)
		}
	}
}
