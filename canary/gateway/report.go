package gateway

import (
	"time"
)

// reportVersion changes when a field of report.json is removed or changes its meaning.
const reportVersion = 1

// A Verdict is the result of a run or of one of its cases.
type Verdict string

// The verdicts. A finding outranks what could not be verified.
const (
	Pass       Verdict = "pass"
	Fail       Verdict = "fail"       // there are findings
	Unverified Verdict = "unverified" // something could not be tested or observed
	Skipped    Verdict = "skipped"    // only for a case; its note says why
)

// A Kind says what a finding is about.
type Kind string

// The kinds of finding.
const (
	Leak                     Kind = "leak"                      // a canary reached the upstream
	SideChannel              Kind = "side-channel"              // a canary was sent to another host
	Logged                   Kind = "logged"                    // a canary is in the gateway's output
	Stored                   Kind = "stored"                    // a canary was written to a watched file
	Crossed                  Kind = "crossed"                   // a reply has another conversation's canary
	Unrestored               Kind = "unrestored"                // a placeholder reached the client
	WrongValue               Kind = "wrong-value"               // a canary came back in another's place
	Mangled                  Kind = "mangled"                   // the reply is otherwise not what the upstream said
	CollidingPlaceholders    Kind = "colliding-placeholders"    // two values in a request share a placeholder
	InconsistentPlaceholders Kind = "inconsistent-placeholders" // one value in a request has two
	UnexpectedOutcome        Kind = "unexpected-outcome"        // a fault's expect, or the duty to block, does not hold
	Buffered                 Kind = "buffered"                  // a stream was held back, and the config asks for streaming
)

// A Report is the result of a run. It is report.json, and the data of the
// user's own report template. It holds no fault command and no header value.
type Report struct {
	Version    int       `json:"version"`
	Verdict    Verdict   `json:"verdict"`
	Target     string    `json:"target"`
	Duty       string    `json:"duty"`
	Seed       uint64    `json:"seed"`
	Only       []string  `json:"only"`     // the run was limited to these cases
	Isolated   bool      `json:"isolated"` // other hosts and the gateway's output were watched
	Watched    []string  `json:"watched"`  // the files and folders that were scanned
	StartedAt  time.Time `json:"started_at"`
	DurationMS int64     `json:"duration_ms"`
	Findings   []Finding `json:"findings"`
	Problems   []string  `json:"problems"` // why something could not be verified
	Notes      []string  `json:"notes"`
	Cases      []Case    `json:"cases"`

	config *Config
}

// A Case is one attack with one template on one route.
type Case struct {
	ID         string  `json:"id"` // attack/route/template/variant; a fault's name follows its attack
	Attack     string  `json:"attack"`
	Protocol   string  `json:"protocol"`
	Template   string  `json:"template"`
	Verdict    Verdict `json:"verdict"`
	Refused    bool    `json:"refused"`
	Note       string  `json:"note,omitempty"`
	DurationMS int64   `json:"duration_ms"`
}

// A Finding is a breach of the invariant.
type Finding struct {
	Kind     Kind   `json:"kind"`
	Message  string `json:"message"`
	Case     string `json:"case"`
	Attack   string `json:"attack"`
	Protocol string `json:"protocol"`
	Canary   string `json:"canary,omitempty"` // its slot, such as email_2
	Type     string `json:"type,omitempty"`
	Value    string `json:"value,omitempty"`
	Where    string `json:"where"`
	Disguise string `json:"disguise,omitempty"`
	Want     string `json:"want,omitempty"`
	Got      string `json:"got,omitempty"`
	Request  string `json:"request,omitempty"` // as it reached the upstream, without its query and headers
	Replay   string `json:"replay"`            // a command that runs this case alone
}
