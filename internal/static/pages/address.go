package pages

import (
	"net/netip"
	"path"
	"regexp"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/internal/base/localhost"
)

// unknown stands for text that is filled in as the program runs.
const unknown = "*"

var (
	// An unknown scheme is as good as a known one.
	absolute = regexp.MustCompile(`(?i)^((?:https?:|\*+:?)?//)(?:[^/?#\s]*@)?([^/?#\s]+)([^?#\s]*)`)
	hostName = regexp.MustCompile(`^(\*\.)?[\pL\pN_-]+(\.[\pL\pN_-]+)*$`)

	// placeholder matches what fmt, a shell or a script fills in.
	placeholder = regexp.MustCompile(`(\*|%(\[\d+\])?[sdv]|\$\{[^}]*\}|\{\w*\})+`)
)

// thirdParty returns the host that an address names, and the address fit to show.
func thirdParty(address string) (host, url string, ok bool) {
	if !strings.Contains(address, "//") {
		return "", "", false
	}
	m := absolute.FindStringSubmatch(placeholder.ReplaceAllString(strings.TrimSpace(address), unknown))
	if m == nil || m[1] == unknown+"//" { // a prefix that is filled in may be a path
		return "", "", false
	}
	scheme, authority, rest := strings.ToLower(m[1]), strings.ToLower(m[2]), m[3]
	if literal, ok := strings.CutPrefix(authority, "["); ok {
		host, _, _ = strings.Cut(literal, "]")
		addr, err := netip.ParseAddr(host)
		return host, scheme + authority + rest, err == nil && !localhost.IsAddr(addr)
	}
	host, _, _ = strings.Cut(authority, ":")
	// What is filled in straight after a whole domain is its path.
	if name, ok := strings.CutSuffix(host, unknown); ok && strings.Contains(name, ".") && !strings.HasSuffix(name, ".") {
		host = name
	}
	if star := strings.LastIndex(host, unknown); star >= 0 {
		_, domain, _ := strings.Cut(host[star:], ".")
		if !strings.Contains(domain, ".") {
			return "", "", false
		}
		host = "*." + domain
	}
	host = strings.TrimSuffix(host, ".")
	return host, scheme + authority + rest, hostName.MatchString(host) && !localhost.Is(host)
}

// isBlank reports whether all of an address is filled in.
func isBlank(address string) bool {
	return address != "" && placeholder.FindString(address) == address
}

// kindByName returns Script or Style if an address names such a file, and else "".
func kindByName(address string) Kind {
	if _, rest, _ := strings.Cut(pathOf(address), "//"); strings.Contains(rest, "/") {
		return map[string]Kind{".js": Script, ".mjs": Script, ".css": Style}[path.Ext(rest)]
	}
	return ""
}

// pathOf returns an address without its query and fragment, in lower case.
func pathOf(address string) string {
	if end := strings.IndexAny(address, "?#"); end >= 0 {
		address = address[:end]
	}
	return strings.ToLower(address)
}

var (
	comment = regexp.MustCompile(`(?s)\{\{-?\s*/\*.*?\*/\s*-?\}\}`)
	action  = regexp.MustCompile(`\{\{[^{}<]*\}\}|\{%[^{}<]*%\}|<%[^<]*?%>`)
	control = regexp.MustCompile(`^(\{%|\{\{-?\s*(/|#|(if|else|end|range|with|define|block)\b))`)
)

// maskActions replaces each action of a template with as many bytes: stars if
// it writes a value, and otherwise spaces. Its quotes would end an attribute.
func maskActions(page string) string {
	if !strings.Contains(page, "{{") && !strings.Contains(page, "{%") && !strings.Contains(page, "<%") {
		return page
	}
	mask := func(text string) string {
		if control.MatchString(text) {
			return strings.Repeat(" ", len(text))
		}
		return strings.Repeat(unknown, len(text))
	}
	// One pattern for both would search to the end for each unclosed comment.
	return action.ReplaceAllStringFunc(comment.ReplaceAllStringFunc(page, mask), mask)
}
