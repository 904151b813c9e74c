// Hands the addon's lines to Pi, and keeps them until something that they depend on changes.
/** @import { AgentToolResult, ExtensionContext, ExtensionUIContext, Theme, ToolDefinition, WidgetPlacement } from "@earendil-works/pi-coding-agent" */
/** @import { Component } from "@earendil-works/pi-tui" */
/** @import { Area, CustomTypes, ToolRow } from "../addon.js" */
/** @import { FromPi } from "./connect.js" */
/** @import { Link } from "./link.js" */
/** @typedef {Parameters<NonNullable<ToolDefinition["renderCall"]>>[2]} RowContext */
const { lines, palette, stringify, textOf } = require("../convert.js");

/** Pi and the addon can differ only over text beyond Latin and our own glyphs, and measuring is slow. */
const DISPUTED_WIDTH = /[^\0-¬®-ſ━─○▶◊✓×…→›]/;
/** @type {string[]} */
const NO_LINES = [];
/** @type {Component} */
const NOTHING = { render: () => NO_LINES, invalidate() {} };

class Screen {
  /** Counts the changes that the widget, the panel and a live row can show. */
  revision = 0;
  /** Pi's `outputPad`. It is read with the theme, since Pi copies all its settings to give one. */
  margin = 1;
  /** @type {import("@earendil-works/pi-tui").Terminal | undefined} */
  terminal;
  /** Counts the changes that the rest of the transcript can show. Pi may draw that before the session starts. */
  #transcriptRevision = 0;
  #isStyled = false;
  #isCovered = false;
  #repaint = () => {};
  #remove = () => {};
  #link;
  #fit;

  /**
   * @param {Link} link
   * @param {FromPi["fit"]} fit
   */
  constructor(link, fit) {
    this.#link = link;
    this.#fit = fit;
    link.onRedraw = (transcriptToo) => {
      if (transcriptToo) this.#transcriptRevision++;
      this.redraw();
    };
  }

  redraw() {
    this.revision++;
    this.#repaint();
  }

  /**
   * Hides the widget until the panel or a dialog has closed, since they need its room.
   * @template T
   * @param {Promise<T>} closed
   */
  async covered(closed) {
    const cover = (/** @type {boolean} */ isCovered) => {
      this.#isCovered = isCovered;
      if (this.terminal) this.redraw();
    };
    cover(true);
    return closed.finally(() => cover(false));
  }

  /**
   * @param {ExtensionContext} ctx
   * @param {WidgetPlacement | "off"} placement
   */
  mount({ ui, mode, sessionManager }, placement) {
    // A key of its own keeps a child session that shares this UI from replacing its parent's widget.
    const key = `todo:${sessionManager.getSessionId()}`;
    if (mode === "rpc" && placement !== "off") this.#mountLines(ui, key, placement);
    if (mode === "tui") this.#mountComponent(ui, key, placement);
  }

  unmount() {
    this.#remove();
    this.#repaint = this.#remove = () => {};
  }

  /** @param {CustomTypes} types */
  drawEntries(types) {
    const { pi, session } = this.#link;
    /** @type {(theme: Theme, saved: unknown, draw: (area: Area, saved: string) => string, expanded?: boolean) => Component | undefined} */
    const entry = (theme, saved, draw, expanded = true) => {
      if (!saved) return undefined;
      const area = (/** @type {number} */ width) => ({ width, margin: this.margin, expanded });
      const text = () => (typeof saved === "string" ? saved : JSON.stringify(saved));
      return this.view(theme, this.#transcriptStamp, (width) => draw.call(session, area(width), text()));
    };
    pi.registerEntryRenderer(types.plan, ({ data }, _options, theme) =>
      entry(theme, /** @type {{ record?: unknown } | undefined} */ (data)?.record, session.record),
    );
    pi.registerEntryRenderer(types.peerRecord, ({ data }, _options, theme) => entry(theme, data, session.record));
    pi.registerEntryRenderer(types.check, ({ data }, _options, theme) => entry(theme, data, session.checkRow));
    pi.registerEntryRenderer(types.freshStart, ({ data }, _options, theme) =>
      entry(theme, data, session.freshStartRow),
    );
    pi.registerEntryRenderer(types.report, ({ data }, _options, theme) => entry(theme, data, session.reportRow));
    pi.registerMessageRenderer(types.runMessage, ({ content }, { expanded }, theme) =>
      entry(theme, content, session.runMessageRow, expanded),
    );
  }

  /**
   * @param {unknown} args
   * @param {Theme} theme
   * @param {RowContext} context
   */
  call(args, theme, context) {
    if (!context.isPartial || context.executionStarted) return NOTHING;
    const row = { action: actionOf(args), isError: false, isExported: false, details: null };
    return this.#row(theme, context, row, this.#transcriptStamp);
  }

  /**
   * @param {AgentToolResult<unknown>} result
   * @param {Theme} theme
   * @param {RowContext} context
   */
  result(result, theme, context) {
    const details = result.details ?? null;
    const row = {
      action: actionOf(details) || actionOf(context.args),
      text: textOf(result.content ?? []),
      isError: context.isError,
      // Nothing else tells Pi's HTML export from its terminal.
      isExported: "isError" in result && context.durationMs === undefined,
      details,
    };
    const followsPlan = context.expanded && Object.hasOwn(details ?? {}, "era");
    return this.#row(theme, context, row, followsPlan ? () => this.revision : this.#transcriptStamp);
  }

  /**
   * A component that draws again only when its width or its `stamp` changes.
   * @param {Theme} theme
   * @param {() => number} stamp
   * @param {(width: number) => string} draw
   * @returns {Component}
   */
  view(theme, stamp, draw) {
    let drawn = NO_LINES;
    let drawnWidth = -1;
    let drawnStamp = -1;
    return {
      render: (width) => {
        const now = stamp();
        if (width !== drawnWidth || now !== drawnStamp) {
          drawn = this.#draw(theme, width, draw);
          drawnWidth = width;
          drawnStamp = now;
        }
        return drawn;
      },
      invalidate: () => {
        drawnWidth = -1;
        this.#isStyled = false;
      },
    };
  }

  #transcriptStamp = () => this.#transcriptRevision;

  /**
   * Pi exits on a throw, and on a line that is too wide by its own measure.
   * @param {Theme} theme
   * @param {number} width
   * @param {(width: number) => string} draw
   */
  #draw(theme, width, draw) {
    try {
      if (!this.#isStyled) {
        this.#link.session.restyle(paletteOf(theme));
        this.margin = this.#link.pi.getSettings?.().outputPad ?? 1;
        this.#isStyled = true;
      }
      const joined = draw(Math.max(width, 0));
      return DISPUTED_WIDTH.test(joined) ? lines(joined).map((line) => this.#fit(line, width)) : lines(joined);
    } catch (error) {
      return [this.#fit(`todo: ${String(error).split("\n")[0]}`, width)];
    }
  }

  /**
   * @param {Theme} theme
   * @param {RowContext} context
   * @param {Omit<ToolRow, "expandKey" | "stringify">} row
   * @param {() => number} stamp
   */
  #row(theme, context, row, stamp) {
    const { expanded, outputPad: margin = 1 } = context;
    const whole = { ...row, expandKey: context.keyText?.("app.tools.expand") ?? "", stringify };
    return this.view(theme, stamp, (width) => this.#link.session.row({ width, margin, expanded }, whole));
  }

  /**
   * @param {ExtensionUIContext} ui
   * @param {string} key
   * @param {WidgetPlacement | "off"} placement
   */
  #mountComponent(ui, key, placement) {
    /** @type {(tui: import("@earendil-works/pi-tui").TUI, theme: Theme) => Component} */
    const create = (tui, theme) => {
      this.terminal = tui.terminal;
      this.#repaint = () => tui.requestRender();
      // Ctrl+O and a change of height do not invalidate a widget, so both are in its stamp.
      const stamp = () => (this.revision * 65_536 + tui.terminal.rows) * 2 + Number(ui.getToolsExpanded());
      return this.view(theme, stamp, (width) => {
        // Even when it is off it stays mounted, to hear of a theme change.
        if (this.#isCovered || placement === "off") return "";
        return this.#link.session.widget(width, tui.terminal.rows, this.margin, ui.getToolsExpanded());
      });
    };
    ui.setWidget(key, create, { placement: placement === "off" ? undefined : placement });
    this.#remove = () => ui.setWidget(key, undefined);
  }

  /**
   * @param {ExtensionUIContext} ui
   * @param {string} key
   * @param {WidgetPlacement} placement
   */
  #mountLines(ui, key, placement) {
    let sent = "";
    const send = (/** @type {string} */ joined) => {
      if (joined !== sent) ui.setWidget(key, joined ? lines(joined) : undefined, { placement });
      sent = joined;
    };
    this.#repaint = () => send(this.#link.session.plainWidget());
    this.#remove = () => send("");
  }
}

/** @param {unknown} value */
function actionOf(value) {
  const action = /** @type {{ action?: unknown } | undefined} */ (value)?.action;
  return typeof action === "string" ? action : "";
}

/** @param {Theme} theme */
function paletteOf(theme) {
  /** @type {(token: Parameters<Theme["fg"]>[0]) => (text: string) => string} */
  const fg = (token) => (text) => theme.fg(token, text);
  /** @type {(token: Parameters<Theme["bg"]>[0]) => (text: string) => string} */
  const bg = (token) => (text) => theme.bg(token, text);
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

exports.Screen = Screen;
