package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/denylist"
	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/base/distinct"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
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
	owners   []int // for each trigger, the index of its send
	sdk      *denylist.Entry
}

func (row *row) add(s gate.Send, t gate.Trigger) {
	if last := len(row.sends) - 1; last < 0 || row.sends[last].ID != s.ID {
		row.sends = append(row.sends, s)
	}
	row.triggers, row.owners, row.sdk = append(row.triggers, t), append(row.owners, len(row.sends)-1), cmp.Or(row.sdk, s.SDK)
}

// parts splits a host's row by what stops its triggers, so that no switch seems to
// stop more than it does. There are at most limit, and one with no switch is last.
// An unproven destination stands for many, and is not split.
func (whole row) parts(limit int) []row {
	if !whole.isHost {
		return []row{whole}
	}
	var sets [][]gate.Switch
	for _, group := range alike(whole.triggers, switchesKey) {
		sets = append(sets, group[0].Switches)
	}
	// A trigger belongs with the fewest switches that stop it.
	slices.SortStableFunc(sets, func(a, b []gate.Switch) int {
		return cmp.Or(trueFirst(len(a) > 0, len(b) > 0), cmp.Compare(len(a), len(b)))
	})
	setOf := convert(whole.triggers, func(t gate.Trigger) int {
		return slices.IndexFunc(sets, func(set []gate.Switch) bool {
			return len(commonSwitches([]gate.Trigger{{Switches: set}, t})) == len(set)
		})
	})
	sizes := map[int]int{}
	for _, set := range setOf {
		sizes[set]++
	}
	order := slices.SortedFunc(maps.Keys(sizes), func(a, b int) int {
		return cmp.Or(trueFirst(len(sets[a]) > 0, len(sets[b]) > 0), cmp.Compare(sizes[b], sizes[a]), cmp.Compare(a, b))
	})
	parts := slices.Repeat([]row{{label: whole.label, isHost: true}}, min(limit, len(order)))
	for i, t := range whole.triggers {
		parts[min(slices.Index(order, setOf[i]), limit-1)].add(whole.sends[whole.owners[i]], t)
	}
	return parts
}

func (r *Report) overview() overview {
	unasked, asked, chosen, uncalled := rows{}, rows{}, rows{}, rows{}
	for _, s := range r.result.Sends {
		for _, t := range s.Triggers {
			theirs, users := labelsFor(s, t)
			switch {
			case t.Kind == gate.TriggerNone:
				uncalled.add(slices.Concat(theirs, users), s, t)
				continue
			case t.Unasked():
				unasked.add(theirs, s, t)
			default:
				asked.add(theirs, s, t)
			}
			chosen.add(users, s, t)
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
		if o := origin.Parse(wording); o.IsUsers() || s.UserChosen {
			users = appendNew(users, wording)
		} else {
			theirs = appendNew(theirs, origin.Stable(o).String())
		}
	}
	return theirs, users
}

// labelsFor leaves out the caller where a program runs the send, and has other
// destinations to show for it.
func labelsFor(s gate.Send, t gate.Trigger) (theirs, users []string) {
	theirs, users = labels(s)
	withoutCaller := func(all []string) []string {
		if len(all) < 2 || t.Kind == gate.TriggerAPI {
			return all
		}
		return filter(all, func(label string) bool { return origin.Parse(label).Kind != observed.Caller })
	}
	return withoutCaller(theirs), withoutCaller(users)
}

type rows map[string]*row

func (all rows) add(labels []string, s gate.Send, t gate.Trigger) {
	for _, label := range labels {
		if all[label] == nil {
			all[label] = &row{label: label, isHost: s.Host != ""}
		}
		all[label].add(s, t)
	}
}

// sorted puts hosts first, and names the vendor that owns a host.
func (all rows) sorted() []row {
	keys := slices.SortedFunc(maps.Keys(all), func(a, b string) int {
		return cmp.Or(trueFirst(all[a].isHost, all[b].isHost), strings.Compare(a, b))
	})
	return convert(keys, func(key string) row {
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

// places returns the lines that send, each once.
func (row row) places() (all []gate.Position) {
	for _, s := range row.sends {
		all = distinct.Append(all, gate.Position{File: s.At.Position.File, Line: s.At.Position.Line})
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
