package gatecmd

import (
	"cmp"
	"fmt"
	"io"
	"net"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/base/distinct"
	"github.com/zerotelemetry/zerotelemetry/internal/static/attempts"
	"github.com/zerotelemetry/zerotelemetry/internal/static/origin"
	"github.com/zerotelemetry/zerotelemetry/internal/static/report"
)

// A topic is what explain is asked about: a line, or a host or an origin.
type topic struct {
	text       string
	file       string
	line       int
	host, port string
}

var fileAndLine = regexp.MustCompile(`^(.+\.go):([1-9]\d{0,8})(?::\d+)?:?$`)

// parseTopic returns false for what can only be an import path.
func parseTopic(text string) (topic, bool) {
	t := topic{text: text, host: strings.Trim(text, "[]")}
	if match := fileAndLine.FindStringSubmatch(text); match != nil {
		t.file = match[1]
		t.line, _ = strconv.Atoi(match[2])
		return t, true
	}
	if u, err := url.Parse(text); err == nil && u.Host != "" {
		t.host, t.port = u.Hostname(), u.Port()
		return t, t.host != "pkg.go.dev"
	}
	if host, port, err := net.SplitHostPort(text); err == nil {
		t.host, t.port = host, port
	}
	return t, !strings.Contains(text, "/") || strings.Contains(text, " ") && origin.Parse(text).Name != ""
}

func (j *job) explainSends(t topic) error {
	a, err := j.analyse()
	if err != nil {
		return fmt.Errorf("%s is not in the SDK catalogue, and the code could not be searched for it: %w", t.text, err)
	}
	if built := a.about.Binary; built != nil && built.Source == "" {
		return fmt.Errorf("routes need the source of %s; name it with -C", j.binary)
	}
	sends, imports := t.find(a, func(file string) bool { return file == from(a.dir, filepath.Clean(t.file)) })
	if len(sends)+len(imports) == 0 && t.file != "" {
		// Reports name a dependency's file by its end.
		sends, imports = t.find(a, func(file string) bool {
			return strings.HasSuffix(strings.ToLower(strings.ReplaceAll(filepath.ToSlash(file), "!", "")), "/"+strings.ToLower(filepath.ToSlash(t.file)))
		})
	}
	if len(sends)+len(imports) == 0 {
		return t.notFound(a)
	}
	r := j.report(a)
	r.Color = wantsColor(j.stdout)
	_, err = io.WriteString(j.stdout, r.Explain(sends, imports))
	return err
}

func (t topic) find(a analysis, isFile func(string) bool) (sends []gate.Send, imports []gate.Finding) {
	isLine := func(p gate.Position) bool { return t.line > 0 && p.Line == t.line && isFile(p.File) }
	onLine := func(s gate.Step) bool { return isLine(s.Position) }
	passes := func(f gate.Finding) bool {
		return slices.ContainsFunc(f.Chain, onLine) || t.line > 0 && f.Start.Line <= t.line && t.line <= max(f.Start.Line, f.End.Line) && isFile(f.Start.File)
	}
	leads := func(trigger gate.Trigger) bool {
		return isLine(trigger.Position) || slices.ContainsFunc(trigger.Route, onLine) ||
			slices.ContainsFunc(trigger.Switches, func(s gate.Switch) bool { return isLine(s.Position) })
	}
	for _, s := range a.Sends {
		if t.names(s) || slices.ContainsFunc(s.Findings, passes) || slices.ContainsFunc(s.Triggers, leads) {
			// Of many triggers, show first those that pass through the line.
			others := slices.DeleteFunc(slices.Clone(s.Triggers), leads)
			s.Triggers = append(slices.DeleteFunc(slices.Clone(s.Triggers), func(t gate.Trigger) bool { return !leads(t) }), others...)
			sends = append(sends, s)
		}
	}
	for _, f := range slices.Concat(a.Findings, a.Allowed) {
		if f.Kind == gate.TelemetryImport && passes(f) {
			imports = append(imports, f)
		}
	}
	return sends, imports
}

func (t topic) names(s gate.Send) bool {
	if s.Host != "" {
		return attempts.SameHost(s.Host, t.host) && (t.port == "" || s.Port == "" || t.port == s.Port)
	}
	wording := strings.TrimPrefix(t.text, "a host from ")
	if wording == "a host that it computes" {
		wording = origin.Parse("").String()
	}
	return wording == report.Destination(s) || slices.ContainsFunc(s.Origins, func(given string) bool {
		o := origin.Parse(given)
		return wording == given || wording == o.Name || wording == origin.Stable(o).String()
	})
}

func (t topic) notFound(a analysis) error {
	if t.file != "" {
		return fmt.Errorf(`no send passes through %s:%d; "zerotelemetry inventory -show traces" gives the lines of each`, t.file, t.line)
	}
	var hosts []string
	for _, s := range a.Sends {
		if s.Host != "" {
			hosts = distinct.Append(hosts, s.Host)
		}
	}
	return fmt.Errorf("no send names %s, and it is not in the SDK catalogue\nthe code names %s; \"zerotelemetry inventory\" also lists the destinations that are unproven",
		t.text, cmp.Or(report.Some(hosts), "no host"))
}
