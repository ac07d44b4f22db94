package canarytest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/zerotelemetry/zerotelemetry/allowlist"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
	"github.com/zerotelemetry/zerotelemetry/internal/base/files"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/callsite"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/hostallow"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/early"
)

const forwardVariable = "CANARYTEST_FORWARD"

// Options change how code is run. The zero Options change nothing.
type Options struct {
	// Forward lists TCP ports of the machine's loopback that the code may
	// reach, such as a test database's. CANARYTEST_FORWARD adds to them.
	Forward []int

	// Env holds NAME=VALUE settings, which are added to the caller's own.
	Env []string

	// Args and Stdin are given to each program of [RunWith].
	Args  []string
	Stdin string
}

// startDir is the package's directory, wherever a test has gone since.
var startDir, _ = os.Getwd()

// start makes a sandbox that places attempts in files beneath the roots.
func (o Options) start(outside sandbox.Outside, roots ...string) (sandbox.Sandbox, error) {
	config := sandbox.Config{
		Locate: callsite.Locator(callsite.Beneath(roots...)), Outside: outside,
		ForwardHint: "add %d to canarytest.Options.Forward or " + forwardVariable,
	}
	ports := slices.Clone(o.Forward)
	for text := range strings.FieldsFuncSeq(os.Getenv(forwardVariable), func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		port, _ := strconv.Atoi(text)
		if err := sandbox.CheckForward(port); err != nil {
			return nil, fmt.Errorf("%s holds %s: %w", forwardVariable, display.Quote(text), err)
		}
		ports = append(ports, port)
	}
	for _, port := range ports {
		if err := sandbox.CheckForward(port); err != nil {
			return nil, fmt.Errorf("forward port %d: %w", port, err)
		}
		config.Forward = append(config.Forward, uint16(port))
	}
	box, err := sandbox.Start(config)
	if errors.As(err, new(*sandbox.IsolationError)) {
		err = fmt.Errorf("no isolation: %w", err)
	}
	return box, err
}

func (o Options) environment() []string { return callsite.Env(append(os.Environ(), o.Env...)) }

// moduleRoots returns what the names of the module's files begin with, with and
// without -trimpath.
func moduleRoots() []string {
	root, ok := files.Enclosing(startDir, "go.mod")
	if !ok {
		root = startDir
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Path != "" {
		return []string{root, info.Main.Path}
	}
	return []string{root}
}

// excused reports whether err is a lack of isolation that the user accepts.
func excused(err error) bool {
	return errors.As(err, new(*sandbox.IsolationError)) && os.Getenv(early.OptionalVariable) == "1"
}

// turnedOff returns the reason to watch nothing, if the user asked for that.
func turnedOff() error {
	if os.Getenv(early.OffVariable) == "1" {
		return errors.New(early.OffVariable + " is set")
	}
	return nil
}

func violations(attempts []sandbox.Attempt, allow *allowlist.Config) []sandbox.Attempt {
	return slices.DeleteFunc(attempts, func(a sandbox.Attempt) bool {
		_, allowed := hostallow.Match(allow, a.Network, a.Host, a.Port)
		return allowed
	})
}

// remarks returns what a report says that fails no test.
func remarks(r sandbox.Report) (lines []string) {
	for _, note := range r.Notes {
		lines = append(lines, "canarytest: note: "+display.Line(note))
	}
	for _, p := range r.Ended {
		lines = append(lines, fmt.Sprintf("canarytest: ended %s, which was still running", display.Line(p.Name)))
	}
	return lines
}

// describe returns the text that a want comment is matched against.
func describe(a sandbox.Attempt) string {
	text := a.Network + " " + a.Address
	if a.Detail != "" {
		text += ", " + a.Detail
	}
	return display.Line(text)
}

// complaint returns the failure that an attempt causes in a test.
func complaint(a sandbox.Attempt) string {
	where := "process " + display.Line(a.Program.Name)
	if a.Site.File != "" {
		where = line{a.Site.File, a.Site.Line}.String()
	}
	text := where + ": tried to leave the machine: " + describe(a)
	if a.Site.Package != "" {
		text += ", on import of " + display.Line(a.Site.Package)
	}
	return text
}

// shown returns a file's name from the package's directory, if it lies beneath it.
func shown(file string) string {
	if rel, err := filepath.Rel(startDir, file); err == nil && filepath.IsLocal(rel) {
		file = rel
	}
	return display.Line(file)
}
