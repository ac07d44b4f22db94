package wire

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/segmentio/encoding/json"
)

type contentBlock struct {
	Type  string          `json:"type"`
	Text  string          `json:"text"`
	ID    string          `json:"id"`
	Name  string          `json:"name"`
	Input json.RawMessage `json:"input"`

	deltas  string // of the input, which they replace
	stopped bool
}

type message struct {
	Content    *[]contentBlock `json:"content"`
	StopReason string          `json:"stop_reason"`
	Usage      *struct{}       `json:"usage"`
}

func assembleBlocks(blocks []contentBlock) assembly {
	var a assembly
	for _, b := range blocks {
		switch b.Type {
		case "text":
			a.text += b.Text
		case "tool_use":
			a.calls = append(a.calls, Call{b.ID, b.Name, cmp.Or(b.deltas, string(b.Input))})
		}
	}
	return a
}

func decodeMessage(body []byte) ([]Part, error) {
	reply, err := parse[message](string(body))
	if reply.StopReason == "refusal" {
		err = &Refusal{string(body)}
	}
	if reply.Content == nil {
		return nil, cmp.Or(err, fmt.Errorf("it has no content: %s", body))
	}
	return assembleBlocks(*reply.Content).result(err)
}

type messagesEvent struct {
	Type    string        `json:"type"`
	Index   *int          `json:"index"`
	Message message       `json:"message"`
	Block   *contentBlock `json:"content_block"`
	Usage   *struct{}     `json:"usage"`
	Delta   struct {
		Type        string  `json:"type"`
		Text        *string `json:"text"`
		PartialJSON *string `json:"partial_json"`
		StopReason  string  `json:"stop_reason"`
	} `json:"delta"`
}

// A messagesReader gathers the events of a stream.
type messagesReader struct {
	blocks           []contentBlock
	stopReason       string
	started, stopped bool
}

func decodeMessagesStream(events []Event) ([]Part, error) {
	var r messagesReader
	for _, e := range events {
		if err := r.read(e); err != nil {
			return assembleBlocks(r.blocks).result(err)
		}
	}
	var err error
	switch {
	case !r.stopped:
		err = errors.New("the stream ends before message_stop")
	case r.stopReason == "":
		err = errors.New("no message_delta gives the stop_reason")
	}
	return assembleBlocks(r.blocks).result(err)
}

// needed lists the events without which a client's message is not whole.
var needed = []string{"message_start", "content_block_start", "content_block_delta", "message_delta", "message_stop"}

func (r *messagesReader) read(e Event) error {
	v, err := parse[messagesEvent](e.Data)
	switch {
	case v.Delta.StopReason == "refusal":
		return &Refusal{e.Data}
	case e.Name == "" || e.Name == "ping" || e.Data == "":
		if slices.Contains(needed, v.Type) {
			return fmt.Errorf(`%s lacks the line "event: %[1]s", so clients skip it`, v.Type)
		}
		return nil
	case err != nil:
		return err
	case !slices.Contains(needed, v.Type) && v.Type != "content_block_stop":
		return nil
	case v.Type == "message_start":
		return r.start(v.Message)
	case !r.started:
		return fmt.Errorf("%s comes before message_start", v.Type)
	case r.stopped && v.Type != "message_stop" && v.Type != "content_block_stop":
		return fmt.Errorf("%s follows message_stop", v.Type)
	}
	switch v.Type {
	case "message_stop":
		r.stopped = true
	case "message_delta":
		if r.stopReason = v.Delta.StopReason; v.Usage == nil {
			return errors.New("message_delta has no usage, on which the TypeScript client fails")
		}
	case "content_block_start":
		if v.Block == nil || v.Index == nil || *v.Index != len(r.blocks) {
			return fmt.Errorf("the next block must have the index %d: %s", len(r.blocks), e.Data)
		}
		r.blocks = append(r.blocks, *v.Block)
	default:
		b, err := at(r.blocks, v.Index, v.Type, "index")
		if err != nil {
			return err
		}
		return b.apply(v)
	}
	return nil
}

func (r *messagesReader) start(m message) error {
	switch {
	case r.started:
		return errors.New("message_start comes twice")
	case m.Content == nil || m.Usage == nil:
		return errors.New("the message of message_start lacks content or usage, on which the TypeScript client fails")
	}
	r.started, r.blocks = true, *m.Content
	return nil
}

func (b *contentBlock) apply(v messagesEvent) error {
	var (
		piece *string
		fits  bool
	)
	switch {
	case v.Type == "content_block_stop":
		b.stopped = true
		return nil
	case v.Delta.Type == "text_delta":
		piece, fits = v.Delta.Text, b.Type == "text"
	case v.Delta.Type == "input_json_delta":
		piece, fits = v.Delta.PartialJSON, strings.HasSuffix(b.Type, "tool_use")
	default:
		return nil
	}
	switch {
	case piece == nil:
		return fmt.Errorf("a %s of block %d carries nothing", v.Delta.Type, *v.Index)
	case *piece == "":
	case !fits:
		return fmt.Errorf("a %s has the index %d, which is a block of the type %q", v.Delta.Type, *v.Index, b.Type)
	case b.stopped:
		return fmt.Errorf("a %s follows the content_block_stop of block %d", v.Delta.Type, *v.Index)
	case b.Type == "text":
		b.Text += *piece
	case len(b.Input) > 0 && string(b.Input) != "{}":
		return fmt.Errorf("block %d has deltas, so it must start with the input {}", *v.Index)
	default:
		b.deltas += *piece
	}
	return nil
}
