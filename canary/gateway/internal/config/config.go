// Package config reads the gateway test's YAML file.
package config

import (
	"errors"
	"fmt"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
	"golang.org/x/net/http/httpguts"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/generate"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/script"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/wire"
	"github.com/zerotelemetry/zerotelemetry/internal/base/yamlfile"
)

// MaxBytes limits a config file and a report template.
const MaxBytes = 1 << 20

// Duties of a gateway.
const (
	Restore  = "restore"
	MaskOnly = "mask-only"
	Block    = "block"
)

// What a fault may expect.
const (
	ExpectAny     = "any"
	ExpectRefusal = "refusal"
	ExpectSuccess = "success"
)

// ReportFiles names the file of each report format.
var ReportFiles = map[string]string{"json": "report.json", "markdown": "report.md", "junit": "junit.xml"}

// A Config is a checked config, with its defaults filled in.
type Config struct {
	BaseURL   string
	Routes    []Route
	Headers   []Header
	Duty      string
	Streaming bool // a gateway that buffers a stream fails
	Seed      *uint64
	Timeouts  Timeouts
	Types     []*generate.Type
	Templates []*script.Template
	TwoPeople *script.Template
	LongReply *script.Template
	Fields    []*script.Template
	Faults    []Fault
	Report    Report
}

// A Route is where the gateway serves a protocol.
type Route struct {
	Name     string // the protocol's, numbered from its second route on
	Protocol *wire.Protocol
	Path     string
	Model    string
	Guessed  bool // no route was listed, so the gateway need not serve it
}

// A Header is sent with every request to the gateway.
type Header struct {
	Name      string
	Value     string
	Variables []string // what the environment contributed to Value
}

// Timeouts bound the waits of a run.
type Timeouts struct{ Request, Command, Startup, Linger time.Duration }

// A Fault is a failure that the user's commands cause and mend.
type Fault struct {
	Name, Before, After, Expect string
	Settle                      time.Duration
}

// Report says which reports are written.
type Report struct {
	Dir            string
	Formats        []string
	Template       string // a path
	TemplateOutput string
}

// Parse reads a config. File names it in errors, and a report template is
// looked for beside it.
func Parse(file string, data []byte) (*Config, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("%s: larger than %d MiB; is it the right file?", file, MaxBytes>>20)
	}
	r := &reader{yamlfile.Reader{Path: file}}
	top := r.Fields(r.Document(string(data)), "the config",
		"target", "seed", "timeouts", "generators", "canary_types", "templates", "faults", "report")
	c := &Config{}
	r.target(c, top["target"])
	if n := top["seed"]; n != nil && !strings.EqualFold(n.Value, "random") {
		c.Seed = new(r.Number(n, "seed", 0, math.MaxUint64))
	}
	c.Timeouts = r.timeouts(top["timeouts"])
	configured := r.generators(top["generators"])
	known := r.withBuiltins(configured, generate.Optional)
	c.Types = r.canaryTypes(top["canary_types"], configured, known)
	r.templates(c, top["templates"], known)
	c.Faults = r.faults(top["faults"])
	c.Report = r.report(top["report"])
	if r.Err() != nil {
		return nil, r.Err()
	}
	return c, nil
}

// ParseURL reads an HTTP URL. Its error does not repeat the address, which may
// hold a password.
func ParseURL(address string) (*url.URL, error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return nil, errors.New("not an HTTP URL; write it like http://127.0.0.1:4000")
	}
	return u, nil
}

func (r *reader) target(c *Config, n *yaml.Node) {
	f := r.Fields(n, "target", "base_url", "routes", "headers", "duty", "streaming")
	if c.BaseURL = strings.TrimSpace(r.Text(f["base_url"], "base_url", "")); c.BaseURL != "" {
		_, err := ParseURL(c.BaseURL)
		r.Check(f["base_url"], "base_url", err)
	}
	c.Duty = r.Choice(f["duty"], "duty", Restore, Restore, MaskOnly, Block)
	c.Streaming = r.Bool(f["streaming"], "streaming", false)
	c.Routes = r.routes(f["routes"])
	if f["headers"] != nil {
		r.Named(f["headers"], "headers", func(_ string, key, value *yaml.Node) {
			c.Headers = append(c.Headers, r.header(key, value))
		})
	}
}

func (r *reader) routes(n *yaml.Node) []Route {
	var routes []Route
	for _, p := range wire.Protocols {
		if n == nil {
			routes = append(routes, Route{p.Name, p, p.Path, p.Model, true})
		}
	}
	count := map[string]int{}
	for _, item := range r.filledList(n, "routes") {
		f := r.Fields(item, "a route", "protocol", "path", "model")
		name := r.protocol(f["protocol"])
		if !r.Require(item, "a route", f, "protocol") {
			break
		}
		p := wire.ByName(name)
		if count[name]++; count[name] > 1 {
			name = fmt.Sprintf("%s-%d", name, count[name])
		}
		path := r.Text(f["path"], "path", p.Path)
		if _, err := url.ParseRequestURI(path); err != nil || path[0] != '/' {
			r.Fail(f["path"], "path must be a URL path that begins with /, such as %s", p.Path)
		}
		routes = append(routes, Route{name, p, path, r.Text(f["model"], "model", p.Model), false})
	}
	return routes
}

func (r *reader) protocol(n *yaml.Node) string {
	var names []string
	for _, p := range wire.Protocols {
		names = append(names, p.Name)
	}
	return r.Choice(n, "protocol", "", names...)
}

var variable = regexp.MustCompile(`\$\{(\w+)\}`)

func (r *reader) header(key, value *yaml.Node) Header {
	h := Header{Name: key.Value}
	if !httpguts.ValidHeaderFieldName(h.Name) {
		r.Fail(key, "a header's name may have only letters, digits and dashes; write Name: value")
	}
	h.Value = variable.ReplaceAllStringFunc(r.Text(value, "header "+h.Name, ""), func(written string) string {
		name := variable.FindStringSubmatch(written)[1]
		text := strings.TrimSpace(os.Getenv(name))
		if text == "" {
			r.Fail(value, "header %s needs the environment variable %s; set it", h.Name, name)
		}
		h.Variables = append(h.Variables, text)
		return text
	})
	if h.Value = strings.TrimSpace(h.Value); !httpguts.ValidHeaderFieldValue(h.Value) {
		r.Fail(value, "the value of header %s has a line break or a control character; keep it on one line", h.Name)
	}
	return h
}

func (r *reader) timeouts(n *yaml.Node) Timeouts {
	f := r.Fields(n, "timeouts", "request", "command", "startup", "linger")
	return Timeouts{
		Request: r.duration(f["request"], "timeouts.request", 15*time.Second, time.Millisecond),
		Command: r.duration(f["command"], "timeouts.command", time.Minute, time.Millisecond),
		Startup: r.duration(f["startup"], "timeouts.startup", 30*time.Second, time.Millisecond),
		Linger:  r.duration(f["linger"], "timeouts.linger", 500*time.Millisecond, 0),
	}
}

func (r *reader) faults(n *yaml.Node) []Fault {
	var faults []Fault
	for _, item := range r.List(n) {
		f := r.Fields(item, "a fault", "name", "before", "after", "expect", "settle_ms")
		if !r.Require(item, "a fault", f, "name", "before") {
			break
		}
		fault := Fault{
			Name:   r.name(f["name"], "the fault's name"),
			Before: strings.TrimSpace(r.Text(f["before"], "before", "")),
			After:  strings.TrimSpace(r.Text(f["after"], "after", "")),
			Expect: r.Choice(f["expect"], "expect", ExpectAny, ExpectAny, ExpectRefusal, ExpectSuccess),
			Settle: time.Duration(r.Number(f["settle_ms"], "settle_ms", 0, uint64(maxDuration.Milliseconds()))) * time.Millisecond,
		}
		if fault.Before == "" {
			r.Fail(f["before"], "before is empty; give the command that causes the fault")
		}
		if slices.ContainsFunc(faults, func(other Fault) bool { return other.Name == fault.Name }) {
			r.Fail(f["name"], "there is already a fault named %s; rename one", fault.Name)
		}
		faults = append(faults, fault)
	}
	return faults
}

func (r *reader) report(n *yaml.Node) Report {
	f := r.Fields(n, "report", "dir", "formats", "template", "template_output")
	report := Report{
		Dir:            r.Text(f["dir"], "dir", "out"),
		Template:       r.Text(f["template"], "template", ""),
		TemplateOutput: r.Text(f["template_output"], "template_output", "report.txt"),
	}
	if report.Dir == "" {
		r.Fail(f["dir"], "dir is empty; write . for the working directory")
	}
	if f["formats"] == nil {
		report.Formats = sortedKeys(ReportFiles)
	}
	for _, item := range r.List(f["formats"]) {
		format := r.Choice(item, "format", "", sortedKeys(ReportFiles)...)
		report.Formats = append(report.Formats, format)
	}
	if report.Template != "" && !filepath.IsAbs(report.Template) {
		report.Template = filepath.Join(filepath.Dir(r.Path), report.Template)
	}
	name := report.TemplateOutput
	if !filepath.IsLocal(name) || name == "." || name != filepath.Base(name) ||
		slices.ContainsFunc(report.Formats, func(format string) bool { return strings.EqualFold(ReportFiles[format], name) }) {
		r.Fail(f["template_output"], "template_output must be a file name of its own, without a directory, such as report.txt")
	}
	return report
}
