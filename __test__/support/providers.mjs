// Scripted models on loopback that think, and sign what they think, in the formats of three of Pi's adapters.
import { once } from "node:events";
import http from "node:http";
import { json } from "node:stream/consumers";

/** Each gives the events of answer number `n`. All that is bound to that answer's context holds `BOUND_n_`. */
const STREAMS = {
  "anthropic-messages"(n, text, calls) {
    const blocks = [
      [
        { type: "thinking", thinking: "" },
        { type: "thinking_delta", thinking: `BOUND_${n}_thought` },
        { type: "signature_delta", signature: `BOUND_${n}_signature` },
      ],
      [{ type: "redacted_thinking", data: `BOUND_${n}_redacted` }],
      ...(text
        ? [
            [
              { type: "text", text: "" },
              { type: "text_delta", text },
            ],
          ]
        : []),
      ...calls.map(({ id, name, args }) => [
        { type: "tool_use", id, name, input: {} },
        { type: "input_json_delta", partial_json: args },
      ]),
    ];
    const usage = { input_tokens: 1000, output_tokens: 20 };
    return [
      { type: "message_start", message: { id: `msg_${n}`, role: "assistant", model: "model", content: [], usage } },
      ...blocks.flatMap(([content_block, ...deltas], index) => [
        { type: "content_block_start", index, content_block },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: { stop_reason: calls.length ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },

  "openai-responses"(n, text, calls) {
    const summary = [{ type: "summary_text", text: `BOUND_${n}_thought` }];
    const content = [{ type: "output_text", text, annotations: [] }];
    const output = [
      { type: "reasoning", id: `rs_BOUND_${n}_`, summary, encrypted_content: `BOUND_${n}_signature` },
      ...(text ? [{ type: "message", id: `msg_BOUND_${n}_`, role: "assistant", content }] : []),
      ...calls.map(({ id, name, args }) => ({
        type: "function_call",
        id: `fc_BOUND_${n}_${id}`,
        call_id: id,
        name,
        arguments: args,
      })),
    ];
    const response = { id: `resp_${n}`, status: "completed", output, usage: { input_tokens: 1000, output_tokens: 20 } };
    return [
      { type: "response.created", response: { id: response.id } },
      ...output.flatMap((item, output_index) => [
        { type: "response.output_item.added", output_index, item },
        { type: "response.output_item.done", output_index, item },
      ]),
      { type: "response.completed", response },
    ];
  },

  "openai-completions"(n, content, calls) {
    const tool_calls = calls.map(({ id, name, args }, index) => ({
      index,
      id,
      type: "function",
      function: { name, arguments: args },
    }));
    const reasoning_details = [{ type: "reasoning.encrypted", id: `BOUND_${n}_`, data: `BOUND_${n}_signature` }];
    const chunk = (delta, finish_reason) => ({ id: `chat_${n}`, choices: [{ index: 0, delta, finish_reason }] });
    return [
      chunk({ role: "assistant", reasoning_content: `BOUND_${n}_thought`, reasoning_details }),
      chunk({ content, tool_calls }, calls.length ? "tool_calls" : "stop"),
    ];
  },
};

/** Each reads a request as a list of `{ kind, id }`, where `kind` is `user`, `assistant`, `call` or `result`. */
const READERS = {
  "anthropic-messages": ({ messages }) =>
    messages.flatMap(({ role, content }) =>
      [content].flat().map((block) => {
        if (block.type === "tool_use") return { kind: "call", id: block.id };
        return block.type === "tool_result" ? { kind: "result", id: block.tool_use_id } : { kind: role };
      }),
    ),
  "openai-responses": ({ input }) =>
    input.map(({ type, role = "assistant", call_id: id }) => ({
      kind: { function_call: "call", function_call_output: "result" }[type] ?? role,
      id,
    })),
  "openai-completions": ({ messages }) =>
    messages.flatMap(({ role, tool_calls = [], tool_call_id }) => [
      { kind: role === "tool" ? "result" : role, id: tool_call_id },
      ...tool_calls.map(({ id }) => ({ kind: "call", id })),
    ]),
};

export const APIS = Object.keys(STREAMS);

/** Answers each request with the next of `turns`, which is text, a call or a list of those. It stops when `t` ends. */
export async function serveThinkingModel(t, api, turns) {
  const requests = [];
  const server = http.createServer(async (request, response) => {
    const n = requests.push(await json(request)) - 1;
    const parts = [turns[n] ?? "ok"].flat();
    const text = parts.filter((part) => typeof part === "string").join("");
    const calls = parts
      .filter((part) => part.name)
      .map(({ name, args }, index) => ({ id: `call_${n}_${index}`, name, args: JSON.stringify(args) }));
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of STREAMS[api](n, text, calls)) {
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const baseUrl = `http://127.0.0.1:${server.address().port}`;
  const provider = { baseUrl, api, apiKey: "none", models: [{ id: "model", reasoning: true }] };
  return { requests, provider, itemsOf: READERS[api] };
}
