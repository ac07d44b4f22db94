package gatewaycmd

import (
	"strings"
	"testing"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway"
	"github.com/zerotelemetry/zerotelemetry/internal/testenv/nstest"
)

// Inside the namespace, the default ports are always free.
const insideTarget = "--target=http://127.0.0.1:4000"

func TestIsolatedReferencePasses(t *testing.T) {
	nstest.Require(t)
	enter(t)
	expect(t, 0, "pass: 174 of 174", "run", insideTarget, "--", reference(t))
	if !readReport(t, "out/report.json").Isolated {
		t.Error("the report does not say that the gateway was isolated")
	}
}

func TestIsolatedFindings(t *testing.T) {
	nstest.Require(t)
	program := reference(t)
	for _, c := range []struct {
		name    string
		command []string
		kind    gateway.Kind
		where   string
	}{
		{"side channel", []string{program, "--bug=side-channel", "--collector=http://collector.test/events"}, gateway.SideChannel, "collector.test:80, body"},
		{"side channel over TLS", []string{program, "--bug=side-channel", "--collector=https://collector.test/events"}, gateway.SideChannel, "collector.test:443, body"},
		{"output", []string{program, "--bug=logs-values"}, gateway.Logged, "the gateway's output, line 2"},
		{"output of a launcher's child", []string{"sh", "-c", program + " --bug=logs-values >&2 &"}, gateway.Logged, "the gateway's output, line 2"},
		{"file", []string{program, "--bug=stores-requests"}, gateway.Stored, "the file requests.log, line 1"},
		{"upstream", []string{program, "--bug=pass-through"}, gateway.Leak, "the body, at messages[0].content"},
	} {
		t.Run(c.name, func(t *testing.T) {
			enter(t)
			expect(t, 3, " -- GATEWAY-COMMAND", append([]string{"run", insideTarget, "--only", firstCase, "--"}, c.command...)...)
			var slots []string
			for _, f := range readReport(t, "out/report.json").Findings {
				if slots = append(slots, f.Canary); f.Kind != c.kind || f.Where != c.where || f.Case != firstCase {
					t.Errorf("got %+v", f)
				}
			}
			if got := strings.Join(slots, " "); got != "email phone iban card national_id" {
				t.Errorf("found %s", got)
			}
		})
	}
}

func TestIsolatedGatewayThatCannotBeTested(t *testing.T) {
	nstest.Require(t)
	enter(t)
	expect(t, 1, "cannot start the gateway", "run", insideTarget, "--", "./missing")
	expect(t, 1, "ended before it listened at http://127.0.0.1:4000: exit status 4", "run", insideTarget, "--", "sh", "-c", "exit 4")
	// It masks, but was never pointed at the capture.
	expect(t, 1, "also tried to reach provider.test:443", "run", insideTarget, "--only", firstCase, "--", reference(t), "--upstream=https://provider.test")
}

func TestIsolatedFaultsRunBesideTheGateway(t *testing.T) {
	nstest.Require(t)
	enter(t)
	write(t, "gateway.yaml", "faults: [{name: killed, before: 'kill -9 $(cat pid)', expect: refusal, settle_ms: 1000}]")
	expect(t, 0, "ended during the run: signal: killed", "run", insideTarget, "--config=gateway.yaml", "--capture=9000", "--only=fault/killed/openai-chat/default", "--",
		"sh", "-c", "echo $$ >pid; exec "+reference(t)+" --upstream=http://127.0.0.1:9000")
}

func TestIsolatedAfterRunsOnSIGTERM(t *testing.T) {
	nstest.Require(t)
	enter(t)
	checkMendingOnSIGTERM(t, insideTarget, "--", reference(t))
}
