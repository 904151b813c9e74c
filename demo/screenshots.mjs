// Plays the demo job in the real Pi and photographs its screen, cell by cell, with Chromium from the PATH.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { ROOT, scratch } from "../__test__/support/pi.mjs";
import { KEYS, startTui } from "../__test__/support/tui.mjs";
import { FILES, play, UNDER_WAY } from "./job.mjs";

const [COLS, ROWS, CELL_WIDTH, CELL_HEIGHT, PADDING] = [84, 34, 9, 18, 14];
const TERMINALS = { dark: { fg: "#d8dadd", bg: "#1b1d21" }, light: { fg: "#24272b", bg: "#fbfbfa" } };

function cellHtml(cell, colours) {
  const hex = (rgb) => `#${rgb.toString(16).padStart(6, "0")}`;
  const pair = [
    cell.isFgRGB() ? hex(cell.getFgColor()) : colours.fg,
    cell.isBgRGB() ? hex(cell.getBgColor()) : colours.bg,
  ];
  const [fg, bg] = cell.isInverse() ? pair.toReversed() : pair;
  const style = [
    `color:${fg}${cell.isDim() ? "99" : ""};background:${bg}`,
    cell.isBold() ? "font-weight:bold" : "",
    cell.isStrikethrough() ? "text-decoration:line-through" : "",
  ];
  return `<span style="${style.join(";")}">&#${cell.getChars().codePointAt(0) ?? 32};</span>`;
}

function photograph({ terminal }, colours, name) {
  const buffer = terminal.buffer.active;
  const cellAt = (index) => buffer.getLine(buffer.baseY + Math.floor(index / COLS)).getCell(index % COLS);
  const cells = Array.from({ length: COLS * ROWS }, (_, index) => cellHtml(cellAt(index), colours));
  const page = path.join(scratch(), "screen.html");
  const grid = `display:grid;grid:auto-flow ${CELL_HEIGHT}px/repeat(${COLS},${CELL_WIDTH}px);white-space:pre`;
  const font = `font:15px/${CELL_HEIGHT}px 'DejaVu Sans Mono',monospace`;
  fs.writeFileSync(
    page,
    `<body style="margin:${PADDING}px;background:${colours.bg};${font};${grid}">${cells.join("")}`,
  );
  const flags = [
    ...["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--hide-scrollbars"],
    ...["--disable-background-networking", "--disable-component-update", "--disable-sync"],
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []), // Chromium does not run as root otherwise
    `--user-data-dir=${scratch()}`,
    "--force-device-scale-factor=1.5",
    `--window-size=${COLS * CELL_WIDTH + 2 * PADDING},${ROWS * CELL_HEIGHT + 2 * PADDING}`,
    `--screenshot=${path.join(ROOT, "docs/images", `${name}.png`)}`,
  ];
  execFileSync("chromium", [...flags, page], { stdio: "ignore" });
}

for (const [theme, colours] of Object.entries(TERMINALS)) {
  const pi = await startTui({ after() {} }, { cols: COLS, rows: ROWS, files: FILES, settings: { theme } });
  const look = async (title) => {
    if (title !== UNDER_WAY) return;
    if (theme === "dark") return photograph(pi, colours, theme);
    await pi.type("/todos");
    await pi.press(KEYS.up);
    photograph(pi, colours, theme);
    await pi.press(KEYS.escape);
  };
  await play(pi, { look });
  await pi.stop();
}
