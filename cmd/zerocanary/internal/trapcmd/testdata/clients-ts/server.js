// A server with a typed tool and, in the first SDK, a tool that runs as a task.
import { z } from "zod";

const info = { name: "notes", version: "1" };
const note = z.object({ text: z.string() });
const result = (input) => ({ content: [{ type: "text", text: input.text }], structuredContent: input });

function withEcho(server) {
  server.registerTool("echo", { inputSchema: note, outputSchema: note }, async (input) => result(input));
  return server;
}

if (process.argv[2] === "v1") {
  const { McpServer } = await import("@modelcontextprotocol/sdk/server/mcp.js");
  const { StdioServerTransport } = await import("@modelcontextprotocol/sdk/server/stdio.js");
  const { InMemoryTaskStore } = await import("@modelcontextprotocol/sdk/experimental/tasks");
  const capabilities = { tasks: { requests: { tools: { call: {} } } } };
  const server = withEcho(new McpServer(info, { capabilities, taskStore: new InMemoryTaskStore() }));
  server.experimental.tasks.registerToolTask("later", { inputSchema: note.shape, outputSchema: note.shape }, {
    async createTask(input, { taskStore }) {
      const task = await taskStore.createTask({ pollInterval: 10 });
      await taskStore.storeTaskResult(task.taskId, "completed", result(input));
      return { task };
    },
    getTask: (_, { taskId, taskStore }) => taskStore.getTask(taskId),
    getTaskResult: (_, { taskId, taskStore }) => taskStore.getTaskResult(taskId),
  });
  await server.connect(new StdioServerTransport());
} else {
  const { McpServer } = await import("@modelcontextprotocol/server");
  const { serveStdio } = await import("@modelcontextprotocol/server/stdio");
  serveStdio(() => withEcho(new McpServer(info)));
}
