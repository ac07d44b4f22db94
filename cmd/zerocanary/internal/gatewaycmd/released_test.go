//go:build unix

package gatewaycmd

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway"
)

func TestAStateOfTheFirstReleaseStillOpens(t *testing.T) {
	stored, err := os.ReadFile("testdata/released/state.json")
	if err != nil {
		t.Fatal(err)
	}
	enter(t)
	capture, err := gateway.StartCapture("", "P5AYGYC6VSZAIZYNUGAUJO7V3G")
	if err != nil {
		t.Fatal(err)
	}
	defer capture.Close()
	// Only the port differs, since the recorded one may be taken.
	port := capture.URL()[strings.LastIndex(capture.URL(), ":")+1:]
	dir := filepath.Join(os.Getenv(stateVariable), "capture-127.0.0.1%3A"+port)
	os.Mkdir(dir, 0o700)
	write(t, filepath.Join(dir, "state.json"), strings.Replace(string(stored), "40571", port, 1))
	expect(t, 0, "stopped the capture at "+capture.URL(), "stop")
	<-capture.Done()
}
