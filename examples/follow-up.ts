// An extension that uses the plan through `pi.events`: it shows progress in the footer, and adds `/later TEXT`.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { ChangedEvent, RequestEvent } from "pi-todo-native";

export default function followUp(pi: ExtensionAPI): void {
  let ui: ExtensionContext["ui"] | undefined;
  let status: string | undefined;
  pi.on("session_start", (_event, ctx) => {
    ui = ctx.ui;
    ui.setStatus("progress", status);
  });

  // The first of these may come before this extension's own `session_start`.
  pi.events.on("todo:changed", (event) => {
    const { done, total, active } = event as ChangedEvent;
    status = `${done}/${total} ${active?.subject ?? ""}`.trim();
    ui?.setStatus("progress", status);
  });

  pi.registerCommand("later", {
    description: "Add a task to the Later phase",
    async handler(subject, ctx) {
      pi.events.emit("todo:request", {
        request: { action: "create", subject, phase: "Later" },
        reply: ({ ok, text }) => ctx.ui.notify(text, ok ? "info" : "error"),
      } satisfies RequestEvent);
    },
  });
}
