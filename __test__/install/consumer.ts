// Type-checked against the installed package.
import { apply, type CallAsRead, type Entry, render, restore, schema, type TodoError } from "pi-todo-native";

const plan = restore([]);
const entry: Entry | undefined = apply(plan, {
  action: "set",
  tasks: ["Dig", { subject: "Sow", blockedBy: [1] }],
}).entry;
export const lines: string[] = render(restore(entry ? [entry] : []), { width: 80, styles: { dim: (text) => text } });
export const subject: string | undefined = plan.toJSON().phases[0]?.tasks[0]?.subject;
export const actions: string[] | undefined = schema().properties?.action?.enum;
export const isCycle = (error: TodoError) => error.code === "cycle";
export const ready: number = plan.progress.ready;
export const cancels = (call: CallAsRead) => call.transitions?.some((edit) => edit.status === "cancelled");
apply(plan, { action: "create", subject: "Rake", before: 2, check: "make rake" });

// @ts-expect-error: `get` needs an id
apply(plan, { action: "get" });
// @ts-expect-error: not a status
apply(plan, { action: "update", id: 1, status: "failed" });
