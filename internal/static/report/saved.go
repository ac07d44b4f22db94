package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/denylist"
	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/base/files"
	"github.com/zerotelemetry/zerotelemetry/internal/static/diff"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
	"github.com/zerotelemetry/zerotelemetry/internal/static/origin"
)

const maxInventorySize = 256 << 20

// Side returns the inventory, to be compared. It holds no more than a saved one.
func (r *Report) Side() diff.Side { return r.inventory().side() }

// ReadInventory reads what [Report.InventoryJSON] wrote, in any release.
func ReadInventory(path string) (diff.Side, error) {
	const cure = `write one with "zerotelemetry inventory -format json"`
	content, err := files.ReadFile(path, maxInventorySize)
	if errors.Is(err, files.ErrTooLarge) {
		return diff.Side{}, fmt.Errorf("%s is over %d MB; check that it is an inventory", path, maxInventorySize>>20)
	}
	if err != nil {
		return diff.Side{}, err
	}
	var inv inventory
	switch err := json.Unmarshal(content, &inv); {
	case inv.Version > formatVersion:
		return diff.Side{}, fmt.Errorf("%s has version %d and this program reads version %d; upgrade zerotelemetry", path, inv.Version, formatVersion)
	case err != nil:
		return diff.Side{}, fmt.Errorf("%s is not an inventory in JSON: %w; %s", path, err, cure)
	case inv.Hosts == nil || inv.Unproven == nil || inv.SDKs == nil:
		return diff.Side{}, fmt.Errorf("%s is not an inventory: it lacks hosts, unproven or sdks; %s", path, cure)
	case inv.Binary != nil && inv.Binary.Source == "":
		return diff.Side{}, fmt.Errorf("%s is of a binary with no source, so it lists no sends; write it again with -C", path)
	}
	// Any other kind would count as asked for.
	known := []gate.TriggerKind{gate.TriggerInit, gate.TriggerStart, gate.TriggerCommand, gate.TriggerHandler, gate.TriggerAPI, gate.TriggerNone, gate.TriggerUnknown}
	for _, s := range inv.Sends {
		for _, t := range s.Triggers {
			if !slices.Contains(known, t.Kind) {
				return diff.Side{}, fmt.Errorf("%s has a trigger of the unknown kind %q; upgrade zerotelemetry, or %s", path, t.Kind, cure)
			}
		}
	}
	return inv.side(), nil
}

func (inv inventory) side() diff.Side {
	side := diff.Side{Platforms: inv.Platforms, Released: inv.Sends == nil}
	uses := map[string]jsonFinding{}
	for _, g := range slices.Concat(inv.Hosts, inv.Unproven, inv.RawSockets) {
		for _, use := range g.Uses {
			if uses[use.ID] = use; side.Released {
				side.Sends = append(side.Sends, releasedSend(use))
			}
		}
	}
	for _, s := range inv.Sends {
		side.Sends = append(side.Sends, withChains(s.send(), convert(s.Findings, func(id string) jsonFinding { return uses[id] })...))
	}
	for _, g := range inv.SDKs {
		f := gate.Finding{Import: g.Name}
		if len(g.SDKs) > 0 {
			f.SDK = g.SDKs[0].entry()
		}
		if len(g.Uses) > 0 {
			f.Start = gate.Position{File: g.Uses[0].File, Line: g.Uses[0].Line}
		}
		side.SDKs = append(side.SDKs, f)
	}
	for _, p := range inv.Pages {
		side.Pages = append(side.Pages, gate.PageLoad{Kind: p.Kind, Host: p.Host, URL: p.URL, Position: gate.Position{File: p.File, Line: p.Line}})
	}
	rest := &Report{tree: newTree(""), About: About{NotChecked: inv.NotChecked}}
	rest.result.UnknownPrograms = inv.UnknownPrograms
	for _, file := range inv.LeftOut {
		rest.result.LeftOut = append(rest.result.LeftOut, gate.LeftOutFile{File: file.File, Cause: file.Cause, Line: file.Line})
	}
	side.NotChecked = rest.leftOutNotes(anyWidth)
	return side
}

func withChains(s gate.Send, uses ...jsonFinding) diff.Send {
	out := diff.Send{Send: s}
	for _, use := range uses {
		if len(use.Chain) == 0 {
			continue
		}
		first, last := use.Chain[0], use.Chain[len(use.Chain)-1]
		if out.Functions = appendNew(out.Functions, first.Name, last.Name); first.Module != last.Module {
			out.Dependency = last.Module
		}
	}
	return out
}

func releasedSend(use jsonFinding) diff.Send {
	s := gate.Send{Kind: use.Kind, Host: use.Host, Port: use.Port, Origin: use.Origin, Symbol: use.Symbol, SDK: use.SDK.entry()}
	if len(use.Chain) > 0 {
		s.At = use.Chain[len(use.Chain)-1].step()
	}
	out := withChains(s, use)
	if use.Host == "" {
		var named []observed.Origin
		if named, out.Vague = origin.Released(use.Origin); out.Vague {
			named = append(named, observed.Origin{})
		}
		out.Origins = convert(named, observed.Origin.String)
	}
	return out
}

func (s jsonSend) send() gate.Send {
	return gate.Send{
		ID: s.ID, Kind: s.Kind, Host: s.Host, Port: s.Port, Origin: s.Origin, Origins: s.Origins, UserChosen: s.UserChosen,
		At: s.At.step(), Symbol: s.Symbol, SDK: s.SDK.entry(), Platforms: s.Platforms,
		Triggers: convert(s.Triggers, func(t jsonTrigger) gate.Trigger {
			return gate.Trigger{
				Kind: t.Kind, Name: t.Name, Position: gate.Position{File: t.File, Line: t.Line},
				Background: t.Background, Repeats: t.Repeats, Default: t.Default, Route: convert(t.Route, jsonStep.step),
				Switches: convert(t.Switches, func(s jsonSwitch) gate.Switch {
					return gate.Switch{Kind: s.Kind, Name: s.Name, Value: s.Value, Position: gate.Position{File: s.File, Line: s.Line}, Catalogue: s.Catalogue}
				}),
			}
		}),
	}
}

func (s jsonStep) step() gate.Step {
	return gate.Step{Name: s.Name, Package: s.Package, Module: s.Module, Position: gate.Position{File: s.File, Line: s.Line, Column: s.Column}}
}

// entry prefers today's catalogue, so that both sides know an SDK by one path.
func (s *jsonSDK) entry() *denylist.Entry {
	if s == nil {
		return nil
	}
	if entry, ok := denylist.Lookup(s.Path); ok {
		return &entry
	}
	return &denylist.Entry{Path: s.Path, Vendor: s.Vendor, Category: s.Category, Hosts: s.DefaultHosts}
}
