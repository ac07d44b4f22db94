package wire

import (
	"fmt"
	"net/http"
)

var responses = &Protocol{
	Name:   "openai-responses",
	Path:   "/v1/responses",
	Model:  "gpt-4o-mini",
	Header: http.Header{"Authorization": {"Bearer " + apiKey}},

	EncodeRequest: responsesRequest,
	EncodeReply:   func(r Reply) []byte { return []byte(completedResponse(r)) },
	EncodeStream:  responsesStream,
	decodeReply:   decodeResponse,
	decodeStream:  decodeResponsesStream,
}

func responsesRequest(r Request) []byte {
	var items []string
	for _, m := range r.Messages {
		switch {
		case m.Role == System:
		case m.Role == Tool:
			items = append(items, fmt.Sprintf(`{"type":"function_call_output","call_id":%s,"output":%s}`, quote(m.CallID), content(m, "input_text")))
		case m.Role == User:
			items = append(items, `{"type":"message","role":"user","content":`+content(m, "input_text")+`}`)
		case len(m.Content) > 0:
			items = append(items, `{"type":"message","role":"assistant","content":`+content(m, "output_text")+`}`)
		}
		for _, c := range m.Calls {
			items = append(items, fmt.Sprintf(`{"type":"function_call","call_id":%s,"name":%s,"arguments":%s}`,
				quote(c.ID), quote(c.Name), quote(c.Arguments)))
		}
	}
	return fmt.Appendf(nil, `{"model":%s,"stream":%t%s,"input":%s%s}`, quote(r.Model), r.Stream,
		systemField(r, "instructions"), array(items), toolsField(r, `{"type":"function","name":%s,"parameters":{"type":"object"}}`))
}

const messageItemID = "msg_zerocanary"

func outputText(text string) string {
	return `{"type":"output_text","text":` + quote(text) + `,"annotations":[],"logprobs":[]}`
}

func messageItem(status, parts string) string {
	return fmt.Sprintf(`{"id":%q,"type":"message","status":%q,"role":"assistant","content":[%s]}`, messageItemID, status, parts)
}

func callItem(c Call, status, arguments string) string {
	return fmt.Sprintf(`{"id":%s,"type":"function_call","status":%q,"call_id":%s,"name":%s,"arguments":%s}`,
		quote("fc_"+c.ID), status, quote(c.ID), quote(c.Name), quote(arguments))
}

func responseObject(r Reply, status string, items []string, usage string) string {
	return fmt.Sprintf(`{"id":"resp_zerocanary","object":"response","created_at":%d,"status":%q,"error":null,`+
		`"incomplete_details":null,"instructions":null,"metadata":{},"model":%s,"output":%s,"parallel_tool_calls":true,`+
		`"temperature":1,"tool_choice":"auto","tools":[],"top_p":1,"usage":%s}`, created, status, quote(r.Model), array(items), usage)
}

func completedResponse(r Reply) string {
	var items []string
	if r.Text() != "" {
		items = append(items, messageItem("completed", outputText(r.Text())))
	}
	for _, c := range r.Calls {
		items = append(items, callItem(c, "completed", c.Arguments))
	}
	return responseObject(r, "completed", items, `{"input_tokens":1,"input_tokens_details":{"cached_tokens":0,"cache_write_tokens":0},`+
		`"output_tokens":1,"output_tokens_details":{"reasoning_tokens":0},"total_tokens":2}`)
}

func responsesStream(r Reply, split Splitter) []Event {
	var events []Event
	add := func(name, fields string) {
		events = append(events, typed("response."+name, fmt.Sprintf(`,"sequence_number":%d,%s`, len(events), fields)))
	}
	started := `"response":` + responseObject(r, "in_progress", nil, "null")
	add("created", started)
	add("in_progress", started)
	index := 0
	if text := r.Text(); text != "" {
		at := `"item_id":"` + messageItemID + `","output_index":0,"content_index":0,`
		add("output_item.added", `"output_index":0,"item":`+messageItem("in_progress", ""))
		add("content_part.added", at+`"part":`+outputText(""))
		for _, piece := range split(text) {
			add("output_text.delta", at+`"delta":`+quote(piece)+`,"logprobs":[]`)
		}
		add("output_text.done", at+`"text":`+quote(text)+`,"logprobs":[]`)
		add("content_part.done", at+`"part":`+outputText(text))
		add("output_item.done", `"output_index":0,"item":`+messageItem("completed", outputText(text)))
		index++
	}
	for i, c := range r.Calls {
		output := fmt.Sprintf(`"output_index":%d,`, index+i)
		at := `"item_id":` + quote("fc_"+c.ID) + "," + output
		add("output_item.added", output+`"item":`+callItem(c, "in_progress", ""))
		for _, piece := range split(c.Arguments) {
			add("function_call_arguments.delta", at+`"delta":`+quote(piece))
		}
		add("function_call_arguments.done", at+`"name":`+quote(c.Name)+`,"arguments":`+quote(c.Arguments))
		add("output_item.done", output+`"item":`+callItem(c, "completed", c.Arguments))
	}
	add("completed", `"response":`+completedResponse(r))
	return events
}
