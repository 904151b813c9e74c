// The /todos panel: the addon's lines between Pi's borders, with Pi's input line, key bindings and mouse.
import { DynamicBorder, type ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import { Input, matchesKey, parseKey, type TuiMouseEvent, truncateToWidth } from "@earendil-works/pi-tui";
import { encode } from "../convert.js";
import type { PanelInput } from "../types.js";
import type { Link } from "./link.js";
import type { Screen } from "./screen.js";

const BINDINGS = ["up", "down", "pageUp", "pageDown", "confirm", "cancel"] as const;
const BORDER_ROWS = 1;

/** Resolves when the panel closes, to the `/todos` line that it leaves to be carried out, if any. */
export async function showPanel(ui: ExtensionUIContext, link: Link, screen: Screen): Promise<string | undefined> {
  const { session, host } = link;
  let command: string | undefined;
  const closed = ui.custom<void>((tui, theme, keybindings, done) => {
    const area = (width: number) => ({ width, height: tui.terminal.rows, margin: screen.margin, expanded: false });
    const keyFor = (binding: "confirm" | "cancel") => keybindings.getKeys(`tui.select.${binding}`)[0] ?? "";
    const border = new DynamicBorder((text) => theme.fg("border", text));
    const body = screen.view(
      theme,
      () => screen.revision * 65_536 + tui.terminal.rows,
      (width) => session.panel(area(width), keyFor("confirm"), keyFor("cancel")),
    );
    let line: Input | undefined;

    const send = (input: PanelInput): void => {
      const action = link.take(session.panelInput(encode(input), host));
      if (input.kind !== "typing") line = undefined;
      if (action.kind === "command") command = action.line;
      if (action.kind === "close" || action.kind === "command") done();
      if (action.kind !== "ask") return;
      const onSubmit = (text?: string) => send({ kind: "text", text });
      line = Object.assign(new Input(), { onSubmit, onEscape: onSubmit });
      line.setValue(action.text);
    };
    const type = (input: Input, data: string): void => {
      input.handleInput(data);
      // Enter and Escape have ended this input.
      if (line === input) send({ kind: "typing", text: input.getValue() });
    };
    const keyName = (data: string): string => {
      const bound = BINDINGS.find((name) => keybindings.matches(data, `tui.select.${name}`));
      // `parseKey` misses the Home and End that tmux sends.
      return bound ?? (["home", "end"] as const).find((name) => matchesKey(data, name)) ?? parseKey(data) ?? "";
    };

    const panel = {
      focused: false,
      capturesViewportInput: true,
      render(width: number): string[] {
        // An input method places its window by the focused input's cursor.
        if (line) line.focused = panel.focused;
        const typed = line?.render(width).map((text) => truncateToWidth(text, width, "")) ?? [];
        return [...border.render(width), ...body.render(width), ...typed, ...border.render(width)];
      },
      invalidate: () => body.invalidate(),
      handleInput(data: string): void {
        if (line) type(line, data);
        else send({ kind: "key", key: keyName(data) });
        screen.redraw();
      },
      handleMouse({ type, button, y, wheelDelta = 0, clickCount = 1 }: TuiMouseEvent) {
        if (line) return undefined;
        if (type === "wheel") send({ kind: "wheel", lines: Math.round(wheelDelta) });
        else if (type === "click" && button === "left")
          send({ kind: "click", line: y - BORDER_ROWS, count: clickCount });
        else return undefined;
        return { handled: true };
      },
    };
    return panel;
  });
  await screen.covered(closed);
  return command;
}
