package canarytest

import (
	"os"
	"slices"
	"strings"
)

// triedAlready reports whether anything in this network namespace, which has
// only a loopback, has tried to reach another host. The kernel counts what
// found no route.
func triedAlready() bool {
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
