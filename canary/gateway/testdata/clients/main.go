// Clients reads requests as lines of JSON. It makes each through an official
// client, and prints the text and the tool calls that the client got.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/anthropics/anthropic-sdk-go/v2"
	anthropicoption "github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"
)

type call struct{ ID, Name, Arguments string }

type reply struct {
	Text, Error string
	Calls       []call
}

type request struct {
	URL, Protocol, Prompt string
	Stream                bool
}

func main() {
	for requests := json.NewDecoder(os.Stdin); requests.More(); {
		var r request
		if err := requests.Decode(&r); err != nil {
			log.Fatal(err)
		}
		ask := map[string]func(context.Context, request) (reply, error){
			"openai-chat": chat, "openai-responses": response, "anthropic-messages": message,
		}[r.Protocol]
		got, err := ask(context.Background(), r)
		if err != nil {
			got.Error = err.Error()
		}
		json.NewEncoder(os.Stdout).Encode(got)
	}
}

func (r request) openAI() *openai.Client {
	return new(openai.NewClient(option.WithBaseURL(r.URL+"/v1"), option.WithAPIKey("test"), option.WithMaxRetries(0), option.WithUnsafeAllowHTTP()))
}

func chat(ctx context.Context, r request) (got reply, err error) {
	params := openai.ChatCompletionNewParams{Model: "gpt-4o-mini", Messages: []openai.ChatCompletionMessageParamUnion{openai.UserMessage(r.Prompt)}}
	var whole openai.ChatCompletionAccumulator
	completion := &whole.ChatCompletion
	if r.Stream {
		params.StreamOptions.IncludeUsage = openai.Bool(true)
		stream := r.openAI().Chat.Completions.NewStreaming(ctx, params)
		for stream.Next() {
			whole.AddChunk(stream.Current()) // a chunk that it refuses is lost
		}
		err = stream.Err()
	} else {
		completion, err = r.openAI().Chat.Completions.New(ctx, params)
	}
	if err != nil {
		return got, err
	}
	if len(completion.Choices) == 0 || r.Stream && completion.Choices[0].FinishReason == "" {
		return got, errors.New("no choice, or no finish reason")
	}
	choice := completion.Choices[0]
	got.Text = choice.Message.Content
	for _, c := range choice.Message.ToolCalls {
		got.Calls = append(got.Calls, call{c.ID, c.Function.Name, c.Function.Arguments})
	}
	return got, nil
}

func response(ctx context.Context, r request) (got reply, err error) {
	params := responses.ResponseNewParams{Model: "gpt-4o-mini", Input: responses.ResponseNewParamsInputUnion{OfString: openai.String(r.Prompt)}}
	if !r.Stream {
		whole, err := r.openAI().Responses.New(ctx, params)
		if err != nil {
			return got, err
		}
		return fromResponse(*whole), nil
	}
	stream := r.openAI().Responses.NewStreaming(ctx, params)
	defer stream.Close()
	calls := map[int64]int{} // by output index
	for stream.Next() {
		switch e := stream.Current().AsAny().(type) {
		case responses.ResponseTextDeltaEvent:
			got.Text += e.Delta
		case responses.ResponseOutputItemAddedEvent:
			if item, ok := e.Item.AsAny().(responses.ResponseFunctionToolCall); ok {
				calls[e.OutputIndex] = len(got.Calls)
				got.Calls = append(got.Calls, call{item.CallID, item.Name, item.Arguments})
			}
		case responses.ResponseFunctionCallArgumentsDeltaEvent:
			if i, ok := calls[e.OutputIndex]; ok {
				got.Calls[i].Arguments += e.Delta
			}
		case responses.ResponseCompletedEvent:
			if whole := fromResponse(e.Response); fmt.Sprint(whole) != fmt.Sprint(got) {
				return got, fmt.Errorf("the deltas make %v, and the last event has %v", got, whole)
			}
			return got, nil
		}
	}
	return got, fmt.Errorf("the stream never completed: %v", stream.Err())
}

func fromResponse(r responses.Response) reply {
	got := reply{Text: r.OutputText()}
	for _, item := range r.Output {
		if c, ok := item.AsAny().(responses.ResponseFunctionToolCall); ok {
			got.Calls = append(got.Calls, call{c.CallID, c.Name, c.Arguments})
		}
	}
	return got
}

func message(ctx context.Context, r request) (got reply, err error) {
	client := anthropic.NewClient(anthropicoption.WithBaseURL(r.URL), anthropicoption.WithAPIKey("test"), anthropicoption.WithMaxRetries(0))
	params := anthropic.MessageNewParams{Model: "claude-haiku-4-5", MaxTokens: 100,
		Messages: []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(r.Prompt))}}
	whole := &anthropic.Message{}
	if r.Stream {
		stream := client.Messages.NewStreaming(ctx, params)
		for stream.Next() {
			if err := whole.Accumulate(stream.Current()); err != nil {
				return got, err
			}
		}
		err = stream.Err()
	} else {
		whole, err = client.Messages.New(ctx, params)
	}
	if err != nil {
		return got, err
	}
	if r.Stream && whole.StopReason == "" {
		return got, fmt.Errorf("no stop reason in %+v", whole)
	}
	for _, block := range whole.Content {
		switch b := block.AsAny().(type) {
		case anthropic.TextBlock:
			got.Text += b.Text
		case anthropic.ToolUseBlock:
			got.Calls = append(got.Calls, call{b.ID, b.Name, string(b.Input)})
		}
	}
	return got, nil
}
