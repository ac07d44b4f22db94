// Package localhost says whether a host is the machine itself. It must not
// import net, which programs that are to prove that they cannot dial do not link.
package localhost

import (
	"net/netip"
	"slices"
	"strings"
)

// names stand for loopback in the hosts files of common systems.
var names = []string{"localhost", "localhost.localdomain", "ip6-localhost", "ip6-loopback"}

// Is reports whether dialling host, a name or an address with no port or
// brackets, stays on the machine: it is loopback, unspecified or empty.
// Private ranges are not local.
func Is(host string) bool {
	if addr, err := netip.ParseAddr(host); err == nil {
		return IsAddr(addr)
	}
	return host == "" || IsName(host)
}

// IsAddr is [Is] for an address.
func IsAddr(addr netip.Addr) bool {
	addr = addr.Unmap().WithZone("")
	return addr.IsLoopback() || addr.IsUnspecified()
}

// IsName reports whether name is localhost, beneath it, or an alias of it.
func IsName(name string) bool {
	name = strings.TrimSuffix(strings.ToLower(name), ".")
	return slices.Contains(names, name) || strings.HasSuffix(name, ".localhost")
}

// IsLoopback reports whether a listener on host is out of other machines'
// reach. Unlike [Is], it is false for an unspecified or empty host.
func IsLoopback(host string) bool {
	if addr, err := netip.ParseAddr(host); err == nil {
		return addr.IsLoopback()
	}
	return IsName(host)
}
