// Package hostallow applies the allowlist to attempts seen at run time.
package hostallow

import (
	"net"
	"strconv"

	"github.com/zerotelemetry/zerotelemetry/allowlist"
)

// Load reads the named config file or, without one, the one that covers dir.
// It returns nil if there is none.
func Load(file, dir string) (config *allowlist.Config, err error) {
	if file == "" {
		if file, err = allowlist.Find(dir); file == "" || err != nil {
			return nil, err
		}
	}
	return allowlist.Load(file)
}

// Match returns the first entry whose host key covers an attempt. Its other
// keys speak of source code, so they are left to the analyzers. A lookup has no
// port, and is allowed with any port of its host.
func Match(config *allowlist.Config, network, host string, port int) (allowlist.Entry, bool) {
	if config == nil {
		return allowlist.Entry{}, false
	}
	for _, entry := range config.Allow {
		subject := allowlist.Subject{Host: host, Port: strconv.Itoa(port)}
		if network == "dns" {
			_, subject.Port, _ = net.SplitHostPort(entry.Host)
		}
		hostOnly := allowlist.Config{Allow: []allowlist.Entry{{Host: entry.Host}}}
		if len(hostOnly.Match(subject)) > 0 {
			return entry, true
		}
	}
	return allowlist.Entry{}, false
}
