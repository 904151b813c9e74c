// A scripted model on loopback that speaks OpenAI's chat-completions format.
import { once } from "node:events";
import http from "node:http";
import { json } from "node:stream/consumers";

/** One tool call. `args` is an object, or a string that is sent as it is. */
export const call = (name, args = {}) => ({ name, args });
export const todo = (args) => call("todo", args);
export const bash = (command = "true") => call("bash", { command });

const DOLLARS_A_MILLION = { input: 1, output: 1, cacheRead: 0, cacheWrite: 0 };

/**
 * Answers each request with the next turn of `script`, and with "ok" when that runs out. A turn is text, a call, an
 * Error (HTTP 400, or its `status`), `{ tokens }` (the usage to report), `{ between }` (awaited when half of the last call has been
 * sent), a list of those, or a function of the request that gives one.
 * A request without tools asks for a summary, and uses up no turn.
 */
export async function serveModel() {
  const script = [];
  const requests = [];
  const summaries = [];
  let calls = 0;
  const server = http.createServer(async (request, response) => {
    const body = await json(request);
    const isTurn = body.tools?.length > 0;
    (isTurn ? requests : summaries).push(body);
    const turn = isTurn ? (script.shift() ?? "ok") : "A summary of the work so far.";
    const parts = [typeof turn === "function" ? await turn(body) : turn].flat();
    if (parts[0] instanceof Error) {
      return response.writeHead(parts[0].status ?? 400).end(JSON.stringify({ error: { message: parts[0].message } }));
    }
    const toolCalls = parts
      .filter((part) => part.name)
      .map(({ name, args }, index) => ({
        index,
        id: `call_${crypto.randomUUID().slice(0, 8)}${calls++}`,
        type: "function",
        function: { name, arguments: typeof args === "string" ? args : JSON.stringify(args) },
      }));
    const content = parts.filter((part) => typeof part === "string").join("");
    const usage = { prompt_tokens: parts.find((part) => part.tokens)?.tokens ?? 1000, completion_tokens: 20 };
    const send = (delta, finish_reason) =>
      response.write(
        `data: ${JSON.stringify({ id: "scripted", choices: [{ index: 0, delta, finish_reason }], usage })}\n\n`,
      );
    const last = toolCalls.at(-1);
    const whole = last?.function.arguments ?? "";
    const half = whole.indexOf('"', whole.length >> 1) + 1;
    if (last) last.function.arguments = whole.slice(0, half);

    response.writeHead(200, { "content-type": "text/event-stream" });
    send({ role: "assistant", content, tool_calls: toolCalls });
    await parts.find((part) => part.between)?.between();
    const rest = last && [{ index: last.index, function: { arguments: whole.slice(half) } }];
    send({ tool_calls: rest }, last ? "tool_calls" : "stop");
    response.end("data: [DONE]\n\n");
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const baseUrl = `http://127.0.0.1:${server.address().port}/v1`;
  return {
    script,
    requests,
    summaries,
    provider: {
      baseUrl,
      api: "openai-completions",
      apiKey: "none",
      models: [{ id: "model", cost: DOLLARS_A_MILLION }],
    },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
