// Package attempts compares the sends that the analysis predicts with the
// attempts that the canary saw. It reads the canary's artifact as a file.
//
// The rules:
//
//  1. An attempt confirms the sends that name its host. If some of them have
//     its port, or pass through its line, it confirms only those.
//  2. Failing that, it may be any unproven send that could have made it. With a
//     line, that is one that passes through the line, or that enters a dependency
//     from the same file, since an SDK's worker starts away from the call that
//     feeds it. The only such send is confirmed; each of several is possible.
//  3. Any other attempt was not predicted, and is a finding.
package attempts

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/allowlist"
	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/base/distinct"
	"github.com/zerotelemetry/zerotelemetry/internal/base/files"
	"github.com/zerotelemetry/zerotelemetry/internal/static/policy"
)

const (
	version     = 1
	maxFileSize = 256 << 20
)

// A Run is what is used here of an artifact.
type Run struct {
	Version    int
	Verdict    string
	FailReason string `json:"fail_reason"`
	Isolation  string
	Errors     []string  // what failed, or could not be observed
	Attempts   []attempt `json:"dial_attempts"`

	path string
}

type attempt struct {
	Network, Address, Host string
	Port                   int
	File                   string
	Line                   int
	Process                struct{ Name string }
}

// Read returns the artifact at path, if its run could verify anything.
func Read(path string) (*Run, error) {
	const cure = `write it with "zerocanary run -o FILE -- COMMAND"`
	content, err := files.ReadFile(path, maxFileSize)
	if errors.Is(err, files.ErrTooLarge) {
		return nil, fmt.Errorf("%s is over %d MB; check that it is the canary's artifact", path, maxFileSize>>20)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the canary's artifact: %w; %s", err, cure)
	}
	run := &Run{path: path}
	switch err := json.Unmarshal(content, run); {
	case run.Version > version:
		return nil, fmt.Errorf("%s has version %d and this program reads version %d; upgrade zerotelemetry", path, run.Version, version)
	case err != nil:
		return nil, fmt.Errorf("%s is not an artifact of the canary: %w; %s", path, err, cure)
	case run.Attempts == nil:
		return nil, fmt.Errorf("%s is not an artifact of the canary: it has no dial_attempts; %s", path, cure)
	case run.Isolation == "none" || run.Verdict == "no-isolation":
		return nil, fmt.Errorf("%s is of a run that was not isolated (%s); mend that, and run the canary again", path, cmp.Or(run.FailReason, run.Verdict))
	case run.Verdict == "error":
		return nil, fmt.Errorf("%s is of a run that failed (%s); run the canary again, with -expect-exit if the denied network is the cause", path, cmp.Or(run.FailReason, run.Verdict))
	}
	return run, nil
}

// A Status says what a run showed of a send.
type Status string

// The statuses.
const (
	Confirmed    Status = "confirmed"
	Possible     Status = "possible" // it is one of several that could have made an attempt
	NotExercised Status = "not exercised"
)

// A Sighting is what a run showed of one send.
type Sighting struct {
	Status    Status
	Addresses []string
}

// Join adds the attempts that were not predicted to result, and returns a
// sighting for the id of each send. Files in the artifact start at root. A host
// entry of rules, which may be nil, allows an attempt.
func (r *Run) Join(result *gate.Result, root string, rules *allowlist.Config) map[string]Sighting {
	sightings := map[string]Sighting{}
	for _, s := range result.Sends {
		sightings[s.ID] = Sighting{Status: NotExercised}
	}
	reported := map[string]bool{}
	for _, a := range r.Attempts {
		if a.File = filepath.FromSlash(a.File); a.File != "" && !filepath.IsAbs(a.File) {
			a.File = filepath.Join(root, a.File)
		}
		sends, status := a.explanations(result.Sends)
		for _, s := range sends {
			seen := sightings[s.ID]
			if seen.Status != Confirmed {
				seen.Status = status
			}
			seen.Addresses = distinct.Append(seen.Addresses, a.destination())
			sightings[s.ID] = seen
		}
		if len(sends) > 0 || a.Network == "unix" || r.isLookupForADial(a) {
			continue
		}
		if f := a.finding(r.path, result.Platforms); !reported[f.ID] {
			reported[f.ID] = true
			a.judge(f, result, rules)
		}
	}
	return sightings
}

// isLookupForADial keeps one connection from being two findings.
func (r *Run) isLookupForADial(a attempt) bool {
	return a.Network == "dns" && slices.ContainsFunc(r.Attempts, func(b attempt) bool { return b.Network != "dns" && b.Host == a.Host })
}

func (a attempt) destination() string { return cmp.Or(a.Host, a.Address, "a "+a.Network+" socket") }

func (a attempt) explanations(all []gate.Send) ([]gate.Send, Status) {
	if named := those(all, func(s gate.Send) bool { return s.Host != "" && SameHost(s.Host, a.Host) }); len(named) > 0 {
		named = prefer(named, func(s gate.Send) bool { return s.Port == "" || s.Port == strconv.Itoa(a.Port) })
		return prefer(named, a.onRoute), Confirmed
	}
	isRaw := !slices.Contains([]string{"tcp", "udp", "dns"}, a.Network)
	open := those(all, func(s gate.Send) bool { return s.Host == "" && (s.Kind == gate.RawSocket || !isRaw) })
	if a.File != "" {
		open = prefer(those(open, func(s gate.Send) bool { return a.onRoute(s) || a.nearDependency(s) }), a.onRoute)
	}
	if len(open) == 1 {
		return open, Confirmed
	}
	return open, Possible
}

func (a attempt) onRoute(s gate.Send) bool {
	isIt := func(step gate.Step) bool { return step.Position.File == a.File && step.Position.Line == a.Line }
	return a.File != "" && slices.ContainsFunc(s.Findings, func(f gate.Finding) bool {
		return slices.ContainsFunc(f.Chain, isIt) || f.Start.File == a.File && f.Start.Line <= a.Line && a.Line <= f.End.Line
	})
}

func (a attempt) nearDependency(s gate.Send) bool {
	return slices.ContainsFunc(s.Findings, func(f gate.Finding) bool {
		return s.At.Module != f.Module && slices.ContainsFunc(f.Chain, func(step gate.Step) bool { return step.Position.File == a.File })
	})
}

func those(sends []gate.Send, keep func(gate.Send) bool) []gate.Send {
	return slices.DeleteFunc(slices.Clone(sends), func(s gate.Send) bool { return !keep(s) })
}

func prefer(sends []gate.Send, better func(gate.Send) bool) []gate.Send {
	if best := those(sends, better); len(best) > 0 {
		return best
	}
	return sends
}

// SameHost reports whether a send's host, which may start with "*.", is host.
func SameHost(predicted, host string) bool {
	if a, err := netip.ParseAddr(predicted); err == nil {
		b, _ := netip.ParseAddr(host)
		return a.Unmap() == b.Unmap()
	}
	byHost := allowlist.Config{Allow: []allowlist.Entry{{Host: predicted}}}
	return host != "" && (strings.EqualFold(predicted, host) || len(byHost.Match(allowlist.Subject{Host: host})) > 0)
}

// finding stands at the attempt's line or, with none, at the artifact.
func (a attempt) finding(artifact string, platforms []string) gate.Finding {
	f := gate.Finding{Kind: gate.Unpredicted, Start: gate.Position{File: cmp.Or(a.File, artifact), Line: max(1, a.Line)}, Host: a.Host, Platforms: platforms}
	if a.Port != 0 {
		f.Port = strconv.Itoa(a.Port)
	}
	f.Message = fmt.Sprintf("%s tried to reach %s (%s), which the analysis did not predict", cmp.Or(a.Process.Name, "the program"), cmp.Or(a.Address, a.destination()), a.Network)
	f.ID = fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%s %s %d", f.Message, filepath.Base(a.File), a.Line)))
	return f
}

func (a attempt) judge(f gate.Finding, result *gate.Result, rules *allowlist.Config) {
	for _, entry := range rules.Match(allowlist.Subject{Analyzer: policy.OutboundDial, Host: f.Host, Port: f.Port}) {
		if entry.Host != "" {
			allowance := gate.Allowance{Position: gate.Position{File: rules.Path, Line: entry.Line}, Rule: entry.String(), Reason: entry.Reason}
			f.AllowedBy = append(f.AllowedBy, allowance)
			result.Unused = slices.DeleteFunc(result.Unused, func(unused gate.Allowance) bool { return unused == allowance })
		}
	}
	if len(f.AllowedBy) > 0 {
		result.Allowed = append(result.Allowed, f)
	} else {
		result.Findings = append(result.Findings, f)
	}
}
