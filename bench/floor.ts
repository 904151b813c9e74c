// The least that a todo tool can do and still save a call made from a script: one entry beside its result.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function floor(pi: ExtensionAPI): void {
  pi.registerTool({
    name: "todo",
    label: "Todo",
    description: "",
    parameters: { type: "object", properties: {} },
    async execute() {
      pi.appendEntry("floor", {});
      return { content: [{ type: "text", text: "" }], details: {} };
    },
  });
}
