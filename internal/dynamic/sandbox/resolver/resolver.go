// Package resolver is the sandbox's name server. It gives every name an address
// of its own, so that a connection to that address can be reported by name.
package resolver

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/dns/dnsmessage"

	"github.com/zerotelemetry/zerotelemetry/internal/base/localhost"
)

// Each name's number fills the last two bytes of these addresses. Names past
// the last number share number 0, and are reported by address.
var (
	baseIPv4 = netip.MustParseAddr("198.19.0.0")
	baseIPv6 = netip.MustParseAddr("2001:2:0:19::")
)

const (
	maxNames = 1<<16 - 1

	// pairWindow is how far apart the A and AAAA queries of one lookup may be.
	pairWindow = 100 * time.Millisecond
)

// A Resolver answers queries. It is safe for concurrent use.
type Resolver struct {
	hostname string
	isLocal  func(netip.Addr) bool

	mu      sync.Mutex
	byName  map[string]*record
	records []*record // records[n-1] has number n
}

type record struct {
	name     string
	number   uint16
	lastIPv4 time.Time
	gaveIPv6 bool
}

// New returns a Resolver for a machine with this name and these addresses.
func New(hostname string, isLocal func(netip.Addr) bool) *Resolver {
	return &Resolver{hostname: canonical(hostname), isLocal: isLocal, byName: map[string]*record{}}
}

// Name returns the name that was given ip, or "", and whether that name has
// been given addresses of both families.
func (r *Resolver) Name(ip netip.Addr) (name string, dual bool) {
	b := ip.As16()
	number := uint16(b[14])<<8 | uint16(b[15])
	if number == 0 || ip != numbered(baseIPv4, number) && ip != numbered(baseIPv6, number) {
		return "", false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if int(number) > len(r.records) {
		return "", false
	}
	rec := r.records[number-1]
	return rec.name, rec.gaveIPv6 && !rec.lastIPv4.IsZero()
}

func numbered(base netip.Addr, number uint16) netip.Addr {
	b := base.As16()
	b[14], b[15] = byte(number>>8), byte(number)
	return netip.AddrFrom16(b).Unmap()
}

// A Query is a parsed question.
type Query struct {
	// Host is the name asked for or, in a reverse lookup, the address or the
	// name that was given it. It is "" if the question is about this machine.
	Host string

	// Text is the name as it was written.
	Text string

	header   dnsmessage.Header
	question dnsmessage.Question
	reverse  bool
}

// Parse reads a DNS message, and reports whether it is a plain query.
func (r *Resolver) Parse(packet []byte) (Query, bool) {
	var p dnsmessage.Parser
	header, err := p.Start(packet)
	if err != nil || header.Response || header.OpCode != 0 {
		return Query{}, false
	}
	questions, err := p.AllQuestions()
	if err != nil || len(questions) != 1 {
		return Query{}, false
	}
	q := Query{header: header, question: questions[0], Text: questions[0].Name.String()}
	name := canonical(q.Text)
	ip, reverse := reverseAddress(name)
	q.reverse = reverse
	switch {
	case reverse && r.isLocal(ip), name == r.hostname, localhost.IsName(name):
	case reverse:
		if q.Host, _ = r.Name(ip); q.Host == "" {
			q.Host = ip.String()
		}
	default:
		q.Host = name
	}
	return q, true
}

// Wait returns when q, which arrived at the given time, may be answered.
//
// A lookup gets one address where it can. With two, a program tries both, and
// its resolver first probes each with a UDP connect, so one attempt would read
// as four. An AAAA query therefore waits to see whether an A query comes too.
func (r *Resolver) Wait(q Query, arrived time.Time) {
	for r.MustWait(q, arrived) && time.Since(arrived) < pairWindow {
		time.Sleep(time.Millisecond)
	}
}

// MustWait reports whether q is an AAAA query with no A query beside it.
func (r *Resolver) MustWait(q Query, arrived time.Time) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return q.question.Type == dnsmessage.TypeAAAA && q.Host != "" && !q.reverse && !r.record(q.Host).paired(arrived)
}

func (rec *record) paired(arrived time.Time) bool {
	return rec.lastIPv4.After(arrived.Add(-pairWindow))
}

// Answer returns the reply to q, which arrived at the given time.
func (r *Resolver) Answer(q Query, arrived time.Time) ([]byte, error) {
	reply := dnsmessage.Message{
		Header:    dnsmessage.Header{ID: q.header.ID, Response: true, RecursionDesired: q.header.RecursionDesired, RecursionAvailable: true},
		Questions: []dnsmessage.Question{q.question},
	}
	header := dnsmessage.ResourceHeader{Name: q.question.Name, Class: dnsmessage.ClassINET}
	switch ip := r.address(q, arrived); {
	case q.reverse:
		reply.RCode = dnsmessage.RCodeNameError
	case ip.Is4():
		reply.Answers = []dnsmessage.Resource{{Header: header, Body: &dnsmessage.AResource{A: ip.As4()}}}
	case ip.Is6():
		reply.Answers = []dnsmessage.Resource{{Header: header, Body: &dnsmessage.AAAAResource{AAAA: ip.As16()}}}
	}
	return reply.Pack()
}

func (r *Resolver) address(q Query, arrived time.Time) netip.Addr {
	ipv4, ipv6 := q.question.Type == dnsmessage.TypeA, q.question.Type == dnsmessage.TypeAAAA
	switch {
	case q.reverse || !ipv4 && !ipv6:
		return netip.Addr{}
	case q.Host == "" && ipv4:
		return netip.AddrFrom4([4]byte{127, 0, 0, 1})
	case q.Host == "":
		return netip.IPv6Loopback()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	rec := r.record(q.Host)
	if ipv4 {
		rec.lastIPv4 = time.Now()
		return numbered(baseIPv4, rec.number)
	}
	if rec.paired(arrived) {
		return netip.Addr{}
	}
	rec.gaveIPv6 = true
	return numbered(baseIPv6, rec.number)
}

func (r *Resolver) record(name string) *record {
	if rec := r.byName[name]; rec != nil {
		return rec
	}
	if len(r.records) == maxNames {
		return &record{}
	}
	rec := &record{name: name, number: uint16(len(r.records) + 1)}
	r.byName[name], r.records = rec, append(r.records, rec)
	return rec
}

// canonical lower-cases a name, drops its final dot, and escapes the bytes that
// a host name cannot hold, as zone files do.
func canonical(name string) string {
	if name != "." {
		name = strings.TrimSuffix(name, ".")
	}
	var b strings.Builder
	for _, c := range []byte(name) {
		switch {
		case 'A' <= c && c <= 'Z':
			b.WriteByte(c - 'A' + 'a')
		case 'a' <= c && c <= 'z', '0' <= c && c <= '9', c == '.', c == '-', c == '_':
			b.WriteByte(c)
		default:
			fmt.Fprintf(&b, `\%03d`, c)
		}
	}
	return b.String()
}

// reverseAddress reads a name under in-addr.arpa or ip6.arpa.
func reverseAddress(name string) (netip.Addr, bool) {
	labels := strings.Split(name, ".")
	slices.Reverse(labels)
	var text string
	switch {
	case strings.HasSuffix(name, ".in-addr.arpa"):
		text = strings.Join(labels[2:], ".")
	case strings.HasSuffix(name, ".ip6.arpa") && len(labels) == 34:
		for group := range slices.Chunk(labels[2:], 4) {
			text += ":" + strings.Join(group, "")
		}
		text = text[1:]
	}
	ip, err := netip.ParseAddr(text)
	return ip, err == nil
}
