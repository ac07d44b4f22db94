package allowlist

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode"
	"unicode/utf16"
)

func mustParse(t testing.TB, text string) *Config {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.yaml")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	config, err := Load(path)
	if err != nil {
		t.Fatalf("parsing %q: %v", text, err)
	}
	config.Path = ""
	return config
}

func TestLoad(t *testing.T) {
	const path = "testdata/good/full.yaml"
	got, err := Load(path)
	want := &Config{
		Path: path,
		Allow: []Entry{
			{Host: "api.vendor.test", In: "app.example/app/update", Reason: "update check, only when asked for", Line: 2},
			{Via: "github.com/jackc/pgx/...", Reason: "the user's own database", Line: 5},
			{Category: "exporter", Reason: "off unless the operator sets an endpoint", Line: 7},
		},
		Deny: []Denial{{"corp.example/beacon", "company rule", 10}},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestLoadUnreadable(t *testing.T) {
	dir := t.TempDir()
	if _, err := Load(filepath.Join(dir, "missing.yaml")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("missing file: %v", err)
	}
	if config, err := Load(dir); err == nil {
		t.Errorf("a folder loaded as %+v", config)
	}
}

func TestEmptyFilesAllowNothing(t *testing.T) {
	for _, text := range []string{"", "\n", "\ufeff", "\xff\xfe", "# note", "---\n", "{}", "allow:\ndeny: []\ntests: no", "---\nallow:\n---\n"} {
		if got := mustParse(t, text); !reflect.DeepEqual(got, &Config{}) {
			t.Errorf("%q gives %+v", text, got)
		}
	}
}

func toUTF16(text string, order binary.AppendByteOrder) string {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		encoded = order.AppendUint16(encoded, unit)
	}
	return string(encoded)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "allow:\n  - host: '*.corp.test'\n    analyzer: outbounddial\n    reason: café\n  - host: '[2001:db8::1]:443' # lab\n    reason: lab\ntests: true\n"
	want := mustParse(t, clean)
	for name, text := range map[string]string{
		"BOM":              "\ufeff" + clean,
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"no final newline": strings.TrimSpace(clean),
		"no-break spaces":  strings.ReplaceAll(clean, " ", "\u00a0"),
		"UTF-16LE":         toUTF16("\ufeff"+clean, binary.LittleEndian),
		"UTF-16BE":         toUTF16("\ufeff"+clean, binary.BigEndian),
		"UTF-16, no BOM":   toUTF16(clean, binary.LittleEndian),
		"unquoted hosts":   strings.ReplaceAll(clean, "'", ""),
		"upper case":       strings.NewReplacer("CAFÉ", "café", ": LAB", ": lab").Replace(strings.ToUpper(clean)),
	} {
		if got := mustParse(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v\nwant %+v", name, got, want)
		}
	}
}

func TestReasonStaysText(t *testing.T) {
	config := mustParse(t, `deny: [{import: expvar, reason: "a\e[2J\n::error::b\u202ec"}]`)
	if got, want := config.Deny[0].Reason, "a [2J ::error::b c"; got != want {
		t.Errorf("reason = %q, want %q", got, want)
	}
}

// withEntry returns a config whose second entry starts on line 4 with the given text.
func withEntry(text string) string {
	return "allow:\n  - host: first.test\n    reason: fine\n  - " + strings.ReplaceAll(text, "\n", "\n    ") + "\n"
}

func withKey(pair string) string { return withEntry(pair + "\nreason: why") }

type mistake struct {
	text string
	line int
	want string
}

// shapeMistakes are those that the JSON Schema must reject too.
var shapeMistakes = []mistake{
	{"alow: []", 1, `unknown key "alow"; did you mean "allow"?`},
	{"tests: true\nlinters: []", 2, "use allow, deny or tests"},
	{"- host: a.test", 1, `under "allow:"`},
	{"hello", 1, "must hold the keys"},
	{"allow:\n  host: a.test\n  reason: why", 1, "must be a list"},
	{"allow:\n  - a.test", 2, "must hold keys"},
	{"tests: maybe", 1, "write true or false"},
	{"tests:", 1, "write true or false"},
	{"deny:\n  - import: expvar", 2, "has no reason"},
	{"deny:\n  - reason: why", 2, "add import"},
	{"deny:\n  - host: a.test\n    reason: why", 2, "use import or reason"},
	{withEntry("host: a.test"), 4, "the entry (host: a.test) has no reason"},
	{withEntry("host: a.test\nreason: \"\""), 5, "the reason for (host: a.test) is empty"},
	{withEntry("host: a.test\nreason:"), 5, "is empty"},
	{withEntry("host: a.test\nreason: ' - '"), 5, "is empty"},
	{withEntry("host: a.test\nreason: " + strings.Repeat("x", maxValueSize+1)), 5, "shorten it"},
	{withEntry("reason: why"), 4, "does not say what it applies to"},
	{withEntry("host: a.test\nresaon: why"), 5, `did you mean "reason"?`},
	{withKey("hots: a.test"), 4, `did you mean "host"?`},
	{withKey("hostname: a.test"), 4, `did you mean "host"?`},
	{withKey(`"\e[31m": a.test`), 4, `unknown key "\x1b[31m"`},
	{withKey("host:\nin: app.example/app"), 4, "host is empty"},
	{withKey("host: [a.test, b.test]"), 4, "one entry for each"},
	{withKey("host: {name: a.test}"), 4, "takes one value"},
	{withKey("host: a.test b.test"), 4, "one host for each entry"},
	{withKey("host: '*'"), 4, "analyzer: outbounddial"},
	{withKey("host: api.*.test"), 4, "leading *."},
	{withKey("host: '*corp.test'"), 4, "leading *."},
	{withKey("host: 10.0.*"), 4, "CIDR"},
	{withKey("from: ENDPOINT"), 4, "such as $NAME"},
	{withKey("from: $"), 4, "such as $NAME"},
	{withKey("from: api.vendor.test"), 4, "use host"},
	{withKey("from: an argumnet"), 4, `did you mean "an argument"?`},
	{withKey("from: [$A, $B]"), 4, "one entry for each"},
	{withKey("from: any\nhost: a.test"), 4, "matches nothing"},
	{withKey("category: crashes"), 4, `did you mean "crash"?`},
	{withKey("category: tracing-and-more"), 4, "use analytics, crash"},
	{withKey("analyzer: outbound-dial"), 4, `did you mean "outbounddial"?`},
	{withKey("in: ./update"), 4, "full import path"},
	{withKey("in: ..."), 4, "final /..."},
	{withKey("in: app.example/*"), 4, "final /..."},
	{withKey("in: app.example/.../update"), 4, "final /..."},
	{withKey("via: github.com/jackc/pgx..."), 4, "final /..."},
	{withKey("via: https://github.com/jackc/pgx"), 4, "no scheme"},
	{withKey("import: github.com/jackc/pgx@v5.0.0"), 4, "no @version"},
	{withKey("import: a.example/x b.example/y"), 4, "one import path"},
}

var otherMistakes = []mistake{
	{withKey("host: 10.0.0.0/33"), 4, "CIDR range"},
	{withKey("host: 10.0.0/8"), 4, "CIDR range"},
	{withKey("host: 10.0.0.0/"), 4, "CIDR range"},
	{withKey("host: 10.0.0.0/8:443"), 4, "with no port"},
	{withKey("host: 10.0.0.300"), 4, "valid IP address"},
	{withKey("host: 2001:db8:::1"), 4, "valid IP address"},
	{withKey("host: a.test:99999"), 4, "1 to 65535"},
	{withKey("from: $A or $B"), 4, "one entry for each origin"},
	{withKey("host: a..test"), 4, "write one name"},
	{withKey("host: a.test,b.test"), 4, "write one name"},
	{withKey("host: file:///etc/hosts"), 4, "write one name"},
	{withKey("in: app.example/app\nhost: !a.test b.test"), 5, "cannot be negated"},
	{withKey("host: a.test\nHOST: b.test"), 5, "already set on line 4"},
	{"allow: []\nallow: []", 2, "already set on line 1"},
	{"allow: []\n---\ndeny: []", 2, "second YAML document"},
	{withEntry("host: a.test") + "   reason: why\ntests: true\n", 5, "not valid YAML"},
	{withEntry("host: a.test") + "\treason: why\n", 5, "indented with a tab"},
	{withEntry("host: a.test\nreason: why: because"), 5, "quote a value"},
	{withEntry("host: a.test\nreason: *why"), 5, "not valid YAML"},
	{withEntry("host: a.test\nreason: \"why") + "tests: true\n", 5, "not valid YAML"},
	{withEntry("host: a.test\nreason: caf\xe9"), 5, "save the file as UTF-8"},
	{withEntry("host: a.test\nreason: \x1b[2J"), 5, "control character U+001B"},
	{strings.Repeat("[", 100_000), 1, "not valid YAML"},
	{"#" + strings.Repeat(" ", maxFileSize), 1, "over 1 MB"},
}

func TestMistakes(t *testing.T) {
	path := filepath.Join(t.TempDir(), ".zerotelemetry.yaml")
	for _, list := range [][]mistake{shapeMistakes, otherMistakes} {
		for _, m := range list {
			if err := os.WriteFile(path, []byte(m.text), 0o666); err != nil {
				t.Fatal(err)
			}
			config, err := Load(path)
			got, ok := errors.AsType[*Error](err)
			if config != nil || !ok || got.Path != path || got.Line != m.line || !strings.Contains(got.Msg, m.want) {
				t.Errorf("%.100q\ngot  %v\nwant line %d: %s", m.text, err, m.line, m.want)
			}
		}
	}
}

func TestErrorText(t *testing.T) {
	if got := (&Error{"a.yaml", 3, "wrong; mend it"}).Error(); got != "a.yaml:3: wrong; mend it" {
		t.Error(got)
	}
}

func FuzzParse(f *testing.F) {
	for _, m := range shapeMistakes {
		f.Add([]byte(m.text))
	}
	for _, text := range goodSamples(f) {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		config, err := parse(content)
		if err != nil {
			if err.Line < 1 || strings.ContainsFunc(err.Msg, unicode.IsControl) {
				t.Fatalf("unfit error %q", err)
			}
			return
		}
		for _, entry := range config.Allow {
			if entry.Reason == "" || strings.ContainsFunc(entry.String()+entry.Reason, unicode.IsControl) {
				t.Fatalf("unfit entry %#v", entry)
			}
		}
		if matched := config.Match(Subject{In: []Place{{}}, Via: []string{""}}); matched != nil {
			t.Fatalf("%v matches a finding of which nothing is known", matched)
		}
	})
}
