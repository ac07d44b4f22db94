package replies

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/net/http/httpguts"

	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/base/files"
	"github.com/zerotelemetry/zerotelemetry/internal/base/yamlfile"
)

const (
	maxFile   = 4 << 20
	maxBodies = 64 << 20
	maxRules  = 1000
	maxDepth  = 100
)

// framing headers are the sink's to write.
var framing = []string{"Content-Length", "Transfer-Encoding", "Connection", "Keep-Alive"}

type reader struct {
	yamlfile.Reader
	room int // for bodies
}

// Load reads a file of YAML or JSON: a list of replies, alone or under the key replies.
func Load(path string) (*Script, error) {
	text, err := files.ReadFile(path, maxFile)
	if errors.Is(err, files.ErrTooLarge) {
		return nil, fmt.Errorf("%s: a replies file is at most %d MiB; give a large body with the key file", path, maxFile>>20)
	} else if err != nil {
		return nil, fmt.Errorf("read the replies: %w", err)
	}
	r := &reader{Reader: yamlfile.Reader{Path: path}, room: maxBodies}
	list := r.Document(asYAML(text))
	if list != nil && list.Kind == yaml.MappingNode && !hasKey(list, "url") {
		list = r.Fields(list, "", "replies")["replies"]
	}
	s := &Script{path: path}
	for i, item := range r.List(list) {
		if i == maxRules {
			r.Fail(item, "a file holds at most %d replies; use * in a url", maxRules)
			break
		}
		s.rules = append(s.rules, r.rule(item))
	}
	if len(s.rules) == 0 {
		r.Fail(list, "there is no reply; start one with \"- url: https://api.vendor.test/login\"")
	}
	return s, r.Err()
}

// asYAML spells the strings of a JSON file anew, since YAML has no surrogate pairs.
func asYAML(text []byte) string {
	if !json.Valid(text) {
		return string(text)
	}
	return regexp.MustCompile(`"([^"\\]|\\.)*"`).ReplaceAllStringFunc(string(text), func(quoted string) string {
		var value string
		_ = json.Unmarshal([]byte(quoted), &value)
		return strconv.QuoteToASCII(value)
	})
}

func hasKey(mapping *yaml.Node, key string) bool {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if strings.EqualFold(pair[0].Value, key) {
			return true
		}
	}
	return false
}

func (r *reader) rule(n *yaml.Node) *rule {
	fields := r.Fields(n, "a reply", "method", "url", "status", "headers", "body", "file")
	found := &rule{line: n.Line}
	if !r.Require(n, "a reply", fields, "url") {
		return found
	}
	found.method = strings.ToUpper(strings.TrimSpace(r.Text(fields["method"], "method", "")))
	if found.method == "*" {
		found.method = ""
	} else if strings.Trim(found.method, "ABCDEFGHIJKLMNOPQRSTUVWXYZ-") != "" {
		r.Fail(fields["method"], "bad method %s; write one, such as POST, or leave it out to match any", display.Quote(found.method))
	}
	found.written = strings.TrimSpace(r.Text(fields["url"], "url", ""))
	var err error
	found.pattern, err = parsePattern(found.written)
	r.Check(fields["url"], "bad url "+display.Quote(found.written), err)

	reply := &found.reply
	reply.Status, reply.Header = int(r.Number(fields["status"], "status", http.StatusOK, 599)), r.headers(fields["headers"])
	reply.Body = r.body(fields["body"], fields["file"])
	if r.room -= len(reply.Body); r.room < 0 {
		r.Fail(n, "the bodies come to more than %d MiB; shorten them", maxBodies>>20)
	}
	if reply.Header["Content-Type"] == nil && json.Valid(reply.Body) {
		reply.Header.Set("Content-Type", "application/json")
	} else if reply.Header["Content-Type"] == nil && len(reply.Body) > 0 {
		reply.Header.Set("Content-Type", http.DetectContentType(reply.Body))
	}
	return found
}

func (r *reader) headers(n *yaml.Node) http.Header {
	header := http.Header{}
	r.Named(n, "headers", func(name string, key, values *yaml.Node) {
		for _, item := range r.List(values) {
			value := strings.TrimSpace(r.Text(item, "a header", ""))
			if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
				r.Fail(key, "bad header %s; write NAME: VALUE, with no space in the name and the value on one line", display.Quote(key.Value))
			}
			header.Add(name, value)
		}
	})
	for _, name := range framing {
		delete(header, name)
	}
	return header
}

func (r *reader) body(body, file *yaml.Node) []byte {
	switch {
	case body != nil && file != nil:
		r.Fail(file, "a reply has a body or a file, not both; remove one")
	case file != nil:
		content, err := r.readFile(r.Text(file, "file", ""))
		r.Check(file, "file", err)
		return content
	case body == nil:
	case body.Kind == yaml.ScalarNode:
		return []byte(body.Value)
	default:
		return r.appendJSON(nil, body, 0)
	}
	return nil
}

// readFile returns a body byte for byte, since it need not be text.
func (r *reader) readFile(name string) ([]byte, error) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(filepath.Dir(r.Path), name)
	}
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, int64(r.room)+1))
}

// appendJSON keeps the order of keys, and the digits of numbers.
func (r *reader) appendJSON(out []byte, n *yaml.Node, depth int) []byte {
	quote := func(text string) {
		quoted, _ := json.Marshal(text)
		out = append(out, quoted...)
	}
	if depth > maxDepth || len(out) > r.room {
		r.Fail(n, "the body is too large or too deep; give it with the key file")
		return out
	}
	switch tag := n.ShortTag(); {
	case n.Kind == yaml.MappingNode:
		out = append(out, '{')
		r.Pairs(n, "body", func(key, value *yaml.Node) {
			quote(r.Text(key, "a key", ""))
			out = append(r.appendJSON(append(out, ':'), value, depth+1), ',')
		})
		return append(withoutComma(out), '}')
	case n.Kind == yaml.SequenceNode:
		out = append(out, '[')
		for _, item := range r.List(n) {
			out = append(r.appendJSON(out, item, depth+1), ',')
		}
		return append(withoutComma(out), ']')
	case tag == "!!null":
		return append(out, "null"...)
	case tag == "!!bool":
		return append(out, strings.ToLower(n.Value)...)
	case (tag == "!!int" || tag == "!!float") && json.Valid([]byte(n.Value)):
		return append(out, n.Value...)
	}
	quote(n.Value)
	return out
}

func withoutComma(out []byte) []byte {
	if last := len(out) - 1; out[last] == ',' {
		return out[:last]
	}
	return out
}
