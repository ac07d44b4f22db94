package denylist_test

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/denylist"
)

// table returns the rows of a file in testdata, without its heading, padded to five columns.
func table(t testing.TB, name string) [][]string {
	t.Helper()
	content, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	var rows [][]string
	for line := range strings.Lines(string(content)) {
		rows = append(rows, strings.Split(strings.TrimRight(line, "\r\n")+"\t\t\t\t", "\t")[:5])
	}
	return rows[1:]
}

func TestSDKsAreListed(t *testing.T) {
	for _, row := range table(t, "sdks.tsv") {
		path, category, hosts, optOuts := row[0], row[2], row[3], row[4]
		vendor, _, _ := strings.Cut(row[1], " (")
		entry, ok := denylist.Lookup(path)
		if !ok || entry.Vendor != vendor || string(entry.Category) != category {
			t.Errorf("Lookup(%s) = %+v, %v; want %s, %s", path, entry, ok, vendor, category)
		}
		for host := range strings.SplitSeq(hosts, ",") {
			if host != "" && !slices.Contains(entry.Hosts, host) {
				t.Errorf("%s: hosts %v lack %s", path, entry.Hosts, host)
			}
		}
		for optOut := range strings.SplitSeq(optOuts, ",") {
			if !strings.Contains(entry.OptOut, optOut) {
				t.Errorf("%s: opt-out %q lacks %s", path, entry.OptOut, optOut)
			}
		}
	}
}

func TestLookalikesAreNotListed(t *testing.T) {
	for _, row := range table(t, "not-sdks.tsv") {
		if entry, ok := denylist.Lookup(row[0]); ok {
			t.Errorf("%s (%s) matches %s", row[0], row[1], entry.Path)
		}
	}
}

func TestLookup(t *testing.T) {
	for path, want := range map[string]denylist.Category{
		"github.com/GETSENTRY/Sentry-Go/v9/http":                          "crash",
		"github.com/bugsnag/bugsnag-go/v2":                                "crash",
		"gopkg.in/DataDog/dd-trace-go.v1/contrib/gorm.io/gorm.v1":         "apm",
		"gopkg.in/DataDog/dd-trace-go.v1/profiler/internal":               "profiling",
		"github.com/grafana/loki/v3/clients/pkg/promtail/client":          "logs",
		"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp": "exporter",

		"go.opentelemetry.io/otel/exporters/otlp/otlptrace": "",
		"gopkg.in/DataDog/dd-trace-go.v1/ddtrace/ext":       "",
		"github.com/bugsnag/bugsnag-go/v2/errors":           "",
		"github.com/getsentry/sentry-goodies":               "",
		"github.com/getsentry":                              "",
		"a.example/github.com/getsentry/sentry-go":          "",
		"github.com/DataDog/datadog-api-client-go/v2":       "",
		"github.com/newrelic/newrelic-client-go/v2":         "",
		"github.com/rcrowley/go-metrics":                    "",
		"github.com/minio/selfupdate":                       "",
		"golang.org/x/telemetry/internal/counter":           "",
		"net/http": "",
		"/":        "",
		"":         "",
	} {
		if got, ok := denylist.Lookup(path); got.Category != want || ok != (want != "") {
			t.Errorf("Lookup(%q) = %+v, %v; want %q", path, got, ok, want)
		}
	}
}

func TestEntries(t *testing.T) {
	vendors := map[string]bool{}
	perCategory := map[denylist.Category]int{}
	previous, withHosts, withOptOut := "", 0, 0
	for _, entry := range denylist.Entries() {
		vendors[entry.Vendor] = true
		withHosts += min(len(entry.Hosts), 1)
		withOptOut += min(len(entry.OptOut), 1)
		perCategory[entry.Category]++
		if got, _ := denylist.Lookup(entry.Path + "/beneath"); !reflect.DeepEqual(got, entry) {
			t.Errorf("beneath %+v, Lookup finds %+v", entry, got)
		}
		if strings.ToLower(entry.Path) <= previous {
			t.Errorf("%s comes after %s", entry.Path, previous)
		}
		previous = strings.ToLower(entry.Path)
	}
	if len(vendors) < 110 {
		t.Errorf("only %d vendors", len(vendors))
	}
	for _, category := range denylist.Categories() {
		if perCategory[category] == 0 || category.Description() == string(category) {
			t.Errorf("%s has no entries or no description", category)
		}
	}
	t.Logf("%d paths, %d vendors, %d with hosts, %d with an opt-out, %v", len(denylist.Entries()), len(vendors), withHosts, withOptOut, perCategory)
}

func TestLookupHost(t *testing.T) {
	for host, want := range map[string]string{
		"App.PostHog.com.":           "PostHog",
		"o1.ingest.us.sentry.io":     "Sentry",
		"collector.eu01.nr-data.net": "New Relic",
		"streaming.split.io":         "Split",
		"stream.launchdarkly.com":    "LaunchDarkly",
		"api.segment.io":             "Segment",
		"api.github.com":             "",
		"notsentry.io":               "",
		"io":                         "",
		"":                           "",
	} {
		if got, ok := denylist.LookupHost(host); got.Vendor != want || ok != (want != "") {
			t.Errorf("LookupHost(%q) = %q, %v; want %q", host, got.Vendor, ok, want)
		}
	}
}

func TestHostsHoldNoMarks(t *testing.T) {
	for path, want := range map[string][]string{
		"github.com/rhysd/go-github-selfupdate": {"api.github.com"},
		"github.com/getsentry/sentry-go":        nil,
	} {
		if got, _ := denylist.Lookup(path); !slices.Equal(got.Hosts, want) {
			t.Errorf("%s has the hosts %q, want %q", path, got.Hosts, want)
		}
	}
}

func TestOptOutsThatNeedTheProgram(t *testing.T) {
	for path, want := range map[string]string{
		"github.com/newrelic/go-agent/v3/newrelic": "newrelic.ConfigFromEnvironment",
		"github.com/uber/jaeger-client-go/config":  "config.FromEnv",
		"github.com/hashicorp/go-checkpoint":       "",
	} {
		if got, _ := denylist.Lookup(path); got.OptOut == "" || got.OptOutNeeds != want {
			t.Errorf("the opt-out %q of %s needs %q, want %q", got.OptOut, path, got.OptOutNeeds, want)
		}
	}
}

func TestCallersCannotChangeTheCatalogue(t *testing.T) {
	const path = "github.com/posthog/posthog-go"
	entry, _ := denylist.Lookup(path)
	for _, entry := range append(denylist.Entries(), entry) {
		clear(entry.Hosts)
	}
	if entry, _ := denylist.Lookup(path); entry.Hosts[0] == "" {
		t.Error("the hosts were erased")
	}
}

func BenchmarkLookup(b *testing.B) {
	for _, path := range []string{"net/http", "github.com/spf13/cobra/doc", "gopkg.in/DataDog/dd-trace-go.v1/ddtrace/tracer"} {
		b.Run(path, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				denylist.Lookup(path)
			}
		})
	}
}
