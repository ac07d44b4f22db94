package examples_test

import (
	"slices"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/gate"
	"github.com/zerotelemetry/zerotelemetry/internal/static/cache"
)

// The README shows this answer. It must need no download.
func TestNotes(t *testing.T) {
	t.Setenv(cache.EnvVar, t.TempDir())
	result, err := gate.Run(t.Context(), gate.Config{Dir: "notes", Env: []string{"GOPROXY=off", "GOWORK=off", "GOMODCACHE=" + t.TempDir()}})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, send := range result.Sends {
		got = append(got, send.Host+" in "+send.At.Name)
	}
	for _, load := range result.Pages {
		got = append(got, load.Host+" as a "+load.Kind)
	}
	want := []string{
		"share.vendor.test in main.share",
		"update.vendor.test in update.check",
		"usage.vendor.test in main.reportUsage",
		" in main.backup",
		"fonts.cdn.test as a style",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}
