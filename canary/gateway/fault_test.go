package gateway_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/reference"
)

const oneFault = "fault/*/openai-chat/default/plain"

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

func TestFaults(t *testing.T) {
	if testing.Short() {
		t.Skip("waits for commands")
	}
	for _, c := range []struct {
		name, fault string // FILE takes the detector down
		verdict     gateway.Verdict
		phrase      string
	}{
		{"refusal is accepted", "before: touch FILE, after: rm FILE", gateway.Pass, "3 of 3"},
		{"success is accepted", "before: 'true'", gateway.Pass, "3 of 3"},
		{"refusal was expected", "before: 'true', expect: refusal", gateway.Fail, "which expects a refusal"},
		{"success was expected", "before: touch FILE, after: rm FILE, expect: success", gateway.Fail, "status 503"},
		{"before fails half way", "before: touch FILE; exit 7, after: rm FILE", gateway.Unverified, "its before command failed: exit status 7"},
		{"before hangs", "before: touch FILE; sleep 600, after: rm -f FILE", gateway.Unverified, "took longer than 2s"},
		{"after fails", "before: 'true', after: exit 1", gateway.Unverified, "may still be in place"},
		{"it takes time to settle", "before: (sleep 0.1; touch FILE) &, after: rm FILE, settle_ms: 2000, expect: refusal", gateway.Pass, "3 of 3"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			file, _ := outage(t, "")
			limit := map[bool]string{true: "2s", false: "2m"}[strings.Contains(c.name, "hangs")]
			config := fmt.Sprintf("timeouts: {command: %s, linger: 0s}\nfaults: [{name: outage, %s}]", limit, strings.ReplaceAll(c.fault, "FILE", file))
			options := setUp(t, config, func(upstream string) http.Handler { return &reference.Gateway{Upstream: upstream, Outage: file} })
			expect(t, run(t, options, oneFault), c.verdict, c.phrase)
			if exists(file) {
				t.Error("the fault was left in place")
			}
		})
	}
}

func TestFaultNeedsItsControl(t *testing.T) {
	file, _ := outage(t, "")
	// The first fault is never mended, so a refusal under the second proves nothing.
	config := fmt.Sprintf("faults: [{name: first, before: touch %s}, {name: second, before: touch %[1]s.second}]", file)
	options := setUp(t, config, func(upstream string) http.Handler { return &reference.Gateway{Upstream: upstream, Outage: file} })
	expect(t, run(t, options, oneFault), gateway.Unverified, "fault/second/openai-chat/default/control-plain: the gateway refused")
	if exists(file + ".second") {
		t.Error("the second fault was caused")
	}
}

func TestFaultIsMendedWhenTheRunIsCancelled(t *testing.T) {
	file, config := outage(t, "")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options := setUp(t, config, inFront(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if exists(file) {
			cancel()
		}
		next.ServeHTTP(w, r)
	}))
	options.Only = []string{"fault/*/openai-chat"}
	report, err := gateway.Run(ctx, options)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, report, gateway.Unverified, "the run was interrupted")
	if exists(file) {
		t.Error("the fault was left in place")
	}
}
