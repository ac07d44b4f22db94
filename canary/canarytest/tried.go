package canarytest

import (
	"net/netip"
	"os"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/allowlist"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/resolver"
)

// triedOnlyBefore tells what this process tried, with no network, and the
// watched one did not: an init may send once, and note that in a file.
func triedOnlyBefore(queries [][]byte, watched []sandbox.Attempt, allow *allowlist.Config) (problems []string) {
	const problem = "package initialisation or TestMain tried to leave the machine, but not again under watch"
	hostname, _ := os.Hostname()
	names := resolver.New(hostname, netip.Addr.IsLoopback)
	var lookups []sandbox.Attempt
	for _, packet := range queries {
		q, _ := names.Parse(packet)
		same := func(a sandbox.Attempt) bool { return a.Host == q.Host }
		if q.Host != "" && !slices.ContainsFunc(watched, same) && !slices.ContainsFunc(lookups, same) {
			lookups = append(lookups, sandbox.Attempt{Network: "dns", Address: q.Host, Host: q.Host})
		}
	}
	for _, a := range violations(lookups, allow) {
		problems = append(problems, problem+": "+describe(a))
	}
	if len(watched) == 0 && foundNoRoute() {
		problems = append(problems, problem+"; go test -exec 'zerocanary run --' runs them once, and names the address")
	}
	return problems
}

// foundNoRoute reports whether anything in this network namespace, which has
// only a loopback, has tried to reach another address. The kernel counts that.
func foundNoRoute() bool {
	ipv4, _ := os.ReadFile("/proc/self/net/snmp")  // a row of names, then one of counts
	ipv6, _ := os.ReadFile("/proc/self/net/snmp6") // a name and its count on each row
	counted := func(words []string, name string, distance int) bool {
		i := slices.Index(words, name)
		return i >= 0 && i+distance < len(words) && words[i+distance] != "0"
	}
	names, _, _ := strings.Cut(string(ipv4), "\n")
	return counted(strings.Fields(string(ipv4)), "OutNoRoutes", len(strings.Fields(names))) ||
		counted(strings.Fields(string(ipv6)), "Ip6OutNoRoutes", 1)
}
