// The `todo` tool: hands calls to the addon, and runs the checks that it asks for through Pi's shell tool.
/** @import { ExtensionToolContext, ToolDefinition } from "@earendil-works/pi-coding-agent" */
/** @import { CheckOutcome, Declaration, StepData } from "../types.js" */
/** @import { Link } from "./link.js" */
/** @import { Screen } from "./screen.js" */
const { decodeOrThrow, encode, encodeCall, exitCodeOf, refusal, textOf } = require("../convert.js");

/**
 * @param {Link} link
 * @param {Screen} screen
 * @param {Declaration} declaration
 */
function connectTool(link, screen, declaration) {
  const { pi, session, host } = link;
  const toResult = resultMaker(link);

  /**
   * @param {boolean} serial
   * @returns {ToolDefinition}
   */
  const definition = (serial) => ({
    ...declaration,
    executionMode: serial ? "sequential" : undefined,
    // Pi's coercion would lose data, so it only ever sees the call as the addon has read it.
    prepareArguments: (args) => decodeOrThrow(session.prepare(encodeCall(args))),
    async execute(id, call, signal, _onUpdate, ctx) {
      link.enter(ctx);
      let step = link.take(session.call(encodeCall(call), id, host));
      while (step.kind === "check") {
        const outcome = await runCheck(step, ctx, signal);
        step = link.take(session.checkFinished(step.ticket, encode(outcome), host));
      }
      // Pi gives a call from a script or another tool the id `<caller>/<number>`, and saves no result for it.
      return toResult(step, /\/\d+$/.test(id) ? undefined : id);
    },
    renderShell: "self",
    renderCall: (args, theme, context) => screen.call(args, theme, context),
    renderResult: (result, _options, theme, context) => screen.result(result, theme, context),
  });

  pi.registerTool(definition(false));
  link.onSerial = (serial) => {
    // Registering switches on tools that were turned off, as by a read-only mode.
    const active = pi.getActiveTools();
    pi.registerTool(definition(serial));
    pi.setActiveTools(active);
  };
}

/**
 * @param {Extract<StepData, { kind: "check" }>} check
 * @param {ExtensionToolContext} ctx
 * @param {AbortSignal | undefined} signal
 * @returns {Promise<CheckOutcome>}
 */
async function runCheck({ tool, command, timeout }, ctx, signal) {
  try {
    const { isError, result } = await ctx.executeTool(tool, { command, timeout }, { signal });
    return {
      isError,
      exitCode: exitCodeOf(result),
      text: textOf(result.content),
      aborted: signal?.aborted ?? false,
      terminate: result.terminate ?? false,
    };
  } catch (error) {
    return { isError: true, text: String(error), aborted: signal?.aborted ?? false, terminate: false };
  }
}

/**
 * Makes Pi's result of a call's last step. What is added to `details` for an RPC client is taken out before saving.
 * @param {Link} link
 */
function resultMaker({ pi }) {
  /** @type {Map<string, string[]> | undefined} */
  let unsavedKeys;
  const watchResults = () => {
    /** @type {Map<string, string[]>} */
    const keysByCall = new Map();
    pi.on("message_end", ({ message }) => {
      const keys = message.role === "toolResult" && keysByCall.get(message.toolCallId);
      if (!keys) return undefined;
      keysByCall.delete(message.toolCallId);
      const kept = Object.entries(message.details ?? {}).filter(([key]) => !keys.includes(key));
      return { message: { ...message, details: Object.fromEntries(kept) } };
    });
    return keysByCall;
  };

  /**
   * @param {Exclude<StepData, { kind: "check" }>} step
   * @param {string | undefined} savedAs The call's id, if Pi will save its result.
   * @returns {Awaited<ReturnType<ToolDefinition["execute"]>>}
   */
  return (step, savedAs) => {
    const content = [{ type: /** @type {const} */ ("text"), text: step.text }];
    if (step.kind === "refused") {
      // A throw would lose `terminate`.
      if (step.terminate) return { content, details: {}, isError: true, terminate: true };
      throw refusal(step.code, step.text);
    }
    const structuredContent = /** @type {never} */ (step.data);
    if (!step.mirror) return { content, details: step.details, structuredContent };
    unsavedKeys ??= watchResults();
    if (savedAs) unsavedKeys.set(savedAs, Object.keys(step.mirror));
    return { content, details: { ...step.details, ...step.mirror }, structuredContent };
  };
}

exports.connectTool = connectTool;
