package report

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/zerotelemetry/zerotelemetry/gate"
)

func TestSARIFFitsTheOfficialSchema(t *testing.T) {
	const path = "testdata/sarif/sarif-schema-2.1.0.json"
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, log := range []string{sample(t).SARIF(), New(gate.Result{Packages: []string{"app"}}, t.TempDir()).SARIF()} {
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(log))
		if err == nil {
			err = schema.Validate(document)
		}
		if err != nil {
			t.Errorf("%v\n%s", err, log)
		}
	}
}

// These types spell what GitHub reads, apart from the types that write it.
type (
	text     struct{ Text string }
	location struct {
		PhysicalLocation struct {
			ArtifactLocation struct{ URI string }
			Region           struct{ StartLine, StartColumn, EndLine, EndColumn int }
		}
		Message text
	}
	run struct {
		Tool struct {
			Driver struct {
				Name  string
				Rules []struct {
					ID                                      string
					ShortDescription, FullDescription, Help text
				}
			}
		}
		Invocations []struct{ ToolExecutionNotifications []struct{ Message text } }
		Results     []struct {
			RuleID              string
			RuleIndex           int
			Message             text
			Locations           []location
			PartialFingerprints map[string]string
			CodeFlows           []struct {
				ThreadFlows []struct{ Locations []struct{ Location location } }
			}
		}
	}
)

func readRun(t *testing.T, document string) run {
	t.Helper()
	var log struct {
		Schema  string `json:"$schema"`
		Version string
		Runs    []run
	}
	if err := json.Unmarshal([]byte(document), &log); err != nil || log.Schema == "" || log.Version != "2.1.0" || len(log.Runs) != 1 {
		t.Fatalf("%v\n%s", err, document)
	}
	return log.Runs[0]
}

func TestSARIFHasWhatGitHubNeeds(t *testing.T) {
	run := readRun(t, sample(t).SARIF())
	driver := run.Tool.Driver
	if driver.Name != "zerotelemetry" || len(run.Results) != 4 {
		t.Fatalf("%s has %d results; want the 4 that are not allowed", driver.Name, len(run.Results))
	}
	for _, rule := range driver.Rules {
		if rule.ShortDescription.Text == "" || rule.FullDescription.Text == "" || rule.Help.Text == "" {
			t.Errorf("incomplete rule %+v", rule)
		}
	}
	for _, result := range run.Results {
		at := result.Locations[0].PhysicalLocation
		if driver.Rules[result.RuleIndex].ID != result.RuleID || result.Message.Text == "" || at.ArtifactLocation.URI != "my%20service/main.go" ||
			min(at.Region.StartLine, at.Region.StartColumn, at.Region.EndLine, at.Region.EndColumn) < 1 {
			t.Errorf("incomplete result %+v", result)
		}
	}

	first, second := run.Results[1], run.Results[2]
	if region := first.Locations[0].PhysicalLocation.Region; region.StartColumn != 12 || region.EndColumn != 24 {
		t.Errorf("%+v does not count UTF-16 units", region)
	}
	var steps []string
	for _, step := range first.CodeFlows[0].ThreadFlows[0].Locations {
		steps = append(steps, step.Location.PhysicalLocation.ArtifactLocation.URI+" "+step.Location.Message.Text)
	}
	want := []string{"my%20service/main.go main", "my%20service/main.go track.Send at sdk.example/track/track.go:9", "my%20service/main.go net/http.Post"}
	if !slices.Equal(steps, want) {
		t.Errorf("the code flow is %q, want %q", steps, want)
	}
	if want := "; sent without being asked: at start, and repeats; switch: the setting usage.enabled, $TRACK_OFF"; !strings.HasSuffix(first.Message.Text, want) {
		t.Errorf("%q does not name the trigger and the switches", first.Message.Text)
	}
	if key := "primaryLocationLineHash"; first.PartialFingerprints[key] == second.PartialFingerprints[key] {
		t.Error("two hosts on one line would become one alert")
	}
	if !strings.Contains(second.Message.Text, `\[x\](1){{0}}`) {
		t.Errorf("%q holds a link or a placeholder", second.Message.Text)
	}
}

func TestSARIFKeepsToGitHubsLimits(t *testing.T) {
	r := sample(t)
	for _, log := range []string{r.sarifWithin(2, maxSARIFGzipped), r.sarifWithin(maxSARIFResults, gzippedSize(r.SARIF())-1)} {
		run := readRun(t, log)
		if note := run.Invocations[0].ToolExecutionNotifications[0].Message.Text; len(run.Results) != 2 || !strings.Contains(note, "first 2 of 4") {
			t.Errorf("%d results, with the note %q", len(run.Results), note)
		}
	}
}
