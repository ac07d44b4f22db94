package replies

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func load(t *testing.T, content string) (*Script, error) {
	dir := t.TempDir()
	os.WriteFile(filepath.Join(dir, "flags.bin"), []byte("\xff\xfe\x00"), 0o600)
	os.WriteFile(filepath.Join(dir, "replies"), []byte(content), 0o600)
	return Load(filepath.Join(dir, "replies"))
}

func TestPatterns(t *testing.T) {
	u, _ := url.Parse("https://API.vendor.test/v1/log%20in?user=7&v=2")
	for text, want := range map[string]bool{
		"https://api.vendor.test/v1/log%20in": true, "HTTPS://Api.Vendor.test:443/v1/log in": true, "api.vendor.test": true, "*": true,
		"*.vendor.test/v1/*": true, "/v1/*": true, "*/v1/*?v=2": true, "https://api.vendor.test/*?user=*": true, "*://*:*/*?*": true,
		"http://api.vendor.test": false, "api.vendor.test:8443": false, "vendor.test": false, "api.vendor.test/": false,
		"/v1": false, "/V1/*": false, "/v1/*?v=3": false, "api-vendor.test": false,
	} {
		if p, err := parsePattern(text); err != nil || p.matches(u) != want {
			t.Errorf("%s: %v, want %v", text, err, want)
		}
	}
}

func TestReplies(t *testing.T) {
	const asJSON = `200 application/json {"z":1.50,"a":[true,null,"007"]}`
	for content, want := range map[string]string{
		"- url: /a\n  body: {z: 1.50, a: [True, ~, '007']}":                                                     asJSON,
		"\ufeff{\"Replies\": [\r\n\t{\"URL\": \"/a\", \"body\": {\"z\": 1.50, \"a\": [true, null, \"007\"]}}]}": asJSON,
		`{"url": "\/a", "body": "\ud83d\ude00\u00a0\""}`:                                                        "200 text/plain; charset=utf-8 \U0001f600\u00a0\"",
		"url: /a\nstatus: 204": "204  ",
		"- {url: /a, method: put, body: no}\n- {url: /a, method: get, body: yes}\n- {url: /a}": "200 text/plain; charset=utf-8 yes",
		"- {url: /a, file: flags.bin, headers: {content-type: a/b, Content-Length: 9}}":        "200 a/b \xff\xfe\x00",

		"":                                    ":1: there is no reply",
		"- method: GET":                       ":1: a reply needs url",
		"- url: /a\n  staus: 200":             `:2: unknown key "staus" in a reply; did you mean "status"?`,
		"- url: /a\n  status: 99":             ":2: status must be a whole number from 200 to 599",
		"- url: GET https://a.test":           "bad url",
		"- url: ftp://a.test":                 "http and https",
		"- {url: /a, method: GET POST}":       "bad method",
		"- {url: /a, file: absent}":           "absent",
		"- {url: /a, file: a, body: b}":       "not both",
		`- {url: /a, headers: {x: "a\nb"}}`:   "bad header",
		"- {url: /a, body: &loop {a: *loop}}": "too deep",
		strings.Repeat("- url: /a\n", 1001):   "at most 1000",
	} {
		s, err := load(t, content)
		got := fmt.Sprint(err)
		if err == nil {
			reply, _ := s.Answer("GET", &url.URL{Scheme: "https", Host: "a.test", Path: "/a"})
			got = fmt.Sprintf("%d %s %s%s", reply.Status, reply.Header.Get("Content-Type"), reply.Body, reply.Header.Get("Content-Length"))
		}
		if got != want && (err == nil || !strings.Contains(got, want)) {
			t.Errorf("%.70q: got %q, want %q", content, got, want)
		}
	}
}
