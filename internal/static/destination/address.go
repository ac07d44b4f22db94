package destination

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// State is how much is known of a destination.
type State uint8

const (
	Local    State = iota // stays on the machine, or is no address at all
	Known                 // Host says where
	Unproven              // Origin says where it comes from
	Pending               // Hole decides, once it is filled
	Answer                // whoever wrote first
)

// Verdict is where one address leads.
type Verdict struct {
	State      State
	Host, Port string
	Origin     string
	Vague      bool // Origin is where the analysis lost track, not a real input
	Hole       Hole
}

// IsIP reports whether the host needs no name lookup.
func (v Verdict) IsIP() bool {
	_, err := netip.ParseAddr(v.Host)
	return err == nil
}

const (
	letters = "abcdefghijklmnopqrstuvwxyz"
	digits  = "0123456789"
)

var (
	localSchemes = []string{"unix", "unixgram", "unixpacket", "unix-abstract", "http+unix", "file", "npipe",
		"fd", "data", "sqlite", "sqlite3", "inproc", "ipc", "mem", "memory", "bufnet"}
	// Schemes whose target follows an empty authority, as in dns:///host.
	targetSchemes = []string{"dns", "passthrough", "xds", "http", "https"}
	defaultPorts  = map[string]string{"http": "80", "https": "443", "ws": "80", "wss": "443"}
	localNames    = []string{"", "localhost", "localhost.localdomain", "ip6-localhost", "ip6-loopback"}
	fileSuffixes  = []string{"json", "yaml", "yml", "xml", "html", "txt", "go", "js", "css", "gz", "zip", "png", "md", "toml"}
)

type url struct {
	scheme          string
	hasAuthority    bool // "//" was written
	authority, rest Text
}

// splitURL also accepts a bare host:port, which it returns as the authority.
func splitURL(t Text) url {
	var u url
	s := string(t)
	if before, after, found := strings.Cut(s, "//"); found && !strings.ContainsAny(before, "/?#") &&
		(before == "" || strings.HasSuffix(before, ":")) {
		u.hasAuthority, s = true, after
		if u.scheme = strings.TrimSuffix(before, ":"); Text(u.scheme).IsLiteral() {
			u.scheme = strings.ToLower(u.scheme)
		}
	}
	end := strings.IndexAny(s, "/?#")
	if end < 0 {
		end = len(s)
	}
	if u.hasAuthority && end > 0 && strings.HasPrefix(s[end-1:], "://") {
		return splitURL(Text(s)) // a whole URL was put where a host belongs
	}
	u.authority, u.rest = Text(s[strings.LastIndexByte(s[:end], '@')+1:end]), Text(s[end:])
	return u
}

func splitHostPort(authority Text) (host, port Text) {
	s := string(authority)
	if inner, after, found := strings.Cut(s, "]"); found && s[0] == '[' {
		return Text(inner[1:]), Text(strings.TrimPrefix(after, ":"))
	}
	if strings.Count(s, ":") > 1 {
		if _, err := netip.ParseAddr(s); err == nil {
			return authority, ""
		}
		if last := strings.LastIndexByte(s, ':'); strings.Contains(s[:last], "::") {
			return Text(s[:last]), Text(s[last+1:])
		}
	}
	before, after, _ := strings.Cut(s, ":")
	return Text(before), Text(after)
}

// JudgeURL judges the URL of a request, which needs a scheme to be sent.
func JudgeURL(t Text) Verdict {
	v := JudgeAddress(t)
	if v.State == Local || v.State == Pending || splitURL(t).hasAuthority {
		return v
	}
	switch {
	case t.Leading() == 0 && !isDomain(v.Host):
		return Verdict{}
	case strings.HasPrefix(v.Host, "*"):
		_, hole, _, _ := t.cut()
		return unproven(hole)
	}
	return v
}

// JudgeAddress judges a host, a host:port, a URL or a socket's path.
func JudgeAddress(t Text) Verdict {
	t = Text(strings.Trim(string(t), " \t\n"))
	if isLocalPath(t) {
		return Verdict{}
	}
	u := splitURL(Text(strings.ReplaceAll(string(t), string(Hole{Kind: pathMark}.Text()), "")))
	if slices.Contains(localSchemes, u.scheme) {
		return Verdict{}
	}
	if u.authority == "" && u.hasAuthority && slices.Contains(targetSchemes, u.scheme) {
		if target := Text(strings.TrimLeft(string(u.rest), "/")); target.Leading() != 0 || defaultPorts[u.scheme] == "" {
			return JudgeAddress(target)
		}
	}
	if u.authority.contains(string(tooLong)) { // the host may follow an @ that was cut off
		u.authority = tooLong
	}
	host, port := splitHostPort(u.authority)
	if host == "dns" && !u.hasAuthority && port.contains(".") {
		return JudgeAddress(port)
	}
	v := judgeHost(host)
	if v.State == Known {
		if _, err := strconv.ParseUint(string(port), 10, 16); err == nil {
			v.Port = string(port)
		} else if port == "" {
			v.Port = defaultPorts[u.scheme]
		} else {
			v.Port = defaultPorts[string(port)]
		}
	}
	return v
}

func isLocalPath(t Text) bool {
	if t.Leading() == pathMark || strings.HasSuffix(string(t), ".sock") && !t.contains("://") {
		return true
	}
	return slices.ContainsFunc([]string{"unix:", "unix-abstract:", "file:", "@", "./", "../", `\\.\`}, func(prefix string) bool {
		return strings.HasPrefix(string(t), prefix)
	})
}

func judgeHost(host Text) Verdict {
	prefix, hole, after, found := host.cut()
	if !found {
		return judgeName(string(host))
	}
	// What follows a whole name is nearly always a path.
	whole := judgeName(string(prefix))
	isWhole := after == "" && whole.State == Known && (isDomain(whole.Host) || whole.IsIP())
	switch {
	case hole.Kind == Listener && prefix == "" && after == "":
		return Verdict{}
	case hole.Kind == Peer:
		return Verdict{State: Answer}
	case isWhole && (hole.Kind == Param || hole.Kind == Opaque):
		return whole
	case hole.Kind == Param || hole.Kind == Slot:
		return Verdict{State: Pending, Hole: hole}
	case strings.HasPrefix(string(prefix), "127.") && isNumeric(host):
		return Verdict{}
	}
	suffix := string(host[strings.LastIndexByte(string(host), holeClose[0])+1:])
	if _, domain, ok := strings.Cut(suffix, "."); ok && (isDomain(domain) || domain == "localhost") {
		return judgeName("." + domain)
	}
	v := unproven(hole)
	if prefix != "" {
		v.Origin += ", after " + strconv.Quote(string(prefix))
	}
	return v
}

func unproven(hole Hole) Verdict {
	if hole.Kind != Opaque && hole.Kind != Input {
		hole.Key = "a computed value"
	}
	return Verdict{State: Unproven, Origin: hole.Key, Vague: hole.Kind != Input}
}

func isNumeric(t Text) bool {
	before, hole, after, found := t.cut()
	return strings.Trim(string(before), digits+".") == "" && (!found || hole.Kind == Number && isNumeric(after))
}

func judgeName(name string) Verdict {
	if addr, err := netip.ParseAddr(name); err == nil {
		if addr = addr.Unmap().WithZone(""); addr.IsLoopback() || addr.IsUnspecified() {
			return Verdict{}
		}
		return Verdict{State: Known, Host: addr.String()}
	}
	name = strings.TrimSuffix(strings.ToLower(name), ".")
	if slices.Contains(localNames, name) || strings.HasSuffix(name, ".localhost") {
		return Verdict{}
	}
	if strings.ContainsFunc(name, func(r rune) bool { return r < 0xa1 && !strings.ContainsRune(letters+digits+".-_", r) }) {
		return Verdict{State: Unproven, Origin: "the pattern " + strconv.Quote(name[:min(len(name), 60)])}
	}
	if strings.Contains(name, "..") {
		return Verdict{State: Unproven, Origin: "a computed value", Vague: true}
	}
	if name[0] == '.' {
		name = "*" + name
	}
	return Verdict{State: Known, Host: name}
}

// isDomain reports whether name ends in something like a top-level domain.
func isDomain(name string) bool {
	dot := strings.LastIndexByte(name, '.')
	last := name[dot+1:]
	return dot > 0 && len(last) >= 2 && strings.Trim(last, letters) == "" && !slices.Contains(fileSuffixes, last)
}

// LooksLikeAddress reports whether t spells out a URL or a host and port.
func LooksLikeAddress(t Text) bool {
	if !t.contains(":") {
		return false
	}
	v := JudgeAddress(t)
	return v.State == Known && (v.Port != "" || t.contains("://"))
}

// Servers splits connection strings and lists into the addresses they name.
func (v Value) Servers() Value {
	var out Value
	for _, t := range v {
		for _, server := range servers(t.Text) {
			out = out.with(t.as(server))
		}
	}
	return out
}

func servers(t Text) []Text {
	s := string(t)
	for _, key := range []string{"host=", "hostaddr=", "server=", "Server=", "data source=", "Data Source="} {
		if i := strings.Index(s, key); i == 0 || i > 0 && strings.Contains(" ;?&", s[i-1:i]) {
			return commaList(upTo(s[i+len(key):], " ;&"))
		}
	}
	if i := max(strings.Index(s, "tcp("), strings.Index(s, "tcp6(")); i >= 0 {
		_, inner, _ := strings.Cut(s[i:], "(")
		return commaList(upTo(inner, ")"))
	}
	if t.contains("unix(") || !t.contains("://") && strings.Contains(upTo(s, "?"), "=") && t.Leading() == 0 {
		return nil // settings without a host mean the local server
	}
	return commaList(s)
}

func upTo(s, stops string) string {
	if i := strings.IndexAny(s, stops); i >= 0 {
		return s[:i]
	}
	return s
}

func commaList(s string) []Text {
	var list []Text
	for piece := range strings.SplitSeq(upTo(s, "?"), ",") {
		if _, err := strconv.Atoi(piece); err != nil { // "server,1433" is a port
			list = append(list, Text(strings.Trim(piece, "'")))
		}
	}
	return list
}

// Proxies returns the proxies that a client's value names.
func (v Value) Proxies() Value {
	var out Value
	for _, t := range v {
		if proxy, ok := t.Text.tagged(proxyTag); ok {
			out = out.with(t.as(proxy))
		}
	}
	return out
}

// IsProxy reports whether t is one of the terms that Proxies returns.
func (t Text) IsProxy() bool { return t.Leading() == proxyTag }

// IsOption reports whether t is an address given as a functional option.
func (t Text) IsOption() bool { return t.Leading() == optionTag }
