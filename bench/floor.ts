// The least that a tool with our schema can do and still save a call made from a script: one entry beside its result.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { schema } from "../index.js";

export default function floor(pi: ExtensionAPI): void {
  pi.registerTool({
    name: "todo",
    label: "Todo",
    description: "",
    parameters: schema(),
    async execute() {
      pi.appendEntry("floor", {});
      return { content: [{ type: "text", text: "" }], details: {} };
    },
  });
}
