package egress

import (
	"bytes"
	"flag"
	"os"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/zerotelemetry/zerotelemetry/internal/static/summary"
)

var update = flag.Bool("update", false, "rewrite testdata/summaries.golden")

func sampleSource(t *testing.T) string {
	content, err := os.ReadFile("testdata/summaries.go.txt")
	if err != nil {
		t.Fatal(err)
	}
	return string(txtar.Format(&txtar.Archive{Files: []txtar.File{{Name: "lib", Data: content}}}))
}

func TestSummariesAreAsRecorded(t *testing.T) {
	const golden = "testdata/summaries.golden"
	got := analyse(t, sampleSource(t)).facts["lib"].String()
	if *update {
		if err := os.WriteFile(golden, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(golden); err != nil || got != string(want) {
		t.Errorf("the summaries have changed (%v); if that is right, run go test -run %s -update\n%s", err, t.Name(), got)
	}
}

func TestMovingLinesChangesOnlyPositions(t *testing.T) {
	source := sampleSource(t)
	before, after := analyse(t, source).facts["lib"], analyse(t, strings.ReplaceAll(source, "\nfunc ", "\n\n\nfunc ")).facts["lib"]
	if !bytes.Equal(before.EncodeWithoutPositions(), after.EncodeWithoutPositions()) {
		t.Error("the summaries have changed")
	}
	if before.Site(1).Line >= after.Site(1).Line {
		t.Errorf("the first site was on line %d, and is on line %d", before.Site(1).Line, after.Site(1).Line)
	}
}

func TestTruncatedSummariesAreRefused(t *testing.T) {
	encoded := analyse(t, sampleSource(t)).facts["lib"].Encode()
	for size := range encoded {
		if _, err := summary.Decode(encoded[:size]); err == nil {
			t.Fatalf("the first %d of %d bytes were accepted", size, len(encoded))
		}
	}
}
