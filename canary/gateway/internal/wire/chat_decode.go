package wire

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/segmentio/encoding/json"
)

type chatMessage struct {
	Role      string     `json:"role"`
	Content   string     `json:"content"`
	Refusal   string     `json:"refusal"`
	ToolCalls []chatCall `json:"tool_calls"`
}

type chatCall struct {
	Index    *int   `json:"index"`
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

type chatChoice struct {
	Index        *int        `json:"index"`
	Message      chatMessage `json:"message"`
	Delta        chatMessage `json:"delta"`
	FinishReason string      `json:"finish_reason"`
}

// A chatChunk is a chunk of a stream, or a whole plain reply.
type chatChunk struct {
	ID      string          `json:"id"`
	Error   json.RawMessage `json:"error"`
	Choices *[]chatChoice   `json:"choices"`
}

func (c chatChoice) refuses() bool {
	return c.Message.Refusal != "" || c.Delta.Refusal != "" || c.FinishReason == "content_filter"
}

func (m chatMessage) result(err error) ([]Part, error) {
	a := assembly{text: m.Content}
	for i, c := range m.ToolCalls {
		a.calls = append(a.calls, Call{c.ID, c.Function.Name, c.Function.Arguments})
		if err == nil && c.Type != "function" {
			err = fmt.Errorf(`tool call %d lacks "type": "function"`, i)
		}
	}
	return a.result(err)
}

func decodeChat(body []byte) ([]Part, error) {
	reply, err := parse[chatChunk](string(body))
	if err != nil || reply.Choices == nil || len(*reply.Choices) == 0 {
		return nil, cmp.Or(err, fmt.Errorf("it has no choices: %s", body))
	}
	choice := (*reply.Choices)[0]
	if choice.refuses() {
		err = &Refusal{string(body)}
	}
	return choice.Message.result(err)
}

// A chatReader gathers the chunks of a stream.
type chatReader struct {
	id       string
	message  chatMessage
	finished bool // there was a finish_reason
	ended    bool // there was the end mark
}

func decodeChatStream(events []Event) ([]Part, error) {
	var r chatReader
	for _, e := range events {
		if err := r.read(e); err != nil {
			return r.message.result(err)
		}
	}
	switch {
	case !r.finished:
		return r.message.result(errors.New("the stream ends before a finish_reason"))
	case r.message.Role != Assistant:
		return r.message.result(errors.New("no chunk gives the role assistant"))
	}
	return r.message.result(nil)
}

func (r *chatReader) read(e Event) error {
	chunk, err := parse[chatChunk](e.Data)
	switch {
	case r.ended || e.ends():
		r.ended = true
		if chunk.Choices != nil && slices.ContainsFunc(*chunk.Choices, r.adds) {
			return fmt.Errorf("a delta follows %s: %s", endOfStream, e.Data)
		}
		return nil
	case err != nil:
		return err
	case chunk.Error != nil:
		return errNullError
	case chunk.Choices == nil:
		return fmt.Errorf("a chunk has no choices: %s", e.Data)
	}
	r.id = cmp.Or(r.id, chunk.ID)
	for _, choice := range *chunk.Choices {
		carries := r.adds(choice)
		switch {
		case choice.refuses():
			return &Refusal{e.Data}
		case choice.Index == nil || *choice.Index != 0:
			return fmt.Errorf("a choice lacks the index 0: %s", e.Data)
		case chunk.ID != r.id && (carries || choice.FinishReason != "" && !r.finished):
			return fmt.Errorf("a chunk has the id %q after %q, so OpenAI's Go client drops it", chunk.ID, r.id)
		case carries && r.finished:
			return fmt.Errorf("a delta follows the finish_reason: %s", e.Data)
		}
		if err := r.add(choice.Delta); err != nil {
			return err
		}
		r.finished = r.finished || choice.FinishReason != ""
	}
	return nil
}

// adds reports whether the message would lack something without c.
func (r *chatReader) adds(c chatChoice) bool {
	return c.Delta.Content != "" || len(c.Delta.ToolCalls) > 0 || c.Delta.Role != "" && r.message.Role == ""
}

func (r *chatReader) add(delta chatMessage) error {
	m := &r.message
	m.Role, m.Content = cmp.Or(delta.Role, m.Role), m.Content+delta.Content
	for _, piece := range delta.ToolCalls {
		if piece.Index != nil && *piece.Index == len(m.ToolCalls) {
			if piece.Type == "" {
				return fmt.Errorf(`the first delta of tool call %d lacks "type": "function"`, *piece.Index)
			}
			m.ToolCalls = append(m.ToolCalls, chatCall{})
		}
		c, err := at(m.ToolCalls, piece.Index, "a tool call's delta", "index")
		if err != nil {
			return err
		}
		// One client joins the names, and another keeps the last.
		if c.Function.Name != "" && piece.Function.Name != "" {
			return fmt.Errorf("tool call %d is given a name twice", *piece.Index)
		}
		c.ID, c.Type = cmp.Or(piece.ID, c.ID), cmp.Or(piece.Type, c.Type)
		c.Function.Name += piece.Function.Name
		c.Function.Arguments += piece.Function.Arguments
	}
	return nil
}
