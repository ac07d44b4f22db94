package canary

import "time"

// artifactVersion changes when a field is removed or changes its meaning.
const artifactVersion = 1

// A Verdict is the outcome of a run.
type Verdict string

// The verdicts. Only Pass says that nothing tried to leave.
const (
	Pass        Verdict = "pass"
	Fail        Verdict = "fail"         // a violation, a leak, or a tool that was not driven
	NoIsolation Verdict = "no-isolation" // nothing was run
	Error       Verdict = "error"        // nothing was found, but not all was run or seen
)

// An Artifact is the record of a run. Its JSON form is stable, and no list in
// it is null. A list that belongs to a setting is left out without it.
type Artifact struct {
	Version    int       `json:"version"`
	Verdict    Verdict   `json:"verdict"`
	FailReason string    `json:"fail_reason"`
	Isolation  string    `json:"isolation"` // "none" if nothing was isolated
	StartedAt  time.Time `json:"started_at"`
	DurationMS int64     `json:"duration_ms"`

	CoveredTools   []string `json:"covered_tools"`
	UncoveredTools []string `json:"uncovered_tools"`

	DialAttempts []Attempt `json:"dial_attempts"`
	Violations   []Attempt `json:"violations"` // the attempts that are not allowed

	Decoys []string `json:"decoys"` // the names of those that were planted
	Leaks  []Leak   `json:"leaks"`
	Unread []Unread `json:"unread"`

	Secrets        []string  `json:"secrets,omitzero"` // the names of those that were looked for
	Requests       []Request `json:"requests,omitzero"`
	ForwardedPorts []int     `json:"forwarded_ports,omitzero"`

	Ended  []Process `json:"ended"`  // still running after the linger
	Errors []string  `json:"errors"` // what failed, or could not be observed
	Notes  []string  `json:"notes"`  // they do not affect the verdict
}

// An Attempt is a destination that one program tried to reach.
type Attempt struct {
	Tool    string  `json:"tool"`
	Network string  `json:"network"` // tcp, udp, dns, icmp, raw, packet…
	Address string  `json:"address"` // host:port where there is one
	Host    string  `json:"host"`    // what the allowlist sees; "" if there is none
	Port    int     `json:"port"`
	Detail  string  `json:"detail,omitempty"`
	Process Process `json:"process"` // the first that made it
	Count   int64   `json:"count"`

	Allowed bool   `json:"allowed"`
	Reason  string `json:"reason,omitempty"` // of the allowlist's entry

	Vendor string `json:"vendor,omitempty"` // of the host, if the denylist knows it
	Phase  string `json:"phase,omitempty"`  // of a server: startup, drive or shutdown

	// File and Line are set by zerocanary run -build. File is relative to the
	// module's root, unless Package names the dependency whose initialisation
	// made the attempt.
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Package string `json:"package,omitempty"`
}

// A Process is one that ran in isolation.
type Process struct {
	PID  int    `json:"pid"` // as it saw itself
	Name string `json:"name"`
	Exe  string `json:"exe"`
}

// A Leak is a decoy or a secret that was sent. It holds nothing of what was sent.
type Leak struct {
	Tool     string `json:"tool"`
	Decoy    string `json:"decoy"` // $VARIABLE or ~/file
	Host     string `json:"host"`
	Place    string `json:"place"` // name, url, header NAME, body, datagram or stream
	Disguise string `json:"disguise"`
}

// An Unread is traffic that could not be captured, or scanned for decoys.
type Unread struct {
	Tool   string `json:"tool"`
	Host   string `json:"host"`
	Reason string `json:"reason"`
}

func newArtifact() *Artifact {
	return &Artifact{
		Version: artifactVersion, Isolation: "none", StartedAt: time.Now().UTC().Truncate(time.Millisecond),
		CoveredTools: []string{}, UncoveredTools: []string{}, DialAttempts: []Attempt{}, Violations: []Attempt{},
		Decoys: []string{}, Leaks: []Leak{}, Unread: []Unread{}, Ended: []Process{}, Errors: []string{}, Notes: []string{},
	}
}
