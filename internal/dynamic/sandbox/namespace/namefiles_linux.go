package namespace

import (
	"fmt"
	"slices"
	"strings"
)

// privateSuffixes end the names that no public host has.
var privateSuffixes = []string{"localhost", "localdomain", "local", "internal", "lan", "home", "test", "example", "invalid"}

// resolvConf has each name asked for as it is written. Resolvers add the domain
// of the machine's name unless there is a search list; given the list ".", musl
// asks for a name with no dot only if ndots is 0.
func resolvConf(hostname string) string {
	ip := Nameserver
	conf := fmt.Sprintf("nameserver %d.%d.%d.%d\noptions ndots:0\n", ip[0], ip[1], ip[2], ip[3])
	if strings.Contains(hostname, ".") {
		conf += "search .\n"
	}
	return conf
}

// nsswitchConf takes the modules that ask a daemon off the hosts line.
func nsswitchConf(old string) string {
	var b strings.Builder
	b.WriteString("hosts: files dns\n")
	for line := range strings.Lines(old) {
		if database, _, _ := strings.Cut(line, ":"); !strings.EqualFold(strings.TrimSpace(database), "hosts") {
			b.WriteString(line)
		}
	}
	return b.String()
}

// hostsFile keeps only the private names for loopback. A public name there is
// a blocklist entry, which would hide an attempt, and any other address would
// be reported without its name.
func hostsFile(old, hostname string) string {
	var b strings.Builder
	b.WriteString("127.0.0.1 localhost\n")
	hasHostname := hostname == "" || hostname == "localhost"
	for line := range strings.Lines(old) {
		line, _, _ = strings.Cut(line, "#")
		fields := strings.Fields(line)
		if len(fields) < 2 || !strings.HasPrefix(fields[0], "127.") && fields[0] != "::1" {
			continue
		}
		names := slices.DeleteFunc(fields[1:], func(name string) bool {
			dot := strings.LastIndexByte(name, '.')
			public := dot >= 0 && name != hostname && !slices.Contains(privateSuffixes, strings.ToLower(name[dot+1:]))
			return public || name == "localhost" && fields[0] == "127.0.0.1"
		})
		if len(names) > 0 {
			fmt.Fprintln(&b, fields[0], strings.Join(names, " "))
			hasHostname = hasHostname || slices.Contains(names, hostname)
		}
	}
	if !hasHostname {
		fmt.Fprintln(&b, "127.0.0.1", hostname)
	}
	return b.String()
}
