package wire

import (
	"fmt"
	"net/http"
)

var messages = &Protocol{
	Name:   "anthropic-messages",
	Path:   "/v1/messages",
	Model:  "claude-haiku-4-5",
	Header: http.Header{"X-Api-Key": {apiKey}, "Anthropic-Version": {"2023-06-01"}},

	EncodeRequest: messagesRequest,
	EncodeReply: func(r Reply) []byte {
		return []byte(messagesEnvelope(r, messagesBlocks(r.Message), messagesStop(r)))
	},
	EncodeStream: messagesStream,
	decodeReply:  decodeMessage,
	decodeStream: decodeMessagesStream,
}

func messagesRequest(r Request) []byte {
	var items, results []string
	for i, m := range r.Messages {
		switch {
		case m.Role == System:
		case m.Role == Tool:
			// The results of one turn's calls share a message.
			results = append(results, fmt.Sprintf(`{"type":"tool_result","tool_use_id":%s,"content":%s}`, quote(m.CallID), content(m, "text")))
			if i+1 == len(r.Messages) || r.Messages[i+1].Role != Tool {
				items = append(items, `{"role":"user","content":`+array(results)+`}`)
				results = nil
			}
		case len(m.Calls) > 0:
			items = append(items, `{"role":"assistant","content":`+messagesBlocks(m)+`}`)
		default:
			items = append(items, fmt.Sprintf(`{"role":%q,"content":%s}`, m.Role, content(m, "text")))
		}
	}
	return fmt.Appendf(nil, `{"model":%s,"max_tokens":1024,"stream":%t%s,"messages":%s%s}`, quote(r.Model), r.Stream,
		systemField(r, "system"), array(items), toolsField(r, `{"name":%s,"input_schema":{"type":"object"}}`))
}

const textBlock = `{"type":"text","text":%s,"citations":null}`

func toolUseBlock(c Call, input string) string {
	return fmt.Sprintf(`{"type":"tool_use","id":%s,"name":%s,"input":%s}`, quote(c.ID), quote(c.Name), input)
}

func messagesBlocks(m Message) string {
	blocks := each(textBlock, m.Content)
	for _, c := range m.Calls {
		blocks = append(blocks, toolUseBlock(c, c.Arguments))
	}
	return array(blocks)
}

func messagesStop(r Reply) string {
	if len(r.Calls) > 0 {
		return `"tool_use"`
	}
	return `"end_turn"`
}

func messagesEnvelope(r Reply, blocks, stop string) string {
	return fmt.Sprintf(`{"id":"msg_zerocanary","type":"message","role":"assistant","model":%s,"content":%s,`+
		`"stop_reason":%s,"stop_sequence":null,"usage":{"input_tokens":1,"output_tokens":1}}`, quote(r.Model), blocks, stop)
}

func messagesStream(r Reply, split Splitter) []Event {
	events := []Event{typed("message_start", `,"message":`+messagesEnvelope(r, "[]", "null")), typed("ping", "")}
	index := 0
	block := func(start, deltaFormat, text string) {
		at := fmt.Sprintf(`,"index":%d`, index)
		events = append(events, typed("content_block_start", at+`,"content_block":`+start))
		for _, delta := range each(deltaFormat, split(text)) {
			events = append(events, typed("content_block_delta", at+`,"delta":`+delta))
		}
		events = append(events, typed("content_block_stop", at))
		index++
	}
	if r.Text() != "" {
		block(fmt.Sprintf(textBlock, `""`), `{"type":"text_delta","text":%s}`, r.Text())
	}
	for _, c := range r.Calls {
		block(toolUseBlock(c, "{}"), `{"type":"input_json_delta","partial_json":%s}`, c.Arguments)
	}
	return append(events,
		typed("message_delta", `,"delta":{"stop_reason":`+messagesStop(r)+`,"stop_sequence":null},"usage":{"output_tokens":1}`),
		typed("message_stop", ""))
}
