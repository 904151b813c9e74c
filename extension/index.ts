// Connects Pi's tool, command and events to the addon, which makes every decision.
// Pi transpiles TypeScript as it starts, so what start-up needs beside this file is JavaScript with typed comments.
import { isRetryableAssistantError } from "@earendil-works/pi-ai";
import { CONFIG_DIR_NAME, type ExtensionAPI, getAgentDir, VERSION } from "@earendil-works/pi-coding-agent";
import { truncateToWidth, visibleWidth } from "@earendil-works/pi-tui";
import { connect } from "./connect.js";

export default function todoExtension(pi: ExtensionAPI): void {
  connect(pi, {
    version: VERSION,
    agentDir: getAgentDir(),
    configDirName: CONFIG_DIR_NAME,
    fit: (line, width) => (visibleWidth(line) > width ? truncateToWidth(line, width, "") : line),
    mayPass: (failed) => isRetryableAssistantError(failed),
    loadPanel: () => import("./panel.ts"),
  });
}
