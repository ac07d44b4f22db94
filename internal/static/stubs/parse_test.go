package stubs

import (
	"strings"
	"testing"
)

func TestMistakesAreReportedWithTheirLine(t *testing.T) {
	for table, want := range map[string]string{
		"Dial: dial(a1)":                       "t.txt:1: a package line must come first",
		"package p\n\npackage p/v2":            "t.txt:3: package p is listed twice",
		"package p\nDial dial(a1)":             "t.txt:2: a row is written NAMES: EFFECTS",
		"package p\nDial: quiet\nDial: quiet":  "t.txt:3: Dial has two rows",
		"package p\nDial: connect(a1)":         "t.txt:2: connect(a1) is no effect",
		"package p\nDial: dial()":              "t.txt:2: dial() is no effect",
		"package p\nDial: dial(a1":             `t.txt:2: "dial(a1"`,
		"package p\nDial: dial(address)":       "t.txt:2: address is not an argument",
		"package p\nDial: x = a1":              "t.txt:2: cannot assign to x",
		"package p\nDial: r0 = hostport(a1)":   "t.txt:2: there is no function hostport of 1 arguments",
		"package p\nDial: r0 = nonsense(a1)":   "t.txt:2: there is no function nonsense",
		"package p\nDial: dial(a1, a2, a3)":    "t.txt:2: dial(a1, a2, a3) is no effect",
		"package p\nDial: dial(a1); sometimes": "t.txt:2: sometimes is not an argument",
	} {
		if err := parse(map[string]*Package{}, "t.txt", table); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got the error %v, want %q", table, err, want)
		}
	}
}

func TestRowsHoldForEveryMajorVersion(t *testing.T) {
	for _, path := range []string{"github.com/redis/go-redis/v9", "github.com/go-redis/redis/v8", "github.com/go-redis/redis"} {
		if row := Of(path).Rows["NewClient"]; row == nil || row.Sends[0].Kind != Servers {
			t.Errorf("%s.NewClient has the row %+v", path, row)
		}
	}
	if rows := Of("github.com/redis/go-redis/v9/extra").Rows; len(rows) > 0 {
		t.Errorf("a package beneath a listed one has the rows %v", rows)
	}
}
