package runcmd

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/zerotelemetry/zerotelemetry/allowlist"
	"github.com/zerotelemetry/zerotelemetry/canary"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/hostallow"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/replies"
)

// A proof is the artifact of optout.
type proof struct {
	Version    int            `json:"version"`
	Verdict    canary.Verdict `json:"verdict"`
	FailReason string         `json:"fail_reason"`
	Set        []string       `json:"set"`
	Args       []string       `json:"args"`
	Claimed    []string       `json:"claimed_hosts"` // none means all
	Hosts      []*proofRow    `json:"hosts"`
	Notes      []string       `json:"notes"`
	Runs       []proofRun     `json:"runs"`
}

type proofRun struct {
	OptedOut bool             `json:"opted_out"`
	Artifact *canary.Artifact `json:"artifact"`
}

// A proofRow counts the runs that tried a host.
type proofRow struct {
	Host     string `json:"host"`
	Vendor   string `json:"vendor,omitempty"`
	Control  int    `json:"control_runs"`
	OptedOut int    `json:"opted_out_runs"`
	Result   string `json:"result"`

	claimed bool
	place   string // of its first attempt with the opt-out
}

// The results of a row.
const (
	stopped    = "stopped"
	ignored    = "ignored"
	unproved   = "not proved"
	notClaimed = "not claimed"
)

func newProof(set, args, hosts []string) *proof {
	none := []string{}
	return &proof{Version: 1, Set: append(none, set...), Args: append(none, args...), Claimed: append(none, hosts...), Runs: []proofRun{}}
}

func (p *proof) optOut() string { return strings.Join(slices.Concat(p.Set, p.Args), " ") }

func covers(pattern string, a canary.Attempt) bool {
	_, ok := hostallow.Match(&allowlist.Config{Allow: []allowlist.Entry{{Host: pattern}}}, a.Network, a.Host, a.Port)
	return ok
}

// count fills the rows, and returns the claimed hosts that no control tried.
func (p *proof) count() (untried []string) {
	type key struct {
		host    string
		claimed bool
	}
	rows := map[key]*proofRow{}
	p.Hosts, untried = []*proofRow{}, slices.Clone(p.Claimed)
	for _, run := range p.Runs {
		counted := map[key]bool{}
		for _, a := range run.Artifact.DialAttempts {
			covering := func(pattern string) bool { return covers(pattern, a) }
			k := key{cmp.Or(a.Host, a.Address), len(p.Claimed) == 0 || slices.ContainsFunc(p.Claimed, covering)}
			if rows[k] == nil {
				rows[k] = &proofRow{Host: k.host, Vendor: a.Vendor, claimed: k.claimed}
				p.Hosts = append(p.Hosts, rows[k])
			}
			if !run.OptedOut {
				untried = slices.DeleteFunc(untried, covering)
			} else if rows[k].place == "" && a.File != "" {
				rows[k].place = fmt.Sprintf("%s:%d", a.File, a.Line)
			}
			switch {
			case counted[k]:
			case run.OptedOut:
				rows[k].OptedOut++
			default:
				rows[k].Control++
			}
			counted[k] = true
		}
	}
	slices.SortStableFunc(p.Hosts, func(a, b *proofRow) int { return cmp.Compare(a.Host, b.Host) })
	return untried
}

// firstError returns what kept a run of one kind from being whole, or "".
func (p *proof) firstError(optedOut bool) string {
	for _, run := range p.Runs {
		if run.OptedOut == optedOut && len(run.Artifact.Errors) > 0 {
			return run.Artifact.Errors[0]
		}
	}
	return ""
}

func (p *proof) endedAny() bool {
	return slices.ContainsFunc(p.Runs, func(run proofRun) bool { return len(run.Artifact.Ended) > 0 })
}

// judge sets the verdict, given what kept the runs from being made. A control
// may fail, since its attempts still stand. Silence counts only from a run with
// the opt-out that went to its end.
func (p *proof) judge(cutShort error) {
	untried, failure := p.count(), p.firstError(true)
	for _, row := range p.Hosts {
		switch {
		case !row.claimed:
			row.Result = notClaimed
		case row.OptedOut > 0:
			row.Result = ignored
		case cutShort != nil || failure != "":
			row.Result = unproved
		default:
			row.Result = stopped
		}
	}
	p.gatherNotes()
	const wake = "so nothing is proved; what wakes telemetry is often -tty, -unset CI, -home or -replies"
	p.Verdict, p.FailReason = canary.Error, ""
	switch {
	case p.hostsWith(ignored) != "":
		p.Verdict, p.FailReason = canary.Fail, p.optOut()+" does not stop "+p.hostsWith(ignored)
	case cutShort != nil:
		if p.FailReason = cutShort.Error(); len(p.Runs) > 0 && p.Runs[len(p.Runs)-1].Artifact.Verdict == canary.NoIsolation {
			p.Verdict = canary.NoIsolation
		}
	case failure != "":
		p.FailReason = "a run with the opt-out failed (" + failure + "), so nothing is proved; -expect-exit accepts a failure that the denied network causes"
	case len(untried) > 0:
		p.FailReason = "the control never tried " + strings.Join(untried, ", ") + ", " + wake
	case len(p.Hosts) == 0:
		p.FailReason = "the control tried nothing, " + wake
	default:
		p.Verdict = canary.Pass
	}
}

func (p *proof) gatherNotes() {
	p.Notes = []string{}
	add := func(note string) {
		if !slices.Contains(p.Notes, note) {
			p.Notes = append(p.Notes, note)
		}
	}
	// What a run with the opt-out leaves unused is no news.
	for _, run := range p.Runs {
		for _, note := range run.Artifact.Notes {
			if !run.OptedOut || !strings.Contains(note, replies.UnusedMark) {
				add(note)
			}
		}
		for _, process := range run.Artifact.Ended {
			add("ended " + process.Name + ", which was still running")
		}
	}
	if failure := p.firstError(false); failure != "" && len(p.Runs[len(p.Runs)-1].Artifact.CoveredTools) > 0 {
		add("a control failed (" + failure + "), and may have had more to send")
	}
	for _, row := range p.Hosts {
		if controls := len(p.Runs) / 2; row.Result == stopped && row.Control < controls {
			add(fmt.Sprintf("only %d of %d controls tried %s, so its silence may be chance; raise -repeat", row.Control, controls, row.Host))
		}
	}
}

func (p *proof) hostsWith(result string) string {
	const most = 3
	var hosts []string
	for _, row := range p.Hosts {
		if row.Result == result {
			hosts = append(hosts, row.Host)
		}
	}
	if len(hosts) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(hosts[:most], ", "), len(hosts)-most)
	}
	return strings.Join(hosts, ", ")
}

// String returns the table, the notes and, last, the verdict.
func (p *proof) String() string {
	var b strings.Builder
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	if len(p.Hosts) > 0 {
		fmt.Fprintln(table, "HOST\tCONTROL\tOPTED OUT\tRESULT")
	}
	for _, row := range p.Hosts {
		host, result := row.Host, row.Result
		if row.Vendor != "" {
			host += " (" + row.Vendor + ")"
		}
		if result == ignored && row.place != "" {
			result += ", at " + row.place
		}
		fmt.Fprintf(table, "%s\t%d of %d\t%d of %d\t%s\n", display.Line(host), row.Control, len(p.Runs)/2, row.OptedOut, (len(p.Runs)+1)/2, display.Line(result))
	}
	table.Flush()
	for _, note := range p.Notes {
		fmt.Fprintln(&b, "note:", display.Line(note))
	}
	outcome := p.FailReason
	if p.Verdict == canary.Pass {
		outcome = p.optOut() + " stops " + p.hostsWith(stopped)
	}
	fmt.Fprintf(&b, "%s: %s", p.Verdict, display.Line(outcome))
	return b.String()
}
