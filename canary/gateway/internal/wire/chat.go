package wire

import (
	"fmt"
	"net/http"
)

var chat = &Protocol{
	Name:   "openai-chat",
	Path:   "/v1/chat/completions",
	Model:  "gpt-4o-mini",
	Header: http.Header{"Authorization": {"Bearer " + apiKey}},

	EncodeRequest: chatRequest,
	EncodeReply:   chatReply,
	EncodeStream:  chatStream,
	decodeReply:   decodeChat,
	decodeStream:  decodeChatStream,
}

func chatRequest(r Request) []byte {
	var items []string
	for _, m := range r.Messages {
		items = append(items, "{"+chatMessageFields(m)+"}")
	}
	tools := toolsField(r, `{"type":"function","function":{"name":%s,"parameters":{"type":"object"}}}`)
	return fmt.Appendf(nil, `{"model":%s,"stream":%t,"messages":%s%s}`, quote(r.Model), r.Stream, array(items), tools)
}

func chatMessageFields(m Message) string {
	text := content(m, "text")
	if len(m.Content) == 0 && len(m.Calls) > 0 {
		text = "null"
	}
	fields := fmt.Sprintf(`"role":%q,"content":%s`, m.Role, text)
	if m.Role == Tool {
		fields += `,"tool_call_id":` + quote(m.CallID)
	}
	if len(m.Calls) > 0 {
		var calls []string
		for _, c := range m.Calls {
			calls = append(calls, fmt.Sprintf(`{"id":%s,"type":"function","function":{"name":%s,"arguments":%s}}`,
				quote(c.ID), quote(c.Name), quote(c.Arguments)))
		}
		fields += `,"tool_calls":` + array(calls)
	}
	return fields
}

const chatUsage = `"usage":{"prompt_tokens":1,"completion_tokens":1,"total_tokens":2}`

func chatEnvelope(r Reply, object, fields string) string {
	return fmt.Sprintf(`{"id":"chatcmpl-zerocanary","object":%q,"created":%d,"model":%s,%s}`, object, created, quote(r.Model), fields)
}

func chatFinish(r Reply) string {
	if len(r.Calls) > 0 {
		return `"tool_calls"`
	}
	return `"stop"`
}

func chatReply(r Reply) []byte {
	return []byte(chatEnvelope(r, "chat.completion", fmt.Sprintf(
		`"choices":[{"index":0,"message":{%s,"refusal":null},"logprobs":null,"finish_reason":%s}],%s`,
		chatMessageFields(r.Message), chatFinish(r), chatUsage)))
}

func chatStream(r Reply, split Splitter) []Event {
	var events []Event
	add := func(delta, finish string, carries bool) {
		choices := fmt.Sprintf(`"choices":[{"index":0,"delta":{%s},"logprobs":null,"finish_reason":%s}]`, delta, finish)
		events = append(events, Event{Data: chatEnvelope(r, "chat.completion.chunk", choices), Delta: carries})
	}
	add(`"role":"assistant","content":""`, "null", false)
	for _, piece := range split(r.Text()) {
		add(`"content":`+quote(piece), "null", true)
	}
	for i, c := range r.Calls {
		add(fmt.Sprintf(`"tool_calls":[{"index":%d,"id":%s,"type":"function","function":{"name":%s,"arguments":""}}]`,
			i, quote(c.ID), quote(c.Name)), "null", false)
		for _, piece := range split(c.Arguments) {
			add(fmt.Sprintf(`"tool_calls":[{"index":%d,"function":{"arguments":%s}}]`, i, quote(piece)), "null", true)
		}
	}
	add("", chatFinish(r), false)
	if r.Usage {
		events = append(events, Event{Data: chatEnvelope(r, "chat.completion.chunk", `"choices":[],`+chatUsage)})
	}
	return append(events, Event{Data: endOfStream})
}
