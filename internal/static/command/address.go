package command

import (
	"net/netip"
	"slices"
	"strings"
	"unicode"

	"github.com/zerotelemetry/zerotelemetry/internal/base/localhost"
)

// destination reads a word that may say where the program goes.
func (s *scan) destination(st state, r role, text string) {
	p := s.place(st, r, text)
	st.addressed = st.addressed || p.replaces
	// What follows the only destination may belong to a remote command.
	st.ignoring = s.from.pending == noRole && st.operands > 0 && st.in.operand(st.operands) == asRest
	f := s.reach(st)
	f.unknown = f.unknown || p.unknown
	if startsOpen(text) {
		f.decide(authority(text))
	}
	f.decide(p.deciding)
	if p.sends {
		f.decide(authority(p.address))
		f.add(s.run(st.in.name, p.address), !p.doubtful)
	}
}

// place is what one word says about a destination.
type place struct {
	sends    bool
	address  string // empty if the program's settings decide
	doubtful bool   // the word may be something else
	replaces bool   // the program's settings no longer decide
	unknown  bool
	deciding string
}

var (
	nowhere    = place{replaces: true}
	bySettings = place{sends: true, replaces: true}
)

func to(address string) place {
	if scheme, _, ok := strings.Cut(address, "://"); ok {
		switch strings.ToLower(scheme) {
		case "file", "unix", "npipe", "fd":
			return nowhere
		case "s3", "gs", "az": // a bucket is not a host
			return bySettings
		}
	}
	return place{sends: true, address: address, replaces: true}
}

func (s *scan) place(st state, r role, text string) place {
	isLoose := s.from.at < len(s.argv) && s.argv[s.from.at].Repeats
	if text == "" {
		return place{}
	}
	switch r {
	case asSettings:
		return bySettings
	case asAddress:
		return hostPlace(text, isLoose, st.unsure)
	case asProxy:
		first, _, _ := strings.Cut(text, ",") // of a chain of jumps, only the first is dialled
		p := hostPlace(first, isLoose, false)
		p.replaces = false
		return p
	case asLookup:
		if server, ok := strings.CutPrefix(text, "@"); ok {
			return to(hostOf(server))
		}
		if text[0] == '+' || slices.Contains(recordWords, strings.ToLower(text)) {
			return place{}
		}
		p := hostPlace(text, isLoose, st.unsure)
		p.doubtful = true // a server that is named gets the question instead
		return p
	case asLink, asExtra:
		p := place{}
		if isURL(text) || startsOpen(text) && r == asLink {
			p = to(hostOf(text))
		}
		p.replaces = p.replaces && r == asLink
		return p
	case asRemote:
		return remotePlace(text, isLoose)
	case asRepository:
		return repositoryPlace(text, isLoose)
	case asSubmodule:
		if strings.HasPrefix(text, "./") || strings.HasPrefix(text, "../") {
			return bySettings // it is relative to the remote, not to the folder
		}
		return repositoryPlace(text, isLoose)
	case asChart:
		return chartPlace(text)
	case asDatabase:
		return databasePlace(text)
	case asImage:
		registry, _, ok := strings.Cut(text, "/")
		if isURL(text) || !isLoose && (startsOpen(text) || ok && (strings.ContainsAny(registry, ".:") || localhost.IsName(registry))) {
			name, _, _ := strings.Cut(text, "@") // a digest follows
			return to(hostOf(name))
		}
		return bySettings
	case asSocket:
		return socketPlace(text)
	case asVersioned, asPackage:
		if isPath(text) {
			return place{}
		}
		if strings.Contains(text, "@") || r == asPackage && hasOpen(text) {
			return place{sends: true, deciding: text}
		}
		return place{deciding: text}
	}
	return place{}
}

// recordWords are the types and classes that may stand beside a name.
var recordWords = strings.Fields(`a aaaa any axfr caa cdnskey cds cert ch chaos cname dname dnskey ds hinfo hs https in loc mx naptr ns
	nsec nsec3 nsec3param openpgpkey ptr rp rrsig smimea soa spf srv sshfp svcb tlsa txt uri zonemd`)

// hostPlace reads a word that stands where a host does (rule 3).
func hostPlace(text string, isLoose, mayHaveShifted bool) place {
	if isPath(text) || text == "-" {
		return nowhere
	}
	host := hostOf(text)
	switch {
	case isURL(text) || startsOpen(host) || isEvident(text):
		return to(host)
	case isLoose && isDotted(host):
		return bySettings
	case isLoose || !isHostLike(host) || mayHaveShifted && !isDotted(host):
		return place{sends: true, doubtful: true, deciding: text}
	}
	return to(host)
}

// remotePlace reads an operand of scp or rsync: host:path, or else a file.
func remotePlace(text string, isLoose bool) place {
	if isURL(text) {
		return to(hostOf(text))
	}
	host, ok := cutPath(text)
	switch {
	case ok && isLoose && !startsOpen(host) && !isDotted(host) && !isEvident(text):
		return place{sends: true, doubtful: true}
	case ok:
		return to(host)
	case startsOpen(text):
		return place{sends: true, address: authority(text), doubtful: true}
	}
	return place{}
}

// repositoryPlace reads a URL, host:path, a folder, or the name of a remote.
func repositoryPlace(text string, isLoose bool) place {
	host, ok := cutPath(text)
	switch {
	case isURL(text):
		return to(hostOf(text))
	case isPath(text):
		return nowhere
	case isLoose && (!ok || !strings.Contains(text, "@") || !isDotted(host)):
		return bySettings
	case ok && (strings.Contains(text, "@") || isDotted(host) || isEvident(host) || startsOpen(host)):
		return to(host)
	case startsOpen(text):
		return to(authority(text))
	}
	return bySettings
}

// chartPlace reads a word that may be a chart of Helm: a URL, repository/name or a file.
func chartPlace(text string) place {
	switch {
	case isURL(text):
		return to(hostOf(text))
	case startsOpen(text):
		return place{unknown: true}
	case isPath(text) || strings.Count(text, "/") != 1 || strings.HasSuffix(text, "/") || strings.HasSuffix(text, ".tgz"):
		return place{}
	}
	return bySettings
}

// databasePlace reads a database's name, a URL, or libpq's "host=… dbname=…".
func databasePlace(text string) place {
	if isURL(text) || startsOpen(text) {
		return to(hostOf(text))
	}
	var p place
	for setting := range strings.FieldsSeq(text) {
		switch key, value, _ := strings.Cut(setting, "="); {
		case key == "hostaddr" && value != "":
			return hostPlace(strings.Trim(value, "'"), false, false)
		case key == "host" && value != "":
			p = hostPlace(strings.Trim(value, "'"), false, false)
		case key == "service" && value != "" && p == place{}:
			p = bySettings
		}
	}
	return p
}

// socketPlace reads an address of socat, such as TCP:host:80,retry=3.
func socketPlace(text string) place {
	kind, rest, _ := strings.Cut(text, ":")
	kind = strings.ToLower(strings.TrimRight(kind, "46"))
	rest, _, _ = strings.Cut(rest, ",")
	switch {
	case startsOpen(text):
		return to(authority(text))
	case kind == "exec" || kind == "system":
		return place{unknown: true}
	case strings.Contains(kind, "listen") || strings.Contains(kind, "recv") || strings.HasSuffix(kind, "-l") || strings.Contains(kind, "server"):
		return place{}
	}
	for _, family := range []string{"tcp", "udp", "sctp", "ssl", "openssl", "dtls", "socks", "proxy"} {
		if strings.HasPrefix(kind, family) {
			return to(hostOf(rest))
		}
	}
	return place{}
}

// run makes a Run, and keeps gaps out of it.
func (j *judge) run(program, address string) Run {
	i := strings.IndexFunc(address, isGap)
	switch {
	case i < 0:
		return Run{Program: program, Address: address}
	case i >= len(authority(address)):
		return Run{Program: program, Address: address[:i]}
	}
	// A port that is not known leaves the host known.
	if host, ok := strings.CutSuffix(address[:i], ":"); ok && host != "" {
		return Run{Program: program, Address: host}
	}
	return Run{Program: program, Variable: j.variableName([]rune(address[i:])[0])}
}

func isURL(text string) bool {
	scheme, _, ok := strings.Cut(text, "://")
	return ok && scheme != "" && !strings.ContainsAny(scheme, " /=:\"'")
}

func isPath(text string) bool {
	isDrive := len(text) > 2 && text[1] == ':' && (text[2] == '\\' || text[2] == '/')
	return isDrive || text != "" && strings.Contains(`./~\`, text[:1])
}

// authority returns text up to its path.
func authority(text string) string {
	start := 0
	if isURL(text) {
		start = strings.Index(text, "://") + len("://")
	}
	if i := strings.IndexAny(text[start:], "/?#"); i >= 0 {
		return text[:start+i]
	}
	return text
}

// hostOf cuts the user off a URL, and all but host[:port] off anything else.
func hostOf(text string) string {
	head := authority(text)
	host := head[strings.LastIndex(head, "@")+1:]
	if isURL(text) {
		if len(host) == len(head) {
			return text
		}
		return head[:strings.Index(head, "://")+len("://")] + host + text[len(head):]
	}
	if _, err := netip.ParseAddr(host); err == nil {
		return host
	}
	name, ok := cutPath(host)
	if !ok {
		return host
	}
	port, _, _ := strings.Cut(host[len(name)+1:], ":")
	if isNumber(port) || startsOpen(port) {
		return name + ":" + port
	}
	return name
}

// cutPath returns the host of [user@]host:path.
func cutPath(text string) (host string, ok bool) {
	if isPath(text) {
		return "", false
	}
	skip := 0
	if open, colon := strings.Index(text, "["), strings.Index(text, ":"); open >= 0 && open < colon {
		skip = max(strings.Index(text, "]"), 0)
	}
	i := strings.Index(text[skip:], ":")
	if i < 0 || strings.ContainsAny(text[:skip+i], "/ ") {
		return "", false
	}
	host = text[:skip+i]
	host = host[strings.LastIndex(host, "@")+1:]
	return host, host != ""
}

// isEvident reports whether text can hardly be anything but an address.
func isEvident(text string) bool {
	host := hostOf(text)
	if _, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		return true
	}
	name, hasPort := cutPath(host)
	if !hasPort {
		name = host
	}
	if _, err := netip.ParseAddr(strings.Trim(name, "[]")); err == nil || localhost.IsName(name) {
		return true
	}
	return isHostLike(host) && isDotted(name) && (hasPort || strings.Index(authority(text), "@") > 0)
}

func isHostLike(host string) bool {
	return host != "" && !isNumber(host) && !strings.ContainsFunc(host, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !isOpen(r) && !strings.ContainsRune(".-_:[]", r)
	})
}

func isDotted(host string) bool {
	return isHostLike(host) && strings.Contains(strings.Trim(host, "."), ".")
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
