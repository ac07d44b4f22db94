package capture

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/zerotelemetry/zerotelemetry/canary/decoy"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/sink"
)

const secret = "k3v9/x2m7+q4w8z5n1b6"

func newRecorder(t *testing.T, values ...decoy.Value) *Recorder {
	mask, err := NewMask(values)
	if err != nil {
		t.Fatal(err)
	}
	r := &Recorder{mask: mask, machine: []fact{{hostName, "db"}, {userName, "root"}, {macAddress, "02:00:00:00:00:02"}}}
	r.Command("/srv/my app", []string{"app", "-v", "sync", "--out=q3 salaries.csv"}, []string{"HOME=/home/ada"})
	return r
}

func record(r *Recorder, body string, encoding ...string) Request {
	r.Add("", sink.Request{URL: "https://root.test/sync", Header: http.Header{"Content-Encoding": encoding}, Body: []byte(body)})
	return r.requests[len(r.requests)-1]
}

func pack(format, text string) string {
	var packed strings.Builder
	var w io.WriteCloser = gzip.NewWriter(&packed)
	switch format {
	case "zlib":
		w = zlib.NewWriter(&packed)
	case "raw":
		w, _ = flate.NewWriter(&packed, flate.BestSpeed)
	}
	io.WriteString(w, text)
	w.Close()
	return packed.String()
}

func b64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func TestContains(t *testing.T) {
	noise := make([]byte, 100_000)
	rand.NewChaCha8([32]byte{}).Read(noise)
	for body, want := range map[string]string{
		`{"host":"DB","user":"root"}`:                  "[host name user name]",
		`{"file":"\/home\/ada\/notes"}`:                "[home directory]",
		"cwd=" + url.QueryEscape("/srv/my app"):        "[working directory]",
		`{"argv":["sync"]}`:                            "[arguments]",
		"opened q3 salaries.csv":                       "[arguments]",
		"data=" + url.QueryEscape(b64(`{"u":"root"}`)): "[user name]",
		b64(pack("gzip", "02:00:00:00:00:02")):         "[MAC address]",
		"\xff\x12\x04root\x1a":                         "[user name]",

		`{"root":1,"sync":true,"mongodb":"async root_cause","v":"-v"}`: "[]",
		"db=1&dir=/home/adam": "[]",
		b64(string(noise)):    "[]",
	} {
		if got := fmt.Sprint(record(newRecorder(t), body).Contains); got != want {
			t.Errorf("%.60q gives away %s, want %s", body, got, want)
		}
	}
}

func TestBodiesAreDecoded(t *testing.T) {
	const text = "the same few words, the same few words"
	whole := pack("gzip", text)
	for encoding, body := range map[string]string{
		"gzip": whole, "": whole, "GZIP": whole[:len(whole)-4], "deflate": pack("zlib", text), "Deflate": pack("raw", text),
		"deflate, gzip": pack("gzip", pack("zlib", text)), "x-gzip": text,
	} {
		if r := record(newRecorder(t), body, encoding); string(r.Body) != text || r.Size != len(body) {
			t.Errorf("%s: %q", encoding, r.Body)
		}
	}
}

func TestStreamsInsideABodyAreDecoded(t *testing.T) {
	const text = `{"user":"root","again":"root","and again":"root"}`
	const frame, part = "\x01\x00\x00\x00\x30", "--b\r\n\r\n%s\r\n--b--"
	for body, want := range map[string]string{
		pack("zlib", text):                                      text,
		fmt.Sprintf(part, pack("gzip", text)):                   fmt.Sprintf(part, text),
		frame + pack("gzip", text) + frame + pack("zlib", text): frame + text + frame + text,
		"root: x^2 + x^3 is no zlib":                            "root: x^2 + x^3 is no zlib",
	} {
		if r := record(newRecorder(t), body); string(r.Body) != want || fmt.Sprint(r.Contains) != "[user name]" || r.Undecoded != "" {
			t.Errorf("%q is shown as %q, and gives away %q", body, r.Body, r.Contains)
		}
	}
}

func TestWhatIsNotDecodedIsNamed(t *testing.T) {
	for want, sent := range map[string]sink.Request{
		"br":     {Header: http.Header{"Content-Encoding": {"br"}}, Body: []byte("\x1bM")},
		"zstd":   {Body: []byte("\x28\xb5\x2f\xfd")},
		"snappy": {Header: http.Header{"Grpc-Encoding": {"snappy"}}, Body: []byte("\x01")},
		"":       {Header: http.Header{"Content-Encoding": {"br"}}},
	} {
		r := newRecorder(t)
		if r.Add("", sent); r.requests[0].Undecoded != want {
			t.Errorf("%q is left, want %q", r.requests[0].Undecoded, want)
		}
	}
}

func TestValuesAreHidden(t *testing.T) {
	for body, want := range map[string]string{
		"a " + secret + " b":                               "a [$KEY] b",
		"k=" + url.QueryEscape(secret):                     "k=[$KEY]",
		"Basic " + b64("me:"+secret):                       "Basic [$KEY, base64]",
		"id " + hex.EncodeToString([]byte(secret)):         "id [$KEY, hex]",
		"starts with " + secret[:14] + "…":                 "starts with [part of $KEY]…",
		fmt.Sprintf("[%q,%q]", secret[:9], secret[9:]):     "[withheld: it holds $KEY",
		"part: " + pack("gzip", strings.Repeat(secret, 9)): "part: [$KEY][$KEY]",
		"\x28\xb5\x2f\xfd compressed":                      "[withheld: its encoding",
		"nothing to hide":                                  "nothing to hide",
	} {
		if got := record(newRecorder(t, decoy.Value{Name: "$KEY", Text: secret}), body).Body; !bytes.HasPrefix(got, []byte(want)) {
			t.Errorf("%q is shown as %q, want %q", body, got, want)
		}
	}
}

func TestPartsAreHiddenInAnyText(t *testing.T) {
	mask := newRecorder(t, decoy.Value{Name: "$KEY", Text: secret}).mask
	if _, base, _ := strings.Cut(secret, "/"); mask.Text(base+": no such file") != "[part of $KEY]: no such file" {
		t.Error(mask.Text(base + ": no such file"))
	}
}

func TestLimits(t *testing.T) {
	r := newRecorder(t)
	long := record(r, pack("gzip", "x"+strings.Repeat("é", MaxBody)+" root"), "gzip")
	if len(long.Body) != MaxBody-1 || !long.Clipped || !utf8.Valid(long.Body) || fmt.Sprint(long.Contains) != "[user name]" {
		t.Errorf("%d bytes were kept, which give away %q", len(long.Body), long.Contains)
	}
	for range MaxRequests + 1 {
		record(r, "short")
	}
	if kept := r.Take(); len(kept) != MaxRequests || !strings.HasPrefix(r.Note(), "2 more requests") {
		t.Errorf("%d were kept: %s", len(kept), r.Note())
	}
}
