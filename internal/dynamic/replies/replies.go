// Package replies reads the file that scripts the sink's answers.
package replies

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/sink"
)

// A Script is safe for concurrent use.
type Script struct {
	path  string
	rules []*rule
}

type rule struct {
	line    int
	method  string // "" for any
	written string // the url key
	pattern pattern
	reply   sink.Reply
	used    atomic.Bool
}

// Answer returns the reply of the first rule that matches a request.
func (s *Script) Answer(method string, u *url.URL) (sink.Reply, bool) {
	for _, r := range s.rules {
		if (r.method == "" || strings.EqualFold(r.method, method)) && r.pattern.matches(u) {
			r.used.Store(true)
			return r.reply, true
		}
	}
	return sink.Reply{}, false
}

// UnusedMark is in each note of Script.Unused.
const UnusedMark = "no request matched"

// Unused describes the rules that answered nothing: the program may not have
// got as far as its user thinks.
func (s *Script) Unused() (notes []string) {
	for _, r := range s.rules {
		if !r.used.Load() {
			notes = append(notes, fmt.Sprintf("%s:%d: %s %s", s.path, r.line, UnusedMark, strings.TrimSpace(r.method+" "+r.written)))
		}
	}
	return notes
}

// A pattern is a URL with wildcards. A part that it leaves out matches anything.
type pattern struct {
	scheme, port string
	host, path   *regexp.Regexp
	query        map[string]*regexp.Regexp
}

var defaultPorts = map[string]string{"http": "80", "https": "443"}

func parsePattern(text string) (p pattern, err error) {
	text, _, _ = strings.Cut(text, "#")
	text, query, _ := strings.Cut(text, "?")
	if scheme, rest, ok := strings.Cut(text, "://"); ok {
		if p.scheme, text = strings.ToLower(scheme), rest; p.scheme == "*" {
			p.scheme = ""
		} else if p.port = defaultPorts[p.scheme]; p.port == "" {
			return p, fmt.Errorf("the sink answers http and https, not %s", scheme)
		}
	}
	host, path, hasPath := strings.Cut(text, "/")
	if strings.ContainsAny(host, " \t@") || host == "" && !hasPath {
		return p, errors.New("write it as https://api.vendor.test/v1/login, and the method under the key method")
	}
	if i := strings.LastIndexByte(host, ':'); i > strings.LastIndexByte(host, ']') {
		if host, p.port = host[:i], host[i+1:]; p.port == "*" {
			p.port = ""
		} else if strings.Trim(p.port, "0123456789") != "" {
			return p, fmt.Errorf("%q is not a port", p.port)
		}
	}
	if host != "" {
		p.host = glob(strings.ToLower(strings.Trim(host, "[]")))
	}
	if plain, err := url.PathUnescape(path); err == nil {
		path = plain
	}
	if hasPath {
		p.path = glob("/" + path)
	}
	values, err := url.ParseQuery(strings.TrimSuffix(query, "&*"))
	p.query = map[string]*regexp.Regexp{}
	for name := range values {
		if name != "*" {
			p.query[name] = glob(values.Get(name))
		}
	}
	return p, err
}

func glob(text string) *regexp.Regexp {
	return regexp.MustCompile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(text, "\ufffd")), `\*`, ".*") + "$")
}

func (p pattern) matches(u *url.URL) bool {
	port, path := u.Port(), u.Path
	if port == "" {
		port = defaultPorts[u.Scheme]
	}
	if path == "" {
		path = "/"
	}
	for name, value := range p.query {
		if !slices.ContainsFunc(u.Query()[name], value.MatchString) {
			return false
		}
	}
	return (p.scheme == "" || p.scheme == u.Scheme) && (p.port == "" || p.port == port) &&
		(p.host == nil || p.host.MatchString(strings.TrimSuffix(strings.ToLower(u.Hostname()), "."))) &&
		(p.path == nil || p.path.MatchString(path))
}
