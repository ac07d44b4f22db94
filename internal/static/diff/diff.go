// Package diff says what one version of a program sends that another did not.
//
// The rules:
//
//  1. Sends are compared by destination: a host with no port, or one origin. An
//     origin that nobody chooses also has the dependency that sends, so that a
//     new one cannot hide behind an old "computed value".
//  2. No name of a function or file, and no major version, is compared.
//  3. Within a destination, each new send is paired with an old one: first by
//     name, then with any that it is no worse than.
//  4. An unasked send is worse than an asked one, and than one that had a switch
//     which it lacks. Asked sends are compared trigger by trigger.
//  5. An inventory of the first release has no triggers, and words origins in its
//     own way. Against it, only destinations are compared, and a vague origin
//     stands for any that is sent to from the same function.
package diff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/base/distinct"
	"github.com/zerotelemetry/zerotelemetry/internal/base/importpath"
	"github.com/zerotelemetry/zerotelemetry/internal/static/origin"
)

// A Side is the inventory of one version. Its file names are ready to show.
type Side struct {
	Name       string
	Platforms  []string
	Sends      []Send
	SDKs       []gate.Finding // one for each SDK or denied path
	Pages      []gate.PageLoad
	NotChecked []string

	// Released is set for an inventory of the first release, whose Sends were
	// made from its findings.
	Released bool
}

// A Send has no findings.
type Send struct {
	gate.Send
	Dependency string   // the module that sends, if it is not the one that was analysed
	Vague      bool     // its released wording could stand for any origin
	Functions  []string // the names of the first and last steps of its chains
}

// A Kind says what changed.
type Kind string

// The kinds of change, in the order in which they are listed.
const (
	BecameUnasked Kind = "became-unasked"
	LostSwitch    Kind = "lost-switch"
	NewHost       Kind = "new-host"
	NewSDK        Kind = "new-sdk"
	NewOrigin     Kind = "new-origin"
	NewPageLoad   Kind = "new-page-load"
)

var order = []Kind{BecameUnasked, LostSwitch, NewHost, NewSDK, NewOrigin, NewPageLoad}

// A Change is one thing that is new. Name is a host, an origin or an SDK's path.
type Change struct {
	Kind  Kind
	Name  string
	Sends []gate.Send
	Lost  []gate.Switch
	SDK   *gate.Finding
	Page  *gate.PageLoad
}

// Unasked reports whether one of the change's sends is.
func (c Change) Unasked() bool { return slices.ContainsFunc(c.Sends, gate.Send.Unasked) }

// A Comparison lists the changes, with the unasked ones first.
type Comparison struct {
	Old, New Side
	Changes  []Change
	Gone     []string // the hosts, origins and SDKs that only Old has
}

// Compare returns what is new in after.
func Compare(before, after Side) Comparison {
	c := Comparison{Old: before, New: after}
	c.compareSends()
	for _, sdk := range missing(after.SDKs, before.SDKs, sdkPath) {
		c.Changes = append(c.Changes, Change{Kind: NewSDK, Name: sdkPath(sdk), SDK: &sdk})
	}
	for _, sdk := range missing(before.SDKs, after.SDKs, sdkPath) {
		c.Gone = append(c.Gone, sdkPath(sdk))
	}
	if !before.Released {
		for _, page := range missing(after.Pages, before.Pages, func(p gate.PageLoad) string { return p.Kind + " " + p.Host }) {
			c.Changes = append(c.Changes, Change{Kind: NewPageLoad, Name: page.Host, Page: &page})
		}
	}
	rank := func(c Change) int {
		if c.Unasked() {
			return slices.Index(order, c.Kind) - len(order)
		}
		return slices.Index(order, c.Kind)
	}
	slices.SortStableFunc(c.Changes, func(a, b Change) int { return cmp.Or(cmp.Compare(rank(a), rank(b)), strings.Compare(a.Name, b.Name)) })
	return c
}

func sdkPath(f gate.Finding) string {
	if f.SDK != nil {
		return importpath.Canonical(f.SDK.Path)
	}
	return importpath.Canonical(f.Import)
}

// missing returns the first item of each key that others lack.
func missing[T any](items, others []T, key func(T) string) (found []T) {
	seen := map[string]bool{}
	for _, other := range others {
		seen[key(other)] = true
	}
	for _, item := range items {
		if !seen[key(item)] {
			seen[key(item)], found = true, append(found, item)
		}
	}
	return found
}

type destination struct {
	isHost     bool
	name       string
	dependency string
}

func (d destination) String() string {
	if d.dependency != "" {
		return d.name + ", in " + d.dependency
	}
	return d.name
}

func byDestination(side Side) map[destination][]Send {
	all := map[destination][]Send{}
	for _, s := range side.Sends {
		var keys []destination
		dependency := importpath.Canonical(s.Dependency)
		switch {
		case s.Host != "":
			keys = append(keys, destination{true, strings.TrimSuffix(strings.ToLower(s.Host), "."), ""})
		case s.Kind == gate.RawSocket:
			keys = append(keys, destination{false, "a raw socket", dependency})
		default:
			for _, wording := range s.Origins {
				if o := origin.Parse(wording); o.IsUsers() {
					keys = distinct.Append(keys, destination{false, wording, ""})
				} else {
					keys = distinct.Append(keys, destination{false, origin.Stable(o).String(), dependency})
				}
			}
		}
		for _, key := range keys {
			all[key] = append(all[key], s)
		}
	}
	return all
}

func (c *Comparison) compareSends() {
	before, after := byDestination(c.Old), byDestination(c.New)
	sorted := func(all map[destination][]Send) []destination {
		return slices.SortedFunc(maps.Keys(all), func(a, b destination) int { return strings.Compare(a.String(), b.String()) })
	}
	for _, key := range sorted(after) {
		switch {
		case before[key] != nil && !c.Old.Released && !c.New.Released:
			c.Changes = append(c.Changes, worsened(key.String(), before[key], after[key])...)
		case before[key] != nil:
		case key.isHost:
			c.Changes = append(c.Changes, Change{Kind: NewHost, Name: key.String(), Sends: plain(after[key])})
		case !isReworded(after[key], c.Old):
			c.Changes = append(c.Changes, Change{Kind: NewOrigin, Name: key.String(), Sends: plain(after[key])})
		}
	}
	for _, key := range sorted(before) {
		if after[key] == nil && !isReworded(before[key], c.New) {
			c.Gone = append(c.Gone, key.String())
		}
	}
}

// isReworded reports whether the other side has each of the unproven sends, in
// the wording of another release.
func isReworded(sends []Send, other Side) bool {
	return !slices.ContainsFunc(sends, func(s Send) bool {
		return s.Host != "" || !slices.ContainsFunc(other.Sends, func(o Send) bool {
			return o.Host == "" && o.Vague != s.Vague && (o.Vague || !other.Released) &&
				slices.ContainsFunc(o.Functions, func(name string) bool { return slices.Contains(s.Functions, name) })
		})
	})
}

func plain(sends []Send) (out []gate.Send) {
	for _, s := range sends {
		out = append(out, s.Send)
	}
	return out
}
