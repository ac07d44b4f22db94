package wire

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/segmentio/encoding/json"
)

type outputPart struct {
	Type string  `json:"type"`
	Text *string `json:"text"`
}

func (p outputPart) lacksText() bool { return p.Type == "output_text" && p.Text == nil }

type outputItem struct {
	Type      string       `json:"type"`
	ID        string       `json:"id"`
	CallID    string       `json:"call_id"`
	Name      string       `json:"name"`
	Arguments *string      `json:"arguments"`
	Content   []outputPart `json:"content"`

	done bool
}

type response struct {
	ID     string       `json:"id"`
	Status string       `json:"status"`
	Output []outputItem `json:"output"`
}

// check finds what the TypeScript client stumbles over.
func (item outputItem) check() error {
	switch {
	case item.Type == "message" && (item.Content == nil || slices.ContainsFunc(item.Content, outputPart.lacksText)):
		return errors.New("a message item lacks its content or its text")
	case item.Type == "function_call" && item.Arguments == nil:
		return errors.New("a function_call item has no arguments")
	}
	return nil
}

// checkRepeat checks a later event's copy of item.
func (item outputItem) checkRepeat(later outputItem, event string) error {
	if later.Type != item.Type || later.ID != item.ID || later.CallID != item.CallID {
		return fmt.Errorf("%s changes the type, id or call_id of the item %q", event, item.ID)
	}
	return later.check()
}

func (r response) check() error {
	if r.Output == nil {
		return errors.New("a response has no output")
	}
	for _, item := range r.Output {
		if err := item.check(); err != nil {
			return err
		}
	}
	return nil
}

func (r response) refused() bool {
	for _, item := range r.Output {
		if slices.ContainsFunc(item.Content, func(p outputPart) bool { return p.Type == "refusal" }) {
			return true
		}
	}
	return r.Status == "failed" || r.Status == "incomplete" || r.Status == "cancelled"
}

func assembleItems(items []outputItem) assembly {
	var a assembly
	for _, item := range items {
		for _, p := range item.Content {
			if item.Type == "message" && p.Type == "output_text" && p.Text != nil {
				a.text += *p.Text
			}
		}
		if item.Type == "function_call" {
			a.calls = append(a.calls, Call{item.CallID, item.Name, *cmp.Or(item.Arguments, new(""))})
		}
	}
	return a
}

func decodeResponse(body []byte) ([]Part, error) {
	r, err := parse[response](string(body))
	if r.refused() {
		err = &Refusal{string(body)}
	}
	return assembleItems(r.Output).result(cmp.Or(err, r.check()))
}

type responsesEvent struct {
	Type      string          `json:"type"`
	Error     json.RawMessage `json:"error"`
	ItemID    string          `json:"item_id"`
	Output    *int            `json:"output_index"`
	Content   *int            `json:"content_index"`
	Delta     string          `json:"delta"`
	Text      string          `json:"text"`
	Arguments string          `json:"arguments"`
	Part      outputPart      `json:"part"`
	Item      outputItem      `json:"item"`
	Response  response        `json:"response"`
}

// A responsesReader gathers the deltas of a stream, and keeps the events that
// repeat them: clients differ in which they read.
type responsesReader struct {
	items     []outputItem
	repeats   []responsesEvent
	id        string
	started   bool
	completed *response
}

// maxRepeats keeps the time for a stream linear. An item has three.
const maxRepeats = 1000

func decodeResponsesStream(events []Event) ([]Part, error) {
	var (
		r   responsesReader
		err error
	)
	for _, e := range events {
		if err != nil || e.ends() {
			break
		}
		err = r.read(e)
	}
	if err == nil && r.completed == nil {
		err = errors.New("the stream ends before response.completed")
	}
	parts, err := assembleItems(r.items).result(err)
	if err != nil {
		return parts, err
	}
	for _, v := range r.repeats {
		parts = append(parts, r.repeated(v, parts)...)
	}
	whole := assembleItems(r.completed.Output)
	_, err = whole.result(nil)
	return append(parts, whole.parts("response.completed")...), err
}

func (r *responsesReader) read(e Event) error {
	v, err := parse[responsesEvent](e.Data)
	switch {
	case err != nil:
		return err
	case v.Type == "response.failed" || v.Response.refused() || v.Part.Type == "refusal":
		return &Refusal{e.Data}
	case v.Error != nil:
		return errNullError
	case !r.started && v.Type != "response.created":
		return fmt.Errorf("the stream must begin with response.created: %s", e.Data)
	case v.Type == "keepalive":
		return nil
	case !strings.HasPrefix(v.Type, "response."):
		return fmt.Errorf("an event has a type that clients do not know: %s", e.Data)
	case r.completed != nil && v.Type != "response.completed":
		return fmt.Errorf("%s follows response.completed", v.Type)
	case len(r.repeats) > maxRepeats:
		return fmt.Errorf("more than %d events end an item or a part", maxRepeats)
	}
	switch v.Type {
	case "response.created", "response.queued", "response.in_progress":
		err := r.checkSnapshot(v)
		// The TypeScript client starts afresh from each of these.
		r.id, r.started, r.items = v.Response.ID, true, v.Response.Output
		return err
	case "response.completed":
		r.completed = &v.Response
		return r.checkSnapshot(v)
	case "response.output_item.added":
		if v.Output == nil || *v.Output != len(r.items) || v.Item.ID == "" {
			return fmt.Errorf("the next item must have an id and the output_index %d: %s", len(r.items), e.Data)
		}
		r.items = append(r.items, v.Item)
		return v.Item.check()
	case "response.content_part.added", "response.content_part.done", "response.output_text.delta", "response.output_text.done",
		"response.function_call_arguments.delta", "response.function_call_arguments.done", "response.output_item.done":
		item, err := at(r.items, v.Output, v.Type, "output_index")
		if err == nil {
			err = item.apply(v)
		}
		if err == nil && strings.HasSuffix(v.Type, ".done") {
			r.repeats = append(r.repeats, v)
		}
		return err
	}
	return nil
}

// checkSnapshot checks an event that holds the whole response.
func (r *responsesReader) checkSnapshot(v responsesEvent) error {
	if r.started && v.Response.ID != r.id {
		return fmt.Errorf("%s has the id %q after %q", v.Type, v.Response.ID, r.id)
	}
	if len(v.Response.Output) < len(r.items) {
		return fmt.Errorf("the output of %s lacks an item that was streamed", v.Type)
	}
	for i, item := range r.items {
		if err := item.checkRepeat(v.Response.Output[i], v.Type); err != nil {
			return err
		}
	}
	return v.Response.check()
}

// apply adds a delta to item. Of an event that repeats, it checks only the address.
func (item *outputItem) apply(v responsesEvent) error {
	want := "message"
	switch {
	case v.Type == "response.output_item.done":
		item.done = true
		return item.checkRepeat(v.Item, v.Type)
	case strings.HasPrefix(v.Type, "response.function_call"):
		want = "function_call"
	case v.Part.Type == "reasoning_text":
		return nil
	}
	switch {
	case item.Type != want:
		return fmt.Errorf("%s has the output_index %d, which is an item of the type %q", v.Type, *v.Output, item.Type)
	case item.ID != v.ItemID:
		return fmt.Errorf("%s has the item_id %q, not %q", v.Type, v.ItemID, item.ID)
	case item.done && !strings.HasSuffix(v.Type, ".done"):
		return fmt.Errorf("%s follows the end of its item", v.Type)
	}
	switch v.Type {
	case "response.function_call_arguments.delta":
		item.Arguments = new(*item.Arguments + v.Delta)
	case "response.content_part.added":
		if v.Content == nil || *v.Content != len(item.Content) || v.Part.lacksText() {
			return fmt.Errorf("the next part must have a text and the content_index %d", len(item.Content))
		}
		item.Content = append(item.Content, v.Part)
	case "response.output_text.delta", "response.output_text.done", "response.content_part.done":
		part, err := at(item.Content, v.Content, v.Type, "content_index")
		if err != nil {
			return err
		}
		part.Text = new(*cmp.Or(part.Text, new("")) + v.Delta)
	}
	return nil
}

// repeated returns the parts that differ from streamed for a client that trusts v.
func (r *responsesReader) repeated(v responsesEvent, streamed []Part) []Part {
	items := slices.Clone(r.items)
	item := &items[*v.Output]
	item.Content = slices.Clone(item.Content)
	part, _ := at(item.Content, v.Content, v.Type, "content_index")
	switch {
	case v.Type == "response.output_item.done":
		*item = v.Item
	case v.Type == "response.function_call_arguments.done":
		item.Arguments = &v.Arguments
	case part == nil:
	case v.Type == "response.output_text.done":
		part.Text = &v.Text
	default:
		*part = v.Part
	}
	return slices.DeleteFunc(assembleItems(items).parts(v.Type), func(p Part) bool {
		p.Copy = ""
		return p.Call+1 < len(streamed) && streamed[p.Call+1] == p
	})
}
