package config

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/generate"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/jsontext"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/script"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/wire"
	"github.com/zerotelemetry/zerotelemetry/internal/base/yamlfile"
)

func (r *reader) templates(c *Config, n *yaml.Node, known []*generate.Type) {
	builtin := func(name string) *script.Template {
		if r.Err() != nil {
			return nil
		}
		t, err := script.Builtin(name, c.Types)
		r.Check(nil, "template "+name, err)
		return t
	}
	c.TwoPeople, c.LongReply = builtin(script.TwoPeople), builtin(script.LongReply)
	if r.Err() == nil {
		var err error
		c.Fields, err = script.Fields(c.Types)
		r.Check(nil, "the fields attack", err)
	}
	if n == nil {
		for _, name := range script.Listed {
			c.Templates = append(c.Templates, builtin(name))
		}
	}
	for _, item := range r.filledList(n, "templates") {
		var t *script.Template
		if item.Kind == yaml.ScalarNode {
			t = builtin(r.Choice(item, "template", "", script.Listed...))
		} else {
			t = r.template(item, known)
		}
		if r.Err() != nil {
			return
		}
		if slices.ContainsFunc(c.Templates, func(other *script.Template) bool { return other.Name == t.Name }) {
			r.Fail(item, "there is already a template named %s; rename or remove one", t.Name)
		}
		c.Templates = append(c.Templates, t)
	}
	for _, route := range c.Routes {
		if r.Err() == nil && !route.Guessed && c.FirstTemplate(route.Protocol) == nil {
			r.Fail(n, "no template is played in %s; add default to the list, or remove the route", route.Protocol.Name)
		}
	}
	c.Routes = slices.DeleteFunc(c.Routes, func(route Route) bool { return r.Err() != nil || c.FirstTemplate(route.Protocol) == nil })
}

// FirstTemplate returns the first template that is played in p. Each route has one.
func (c *Config) FirstTemplate(p *wire.Protocol) *script.Template {
	for _, t := range c.Templates {
		if t.Suits(p) {
			return t
		}
	}
	return nil
}

func (r *reader) template(n *yaml.Node, known []*generate.Type) *script.Template {
	f := r.Fields(n, "a template", "name", "protocols", "request", "messages", "reply", "then")
	if !r.Require(n, "a template", f, "name") {
		return nil
	}
	name := r.name(f["name"], "the template's name")
	b := script.NewBuilder(name, known)
	what := "template " + name
	r.turn(b, what, n, f)
	for _, item := range r.List(f["then"]) {
		r.turn(b, what, item, r.Fields(item, "a turn", "request", "messages", "reply"))
	}
	t, err := b.Template()
	r.Check(n, what, err)
	for _, item := range r.filledList(f["protocols"], "protocols") {
		t.Protocols = append(t.Protocols, r.protocol(item))
	}
	return t
}

func (r *reader) turn(b *script.Builder, what string, n *yaml.Node, f map[string]*yaml.Node) {
	if !r.Require(n, what, f, "messages", "reply") {
		return
	}
	for _, item := range r.List(f["messages"]) {
		r.Check(item, what, b.Add(r.message(item, "a message", "role", "content", "tool_calls")))
	}
	if f["request"] != nil {
		r.Check(f["request"], what, b.Set(r.request(f["request"])))
	}
	r.Check(f["reply"], what, b.Reply(r.message(f["reply"], "the reply", "content", "tool_calls")))
}

// request returns the fields that a template sets, as a JSON merge patch.
func (r *reader) request(n *yaml.Node) string {
	r.Pairs(n, "request", func(key, _ *yaml.Node) {
		if key.Value == "stream" {
			r.Fail(key, "every template is played both plain and streamed; remove stream")
		}
	})
	return r.json(n, 0)
}

// message reads a mapping with the given keys, or just the content.
func (r *reader) message(n *yaml.Node, what string, keys ...string) wire.Message {
	if n.Kind == yaml.ScalarNode {
		return wire.Message{Role: wire.User, Content: []string{n.Value}}
	}
	r.refuseBareSlot(n)
	f := r.Fields(n, what, keys...)
	m := wire.Message{Role: r.Choice(f["role"], "role", wire.User, wire.System, wire.User, wire.Assistant, wire.Tool)}
	for _, item := range r.List(f["content"]) {
		if m.Role == wire.Tool && item.Kind == yaml.MappingNode {
			m.Content = append(m.Content, r.json(item, 0))
		} else {
			m.Content = append(m.Content, r.Text(item, "content", ""))
		}
	}
	for _, item := range r.List(f["tool_calls"]) {
		m.Calls = append(m.Calls, r.call(item))
	}
	return m
}

// refuseBareSlot explains the error that YAML makes of an unquoted slot.
func (r *reader) refuseBareSlot(n *yaml.Node) {
	if n.Kind == yaml.MappingNode && len(n.Content) > 0 && n.Content[0].Kind == yaml.MappingNode {
		r.Fail(n, "YAML reads {{ as a mapping; put text that begins with a slot in quotes")
	}
}

var toolName = regexp.MustCompile(`^[\w-]{1,64}$`)

func (r *reader) call(n *yaml.Node) wire.Call {
	f := r.Fields(n, "a tool call", "name", "arguments")
	if !r.Require(n, "a tool call", f, "name", "arguments") {
		return wire.Call{}
	}
	c := wire.Call{Name: r.Text(f["name"], "the tool's name", ""), Arguments: f["arguments"].Value}
	if !toolName.MatchString(c.Name) {
		r.Fail(f["name"], "a tool's name is up to 64 letters, digits, - and _")
	}
	if f["arguments"].Kind != yaml.ScalarNode {
		c.Arguments = r.json(f["arguments"], 0)
	}
	return c
}

const maxDepth = 20

// json spells a YAML value as JSON, keeping the order of its keys.
func (r *reader) json(n *yaml.Node, depth int) string {
	if depth > maxDepth || len(n.Value) > script.MaxBytes {
		r.Fail(n, "the value is longer than %d bytes or nested more than %d deep; simplify it", script.MaxBytes, maxDepth)
		return ""
	}
	var items []string
	size := 0
	add := func(item string) {
		if size += len(item); size > script.MaxBytes {
			r.Fail(n, "the value is longer than %d bytes; shorten it", script.MaxBytes)
			return
		}
		items = append(items, item)
	}
	switch {
	case n.Kind == yaml.MappingNode:
		r.refuseBareSlot(n)
		r.Pairs(n, "the value", func(key, value *yaml.Node) {
			add(jsontext.Quote(r.Text(key, "a key", "")) + ":" + r.json(value, depth+1))
		})
		return "{" + strings.Join(items, ",") + "}"
	case n.Kind == yaml.SequenceNode:
		for _, item := range r.List(n) {
			add(r.json(item, depth+1))
		}
		return "[" + strings.Join(items, ",") + "]"
	case yamlfile.IsNull(n):
		return "null"
	case n.ShortTag() != "!!str" && json.Valid([]byte(strings.ToLower(n.Value))):
		return strings.ToLower(n.Value)
	}
	return jsontext.Quote(n.Value)
}
