// What Pi alone charges for a call of ours. This tool works nothing out: it saves one real call's entry and result again.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { schema } from "../index.js";

export default function floor(pi: ExtensionAPI): void {
  const { customType, data, content, details } = JSON.parse(process.env.SAVED_CALL ?? "");
  pi.registerTool({
    name: "todo",
    label: "Todo",
    description: "",
    parameters: schema(),
    async execute() {
      pi.appendEntry(customType, data);
      return { content, details };
    },
  });
}
