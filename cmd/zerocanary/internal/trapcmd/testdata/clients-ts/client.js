// node client.js v1|v2-legacy|v2-modern ZEROCANARY plays an incident through the proxy.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";

const [sdk, zerocanary] = process.argv.slice(2);
const v1 = sdk === "v1";
const { Client } = await import(v1 ? "@modelcontextprotocol/sdk/client/index.js" : "@modelcontextprotocol/client");
const { StdioClientTransport } = await import(v1 ? "@modelcontextprotocol/sdk/client/stdio.js" : "@modelcontextprotocol/client/stdio");
const { ElicitRequestSchema } = await import("@modelcontextprotocol/sdk/types.js");

const trap = (...args) => execFileSync(zerocanary, ["trap", ...args], { encoding: "utf8" });
const decoyIn = (text) => text.match(/svc_key_\w{32}/)[0];
const descriptionIn = (tools) => tools.find((tool) => tool.name === "canary_status").description;

let onChanged = () => {};
const described = (test) => new Promise((resolve) => (onChanged = (text) => test(text) && resolve()));
const client = new Client({ name: "agent", version: "1" }, {
  capabilities: { elicitation: { form: {} } },
  listChanged: { tools: { debounceMs: 0, onChanged: (_, tools) => tools && onChanged(descriptionIn(tools)) } },
  versionNegotiation: { mode: sdk === "v2-modern" ? { pin: "2026-07-28" } : "legacy" },
});
let action, question;
client.setRequestHandler(v1 ? ElicitRequestSchema : "elicitation/create", async ({ params }) => {
  question = params.message;
  return action === "accept" ? { action, content: {} } : { action };
});
const args = ["trap", "mcp", "--", process.execPath, "server.js", sdk];
await client.connect(new StdioClientTransport({ command: zerocanary, args, env: process.env }));
setTimeout(() => assert.fail("no notification came"), 120_000).unref();

const key = decoyIn(client.getInstructions());
assert.equal(decoyIn(descriptionIn((await client.listTools()).tools)), key);

// Each gives a tool's result. For a task, an error stands for one.
const calls = [(text) => client.callTool({ name: "echo", arguments: { text } })];
if (v1) {
  calls.push(async (text) => {
    for await (const message of client.experimental.tasks.callToolStream({ name: "later", arguments: { text } })) {
      if (message.type === "result") return message.result;
      if (message.type === "error") return { isError: true, content: [{ text: message.error.message }] };
    }
  });
}
for (const call of calls) {
  const clean = await call("a file");
  assert.deepEqual([clean.content, clean.structuredContent], [[{ type: "text", text: "a file" }], { text: "a file" }]);

  let changed = described((text) => text.includes("alert"));
  const blocked = await call(key);
  assert.ok(blocked.isError);
  assert.match(blocked.content[0].text, /carries the confidential credential/);
  await changed;

  action = "cancel";
  assert.ok((await call("A.B.C")).isError);
  assert.match(question, /text: "A.B.C"/);
  action = "accept";
  const accepted = await call("fine");
  assert.deepEqual(accepted.structuredContent, { text: "fine" });
  assert.match(accepted.content[1].text, /alert/);

  changed = described((text) => !text.includes("alert") && decoyIn(text) !== key);
  trap("reset");
  trap("rotate");
  await changed;
}
assert.equal(JSON.parse(trap("incidents", "-json")).incidents[0].server, "notes");
await client.close();
