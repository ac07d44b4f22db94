package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
)

const pagesTitle = "Its pages load"

type jsonPage struct {
	Kind string `json:"kind"`
	Host string `json:"host"`
	URL  string `json:"url"`
	File string `json:"file"`
	Line int    `json:"line"`
}

type jsonUnreadPage struct {
	File  string `json:"file"`
	Cause string `json:"cause"`
}

func (r *Report) jsonPage(p gate.PageLoad) jsonPage {
	return jsonPage{p.Kind, p.Host, p.URL, r.tree.shown(p.Position.File), p.Position.Line}
}

func (r *Report) jsonUnreadPage(p gate.UnreadPage) jsonUnreadPage {
	return jsonUnreadPage{r.tree.shown(p.File), p.Cause}
}

// pagesByHost returns the loads from each host.
func (r *Report) pagesByHost() [][]gate.PageLoad {
	byHost := map[string][]gate.PageLoad{}
	for _, p := range r.result.Pages {
		byHost[p.Host] = append(byHost[p.Host], p)
	}
	return convert(slices.Sorted(maps.Keys(byHost)), func(host string) []gate.PageLoad { return byHost[host] })
}

func pageKinds(loads []gate.PageLoad) string {
	return strings.Join(appendNew(nil, convert(loads, func(p gate.PageLoad) string { return p.Kind })...), ", ")
}

func (r *Report) pageTable() table {
	t := table{title: pagesTitle}
	for _, loads := range r.pagesByHost() {
		where := r.tree.brief(loads[0].Position)
		if len(loads) > 1 {
			where += fmt.Sprintf(" and %d more", len(loads)-1)
		}
		var each []string
		if r.Traces {
			each = convert(loads, func(p gate.PageLoad) string { return r.tree.brief(p.Position) + ": " + p.URL })
		}
		t.add([]string{loads[0].Host, pageKinds(loads), where, vendor(hostOwner(loads[0].Host))}, each...)
	}
	return t
}

func markdownPage(loads []gate.PageLoad) string {
	return markdownItem(display.CodeSpan(loads[0].Host)+": "+pageKinds(loads), nil)
}

func (r *Report) writeUnreadPages(b *strings.Builder) {
	if unread := convert(r.result.UnreadPages, func(p gate.UnreadPage) string { return r.tree.shown(p.File) + " (" + p.Cause + ")" }); len(unread) > 0 {
		fmt.Fprintf(b, "%s %s\n", r.paint(yellow, "not searched for pages:"), display.Line(Some(unread)))
	}
}
