package destination

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/base/localhost"
	"github.com/zerotelemetry/zerotelemetry/internal/static/observed"
)

// State is how much is known of a destination.
type State uint8

const (
	Local    State = iota // stays on the machine, or is no address at all
	Known                 // Host says where
	Unproven              // Origin says where it comes from
	Pending               // a parameter decides
	Relayed               // it is judged where the request or dial is made
	Answer                // whoever wrote first
)

// Verdict is where one address leads.
type Verdict struct {
	State      State
	Host, Port string
	Origin     observed.Origin
	Param      string // the key of the hole, if Pending
}

// IsIP reports whether the host needs no name lookup.
func (v Verdict) IsIP() bool {
	_, err := netip.ParseAddr(v.Host)
	return err == nil
}

const (
	letters = "abcdefghijklmnopqrstuvwxyz"
	digits  = "0123456789"

	replyOrigin = observed.Reply
)

var (
	localSchemes = []string{"unix", "unixgram", "unixpacket", "unix-abstract", "http+unix", "file", "npipe",
		"fd", "data", "sqlite", "sqlite3", "inproc", "ipc", "mem", "memory", "bufnet"}
	// Schemes whose target follows an empty authority, as in dns:///host.
	targetSchemes = []string{"dns", "passthrough", "xds"}
	defaultPorts  = map[string]string{"http": "80", "https": "443", "ws": "80", "wss": "443"}
	fileSuffixes  = []string{"json", "yaml", "yml", "lock", "log", "tmp", "exe", "proto", "pem", "crt", "key", "xml", "html", "txt", "go", "js", "css", "gz", "zip", "png", "md", "toml"}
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
	end := 0
	for end < len(s) && s[end] != '/' && s[end] != '?' && s[end] != '#' {
		end++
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
	if strings.HasPrefix(string(t), "://") {
		return Verdict{}
	} else if splitURL(t).hasAuthority {
		return JudgeAddress(t)
	}
	before, hole, _, found := t.cut()
	if !found || strings.ContainsAny(string(before), "/?#.&= ") || isLocalPath(t) {
		return Verdict{}
	}
	return judgeHole(hole)
}

// Reshaped returns where a function may send that only has the signature of a
// dialer or of Get: it may take a host in place of the network, or add the scheme.
func Reshaped(addresses, networks Value, isURL bool) Value {
	hasPort := slices.ContainsFunc(addresses, func(t Term) bool { return t.Text().contains(":") })
	out := addresses.Union(networks.Filter(func(t Term) bool { return t.Text().contains(".") || t.Leading() == Input && !hasPort }))
	for _, t := range addresses {
		if u := splitURL(t.Text()); isURL && !u.hasAuthority && isDomain(JudgeAddress(t.Text()).Host) {
			out = out.Union(Value{t.as("//" + t.Text())})
		}
	}
	return out
}

// JudgeDial judges what is given to package net, where a slash makes a file name.
func JudgeDial(t Text) Verdict {
	if t.suffix().contains("/") && !t.contains(":") || t.contains(string(restText)) && !t.contains(":") {
		return Verdict{}
	}
	return JudgeAddress(t)
}

// JudgeAddress judges a host, a host:port, a URL or a socket's path.
func JudgeAddress(t Text) Verdict {
	t = Text(strings.Trim(string(t), " \t\n"))
	if isLocalPath(t) {
		return Verdict{}
	}
	if scheme, _, found := strings.Cut(string(t), "://"+string(pathText)); found && defaultPorts[scheme] != "" {
		return Verdict{State: Unproven} // a host and a path were joined like a file's name
	}
	u := splitURL(Text(strings.ReplaceAll(string(t), string(pathText), "")))
	if slices.Contains(localSchemes, u.scheme) {
		return Verdict{}
	}
	if u.authority == "" && u.hasAuthority && slices.Contains(targetSchemes, u.scheme) {
		return JudgeAddress(Text(strings.TrimLeft(string(u.rest), "/")))
	}
	if u.authority.contains(string(lostText)) && len(t) > MaxText/2 { // the host may follow an @ that was cut off
		u.authority = lostText
	}
	host, port := splitHostPort(u.authority)
	if host == "dns" && !u.hasAuthority && port.contains(".") {
		return JudgeAddress(port)
	}
	if defaultPorts[string(host[strings.LastIndexByte(string(host), '.')+1:])] != "" && u.hasAuthority {
		return Verdict{} // a URL was put where a host belongs, on a path that never runs
	}
	if strings.Contains(u.scheme, ".") && Text(u.scheme).IsLiteral() {
		return Verdict{State: Unproven} // a key that holds a URL
	}
	v := judgeHost(host)
	if v.State == Known {
		if _, err := strconv.ParseUint(string(port), 10, 16); err == nil {
			v.Port = string(port)
		} else if port == "" {
			v.Port = defaultPorts[u.scheme]
		} else if v.Port = defaultPorts[string(port)]; v.Port == "" && port.IsLiteral() && !isDomain(v.Host) && !v.IsIP() {
			return Verdict{} // two words and a colon, such as an image and its tag
		}
	}
	return v
}

// JudgeTarget judges an address that a client may hand to a resolver of its
// own, which a scheme with no host selects.
func JudgeTarget(t Text) Verdict {
	u := splitURL(t)
	if u.authority == "" && u.scheme != "" && strings.HasPrefix(string(u.rest), "/") && strings.Trim(string(u.rest), "/") == "" &&
		!slices.Contains(localSchemes, u.scheme) && defaultPorts[u.scheme] == "" {
		return Verdict{State: Unproven}
	}
	return JudgeAddress(t)
}

func isLocalPath(t Text) bool {
	if t == nilText || t.Leading() == pathMark || strings.HasSuffix(string(t), ".sock") && !t.contains("://") {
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
	case isWhole && hole.Kind != Input:
		return whole
	case hole.Kind == Param || hole.Kind == Relay:
		return judgeHole(hole)
	case strings.HasPrefix(string(prefix), "127.") && isNumeric(host):
		return Verdict{}
	}
	for later := range after.Holes {
		if later.Kind == Param {
			return judgeHole(later)
		}
	}
	if _, domain, ok := strings.Cut(string(host.suffix()), "."); ok && (isDomain(domain) || domain == "localhost") {
		return judgeName("." + domain)
	}
	if prefix != "" && (hole.Kind == Listener || hole.Kind == Number || hole.Kind == restMark) {
		hole.Kind = Opaque
	}
	return judgeHole(hole)
}

// judgeHole judges an address that starts with a hole.
func judgeHole(hole Hole) Verdict {
	switch hole.Kind {
	case Param:
		return Verdict{State: Pending, Param: hole.Key}
	case Relay:
		return Verdict{State: Relayed}
	case Peer:
		return Verdict{State: Answer}
	case Listener, Nil, pathMark, restMark:
		return Verdict{}
	}
	return Verdict{State: Unproven, Origin: hole.Origin()}
}

func isNumeric(t Text) bool {
	before, hole, after, found := t.cut()
	return strings.Trim(string(before), digits+".") == "" && (!found || hole.Kind == Number && isNumeric(after))
}

func judgeName(name string) Verdict {
	if localhost.Is(name) {
		return Verdict{}
	}
	if addr, err := netip.ParseAddr(name); err == nil {
		return Verdict{State: Known, Host: addr.Unmap().WithZone("").String()}
	}
	name = strings.ToLower(name)
	if trimmed := strings.TrimSuffix(name, "."); strings.Contains(trimmed, ".") {
		name = trimmed
	}
	// What is no host's name had a piece missing, or waits for one to be put in.
	if strings.ContainsFunc(name, func(r rune) bool { return r < 0xa1 && !strings.ContainsRune(letters+digits+".-_", r) }) ||
		strings.Contains(name, "..") || strings.Contains(name, "-.") || strings.ContainsAny(name[len(name)-1:], ".-_") ||
		name[0] == '-' || name[0] == '.' && !isDomain(name[1:]) || strings.Trim(name[strings.LastIndexByte(name, '.')+1:], digits) == "" {
		return Verdict{State: Unproven}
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
		for _, server := range servers(t.printed()) {
			out = out.with(t.as(server))
		}
	}
	return out
}

// hostSetting returns where the host starts in a list of settings, or -1.
func hostSetting(s string) int {
	for _, key := range []string{"host=", "hostaddr=", "server=", "Server=", "data source=", "Data Source="} {
		if i := strings.Index(s, key); i == 0 || i > 0 && strings.Contains(" ;?&", s[i-1:i]) {
			return i + len(key)
		}
	}
	return -1
}

func servers(t Text) []Text {
	s := string(t)
	if i := hostSetting(s); i >= 0 {
		return commaList(upTo(s[i:], " ;&"))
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
