package report

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/base/cli"
	"github.com/zerotelemetry/zerotelemetry/internal/base/display"
)

// GitHub refuses a whole upload that is past either limit.
const (
	maxSARIFResults = 25_000
	maxSARIFGzipped = 10_000_000
)

const howToAllow = ` If it is meant, end the line with "//zerotelemetry:allow REASON", or add an entry with a reason under "allow" in .zerotelemetry.yaml.`

var sarifRules = []sarifRule{
	newRule(gate.TelemetryImport, "TelemetryImport", "Telemetry SDK is imported",
		"The import links a package that the SDK catalogue lists, or that the config denies, directly or through a dependency.",
		`Remove the import, or replace the dependency that brings it in. "zerotelemetry explain IMPORT" shows what is known of the SDK.`),
	newRule(gate.OutboundDial, "OutboundDial", "Code can send to another machine",
		"This place can connect to a host, or look one up, and the host is not proven to be the local machine.",
		"Remove the call, or make its destination local. The code flow leads to the call that sends."),
	newRule(gate.RawSocket, "RawSocket", "Code opens a socket beneath package net",
		"This place opens a network socket through system calls, raw IP or C, where its traffic cannot be followed.",
		"Use package net, whose destinations can be checked, or a Unix socket."),
}

// unpredictedRule is listed only when a run of the canary was compared.
var unpredictedRule = sarifRule{
	gate.Unpredicted, "UnpredictedAttempt", sarifText{"Program tried a host that the analysis did not predict"},
	sarifText{"Under the canary the program tried to reach this destination, and no send of the analysis explains it."},
	sarifText{`Find the line with "zerocanary run -build", and remove the call. If it is meant, add a host entry with a reason under "allow" in .zerotelemetry.yaml.`},
	sarifConfiguration{"error"}, sarifRuleProperties{[]string{"privacy"}, "high"},
}

func (r *Report) sarifRules() []sarifRule {
	if r.Observed == nil {
		return sarifRules
	}
	return append(slices.Clone(sarifRules), unpredictedRule)
}

func newRule(id gate.Kind, name, short, full, remedy string) sarifRule {
	return sarifRule{id, name, sarifText{short}, sarifText{full}, sarifText{remedy + howToAllow},
		sarifConfiguration{"error"}, sarifRuleProperties{[]string{"privacy"}, "high"}}
}

// SARIF returns the report for GitHub code scanning. GitHub ignores
// suppressions, so it holds only the findings that fail the check.
func (r *Report) SARIF() string { return r.sarifWithin(maxSARIFResults, maxSARIFGzipped) }

func (r *Report) sarifWithin(maxResults, maxGzipped int) string {
	results := r.sarifResults(r.result.Findings[:min(maxResults, len(r.result.Findings))])
	for {
		log := encode(r.sarifLog(results))
		if len(log) <= maxGzipped || len(results) <= 1 || gzippedSize(log) <= maxGzipped {
			return log
		}
		results = results[:len(results)/2]
	}
}

func gzippedSize(s string) int {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	// Writing to memory cannot fail.
	_, _ = w.Write([]byte(s))
	_ = w.Close()
	return b.Len()
}

func (r *Report) sarifLog(results []sarifResult) sarifLog {
	var notes []sarifNotification
	if all := len(r.result.Findings); len(results) < all {
		notes = append(notes, sarifNotification{"warning", sarifMessage(fmt.Sprintf(
			"only the first %d of %d findings fit GitHub's limits; -format json holds them all", len(results), all))})
	}
	for _, unused := range r.result.Unused {
		notes = append(notes, sarifNotification{"warning", sarifMessage(r.tree.fileAndLine(unused.Position) + ": " + unused.Rule + " " + unusedMessage)})
	}
	for _, note := range slices.Concat(r.Notes, r.leftOutNotes(anyWidth)) {
		notes = append(notes, sarifNotification{"note", sarifMessage(note)})
	}
	return sarifLog{
		Schema:  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		Version: "2.1.0",
		Runs: []sarifRun{{
			Tool:        sarifTool{sarifDriver{"zerotelemetry", cli.Version(), r.sarifRules()}},
			Invocations: []sarifInvocation{{true, notes}},
			ColumnKind:  "utf16CodeUnits",
			Results:     results,
		}},
	}
}

func (r *Report) sarifResults(findings []gate.Finding) []sarifResult {
	type alert struct {
		kind gate.Kind
		file string
		line int
	}
	taken := map[alert]bool{}
	sendOf := r.sendOf()
	return convert(findings, func(f gate.Finding) sarifResult {
		message := f.Message
		if only := r.onlyOn(f.Platforms); only != "" {
			message += " (" + only + ")"
		}
		if send := sendOf[f.ID]; send != nil {
			message += "; " + triggerSentence(*send)
		}
		result := sarifResult{
			RuleID:       f.Kind,
			RuleIndex:    slices.IndexFunc(r.sarifRules(), func(rule sarifRule) bool { return rule.ID == f.Kind }),
			Level:        "error",
			Message:      sarifMessage(message),
			Locations:    []sarifLocation{{Physical: r.physical(f.Start, f.End)}},
			CodeFlows:    r.codeFlows(f),
			Fingerprints: sarifFingerprints{ID: f.ID},
			Properties:   sarifResultProperties{f.Host, f.Platforms},
		}
		// The upload action hashes the line, and warns of any hash that it did
		// not make. But two hosts on one line must not become one alert.
		key := alert{f.Kind, f.Start.File, f.Start.Line}
		if taken[key] {
			result.Fingerprints.LineHash = f.ID + ":1"
		}
		taken[key] = true
		return result
	})
}

// codeFlows returns the chain. GitHub can show only the repository's files, so
// a step outside it stays at the last place inside, and its text says where it is.
func (r *Report) codeFlows(f gate.Finding) []sarifCodeFlow {
	var steps []sarifFlowLocation
	at := r.physical(f.Start, f.End)
	for _, step := range f.Chain {
		text := step.Name
		if _, inside := r.tree.inRepository(step.Position.File); inside {
			at = r.physical(step.Position, gate.Position{})
		} else if step.Position.File != "" {
			text += fmt.Sprintf(" at %s/%s:%d", step.Package, filepath.Base(step.Position.File), step.Position.Line)
		}
		steps = append(steps, sarifFlowLocation{sarifLocation{at, sarifMessage(text)}})
	}
	if f.Symbol != "" {
		steps = append(steps, sarifFlowLocation{sarifLocation{at, sarifMessage(f.Symbol)}})
	}
	if len(steps) < 2 {
		return nil
	}
	return []sarifCodeFlow{{[]sarifThreadFlow{{steps}}}}
}

func (r *Report) physical(start, end gate.Position) sarifPhysicalLocation {
	// A bare colon in the first segment would read as a scheme.
	uri := strings.ReplaceAll((&url.URL{Path: r.tree.hosted(start.File)}).EscapedPath(), ":", "%3A")
	return sarifPhysicalLocation{sarifArtifact{uri, "%SRCROOT%"}, r.tree.region(start, end)}
}

// In a SARIF message brackets make links, and braces make placeholders.
var sarifEscapes = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarifMessage(text string) sarifText {
	return sarifText{sarifEscapes.Replace(display.Line(text))}
}
