package examples_test

import (
	"cmp"
	"fmt"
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
		for _, trigger := range send.Triggers {
			line := fmt.Sprintf("%s: %s %s, unasked %t, repeats %t", cmp.Or(send.Host, "unproven"), trigger.Kind, trigger.Name, trigger.Unasked(), trigger.Repeats)
			for _, s := range trigger.Switches {
				line += ", switch " + s.Name
			}
			got = append(got, line)
		}
	}
	for _, load := range result.Pages {
		got = append(got, load.Host+" as a "+load.Kind)
	}
	want := []string{
		"share.vendor.test: command share, unasked false, repeats false",
		"update.vendor.test: init app.example/notes/update, unasked true, repeats false, switch NOTES_NO_UPDATE_CHECK",
		"usage.vendor.test: start app.example/notes, unasked true, repeats true",
		"unproven: command backup, unasked false, repeats false",
		"fonts.cdn.test as a style",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}
