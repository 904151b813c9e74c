// Pi's entry. It connects Pi's tool, command and events to the addon, which makes every decision.
// It is here, and not in extension/, because Pi's start-up list names an extension after its entry's folder.
// The Node API is index.js. Import its types from "pi-todo-native", since to TypeScript "./index.js" is this file.
// Pi transpiles TypeScript as it starts, so what start-up needs beside this file is JavaScript with typed comments.
import { isRetryableAssistantError } from "@earendil-works/pi-ai";
import { CONFIG_DIR_NAME, type ExtensionAPI, getAgentDir, VERSION } from "@earendil-works/pi-coding-agent";
import { truncateToWidth, visibleWidth } from "@earendil-works/pi-tui";
import { connect } from "./extension/connect.js";

export default function todoExtension(pi: ExtensionAPI): void {
  connect(pi, {
    version: VERSION,
    agentDir: getAgentDir(),
    configDirName: CONFIG_DIR_NAME,
    fit: (line, width) => (visibleWidth(line) > width ? truncateToWidth(line, width, "") : line),
    // In a Pi that lacks this, a run waits out no error.
    mayPass: (failed) => isRetryableAssistantError?.(failed) ?? false,
    loadPanel: () => import("./extension/panel.ts"),
  });
}
