package destination

import (
	"slices"
	"strings"
)

// hostPort joins hosts and ports as net.JoinHostPort does.
func hostPort(host, port Value) Value {
	bracketed := host.mapText(func(t Text) Text {
		if t.IsLiteral() && strings.Count(string(t), ":") > 1 {
			return "[" + t + "]"
		}
		return t
	})
	return Concat(bracketed, Of(":"), port)
}

// host returns the host and port of each URL.
func (v Value) host() Value {
	return v.mapText(func(t Text) Text {
		if u := splitURL(t); u.hasAuthority || t.Leading() != 0 && t.Leading() != pathMark {
			return u.authority
		}
		return "" // a relative reference has none
	}).asHosts()
}

func (v Value) asHosts() (out Value) {
	for _, t := range v {
		if t.Role == 0 && t.Text().IsLiteral() && isDomain(string(t.Text())) {
			t.Role = hostRole
		}
		out = out.with(t)
	}
	return out
}

func (v Value) hostname() Value {
	return v.mapText(func(t Text) Text {
		host, _ := splitHostPort(splitURL(t).authority)
		return host
	})
}

func (v Value) port() Value {
	return v.mapText(func(t Text) Text {
		if _, port := splitHostPort(splitURL(t).authority); port != "" && port.IsLiteral() {
			return port
		}
		return numberText
	})
}

func (v Value) scheme() Value {
	return v.mapText(func(t Text) Text {
		if u := splitURL(t); u.hasAuthority || t.IsLiteral() {
			return Text(u.scheme)
		}
		return Of(t).Blurred()[0].Text()
	})
}

// mayNameHost reports whether a reference can replace a base URL's host.
func mayNameHost(t Term) bool {
	u := splitURL(t.Text())
	hole, _ := t.Text().Lone()
	return u.hasAuthority && u.authority != "" || hole.Kind == Input || hole.Kind == Param || hole.Kind == Above || hole.Kind == Opaque && hole.Origin().Kind == replyOrigin
}

// resolve returns where a reference leads from a base URL.
func resolve(base, ref Value) Value {
	if len(ref) > 0 && !slices.ContainsFunc(ref, func(t Term) bool { return !splitURL(t.Text()).hasAuthority }) {
		return ref
	}
	return base.Union(ref.Filter(mayNameHost))
}

// under returns where a client with a base URL sends a request for ref.
func under(base, ref Value) Value {
	if base = base.Filter(func(t Term) bool { return !isUnset(t) && t.Thing() == 0 && !t.IsProxy() }); len(base) > 0 {
		return resolve(base, ref)
	}
	if slices.ContainsFunc(ref, func(t Term) bool { return !splitURL(t.Text()).hasAuthority && t.Leading() == 0 }) {
		return ref.Union(Of(computedText))
	}
	return ref
}

// withPort leaves alone an address that is not known well enough to split.
func withPort(addresses, port Value) Value {
	known := addresses.Filter(func(t Term) bool { return t.Text().IsLiteral() || t.Text().contains(":") })
	return hostPort(known.hostname(), port).Union(addresses.Filter(func(t Term) bool { return !slices.Contains(known, t) }))
}

func withHost(urls, host Value) Value {
	var schemes Value
	for _, t := range urls {
		start := Text("//")
		if scheme := Text(splitURL(t.Text()).scheme); scheme != "" && scheme.IsLiteral() {
			start = scheme + "://"
		}
		schemes = schemes.with(start.Term())
	}
	return Concat(schemes, host, Of("/"))
}

func withScheme(urls, schemes Value) Value {
	var out Value
	for _, scheme := range schemes {
		start := Text("//")
		if scheme.Text().IsLiteral() && scheme.Text() != "" {
			start = scheme.Text() + "://"
		}
		out = out.Union(urls.mapText(func(t Text) Text {
			if u := splitURL(t); u.hasAuthority || t == "" {
				return start + u.authority + u.rest
			} else if t.IsLiteral() {
				return start.join(t)
			}
			return t
		}))
	}
	return out
}

// withPath sets a URL's path. With no host, String writes the path in its place.
func withPath(urls, path Value) Value {
	var out Value
	for _, t := range urls {
		if u := splitURL(t.Text()); u.hasAuthority && u.authority == "" && u.rest == "" && defaultPorts[u.scheme] != "" {
			out = out.Union(Concat(Value{t}, path))
		} else {
			out = out.with(t)
		}
	}
	return out
}

// withOpaque sets what follows a URL's scheme, which may start with a host.
func withOpaque(urls, opaque Value) Value {
	return withPath(urls, opaque.mapText(func(t Text) Text { return Text(strings.TrimPrefix(string(t), "//")) }))
}

// path returns a URL's path. Without a scheme, all of an address is its path.
func path(urls Value) Value {
	return urls.mapText(func(t Text) Text {
		if t.IsLiteral() && !splitURL(t).hasAuthority {
			return t
		}
		return "/" + restText
	})
}

// joinPath is url.JoinPath, whose base may end before its host.
func joinPath(base, elements Value) Value {
	var out Value
	for _, t := range base {
		if strings.HasSuffix(string(t.Text()), "://") || t.Text() == "" {
			out = out.Union(Concat(Value{t}, elements.Element(1).Filter(func(t Term) bool { return !t.Text().isBareWord() }).Union(Of("")), Of("/"+restText)))
		} else {
			out = out.Union(Concat(Value{t}, Of("/"+restText)))
		}
	}
	return out
}
