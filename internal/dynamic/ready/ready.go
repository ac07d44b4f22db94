// Package ready waits for a server on a sandbox's loopback.
package ready

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/zerotelemetry/zerotelemetry/internal/base/localhost"
)

const (
	interval = 20 * time.Millisecond
	patience = 5 * time.Second // for one try
)

// A Probe says how to tell that a server is ready.
type Probe struct {
	Port uint16
	url  *url.URL
}

// Parse reads an http, https or tcp URL of this machine. The scheme is http
// unless it is given.
func Parse(text string) (*Probe, error) {
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	u, err := url.Parse(text)
	if err != nil {
		return nil, errors.New("give a URL, such as http://localhost:8080/health or tcp://localhost:5000")
	}
	port, known := map[string]string{"http": "80", "https": "443", "tcp": ""}[u.Scheme]
	if u.Port() != "" {
		port = u.Port()
	}
	number, err := strconv.ParseUint(port, 10, 16)
	switch {
	case !known:
		return nil, errors.New("start the URL with http://, https:// or tcp://")
	case u.Host == "" || !localhost.Is(u.Hostname()):
		return nil, errors.New("the server runs on the sandbox's loopback: name localhost or 127.0.0.1, and its port")
	case err != nil || number == 0:
		return nil, errors.New("give a port from 1 to 65535")
	}
	return &Probe{uint16(number), u}, nil
}

// A Dialer is the DialContext of a sandbox.
type Dialer func(ctx context.Context, network, address string) (net.Conn, error)

// Wait returns once the server accepts a connection and, over HTTP, answers
// with a status below 500.
func (p *Probe) Wait(ctx context.Context, dial Dialer) error {
	last := errors.New("it gave no answer")
	for {
		err := p.try(ctx, dial)
		if err == nil {
			return nil
		} else if ctx.Err() == nil {
			last = err
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("never ready at %s (%v): %v", p.url.Redacted(), last, context.Cause(ctx))
		case <-time.After(interval):
		}
	}
}

func (p *Probe) try(ctx context.Context, dial Dialer) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	conn, err := p.connect(ctx, dial)
	if err != nil {
		return errors.New("nothing listens there")
	}
	defer conn.Close()
	if p.url.Scheme == "tcp" {
		return nil
	}
	client := http.Client{
		Transport: &http.Transport{
			DialContext:       func(context.Context, string, string) (net.Conn, error) { return conn, nil },
			TLSClientConfig:   &tls.Config{InsecureSkipVerify: true}, // it is the program under test
			DisableKeepAlives: true,
		},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, p.url.String(), nil)
	if err != nil {
		return err
	}
	reply, err := client.Do(request)
	if err != nil {
		return errors.New("it gave no answer in " + p.url.Scheme)
	}
	reply.Body.Close()
	if reply.StatusCode >= http.StatusInternalServerError {
		return fmt.Errorf("it answered %d", reply.StatusCode)
	}
	return nil
}

func (p *Probe) connect(ctx context.Context, dial Dialer) (conn net.Conn, err error) {
	hosts := []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}
	if ip, err := netip.ParseAddr(p.url.Hostname()); err == nil && ip.IsLoopback() {
		hosts = []netip.Addr{ip}
	}
	for _, host := range hosts {
		if conn, err = dial(ctx, "tcp", netip.AddrPortFrom(host, p.Port).String()); err == nil {
			break
		}
	}
	return conn, err
}
