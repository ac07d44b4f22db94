package gatewaycmd

import (
	"errors"
	"flag"
	"net"
	"strconv"
	"strings"
)

// declareAddress declares a flag that takes a capture's address as host:port,
// as a URL, or as a port on loopback, and stores it as host:port.
func declareAddress(flags *flag.FlagSet, address *string, name, usage string) {
	flags.Func(name, usage, func(text string) error {
		text, _, _ = strings.Cut(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), "http://"), "/")
		if !strings.Contains(text, ":") {
			text = ":" + text
		}
		host, port, err := net.SplitHostPort(text)
		if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil || strings.Contains(host, "@") {
			return errors.New("write it like 127.0.0.1:8765 or http://127.0.0.1:8765")
		}
		if host == "" || host == "localhost" {
			host = "127.0.0.1"
		}
		*address = net.JoinHostPort(host, port)
		return nil
	})
}
