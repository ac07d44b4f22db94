package sandbox

import (
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/zerotelemetry/zerotelemetry/internal/base/localhost"
	"github.com/zerotelemetry/zerotelemetry/internal/dynamic/sandbox/seccomp"
)

// maxCached bounds each of the observer's caches.
const maxCached = 4096

// localChecks is the state for judging local addresses that lead elsewhere.
type localChecks struct {
	removedProxies sync.Map // port → the variable that named it

	// Only the observer uses the rest.
	proxies       map[proxyKey]string
	machinePorts  map[uint16]bool
	judgedSockets map[socketFile]bool
}

type proxyKey struct {
	thread int
	exe    string
	port   uint16
}

// judgeLoopback catches a proxy or a collector that runs on the machine and not
// in the sandbox. Inside, the connection is refused, and that looks like silence.
func (b *box) judgeLoopback(c *call, to netip.AddrPort) {
	if c.Call != seccomp.Connect {
		return
	}
	l, port := &b.local, to.Port()
	if l.machinePorts == nil {
		l.machinePorts = listeningPorts(b.outsidePID())
	}
	variable := l.proxyVariable(c.Thread, b.threads.executable(c.Thread), port)
	if variable == "" && !l.machinePorts[port] {
		return
	}
	delete(l.machinePorts, port)
	forwarded := slices.Contains(b.config.Forward, port)
	switch {
	case !forwarded && listeningPorts(b.ns.PID())[port]:
		// Whatever that server passes on is seen.
	case variable != "":
		b.record(c, Attempt{Network: "tcp", Address: to.String(), Detail: "the proxy named by " + variable})
		if forwarded {
			c.refusal = unix.ECONNREFUSED
		}
	case !forwarded:
		cure := ""
		if b.config.ForwardHint != "" {
			cure = ". To let it through, " + fmt.Sprintf(b.config.ForwardHint, port)
		}
		b.ledger.note("%s tried %s, and isolation refused it: that server listens outside the sandbox, and what it would pass on is not seen%s",
			identify(c.Thread).Name, to, cure)
	}
}

// proxyVariable returns the variable that names port as a local proxy, in the
// thread's environment or in the one that its command was given.
func (l *localChecks) proxyVariable(thread int, exe string, port uint16) string {
	if variable, ok := l.removedProxies.Load(port); ok {
		return variable.(string)
	}
	key := proxyKey{thread, exe, port}
	variable, ok := l.proxies[key]
	if ok {
		return variable
	}
	environ, _ := os.ReadFile(procPath(thread, "environ"))
	for setting := range strings.SplitSeq(string(environ), "\x00") {
		if name, value, _ := strings.Cut(setting, "="); isProxyVariable(name) && slices.Contains(localProxyPorts(value), port) {
			variable = name
		}
	}
	if l.proxies == nil || len(l.proxies) == maxCached {
		l.proxies = map[proxyKey]string{}
	}
	l.proxies[key] = variable
	return variable
}

// withoutProxies returns env without its proxy settings.
func (b *box) withoutProxies(env []string) []string {
	return slices.DeleteFunc(env, func(setting string) bool {
		name, value, _ := strings.Cut(setting, "=")
		if !isProxyVariable(name) || value == "" {
			return false
		}
		for _, port := range localProxyPorts(value) {
			b.local.removedProxies.Store(port, name)
		}
		b.ledger.note("%s was unset, so that attempts name the real host", name)
		return true
	})
}

func isProxyVariable(name string) bool {
	switch strings.ToLower(name) {
	case "http_proxy", "https_proxy", "all_proxy", "ftp_proxy", "ws_proxy", "wss_proxy", "socks_proxy", "grpc_proxy", "rsync_proxy",
		"npm_config_proxy", "npm_config_https_proxy", "yarn_http_proxy", "yarn_https_proxy", "pip_proxy", "cargo_http_proxy",
		"global_agent_http_proxy", "global_agent_https_proxy":
		return true
	}
	return false
}

// localProxyPorts returns the ports that a proxy setting may mean, if its host
// is this machine.
func localProxyPorts(setting string) []uint16 {
	if !strings.Contains(setting, "://") {
		setting = "http://" + setting
	}
	u, err := url.Parse(setting)
	if err != nil {
		return nil
	}
	host := strings.ToLower(u.Hostname())
	hostname, _ := os.Hostname()
	ip, err := netip.ParseAddr(host)
	if (err != nil || !isLocal(ip.Unmap())) && !localhost.IsName(host) && !strings.EqualFold(host, hostname) {
		return nil
	}
	if port, err := strconv.ParseUint(u.Port(), 10, 16); err == nil {
		return []uint16{uint16(port)}
	}
	return []uint16{80, 443, 1080} // clients differ on the default
}

// socketTable returns the rows of a table in a process's /proc/net.
func socketTable(pid int, name string) (rows [][]string) {
	data, _ := os.ReadFile(procPath(pid, "net/"+name))
	for line := range strings.Lines(string(data)) {
		rows = append(rows, strings.Fields(line))
	}
	return rows
}

func listeningPorts(pid int) map[uint16]bool {
	const local, state, listening = 1, 3, "0A"
	ports := map[uint16]bool{}
	for _, row := range append(socketTable(pid, "tcp"), socketTable(pid, "tcp6")...) {
		if len(row) > state && row[state] == listening {
			_, hex, _ := strings.Cut(row[local], ":")
			port, _ := strconv.ParseUint(hex, 16, 16)
			ports[uint16(port)] = true
		}
	}
	return ports
}
