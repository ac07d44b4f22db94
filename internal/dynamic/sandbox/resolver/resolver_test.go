package resolver

import (
	"net/netip"
	"testing"
	"time"

	"golang.org/x/net/dns/dnsmessage"
)

func ask(t *testing.T, r *Resolver, name string, kind dnsmessage.Type, arrived time.Time) (Query, netip.Addr) {
	t.Helper()
	message := dnsmessage.Message{Questions: []dnsmessage.Question{{Name: dnsmessage.MustNewName(name), Type: kind, Class: dnsmessage.ClassINET}}}
	packet, _ := message.Pack()
	q, ok := r.Parse(packet)
	reply, err := r.Answer(q, arrived)
	if !ok || err != nil || message.Unpack(reply) != nil {
		t.Fatalf("%s: no answer: %v", name, err)
	}
	for _, answer := range message.Answers {
		switch body := answer.Body.(type) {
		case *dnsmessage.AResource:
			return q, netip.AddrFrom4(body.A)
		case *dnsmessage.AAAAResource:
			return q, netip.AddrFrom16(body.AAAA)
		}
	}
	return q, netip.Addr{}
}

func TestAddressesLeadBackToNames(t *testing.T) {
	r, now := New("Box", netip.Addr.IsLoopback), time.Now()
	_, first := ask(t, r, "A.test.", dnsmessage.TypeA, now)
	_, second := ask(t, r, "b\x1b.test.", dnsmessage.TypeAAAA, now)
	for ip, want := range map[netip.Addr]string{first: "a.test", second: `b\027.test`, first.Next().Next(): "", netip.MustParseAddr("192.0.0.1"): ""} {
		if got, _ := r.Name(ip); got != want {
			t.Errorf("Name(%v) = %q, want %q", ip, got, want)
		}
	}
	if _, ip := ask(t, r, "a.test.", dnsmessage.TypeAAAA, now); ip.IsValid() {
		t.Errorf("one lookup got a second address, %v", ip)
	}
}

func TestOnlyOtherHostsAreAttempts(t *testing.T) {
	r := New("Box", netip.Addr.IsLoopback)
	for name, want := range map[string]string{
		"box.": "", "localhost.": "", "app.localhost.": "", "1.0.0.127.in-addr.arpa.": "",
		"1.2.0.192.in-addr.arpa.": "192.0.2.1", "localhost.vendor.test.": "localhost.vendor.test",
	} {
		if q, _ := ask(t, r, name, dnsmessage.TypeA, time.Now()); q.Host != want {
			t.Errorf("%s is about %q, want %q", name, q.Host, want)
		}
	}
	if _, ok := r.Parse([]byte("not a query at all")); ok {
		t.Error("text was taken for a query")
	}
}
