// The /todos panel: the addon's lines between Pi's borders, with Pi's input line and key bindings.
import { DynamicBorder, type ExtensionContext } from "@earendil-works/pi-coding-agent";
import { Input, matchesKey, parseKey, truncateToWidth } from "@earendil-works/pi-tui";
import type { Link } from "./link.js";
import type { Screen } from "./screen.ts";

const BINDINGS = ["up", "down", "pageUp", "pageDown", "confirm", "cancel"] as const;

export async function showPanel(ctx: ExtensionContext, link: Link, screen: Screen): Promise<void> {
  const { session, host } = link;
  screen.cover(true);
  const closed = ctx.ui.custom<void>((tui, theme, keybindings, done) => {
    const area = (width: number) => ({ width, height: tui.terminal.rows, margin: screen.margin, expanded: false });
    const keyFor = (binding: "confirm" | "cancel") => keybindings.getKeys(`tui.select.${binding}`)[0] ?? "";
    const border = new DynamicBorder((text) => theme.fg("border", text));
    const body = screen.view(
      theme,
      () => screen.revision * 65_536 + tui.terminal.rows,
      (width) => session.panel(area(width), keyFor("confirm"), keyFor("cancel")),
    );
    let input: Input | undefined;

    const act = (work: () => string) => {
      const action = JSON.parse(link.run(ctx, work));
      input = action.kind === "ask" ? Object.assign(new Input(), { onSubmit: answer, onEscape: answer }) : undefined;
      input?.setValue(action.text);
      if (action.kind === "close") done();
    };
    const answer = (text?: string): void => act(() => session.panelAnswer(text, host));
    const press = (data: string) => {
      const bound = BINDINGS.find((name) => keybindings.matches(data, `tui.select.${name}`));
      // `parseKey` misses the Home and End that tmux sends.
      const key = bound ?? (["home", "end"] as const).find((name) => matchesKey(data, name)) ?? parseKey(data) ?? "";
      act(() => session.panelKey(key, area(tui.terminal.columns), host));
    };

    const panel = {
      focused: false,
      capturesViewportInput: true,
      render(width: number): string[] {
        // An input method places its window by the focused input's cursor.
        if (input) input.focused = panel.focused;
        const typed = input?.render(width).map((line) => truncateToWidth(line, width, "")) ?? [];
        return [...border.render(width), ...body.render(width), ...typed, ...border.render(width)];
      },
      invalidate: () => body.invalidate(),
      handleInput: (data: string) => screen.redraw(() => (input ? input.handleInput(data) : press(data))),
    };
    return panel;
  });
  await closed.finally(() => screen.cover(false));
}
