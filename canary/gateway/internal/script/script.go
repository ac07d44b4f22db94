// Package script holds templates: the conversations that a run plays.
package script

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/align"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/generate"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/jsontext"
	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/wire"
)

// MaxBytes limits the text of a template.
const MaxBytes = 8 << 10

// A Template is a conversation. In its texts, [align.Slot] i stands for Slots[i].
type Template struct {
	Name  string
	Slots []Slot
	Turns []Turn

	// Protocols names the only ones that it is played in; nil stands for all.
	Protocols []string
}

// Suits reports whether t is played in p.
func (t *Template) Suits(p *wire.Protocol) bool {
	return t.Protocols == nil || slices.Contains(t.Protocols, p.Name)
}

// A Slot is the place of one canary.
type Slot struct {
	Name string // email, or email_2 for a second person's
	Type *generate.Type
}

// A Turn is one request: the messages that it adds, and the upstream's reply.
type Turn struct {
	Messages []wire.Message
	Reply    wire.Message

	// Patches are merged into the request in order, those of earlier turns first.
	Patches []string
}

// Patch merges the turn's patches into a request, with value(i) in each slot i.
func (t Turn) Patch(request []byte, value func(slot int) string) []byte {
	for _, patch := range t.Patches {
		filled := align.Fill(patch, func(slot int) string { return jsontext.Escape(value(slot)) })
		request = []byte(jsontext.Merge(string(request), filled))
	}
	return request
}

// Fields returns the strings with slots that the turn's patches set.
func (t Turn) Fields() []jsontext.Leaf {
	leaves, _ := jsontext.Leaves(string(t.Patch([]byte("{}"), align.Slot)))
	return slices.DeleteFunc(leaves, func(l jsontext.Leaf) bool { return !strings.ContainsFunc(l.Text, align.IsSlot) })
}

// History returns the messages of a turn's request, with the earlier replies
// as a client that got them restored would send them back.
func (t *Template) History(turn int) []wire.Message {
	var history []wire.Message
	for _, earlier := range t.Turns[:turn] {
		history = append(append(history, earlier.Messages...), earlier.Reply)
	}
	return append(history, t.Turns[turn].Messages...)
}

// Tools returns the names of the tools that the conversation calls.
func (t *Template) Tools() []string {
	var names []string
	last := len(t.Turns) - 1
	for _, m := range append(t.History(last), t.Turns[last].Reply) {
		for _, c := range m.Calls {
			if !slices.Contains(names, c.Name) {
				names = append(names, c.Name)
			}
		}
	}
	return names
}

// Fill returns m with value(i) in each slot i, escaped where it stands in JSON.
func Fill(m wire.Message, value func(slot int) string) wire.Message {
	escaped := func(slot int) string { return jsontext.Escape(value(slot)) }
	m.Content, m.Calls = slices.Clone(m.Content), slices.Clone(m.Calls)
	for i, text := range m.Content {
		if m.Role == wire.Tool && jsontext.IsDocument(text) {
			m.Content[i] = align.Fill(text, escaped)
		} else {
			m.Content[i] = align.Fill(text, value)
		}
	}
	for i, c := range m.Calls {
		m.Calls[i].Arguments = align.Fill(c.Arguments, escaped)
	}
	return m
}

// A Builder checks and assembles a template, message by message.
type Builder struct {
	template   Template
	types      []*generate.Type
	pending    []wire.Message
	patches    []string
	unanswered []string // ids of tool calls
	calls      int
	size       int
	hasUser    bool
}

// NewBuilder starts a template whose slots may name the given types.
func NewBuilder(name string, types []*generate.Type) *Builder {
	return &Builder{template: Template{Name: name}, types: types}
}

// Add adds a message, with {{ name.raw }} slots, to the next request.
func (b *Builder) Add(m wire.Message) error {
	switch {
	case m.Role == wire.Tool && len(b.unanswered) == 0:
		return errors.New("a tool message must follow the tool call that it answers")
	case m.Role == wire.Tool:
		m.CallID, b.unanswered = b.unanswered[0], b.unanswered[1:]
	case len(b.unanswered) > 0:
		return errUnanswered
	case m.Role == wire.System && (b.hasUser || len(b.template.Turns) > 0):
		return errors.New("a system message must come first")
	case m.Role == wire.Assistant && !b.hasUser:
		return errors.New("a user message must come before the assistant's")
	}
	if m.Role != wire.Assistant && len(m.Calls) > 0 {
		return errors.New("only the assistant makes tool calls")
	}
	b.hasUser = b.hasUser || m.Role == wire.User
	m, err := b.parse(m, "raw")
	b.pending = append(b.pending, m)
	return err
}

// Set sets fields of the next request and of those after it. Patch is a JSON
// merge patch, with {{ name.raw }} slots inside its strings.
func (b *Builder) Set(patch string) error {
	patch, err := b.mark(patch, "raw")
	b.patches = append(slices.Clip(b.patches), patch)
	return err
}

var errUnanswered = errors.New("a tool call has no result; add a message with role: tool after it")

// Reply ends a turn with the upstream's reply, which has {{ name.masked }} slots.
func (b *Builder) Reply(m wire.Message) error {
	switch {
	case len(b.pending) == 0 || !b.hasUser:
		return errors.New("a reply needs messages before it, one of them the user's")
	case len(b.unanswered) > 0:
		return errUnanswered
	}
	m.Role = wire.Assistant
	m, err := b.parse(m, "masked")
	if len(m.Content) > 1 {
		m.Content = []string{m.Text()}
	}
	b.template.Turns = append(b.template.Turns, Turn{b.pending, m, b.patches})
	b.pending = nil
	return err
}

// Template returns the finished template.
func (b *Builder) Template() (*Template, error) {
	if len(b.template.Slots) == 0 {
		return nil, errors.New("the template has no canary and would verify nothing; put {{ email.raw }} in a message")
	}
	return &b.template, nil
}

func (b *Builder) parse(m wire.Message, form string) (wire.Message, error) {
	if m.Text() == "" && len(m.Calls) == 0 {
		return m, errors.New("the message is empty; give it content")
	}
	m.Content, m.Calls = slices.Clone(m.Content), slices.Clone(m.Calls)
	var err error
	for i := range m.Content {
		if m.Content[i], err = b.mark(m.Content[i], form); err != nil {
			return m, err
		}
	}
	for i := range m.Calls {
		c := &m.Calls[i]
		if c.Arguments, err = b.mark(strings.TrimSpace(c.Arguments), form); err != nil {
			return m, err
		}
		if !jsontext.IsDocument(c.Arguments) || c.Arguments[0] != '{' {
			return m, fmt.Errorf("the arguments of %s must be a JSON object, with slots inside its strings", c.Name)
		}
		b.calls++
		c.ID = fmt.Sprintf("call_%d", b.calls)
		b.unanswered = append(b.unanswered, c.ID)
	}
	return m, nil
}

var (
	slotSyntax    = regexp.MustCompile(`\{\{\s*([\w.-]+)\s*\}\}`)
	touchingSlots = regexp.MustCompile(slotSyntax.String() + slotSyntax.String())
	personSuffix  = regexp.MustCompile(`_[0-9]+$`)
)

// mark replaces the slots of text with their marks.
func (b *Builder) mark(text, form string) (string, error) {
	if b.size += len(text); b.size > MaxBytes {
		return "", fmt.Errorf("the template is longer than %d bytes; split it", MaxBytes)
	}
	if strings.ContainsFunc(text, align.IsSlot) || strings.Contains(text, align.Break) {
		return "", errors.New("the text has a private-use or separator character; remove it")
	}
	if form == "raw" && touchingSlots.MatchString(text) {
		return "", errors.New("two slots touch, so their placeholders could not be told apart; put a word or a comma between them")
	}
	var err error
	text = slotSyntax.ReplaceAllStringFunc(text, func(written string) string {
		slot, slotErr := b.slot(slotSyntax.FindStringSubmatch(written)[1], form)
		if slotErr != nil && err == nil {
			err = fmt.Errorf("%s: %w", written, slotErr)
		}
		return align.Slot(slot)
	})
	return text, err
}

func (b *Builder) slot(reference, form string) (int, error) {
	name, written, _ := strings.Cut(strings.ToLower(reference), ".")
	if written != form {
		return 0, fmt.Errorf("write {{ %s.%s }}: messages carry raw values, and a reply echoes masked ones", name, form)
	}
	if i := slices.IndexFunc(b.template.Slots, func(s Slot) bool { return s.Name == name }); i >= 0 {
		return i, nil
	}
	if form == "masked" {
		return 0, fmt.Errorf("no earlier message has {{ %s.raw }}", name)
	}
	var known []string
	for _, typeName := range []string{name, personSuffix.ReplaceAllString(name, "")} {
		known = nil
		for _, t := range b.types {
			if t.Name == typeName {
				b.template.Slots = append(b.template.Slots, Slot{name, t})
				return len(b.template.Slots) - 1, nil
			}
			known = append(known, t.Name)
		}
	}
	return 0, fmt.Errorf("unknown canary type; use one of %s, or add it under generators", strings.Join(known, ", "))
}
