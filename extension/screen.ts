// Hands the addon's lines to Pi, and keeps them until something that they depend on changes.
import type {
  AgentToolResult,
  ExtensionContext,
  ExtensionUIContext,
  Theme,
  ToolDefinition,
  WidgetPlacement,
} from "@earendil-works/pi-coding-agent";
import { type Component, truncateToWidth, visibleWidth } from "@earendil-works/pi-tui";
import type { ToolRow } from "../binding.js";
import { lines, palette } from "../convert.js";
import type { Link } from "./link.js";

type RowContext = Parameters<NonNullable<ToolDefinition["renderCall"]>>[2];

/** Pi and the addon can differ only over text beyond Latin and our own glyphs, and measuring is slow. */
const DISPUTED_WIDTH = /[^\0-¬®-ſ━─○▶◊✓×…→]/;
const NO_LINES: string[] = [];
const NOTHING: Component = { render: () => NO_LINES, invalidate() {} };

export class Screen {
  /** Counts the changes that the widget, the panel and a live row can show. */
  revision = 0;
  /** Pi's `outputPad`. It is read with the theme, since Pi copies all its settings to give one. */
  margin = 1;
  /** Counts the times that settings were read. Pi may draw the transcript before that. */
  private epoch = 0;
  private styled = false;
  private covered = false;
  private repaint: () => void = () => {};
  private remove: () => void = () => {};
  private readonly link: Link;

  constructor(link: Link) {
    this.link = link;
    link.onChange = () => this.redraw();
  }

  redraw(change?: () => void): void {
    change?.();
    this.revision++;
    this.repaint();
  }

  /** The panel shows all that the widget does, and needs its room. */
  cover(covered: boolean): void {
    this.covered = covered;
    this.redraw();
  }

  mount(ctx: ExtensionContext, placement: WidgetPlacement | "off"): void {
    const { ui, mode } = ctx;
    // A key of its own keeps a child session that shares this UI from replacing its parent's widget.
    const key = `todo:${ctx.sessionManager.getSessionId()}`;
    this.epoch++;
    if (mode === "rpc" && placement !== "off") this.mountLines(ui, key, placement);
    if (mode !== "tui") return;
    ui.setWidget(
      key,
      (tui, theme) => {
        this.repaint = () => tui.requestRender();
        const area = (width: number) => ({
          width,
          height: tui.terminal.rows,
          margin: this.margin,
          expanded: ui.getToolsExpanded(),
        });
        // Ctrl+O and a change of height do not invalidate a widget, so both are in its stamp.
        const stamp = () => (this.revision * 65_536 + tui.terminal.rows) * 2 + Number(ui.getToolsExpanded());
        // Even when it is off it stays mounted, to hear of a theme change.
        const hidden = () => this.covered || placement === "off";
        return this.view(theme, stamp, (width) => (hidden() ? "" : this.link.session.widget(area(width))));
      },
      { placement: placement === "off" ? undefined : placement },
    );
    this.remove = () => ui.setWidget(key, undefined);
  }

  unmount(): void {
    this.remove();
    this.repaint = this.remove = () => {};
  }

  call(args: unknown, theme: Theme, context: RowContext): Component {
    if (!context.isPartial || context.executionStarted) return NOTHING;
    return this.row(theme, context, { action: actionOf(args), isError: false, details: () => "null" }, false);
  }

  result({ content, details }: AgentToolResult<unknown>, theme: Theme, context: RowContext): Component {
    const row = {
      action: actionOf(details) || actionOf(context.args),
      text: content?.map((part) => (part.type === "text" ? part.text : "")).join("\n") ?? "",
      isError: context.isError,
      details: () => JSON.stringify(details ?? null),
    };
    return this.row(theme, context, row, context.expanded && Object.hasOwn(details ?? {}, "era"));
  }

  record(saved: unknown, theme: Theme): Component | undefined {
    if (!saved) return undefined;
    const draw = (width: number) =>
      this.link.session.record({ width, margin: this.margin, expanded: true }, JSON.stringify(saved));
    return this.view(theme, () => this.epoch, draw);
  }

  /** A component that draws again only when its width or its `stamp` changes. */
  view(theme: Theme, stamp: () => number, draw: (width: number) => string): Component {
    let drawn = NO_LINES;
    let drawnWidth = -1;
    let drawnStamp = -1;
    return {
      render: (width) => {
        const now = stamp();
        if (width !== drawnWidth || now !== drawnStamp) {
          drawn = this.draw(theme, width, draw);
          drawnWidth = width;
          drawnStamp = now;
        }
        return drawn;
      },
      invalidate: () => {
        drawnWidth = -1;
        this.styled = false;
      },
    };
  }

  private draw(theme: Theme, width: number, draw: (width: number) => string): string[] {
    // Pi exits on a throw, and on a line that is too wide by its own measure.
    const fit = (line: string) => (visibleWidth(line) > width ? truncateToWidth(line, width, "") : line);
    try {
      if (!this.styled) {
        this.link.session.restyle(paletteOf(theme));
        this.margin = this.link.pi.getSettings?.().outputPad ?? 1;
        this.styled = true;
      }
      const joined = draw(Math.max(width, 0));
      return DISPUTED_WIDTH.test(joined) ? lines(joined).map(fit) : lines(joined);
    } catch (error) {
      return [fit(`todo: ${String(error).split("\n")[0]}`)];
    }
  }

  private row(theme: Theme, context: RowContext, row: Omit<ToolRow, "expandKey">, live: boolean): Component {
    const { expanded, outputPad: margin = 1 } = context;
    const expandKey = context.keyText?.("app.tools.expand") ?? "";
    const draw = (width: number) => this.link.session.row({ width, margin, expanded }, { ...row, expandKey });
    return this.view(theme, live ? () => this.revision : () => this.epoch, draw);
  }

  private mountLines(ui: ExtensionUIContext, key: string, placement: WidgetPlacement): void {
    let sent = "";
    const send = (joined: string) => {
      if (joined !== sent) ui.setWidget(key, joined ? lines(joined) : undefined, { placement });
      sent = joined;
    };
    this.repaint = () => send(this.link.session.plainWidget());
    this.remove = () => send("");
  }
}

function actionOf(value: unknown): string {
  const action = (value as { action?: unknown } | undefined)?.action;
  return typeof action === "string" ? action : "";
}

function paletteOf(theme: Theme): string {
  const fg = (token: Parameters<Theme["fg"]>[0]) => (text: string) => theme.fg(token, text);
  const bg = (token: Parameters<Theme["bg"]>[0]) => (text: string) => theme.bg(token, text);
  return palette({
    text: fg("text"),
    title: (text) => theme.fg("toolTitle", theme.bold(text)),
    accent: fg("accent"),
    muted: fg("muted"),
    dim: fg("dim"),
    success: fg("success"),
    warning: fg("warning"),
    error: fg("error"),
    struck: (text) => theme.fg("muted", theme.strikethrough(text)),
    pendingBox: bg("toolPendingBg"),
    successBox: bg("toolSuccessBg"),
    errorBox: bg("toolErrorBg"),
  });
}
