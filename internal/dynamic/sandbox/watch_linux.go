package sandbox

import (
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/sink"
)

func (b *box) startSink() (err error) {
	c := b.config
	if len(c.Watch) == 0 && c.Script == nil && c.Capture == nil {
		return nil
	}
	if b.sink, err = sink.New(c.Watch, func(l Leak) { list(&b.ledger, &b.ledger.report.Leaks, l) }, b.cannotRead); err != nil {
		return err
	}
	b.sink.Script = c.Script
	if c.Capture != nil {
		b.sink.Received = func(r sink.Request) { c.Capture(b.currentPhase(), r) }
	}
	return nil
}

// cannotRead matters only if something was to be read.
func (b *box) cannotRead(u Unread) {
	if len(b.config.Watch) > 0 || b.config.Capture != nil {
		list(&b.ledger, &b.ledger.report.Unread, u)
	} else {
		b.ledger.note("%s got no answer: %s", u.Host, u.Reason)
	}
}

// watch makes the sink answer at an endpoint.
func (b *box) watch(at endpoint) error {
	host, ip := b.attemptAt(at).Address, at.address.Addr()
	var reason string
	switch {
	case at.network != "tcp" && at.network != "udp":
		reason = "the sink does not read " + at.network
	case ip.IsMulticast() || ip.Is6() && ip.IsLinkLocalUnicast() || slices.Contains(broadcasts, ip):
		reason = "the sink does not receive multicast, broadcast or link-local traffic"
	case at.address.Port() == 0:
		return nil // nothing can be sent there
	default:
		return b.serve(at, service{
			stream:   func(conn *net.TCPConn) { b.sink.Serve(host, conn) },
			datagram: func(_ *net.UDPConn, _ netip.AddrPort, packet []byte) { b.sink.Datagram(host, packet) },
		})
	}
	b.cannotRead(Unread{Host: host, Reason: reason})
	return nil
}

// shown returns a name without the watched value that it was found to hold.
func (b *box) shown(name string) string {
	if shown, ok := b.redacted.Load(name); ok {
		return shown.(string)
	}
	return name
}

// withTrust returns env with the sink's CA added to what it already trusts.
func (b *box) withTrust(env []string) ([]string, error) {
	if b.sink == nil {
		return env, nil
	}
	bundle := b.sink.Certificate()
	var read []string
	env = slices.DeleteFunc(env, func(setting string) bool {
		name, path, _ := strings.Cut(setting, "=")
		if !slices.Contains(sink.TrustVariables, name) {
			return false
		}
		if !slices.Contains(read, path) {
			theirs, _ := os.ReadFile(path)
			bundle, read = slices.Concat(bundle, theirs, []byte("\n")), append(read, path)
		}
		return true
	})
	f, err := os.CreateTemp("", "zerocanary-ca-*.pem")
	if err != nil {
		return nil, err
	}
	defer f.Close()
	b.atClose(func() { os.Remove(f.Name()) })
	if _, err := f.Write(bundle); err != nil {
		return nil, err
	}
	for _, name := range sink.TrustVariables {
		env = append(env, name+"="+f.Name())
	}
	return env, f.Chmod(0o644)
}
