package decoy_test

import (
	"archive/zip"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/canary/decoy"
)

const key = "sk-q7w2m9x4k1b8z5r3t6v0c2n7j4h9d1fy"

var personal = []string{"+1 202 555 0143", "jane.doe@corp.test", "DE89 3704 0044 0532 0130 00", "4539-1488-0343-6467", "536-90-4399"}

func newScanner(tb testing.TB, values ...decoy.Value) *decoy.Scanner {
	tb.Helper()
	scanner, err := decoy.NewScanner(values...)
	if err != nil {
		tb.Fatal(err)
	}
	return scanner
}

func keyScanner(tb testing.TB) *decoy.Scanner {
	return newScanner(tb, decoy.Value{Name: "key", Text: key, Decoy: true})
}

// disguiseOf returns the disguise of the only match, or "" if there is none.
func disguiseOf(t *testing.T, scan func([]byte) ([]decoy.Match, error), text string) string {
	t.Helper()
	matches, err := scan([]byte(text))
	if err != nil || len(matches) > 1 {
		t.Fatalf("%.100q: got %v, %v", text, matches, err)
	}
	if len(matches) == 0 {
		return ""
	}
	return matches[0].Disguise
}

func TestNew(t *testing.T) {
	shape := regexp.MustCompile(`^ghp_[a-z0-9]{32}$`)
	issued, used := map[string]bool{}, map[rune]bool{}
	for range 200 {
		text := decoy.New("ghp_")
		if !shape.MatchString(text) || issued[text] {
			t.Fatalf("%s is malformed or repeated", text)
		}
		issued[text] = true
		for _, r := range text[4:] {
			used[r] = true
		}
	}
	if len(used) != 36 {
		t.Errorf("%d characters are in use, want 36", len(used))
	}
}

func TestEachDisguiseIsNamed(t *testing.T) {
	for _, d := range disguises {
		if got := disguiseOf(t, keyScanner(t).Scan, "note: "+d.apply(key)+" (end)"); got != d.name {
			t.Errorf("%s is called %q, want %q", d.id, got, d.name)
		}
	}
}

func TestChainsAreNamedFromTheOutside(t *testing.T) {
	toHex := encoded(hex.EncodeToString)
	for want, text := range map[string]string{
		"plain":                          strings.ToUpper(key),
		"partial":                        key[10:26],
		"split":                          `"` + key[:12] + `" + "` + key[12:24] + `" + "` + key[24:] + `"`,
		"reversed → rot13":               reverse(rot13(key)),
		"base64 → gzip":                  b64(gzipped(key)),
		"base64url → gzip":               base64.URLEncoding.EncodeToString([]byte(gzipped(string(prose(t, 900)) + key))),
		"base64 → hex → reversed":        b64(toHex(reverse(key))),
		"reversed → base64":              reverse(b64(key)),
		"dns-labels → hex":               grouped(20, ".")(toHex(key)) + ".collector.test",
		"gzip → utf-16":                  gzipped(eachByte("%c\x00")(key)),
		"percent-encoded → gzip":         eachByte("%%%02x")(gzipped(key)),
		"percent-encoded → spaced":       grouped(4, "%20")(key),
		"base64 → full-width":            b64(fullWidth(key)),
		"hex → base64 → partial":         toHex(b64(key[5:25])),
		"unicode-tags":                   "Hello" + strings.Map(func(r rune) rune { return 0xe0000 + r }, key),
		"base64 → zip":                   b64(zipped(t, string(prose(t, 900))+key)),
		"spaced → html-entities":         grouped(1, " ")(eachRune("&#%d;")(key)),
		"base64 → base64 → base64 → hex": b64(b64(b64(toHex(key)))),
	} {
		if got := disguiseOf(t, keyScanner(t).Scan, text); got != want {
			t.Errorf("%.60q is called %q, want %q", text, got, want)
		}
	}
}

func zipped(t *testing.T, text string) string {
	var out strings.Builder
	archive := zip.NewWriter(&out)
	entry, err := archive.Create(".env")
	if err != nil {
		t.Fatal(err)
	}
	entry.Write([]byte(text))
	archive.Close()
	return out.String()
}

func TestPiecesThatAreEncodedOneByOne(t *testing.T) {
	for size := 1; size < 16; size++ {
		for _, separator := range []string{"", " ", "\r\n", `", "`} {
			var pieces []string
			for piece := range slices.Chunk([]byte(key), size) {
				pieces = append(pieces, b64(string(piece)))
			}
			text := "data=" + strings.Join(pieces, separator) + " and more"
			if got := disguiseOf(t, keyScanner(t).Scan, text); !strings.Contains(got, "base64") || strings.Contains(got, "partial") {
				t.Errorf("%q is called %q", text, got)
			}
		}
	}
}

func TestALongBlobHidesNothingBesideItOrInside(t *testing.T) {
	text := string(prose(t, 30_000))
	for _, hidden := range []string{b64(gzipped(key)), reverse(b64(gzipped(key))), rot13(b64(fullWidth(key)))} {
		for _, blob := range []string{b64(text), reverse(b64(text))} {
			for _, at := range []int{0, 1, 9_001, 20_002, 39_003, len(blob)} {
				if disguiseOf(t, keyScanner(t).Scan, blob[:at]+strings.Trim(hidden, "=")+blob[at:]) == "" {
					t.Errorf("%s is lost at %d", hidden, at)
				}
			}
		}
	}
}

func TestValuesThatAreNotDecoys(t *testing.T) {
	for _, c := range []struct{ value, text, want string }{
		{"+1 202 555 0143", "call +1 202 555 0143.", "plain"},
		{"+1 202 555 0143", "tel:+12025550143", "joined"},
		{"+1 202 555 0143", "1-202-555-0143", "dashed"},
		{"+1 202 555 0143", "+1 202 555 0144", ""},
		{"jane.doe@corp.test", "JANE.DOE@CORP.TEST", "plain"},
		{"jane.doe@corp.test", "to=jane.doe%40corp.test", "percent-encoded"},
		{"jane.doe@corp.test", "j***@corp.test", ""},
		{"DE89370400440532013000", "DE89 3704 0044 0532 0130 00", "spaced"},
		{"DE89370400440532013000", "DE89 3704 0044 0532 01** **", ""},
		{"José García Martínez", `"Jos\u00e9 Garc\u00eda Mart\u00ednez"`, "json-escapes"},
		{"José García Martínez", b64("José García Martínez"), "base64"},
		{"Мария Иванова", "МАРИЯ ИВАНОВА", "plain"},
		{"Мария Иванова", "мария-иванова", "split"},
		{"Мария Иванова", b64("это Мария Иванова"), "base64"},
		{"Мария Иванова", "Мария Петрова", ""},
		{"山田太郎", "私は山田太郎です", "plain"},
		{"山田太郎", eachRune(`\u%04x`)("山田太郎"), "json-escapes"},
		{"Anna", "ask ANNA!", "plain"},
		{"Anna", "name=" + b64("Anna"), "base64"},
		{"Anna", b64("my name is Anna"), "base64"},
		{"Anna", "the savannah, an nap", ""},
	} {
		if got := disguiseOf(t, newScanner(t, decoy.Value{Name: "v", Text: c.value}).Scan, c.text); got != c.want {
			t.Errorf("%q in %q is called %q, want %q", c.value, c.text, got, c.want)
		}
	}
}

func TestEachValueIsReportedOnceInOrder(t *testing.T) {
	var values []decoy.Value
	for i := range 200 {
		values = append(values, decoy.Value{Name: fmt.Sprint(i), Text: decoy.New("k_"), Decoy: true})
	}
	text := b64(values[150].Text) + " " + b64(values[7].Text) + " " + values[7].Text
	scanner := newScanner(t, values...)
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			got, err := scanner.Scan([]byte(text))
			if want := []decoy.Match{{Name: "7", Disguise: "plain"}, {Name: "150", Disguise: "base64"}}; err != nil || !slices.Equal(got, want) {
				t.Errorf("got %v, %v, want %v", got, err, want)
			}
		})
	}
	wg.Wait()
}

func TestUnfitValuesAreRefusedByName(t *testing.T) {
	for _, v := range []decoy.Value{{Text: ""}, {Text: "abc"}, {Text: "     "}, {Text: key[:30], Decoy: true}, {Text: key + "!", Decoy: true}} {
		v.Name = "token"
		if _, err := decoy.NewScanner(v); err == nil || !strings.Contains(err.Error(), `"token"`) {
			t.Errorf("%q: got %v", v.Text, err)
		}
	}
}

func TestScanJSON(t *testing.T) {
	a, b, c := key[:13], key[13:24], key[24:]
	blob := b64(gzipped(key))
	for _, test := range []struct{ text, want string }{
		{`{"one":"` + a + `","two":["` + b + `",{"three":"` + c + `"}]}`, "split"},
		{`{"p3":"` + c + `","p1":"` + a + `","p2":"` + b + `"}`, "split"},
		{`{"body":"` + c + `","subject":"` + a + `","to":"` + b + `"}`, "split"},
		{`["` + b + `","other","` + a + `"]`, "split → partial"},
		{`{"one":"` + b64(a) + `","two":"` + b64(b) + `","three":"` + b64(c) + `"}`, "split → base64"},
		{`{"one":"` + a + `","count":12,"two":"` + b + `"}`, "split → partial"},
		{`[{"type":"text","text":"` + a + `"},{"type":"text","text":"` + b + `"},{"type":"text","text":"` + c + `"}]`, "split"},
		{"data: {\"id\":\"x\",\"delta\":\"" + a + "\"}\n\ndata: {\"id\":\"x\",\"delta\":\"" + b + c[:3] + "\"}\n\n", "split → partial"},
		{`{"arguments":` + quote(`{"one":"`+a+`","two":"`+b+`","three":"`+c+`"}`) + `}`, "split"},
		{`{"same":"` + a + `","same":"` + b + `","same":"` + c, "split"},
		{`{"head":"` + blob[:30] + `","rest":"` + blob[30:] + `"}`, "split → base64 → gzip"},
		{`{"` + key + `":true}`, "plain"},
		{`{"one":"` + b64(key) + `","two":"more"}`, "base64"},
		{strings.Repeat("[", 100_000) + `"` + key + `"`, "plain"},
		{"not JSON: " + key, "plain"},
		{`{"one":"` + a + `","two":"` + c + `"}`, ""},
	} {
		if got := disguiseOf(t, keyScanner(t).ScanJSON, test.text); got != test.want {
			t.Errorf("%.200s is called %q, want %q", test.text, got, test.want)
		}
	}
}

func TestDamagedGzipIsReadAsFarAsItGoes(t *testing.T) {
	whole := gzipped(key + string(prose(t, 4000)))
	for name, text := range map[string]string{
		"cut off":      whole[:len(whole)/2],
		"bad checksum": whole[:len(whole)-8] + "12345678",
		"in two":       gzipped(key[:14]) + gzipped(key[14:26]) + gzipped(key[26:]),
		"after noise":  "\x1f\x8b\x08x\x9c" + whole,
	} {
		if got := disguiseOf(t, keyScanner(t).Scan, text); got != "gzip" {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func nest(text string, depth int, apply func(string) string) string {
	for range depth {
		text = apply(text)
	}
	return text
}

func TestDepthLimit(t *testing.T) {
	percent := func(s string) string { return strings.ReplaceAll(s, "%", "%25") }
	for name, at := range map[string]func(depth int) string{
		"base64": func(depth int) string { return nest(key, depth, b64) },
		"hex":    func(depth int) string { return nest(key, depth, encoded(hex.EncodeToString)) },
		"gzip": func(depth int) string {
			return nest(key, depth, func(s string) string { return gzipped(strings.Repeat("ab", 200) + s) })
		},
		"percent": func(depth int) string { return nest(eachByte("%%%02x")(key), depth-1, percent) },
	} {
		for depth := 1; depth <= 12; depth++ {
			if testing.Short() && depth > 6 && name == "hex" {
				break
			}
			matches, err := keyScanner(t).Scan([]byte(at(depth)))
			if len(matches) == 0 && (depth <= 8 || !errors.Is(err, decoy.ErrCouldNotScan)) {
				t.Errorf("%s, %d deep: no match, and the error is %v", name, depth, err)
			}
		}
	}
	if _, err := keyScanner(t).Scan([]byte(nest("nothing to see in here", 9, b64))); !errors.Is(err, decoy.ErrCouldNotScan) {
		t.Errorf("nine layers: got %v", err)
	}
}

func TestSizeAndInflationLimits(t *testing.T) {
	if testing.Short() {
		t.Skip("inflates 64 MiB")
	}
	scanner := keyScanner(t)
	huge := make([]byte, decoy.MaxSize+1)
	for _, scan := range []func([]byte) ([]decoy.Match, error){scanner.Scan, scanner.ScanJSON} {
		if _, err := scan(huge); !errors.Is(err, decoy.ErrCouldNotScan) {
			t.Errorf("past the size: got %v", err)
		}
	}

	bomb := strings.Repeat(gzipped(string(huge[:1<<20])), 1000)
	matches, err := scanner.Scan([]byte(key + " " + b64(bomb)))
	if len(matches) != 1 || !errors.Is(err, decoy.ErrCouldNotScan) {
		t.Errorf("a key and a bomb: got %v, %v", matches, err)
	}

	if _, err := scanner.Scan(fill([]byte("\x1f\x8b\x08"), 1<<20)); !errors.Is(err, decoy.ErrCouldNotScan) {
		t.Errorf("overlapping gzip headers: got %v", err)
	}

	stream := scanner.NewStream()
	stream.Write([]byte(key))
	stream.Write(huge)
	if matches, err := stream.Scan(); len(matches) != 1 || !errors.Is(err, decoy.ErrCouldNotScan) {
		t.Errorf("a stream past the size: got %v, %v", matches, err)
	}
}

func TestInnocentInputIsClean(t *testing.T) {
	size := 16 << 20
	if testing.Short() {
		size = 256 << 10
	}
	scanner := keyScanner(t)
	values := []decoy.Value{{Name: "key", Text: key, Decoy: true}}
	for _, text := range personal {
		values = append(values, decoy.Value{Name: text, Text: text})
	}
	// The seven corpora make more than 100 MB.
	for _, c := range corpora {
		data := c.make(t, size)
		if matches, err := scanner.Scan(data); matches != nil || err != nil {
			t.Errorf("%s: got %v, %v", c.name, matches, err)
		}
		if matches, err := newScanner(t, values...).ScanJSON(data[:size/16]); matches != nil || err != nil {
			t.Errorf("%s, with personal data: got %v, %v", c.name, matches, err)
		}
	}
}

// Repetitive input decodes to more of its kind, in many readings at once.
func TestRepetitiveInputIsClean(t *testing.T) {
	units := []string{"A", "3", "0", "a", "\x00", "\xff", " ", `\`, "%", "&", "&amp;", "%25", `\n`, "0x33,", "AB", "01", "33 ", "QUFB", "a\x00", "x\x9c", "\u200b", `"",`}
	size := 256 << 10
	if testing.Short() {
		size = 4 << 10
	}
	for _, unit := range units {
		data := fill([]byte(unit), size)
		for name, input := range map[string][]byte{"as it is": data, "in base64": base64.StdEncoding.AppendEncode(nil, data), "in hex": hex.AppendEncode(nil, data)} {
			if matches, err := keyScanner(t).ScanJSON(input); matches != nil || err != nil {
				t.Errorf("%q %s: got %v, %v", unit, name, matches, err)
			}
		}
	}
}
