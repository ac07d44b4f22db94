package gate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/zerotelemetry/zerotelemetry/denylist"
	"github.com/zerotelemetry/zerotelemetry/gate/internal/baseline"
)

// A Result is the verdict on all platforms. Every file name in it is absolute,
// and every list is sorted.
type Result struct {
	Findings  []Finding // those that fail the check
	Allowed   []Finding // those that the config or a directive accepts
	Baselined []Finding // those that the baseline accepts
	Waived    []Finding // those that pass only because of [Config.Unasked]

	// Migrated counts the baselined findings that an entry of the first release
	// accepts without naming them exactly. [Result.WriteBaseline] ends the doubt.
	Migrated int

	// Gone lists the baseline's findings that were not seen, or are now
	// allowed. They have only a Kind, Package, Function and Message.
	Gone []Finding

	// Sends groups the findings of the four lists above, but for imports.
	// Known hosts come first.
	Sends []Send

	// UnknownPrograms counts the child processes whose program is not known.
	UnknownPrograms int

	// Pages lists what the module's own web pages load from other hosts, and
	// UnreadPages the embedded content that was not searched. Neither is a finding.
	Pages       []PageLoad
	UnreadPages []UnreadPage

	Unused  []Allowance // entries and directives that allowed nothing
	LeftOut []LeftOutFile

	Packages  []string // the import paths that were checked
	Platforms []string
}

// Passed reports whether packages were checked and none has a finding.
func (r Result) Passed() bool { return len(r.Packages) > 0 && len(r.Findings) == 0 }

// WriteBaseline atomically stores every finding that is not allowed, for
// [Config.Baseline]. Unlike there, a relative path starts at the working
// directory.
func (r Result) WriteBaseline(path string) error {
	if len(r.Packages) == 0 {
		return errors.New("nothing was checked, so there is no baseline to write")
	}
	return baseline.Write(path, identities(slices.Concat(r.Findings, r.Baselined)))
}

// A Kind says which analyzer a finding comes from.
type Kind string

// The kinds of finding.
const (
	TelemetryImport Kind = "telemetry-import"
	OutboundDial    Kind = "outbound-dial"
	RawSocket       Kind = "raw-socket"

	// Unpredicted is an attempt that the canary saw, and no send explains. Only
	// "zerotelemetry check -observed" reports it.
	Unpredicted Kind = "unpredicted-attempt"
)

// A Position is a place in a file. Columns count bytes from 1; 0 is unknown.
type Position struct {
	File         string
	Line, Column int
}

// String returns "file:line:column", without the parts that are unknown.
func (p Position) String() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.Column == 0:
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// A Finding is one SDK that an import links, or one destination that a place
// can send to. Its text comes from the analysed code, and is not escaped.
type Finding struct {
	ID         string // stays the same when lines move
	Kind       Kind
	Start, End Position
	Message    string // as go vet prints it

	Module, Package string // where it stands
	Function        string // "Func", "Type.Method", "init", or "" for an import
	Import          string // the SDK's path, or the package that holds the call
	Symbol          string // the call that sends in the end, such as "net/http.Get"

	// Host is "" if the destination is unproven, and starts with "*." if only
	// its end is known.
	Host, Port string
	Origin     string   // where an unproven destination comes from
	Origins    []string // all that Origin sums up, each as the config's "from" words it

	// Chain leads from Start to the call of Symbol, or to the SDK.
	Chain []Step

	SDK       *denylist.Entry // the SDK that is imported, or that the send passes through
	Platforms []string
	AllowedBy []Allowance

	// BadDirective marks a //zerotelemetry:allow comment with no reason,
	// which is neither an import nor a send.
	BadDirective bool

	summary    string // Message without the chain
	identity   baseline.Entry
	denied     bool // the config denies the import
	fromCaller bool // userChosen then holds only if that caller is an importer
	userChosen bool
	unasked    bool // an unasked route of its send may pass it
}

// String returns "file:line:column: message".
func (f Finding) String() string {
	if f.Start.File == "" {
		return f.Package + ": " + f.Message
	}
	return f.Start.String() + ": " + f.Message
}

// A Step is a function on the way to a send, or a package on the way to an
// SDK. A package's position is its import of the next one; the SDK has none,
// nor do the packages of an allowed finding.
type Step struct {
	Name            string
	Package, Module string
	Position        Position
}

// An Allowance is an entry of a config file, or a directive.
type Allowance struct {
	Position Position
	Rule     string // the entry's keys, or "//zerotelemetry:allow"
	Reason   string
}

// A LeftOutFile is code that no checked build includes. Its Cause is one of:
//
//   - "platform", "cgo" or "tag", for a Go file;
//   - "module", for the go.mod of a nested module that none depends on;
//   - "ignore", for a folder that go.mod tells the go command to ignore;
//   - "symlink", for a link to a folder, which patterns do not follow;
//   - "branch", for a branch that sends, and that runtime.GOOS or GOARCH rules out;
//   - "budget", for the folder of a package whose analysis ran out of steps, so
//     that the rest of its destinations are unproven.
type LeftOutFile struct {
	File       string
	Cause      string
	Constraint string // from a file's name, its //go:build line and an import of "C"
	Line       int    // of a branch
}
