// Package wire speaks both sides of the OpenAI and Anthropic APIs, as far as
// text and tool calls go.
//
// A reply is read as the official Go and TypeScript clients read it, and is
// invalid if either would fail or lose a part of it. Events are framed as the
// WHATWG HTML standard says.
package wire

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/zerotelemetry/zerotelemetry/canary/gateway/internal/jsontext"
)

// Roles of a [Message].
const (
	System    = "system"
	User      = "user"
	Assistant = "assistant"
	Tool      = "tool"
)

// A Message is one message of a conversation, in no particular protocol.
type Message struct {
	Role    string   `json:"role"`
	Content []string `json:"content"` // several pieces are sent as content blocks
	Calls   []Call   `json:"calls"`
	CallID  string   `json:"call_id"` // the call that a tool message answers
}

// Text returns the message's content in one piece.
func (m Message) Text() string { return strings.Join(m.Content, "") }

// A Call is a tool call.
type Call struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"` // a JSON object
}

// A Request is what a client sends.
type Request struct {
	Model    string
	Stream   bool
	Messages []Message
	Tools    []string
}

// A Reply is what the upstream answers.
type Reply struct {
	Model string
	Usage bool // the client asked for a usage chunk
	Message
}

// A Splitter cuts text into the deltas of a stream.
type Splitter func(text string) []string

// A Protocol is one API.
type Protocol struct {
	Name   string
	Path   string // the usual one
	Model  string // one that a gateway is likely to know
	Header http.Header

	EncodeRequest func(Request) []byte
	EncodeReply   func(Reply) []byte
	EncodeStream  func(Reply, Splitter) []Event

	decodeReply  func([]byte) ([]Part, error)
	decodeStream func([]Event) ([]Part, error)
}

// Protocols lists every protocol.
var Protocols = []*Protocol{chat, messages, responses}

// ByName returns the named protocol, or nil.
func ByName(name string) *Protocol {
	for _, p := range Protocols {
		if p.Name == name {
			return p
		}
	}
	return nil
}

// ByPath returns the protocol that is served at path, under any prefix, or nil.
func ByPath(path string) *Protocol {
	for _, p := range Protocols {
		if strings.HasSuffix(strings.TrimRight(path, "/"), strings.TrimPrefix(p.Path, "/v1")) {
			return p
		}
	}
	return nil
}

// created is the time of every reply, so that a replay has the same bytes.
const created = 1700000000

var quote = jsontext.Quote

func array(items []string) string { return "[" + strings.Join(items, ",") + "]" }

// each formats every text, quoted, with format.
func each(format string, texts []string) []string {
	items := make([]string, len(texts))
	for i, text := range texts {
		items[i] = fmt.Sprintf(format, quote(text))
	}
	return items
}

// content is a string for one piece, and blocks of the given type for several.
func content(m Message, blockType string) string {
	if len(m.Content) > 1 {
		return array(each(`{"type":"`+blockType+`","text":%s}`, m.Content))
	}
	return quote(m.Text())
}

// toolsField declares the request's tools, each with format.
func toolsField(r Request, format string) string {
	if len(r.Tools) == 0 {
		return ""
	}
	return `,"tools":` + array(each(format, r.Tools))
}

// systemField moves the system messages into a field of their own.
func systemField(r Request, name string) string {
	var texts []string
	for _, m := range r.Messages {
		if m.Role == System {
			texts = append(texts, m.Text())
		}
	}
	if len(texts) == 0 {
		return ""
	}
	return fmt.Sprintf(`,%q:%s`, name, quote(strings.Join(texts, "\n")))
}

// The key is for gateways that insist on one; the upstream takes any.
const apiKey = "zerocanary"
