// `/todos`: does what the addon's answers ask of Pi. It is loaded when the command is first used.
/** @import { ExtensionCommandContext, ExtensionUIContext } from "@earendil-works/pi-coding-agent" */
/** @import { Answer } from "../types.js" */
/** @import { FromPi } from "./connect.js" */
/** @import { Link } from "./link.js" */
/** @import { Screen } from "./screen.js" */
const { decode } = require("../convert.js");
const { driveRun } = require("./run.js");

/**
 * @param {string} line
 * @param {ExtensionCommandContext} ctx
 * @param {{ link: Link, screen: Screen, fromPi: FromPi }} parts
 * @returns {Promise<void>}
 */
async function runCommand(line, ctx, { link, screen, fromPi }) {
  const { session, host } = link;
  // `ctx` throws if the session is replaced while a dialog is open.
  const { ui } = ctx;
  link.enter(ctx);
  if (screen.terminal) session.setTerminal(screen.terminal.columns, screen.terminal.rows);
  let answer = link.take(session.command(line, link.isToolActive(), host));
  if (answer.kind === "panel") {
    const next = await (await fromPi.loadPanel()).showPanel(ui, link, screen);
    return next ? runCommand(next, ctx, { link, screen, fromPi }) : undefined;
  }
  if (answer.kind === "run") {
    const ended = driveRun(answer.message, ctx, link);
    if (ctx.hasUI) return;
    // With no UI, Pi would go on to its next argument, or exit.
    await ended;
    const closing = decode(session.closingMessage(host));
    if (closing) link.pi.sendMessage(closing);
    return;
  }
  while ("ticket" in answer) {
    /** @type {string | undefined} */
    const reply = await screen.covered(ask(answer, ui));
    answer = link.take(session.answer(answer.ticket, reply, host));
  }
}

/**
 * @param {Extract<Answer, { ticket: number }>} dialog
 * @param {ExtensionUIContext} ui
 * @returns {Promise<string | undefined>}
 */
async function ask(dialog, ui) {
  if (dialog.kind === "confirm") return (await ui.confirm(dialog.title, dialog.text)) === true ? "yes" : undefined;
  const reply = await (dialog.kind === "select"
    ? ui.select(dialog.title, dialog.options)
    : ui.editor(dialog.title, dialog.text));
  return typeof reply === "string" ? reply : undefined;
}

exports.runCommand = runCommand;
