// This is ../clients for the official TypeScript clients.
import { createInterface } from "node:readline";
import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";

const options = { apiKey: "test", maxRetries: 0, logLevel: "off" };

function same(streamed, whole) {
  if (streamed !== whole) throw new Error(`the deltas make ${streamed}, and the result has ${whole}`);
}

async function chat({ URL, Stream, Prompt }) {
  const api = new OpenAI({ ...options, baseURL: URL + "/v1" }).chat.completions;
  const params = { model: "gpt-4o-mini", messages: [{ role: "user", content: Prompt }] };
  const { message } = (await (Stream ? api.stream(params).finalChatCompletion() : api.create(params))).choices[0];
  const calls = message.tool_calls ?? [];
  return { Text: message.content ?? "", Calls: calls.map((c) => ({ ID: c.id, Name: c.function.name, Arguments: c.function.arguments })) };
}

async function response({ URL, Stream, Prompt }) {
  const api = new OpenAI({ ...options, baseURL: URL + "/v1" }).responses;
  const params = { model: "gpt-4o-mini", input: Prompt };
  let deltas = "";
  const whole = await (Stream ? api.stream(params).on("response.output_text.delta", (e) => (deltas += e.delta)).finalResponse() : api.create(params));
  const Text = whole.output.flatMap((item) => item.content ?? []).filter((p) => p.type === "output_text").map((p) => p.text).join("");
  if (Stream) same(deltas, Text);
  const calls = whole.output.filter((item) => item.type === "function_call");
  return { Text, Calls: calls.map((c) => ({ ID: c.call_id, Name: c.name, Arguments: c.arguments })) };
}

async function message({ URL, Stream, Prompt }) {
  const api = new Anthropic({ ...options, baseURL: URL }).messages;
  const params = { model: "claude-haiku-4-5", max_tokens: 100, messages: [{ role: "user", content: Prompt }] };
  const { content } = await (Stream ? api.stream(params).finalMessage() : api.create(params));
  return {
    Text: content.filter((b) => b.type === "text").map((b) => b.text).join(""),
    Calls: content.filter((b) => b.type === "tool_use").map((b) => ({ ID: b.id, Name: b.name, Arguments: JSON.stringify(b.input) })),
  };
}

const protocols = { "openai-chat": chat, "openai-responses": response, "anthropic-messages": message };
for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  console.log(JSON.stringify(await protocols[request.Protocol](request).catch((err) => ({ Error: String(err) }))));
}
