package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/denylist"
	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/static/origin"
)

// An overview sorts the sends by the question that a reader asks first. A
// destination stands in each part for which it has a trigger.
type overview struct {
	unasked, asked, chosen, uncalled []row
}

// A row is one destination, with some of the ways in which it is reached.
type row struct {
	label    string // a host, or an origin with no function's name in it
	isHost   bool
	sends    []gate.Send
	triggers []gate.Trigger
	sdk      *denylist.Entry
}

func (r *Report) overview() overview {
	unasked, asked, chosen, uncalled := rows{}, rows{}, rows{}, rows{}
	for _, s := range r.result.Sends {
		theirs, users := labels(s)
		for _, t := range s.Triggers {
			switch {
			case t.Kind == gate.TriggerNone:
				uncalled.add(slices.Concat(theirs, users), "", s, t)
				continue
			case t.Unasked():
				// A switch must not seem to stop more than it does.
				unasked.add(theirs, manner(t), s, t)
			default:
				asked.add(theirs, "", s, t)
			}
			chosen.add(users, "", s, t)
		}
	}
	return overview{unasked.sorted(), asked.sorted(), chosen.sorted(), uncalled.sorted()}
}

// labels returns the destinations of a send that its user does not choose, and
// those that they do.
func labels(s gate.Send) (theirs, users []string) {
	if s.Host != "" || s.Kind == gate.RawSocket || len(s.Origins) == 0 {
		return []string{Destination(s)}, nil
	}
	for _, wording := range s.Origins {
		if o := origin.Parse(wording); o.IsUsers() {
			users = appendNew(users, wording)
		} else {
			theirs = appendNew(theirs, origin.Stable(o).String())
		}
	}
	return theirs, users
}

type rows map[[2]string]*row

func (all rows) add(labels []string, variant string, s gate.Send, t gate.Trigger) {
	for _, label := range labels {
		key := [2]string{label, variant}
		if all[key] == nil {
			all[key] = &row{label: label, isHost: s.Host != ""}
		}
		row := all[key]
		if last := len(row.sends) - 1; last < 0 || row.sends[last].ID != s.ID {
			row.sends = append(row.sends, s)
		}
		row.triggers, row.sdk = append(row.triggers, t), cmp.Or(row.sdk, s.SDK)
	}
}

// sorted puts hosts first, and names the vendor that owns a host.
func (all rows) sorted() []row {
	keys := slices.SortedFunc(maps.Keys(all), func(a, b [2]string) int {
		return cmp.Or(trueFirst(all[a].isHost, all[b].isHost), slices.Compare(a[:], b[:]))
	})
	return convert(keys, func(key [2]string) row {
		row := *all[key]
		if row.isHost {
			row.sdk = cmp.Or(row.sdk, hostOwner(row.label))
		}
		return row
	})
}

func hostOwner(host string) *denylist.Entry {
	if entry, ok := denylist.LookupHost(strings.TrimPrefix(host, "*.")); ok {
		return &entry
	}
	return nil
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

func (row row) findings() (all []gate.Finding) {
	for _, s := range row.sends {
		all = append(all, s.Findings...)
	}
	return all
}

func (row row) platforms() (all []string) {
	for _, s := range row.sends {
		all = appendNew(all, s.Platforms...)
	}
	slices.Sort(all)
	return all
}

// dependencies returns the first other module on the way to each send.
func dependencies(findings []gate.Finding) (modules []string) {
	for _, f := range findings {
		if i := slices.IndexFunc(f.Chain, func(s gate.Step) bool { return s.Module != f.Module && s.Package != f.Import }); i >= 0 {
			modules = appendNew(modules, f.Chain[i].Module)
		}
	}
	slices.Sort(modules)
	return modules
}

// A linkedSDK is an entry of the catalogue, or a path that the config denies.
type linkedSDK struct {
	path     string
	entry    *denylist.Entry // nil if only the config denies it
	findings []gate.Finding  // none if the analysed module is the SDK
}

func (r *Report) sdks() []linkedSDK {
	byPath := map[string]linkedSDK{}
	for _, path := range r.result.Packages {
		if entry, ok := denylist.Lookup(path); ok && !r.lacksSource() {
			byPath[entry.Path] = linkedSDK{path: entry.Path, entry: &entry}
		}
	}
	for _, f := range r.allFindings() {
		if f.Kind != gate.TelemetryImport || f.BadDirective {
			continue
		}
		path := f.Import
		if f.SDK != nil {
			path = f.SDK.Path
		}
		byPath[path] = linkedSDK{path, f.SDK, append(byPath[path].findings, f)}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b linkedSDK) int { return strings.Compare(a.path, b.path) })
}

// allFindings returns the findings, whether they fail or not, by position.
func (r *Report) allFindings() []gate.Finding {
	all := slices.Concat(r.result.Findings, r.result.Baselined, r.result.Allowed, r.result.Waived)
	slices.SortStableFunc(all, byLine)
	return all
}

func byLine(a, b gate.Finding) int {
	return cmp.Or(strings.Compare(a.Start.File, b.Start.File), cmp.Compare(a.Start.Line, b.Start.Line))
}
