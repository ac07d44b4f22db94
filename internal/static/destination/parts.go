package destination

import (
	"slices"
	"strings"
)

// HostPort joins hosts and ports as net.JoinHostPort does.
func HostPort(host, port Value) Value {
	bracketed := host.mapText(func(t Text) Text {
		if t.IsLiteral() && strings.Count(string(t), ":") > 1 {
			return "[" + t + "]"
		}
		return t
	})
	return Concat(bracketed, Of(":"), port)
}

// Host returns the host and port of each URL.
func (v Value) Host() Value {
	return v.mapText(func(t Text) Text {
		u := splitURL(t)
		if u.scheme == "" {
			u.authority, _ = u.authority.deferring(deferHost)
		}
		return u.authority
	})
}

func (v Value) hostname() Value {
	return v.mapText(func(t Text) Text {
		host, _ := splitHostPort(splitURL(t).authority)
		host, _ = host.deferring(deferHostname)
		return host
	})
}

// absolute keeps the references that can replace a base URL's host.
func (v Value) absolute() Value {
	var out Value
	for _, t := range v {
		if waiting, ok := t.Text.deferring(deferAbsolute); ok {
			out = out.with(t.as(waiting))
		} else if u := splitURL(t.Text); u.hasAuthority && u.authority != "" || t.Text.Leading() == Input {
			out = out.with(t)
		}
	}
	return out
}

// under returns where a client with a base URL sends a request for ref.
func under(base, ref Value) Value {
	isRelative := func(t Term) bool { return !splitURL(t.Text).hasAuthority }
	if !slices.ContainsFunc(ref, isRelative) {
		return ref
	}
	if slices.ContainsFunc(ref, func(t Term) bool { return isRelative(t) && t.Text.Leading() == 0 }) && !slices.ContainsFunc(base, func(t Term) bool { return t.Text != "" }) {
		return ref.Union(Unknown("the client's base URL"))
	}
	if slices.ContainsFunc(base, func(t Term) bool { return t.Text != "" }) {
		return base.Union(ref.absolute())
	}
	return ref
}

func (v Value) port() Value {
	return v.mapText(func(t Text) Text {
		if _, port := splitHostPort(splitURL(t).authority); port != "" && port.IsLiteral() {
			return port
		}
		return Hole{Kind: Number}.Text()
	})
}

// withPort leaves alone an address that is not known well enough to split.
func withPort(addresses, port Value) Value {
	known := addresses.Filter(func(t Term) bool { return t.Text.IsLiteral() || t.Text.contains(":") })
	return HostPort(known.hostname(), port).Union(addresses.Filter(func(t Term) bool { return !slices.Contains(known, t) }))
}

func withHost(urls, host Value) Value {
	schemes := urls.mapText(func(t Text) Text {
		if scheme := Text(splitURL(t).scheme); scheme != "" && scheme.IsLiteral() {
			return scheme + "://"
		}
		return "//"
	})
	return Concat(schemes, host)
}

func withScheme(urls, scheme Value) Value {
	if len(scheme) != 1 || !scheme[0].Text.IsLiteral() {
		return urls
	}
	return urls.mapText(func(t Text) Text {
		if u := splitURL(t); u.hasAuthority || t == "" {
			return scheme[0].Text + "://" + u.authority
		}
		return t
	})
}
