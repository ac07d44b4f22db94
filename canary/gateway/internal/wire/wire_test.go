package wire

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestRefusalsAreRecognised(t *testing.T) {
	for p, bodies := range map[*Protocol][]string{
		chat: {
			`{"error":{"message":"blocked"}}`,
			`{"choices":[{"message":{"refusal":"no"}}]}`,
			"data: {\"choices\":[{\"delta\":{},\"finish_reason\":\"content_filter\"}]}\n\n",
			"data: {\"choices\":[{\"delta\":{\"content\":\"Hi\"}}]}\n\nevent: error\ndata: blocked\n\n",
		},
		messages: {
			`{"type":"message","content":[],"stop_reason":"refusal"}`,
			"event: error\ndata: {\"type\":\"error\",\"error\":{\"type\":\"overloaded_error\"}}\n\n",
			"data: {\"type\":\"message_delta\",\"delta\":{\"stop_reason\":\"refusal\"}}\n\n",
		},
		responses: {
			`{"status":"failed","output":[]}`,
			`{"status":"completed","output":[{"type":"message","content":[{"type":"refusal"}]}]}`,
			"data: {\"type\":\"response.failed\"}\n\n",
		},
	} {
		for _, body := range bodies {
			if _, err := p.Decode(Response{Body: []byte(body)}); !errors.As(err, new(*Refusal)) {
				t.Errorf("%s: %q: got %v", p.Name, body, err)
			}
		}
	}
}

func TestEverySpellingOfAnEventIsRead(t *testing.T) {
	got := ParseEvents([]byte("\ufeff: keep-alive\r\n\r\nevent:a\r\ndata:1\r\ndata: 2\r\n\r\nid: 7\rdata: 3\r\revent: no data\n\ndata\n\ndata: unfinished\n"))
	if want := []Event{{Name: "a", Data: "1\n2"}, {Data: "3"}, {}}; !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// A gateway may forward a request in another protocol than it came in.
func TestEveryProtocolSaysTheSame(t *testing.T) {
	request := Request{Tools: []string{"find"}, Messages: []Message{
		{Role: System, Content: []string{"one"}},
		{Role: User, Content: []string{"two", "three"}},
		{Role: Assistant, Content: []string{"four"}, Calls: []Call{{"call_1", "find", `{"b":"six", "a":"five"}`}}},
		{Role: Tool, CallID: "call_1", Content: []string{`{"c":"seven"}`}},
	}}
	for _, p := range Protocols {
		got, err := ReadRequest(p.EncodeRequest(request))
		if text := strings.ReplaceAll(got.Text, "\x1e", "|"); err != nil || text != "one|two|three|four|a|five|b|six|c|seven|" {
			t.Errorf("%s: got %s, %v", p.Name, text, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	reply := Reply{Message: Message{Role: Assistant, Content: []string{"Hi"}, Calls: []Call{{"call_1", "find", "{}"}}}}
	for _, p := range Protocols {
		f.Add(p.EncodeReply(reply))
		var stream []byte
		for _, e := range p.EncodeStream(reply, strings.Fields) {
			stream = append(stream, e.String()...)
		}
		f.Add(stream)
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		for _, p := range Protocols {
			parts, err := p.Decode(Response{len(body)%2 == 0, "application/json", body})
			// The judge relies on a reply's text coming first, even if it is empty.
			if err == nil && (len(parts) == 0 || parts[0].Call != TextPart) {
				t.Errorf("%s: got %+v", p.Name, parts)
			}
		}
	})
}
