package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/gate"
)

// An inventory holds every import and send, allowed or not, by where it leads.
type inventory struct {
	Version     int              `json:"version"`
	Platforms   []string         `json:"platforms"`
	Hosts       []group          `json:"hosts"`
	Unproven    []group          `json:"unproven"`
	RawSockets  []group          `json:"rawSockets"`
	SDKs        []group          `json:"sdks"`
	LeftOut     []jsonLeftOut    `json:"leftOut"`
	Sends       []jsonSend       `json:"sends"`
	Pages       []jsonPage       `json:"pages"`
	UnreadPages []jsonUnreadPage `json:"unreadPages"`
	jsonExtras
}

// A group is one host, origin, call or SDK, with the places that use it.
type group struct {
	Name    string        `json:"name"`
	Ports   []string      `json:"ports,omitempty"`
	SDKs    []jsonSDK     `json:"sdks"` // those known to send there; for an SDK, itself
	OptOuts []string      `json:"optOuts"`
	Uses    []jsonFinding `json:"uses"`
}

func (r *Report) inventory() inventory {
	hosts, unproven, raw, sdks := grouping{}, grouping{}, grouping{}, grouping{}
	for _, f := range r.allFindings() {
		switch {
		case f.BadDirective:
		case f.Kind == gate.TelemetryImport:
			sdks.add(f.Import, f)
		case f.Host != "":
			hosts.add(strings.ToLower(f.Host), f)
		case f.Kind == gate.RawSocket:
			raw.add(f.Symbol, f)
		default:
			unproven.add(cmp.Or(f.Origin, "unknown"), f)
		}
	}
	out := inventory{
		formatVersion, r.result.Platforms, r.groups(hosts), r.groups(unproven), r.groups(raw), r.groups(sdks), convert(r.result.LeftOut, r.jsonLeftOut), convert(r.result.Sends, r.jsonSend),
		convert(r.result.Pages, r.jsonPage), convert(r.result.UnreadPages, r.jsonUnreadPage), r.jsonExtras(),
	}
	for _, sdk := range r.sdks() {
		if len(sdk.findings) == 0 {
			itself := group{Name: sdk.path, OptOuts: []string{}, Uses: []jsonFinding{}}
			itself.addSDK(newJSONSDK(*sdk.entry))
			out.SDKs = append(out.SDKs, itself)
		}
	}
	for i := range out.Hosts {
		for _, linked := range out.SDKs {
			for _, sdk := range linked.SDKs {
				if slices.Contains(sdk.DefaultHosts, out.Hosts[i].Name) && hostOwner(out.Hosts[i].Name) != nil {
					out.Hosts[i].addSDK(sdk)
				}
			}
		}
	}
	return out
}

type grouping map[string][]gate.Finding

func (g grouping) add(name string, f gate.Finding) { g[name] = append(g[name], f) }

func (r *Report) groups(byName grouping) []group {
	return convert(slices.Sorted(maps.Keys(byName)), func(name string) group {
		g := group{Name: name, SDKs: []jsonSDK{}, OptOuts: []string{}, Uses: convert(byName[name], r.jsonFinding)}
		for _, use := range g.Uses {
			g.Ports = appendNew(g.Ports, use.Port)
			if use.SDK != nil {
				g.addSDK(*use.SDK)
			}
		}
		slices.SortFunc(g.Ports, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b)) })
		return g
	})
}

func (g *group) addSDK(sdk jsonSDK) {
	if !slices.ContainsFunc(g.SDKs, func(known jsonSDK) bool { return known.Path == sdk.Path }) {
		g.SDKs = append(g.SDKs, sdk)
		g.OptOuts = appendNew(g.OptOuts, sdk.OptOuts...)
	}
}

// InventoryJSON returns the inventory for a program.
func (r *Report) InventoryJSON() string { return encode(r.inventory()) }
