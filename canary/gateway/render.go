package gateway

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/config"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/base/distinct"
	"github.com/zerotelemetry/zerotelemetry/internal/base/files"
)

// WriteFiles writes the reports that the config asks for into dir or, if that
// is empty, into the config's report.dir. It returns the paths that it wrote.
func (r *Report) WriteFiles(dir string) ([]string, error) {
	c := orDefault(r.config)
	dir = cmp.Or(dir, c.settings.Report.Dir)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fmt.Errorf("cannot write the reports: %w", err)
	}
	var (
		paths []string
		errs  []error
	)
	write := func(name string, render func(*bytes.Buffer) error) {
		var text bytes.Buffer
		path := filepath.Join(dir, name)
		err := render(&text)
		if err == nil {
			err = files.Write(path, text.Bytes())
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("cannot write %s: %w", name, err))
			return
		}
		paths = append(paths, path)
	}
	renderers := map[string]func(*bytes.Buffer) error{"json": r.json, "markdown": r.markdown, "junit": r.junit}
	for _, format := range c.settings.Report.Formats {
		write(config.ReportFiles[format], renderers[format])
	}
	if c.template != nil {
		write(c.settings.Report.TemplateOutput, func(out *bytes.Buffer) error { return c.template.Execute(out, r) })
	}
	return paths, errors.Join(errs...)
}

func (r *Report) json(out *bytes.Buffer) error {
	enc := json.NewEncoder(out)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	return enc.Encode(r)
}

// A group is findings that probably have one cause.
type group struct {
	Finding // the first
	cases   []string
	types   []string
	places  []string // of a leak or a stored value
}

func (r *Report) groups(key func(Finding) string) []*group {
	var groups []*group
	byKey := map[string]*group{}
	for _, f := range r.Findings {
		g := byKey[key(f)]
		if g == nil {
			g = &group{Finding: f}
			groups, byKey[key(f)] = append(groups, g), g
		}
		g.cases = distinct.Append(g.cases, f.Case)
		if f.Kind == Leak || f.Kind == Stored {
			g.places = distinct.Append(g.places, place(f.Where))
		}
		if f.Type != "" {
			g.types = distinct.Append(g.types, f.Type)
		}
	}
	return groups
}

func (g *group) extent() string {
	if len(g.types) == 0 {
		return display.Count(len(g.cases), "case")
	}
	return display.Count(len(g.cases), "case") + ", with " + strings.Join(g.types, ", ")
}

// placeDetail is all of a finding's place but its file, or its top field in a body.
var placeDetail = regexp.MustCompile(`^the body, at ([^.\[ ]+).*|^the file (.*?)(?:, line \d+)?$`)

func place(where string) string { return placeDetail.ReplaceAllString(where, "$1$2") }

const maxPlaces = 16

// details adds what the group's other findings have to say.
func (g *group) details(requestSize int) [][2]string {
	details := g.Finding.details(requestSize)
	if len(g.places) > 1 {
		others := g.places[1:]
		text := strings.Join(others[:min(len(others), maxPlaces)], ", ")
		if len(others) > maxPlaces {
			text += fmt.Sprintf(" and %d more", len(others)-maxPlaces)
		}
		details = append(details, [2]string{"also", text})
	}
	return append(details, [2]string{"in all", g.extent()})
}

// details returns a finding's labelled facts.
func (f Finding) details(requestSize int) [][2]string {
	details := [][2]string{{"case", f.Case}, {"where", f.Where}}
	if f.Want != "" || f.Got != "" {
		details = append(details, [2]string{"want", f.Want}, [2]string{"got", f.Got})
	}
	if f.Request != "" && requestSize > 0 {
		details = append(details, [2]string{"sent", around(f.Request, f.Value, requestSize)})
	}
	return append(details, [2]string{"replay", f.Replay})
}

func (f Finding) text(details [][2]string) string {
	text := fmt.Sprintf("%s: %s\n", f.Kind, f.Message)
	for _, d := range details {
		text += fmt.Sprintf("    %-7s %s\n", d[0]+":", d[1])
	}
	return text
}

// tally counts cases by verdict.
type tally map[Verdict]int

func (r *Report) tally(include func(Case) bool) tally {
	t := tally{}
	for _, c := range r.Cases {
		if include(c) {
			t[c.Verdict]++
		}
	}
	return t
}

func (r *Report) summary() string {
	t := r.tally(func(Case) bool { return true })
	text := fmt.Sprintf("%d of %s passed", t[Pass], display.Count(len(r.Cases), "case"))
	for _, v := range [][2]string{{string(Fail), "failed"}, {string(Unverified), "unverified"}, {string(Skipped), "skipped"}} {
		if n := t[Verdict(v[0])]; n > 0 {
			text += fmt.Sprintf(", %d %s", n, v[1])
		}
	}
	return fmt.Sprintf("%s (seed %d)", text, r.Seed)
}

// String returns a summary for a terminal, with one finding of each kind.
func (r *Report) String() string {
	var out strings.Builder
	for _, g := range r.groups(func(f Finding) string { return string(f.Kind) }) {
		out.WriteString(g.text(g.details(maxShownRequest)))
	}
	for _, problem := range r.Problems {
		fmt.Fprintf(&out, "could not verify: %s\n", problem)
	}
	for _, note := range r.Notes {
		fmt.Fprintf(&out, "note: %s\n", note)
	}
	fmt.Fprintf(&out, "%s: %s", r.Verdict, r.summary())
	return display.Lines(out.String())
}

func (r *Report) markdown(out *bytes.Buffer) error {
	fmt.Fprintf(out, "# Gateway test: %s\n\n%s against %s, whose duty is %s.\n", r.Verdict, r.summary(), display.CodeSpan(r.Target), display.CodeSpan(r.Duty))
	fmt.Fprint(out, "\n| Attack | Passed | Failed | Unverified | Skipped |\n|---|--:|--:|--:|--:|\n")
	for _, attack := range attacks {
		if t := r.tally(func(c Case) bool { return c.Attack == attack }); len(t) > 0 {
			fmt.Fprintf(out, "| %s | %d | %d | %d | %d |\n", attack, t[Pass], t[Fail], t[Unverified], t[Skipped])
		}
	}
	list := func(title string, items []string) {
		if len(items) > 0 {
			fmt.Fprintf(out, "\n## %s\n\n", title)
		}
		for _, item := range items {
			fmt.Fprintf(out, "- %s\n", display.CodeSpan(item))
		}
	}
	list("Could not verify", r.Problems)
	list("Notes", r.Notes)
	if len(r.Findings) > 0 {
		fmt.Fprint(out, "\n## Findings\n\nThe first of each kind, attack and protocol is shown. report.json has them all.\n")
	}
	for _, g := range r.groups(func(f Finding) string { return string(f.Kind) + f.Attack + f.Protocol }) {
		fmt.Fprintf(out, "\n### %s: %s, %s\n\n%s\n\n", g.Kind, g.Attack, g.Protocol, display.CodeSpan(g.Message))
		for _, d := range g.details(maxRequest) {
			fmt.Fprintf(out, "- %s: %s\n", d[0], display.CodeSpan(d[1]))
		}
	}
	return nil
}

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
	Time     string `xml:"time,attr"`
}

type junitCase struct {
	Name    string       `xml:"name,attr"`
	Class   string       `xml:"classname,attr"`
	Time    string       `xml:"time,attr"`
	Failure *junitResult `xml:"failure"`
	Error   *junitResult `xml:"error"`
	Skipped *junitResult `xml:"skipped"`
}

type junitResult struct {
	Message string `xml:"message,attr"`
	Type    Kind   `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

func seconds(ms int64) string { return fmt.Sprintf("%.3f", float64(ms)/1000) }

func (r *Report) junit(out *bytes.Buffer) error {
	failures := map[string]*junitResult{}
	for _, f := range r.Findings {
		requestSize := 0 // it is shown once a case
		if failures[f.Case] == nil {
			failures[f.Case], requestSize = &junitResult{Message: f.Message, Type: f.Kind}, maxRequest
		}
		failures[f.Case].Text += f.text(f.details(requestSize))
	}
	// The run is a case too, so that a problem outside any case shows as an error.
	cases := []junitCase{{Name: "run", Class: "gateway", Time: seconds(0)}}
	if len(r.Problems) > 0 {
		cases[0].Error = &junitResult{Message: r.Problems[0], Text: strings.Join(r.Problems, "\n")}
	}
	for _, c := range r.Cases {
		jc := junitCase{Name: c.ID, Class: "gateway." + c.Attack, Time: seconds(c.DurationMS), Failure: failures[c.ID]}
		switch c.Verdict {
		case Unverified:
			jc.Error = &junitResult{Message: c.Note}
		case Skipped:
			jc.Skipped = &junitResult{Message: c.Note}
		}
		cases = append(cases, jc)
	}
	t := r.tally(func(Case) bool { return true })
	counts := junitCounts{"zerocanary gateway", len(cases), t[Fail], t[Unverified] + min(len(r.Problems), 1), t[Skipped], seconds(r.DurationMS)}
	type suite struct {
		junitCounts
		Cases []junitCase `xml:"testcase"`
	}
	out.WriteString(xml.Header)
	enc := xml.NewEncoder(out)
	enc.Indent("", "  ")
	defer out.WriteString("\n")
	return enc.Encode(struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suite suite `xml:"testsuite"`
	}{junitCounts: counts, Suite: suite{counts, cases}})
}
