// A task file as Spec Kit writes them: 90 tasks with labels, sub-tasks and optional ones, under long headings.
const STORIES = [
  "Create and Organize Photo Albums by Date (Priority: P1) 🎯 MVP",
  "Reorder Albums by Dragging Them on the Main Page (Priority: P2)",
  "Preview Photos as Tiles Within an Album (Priority: P3)",
  "Share an Album With the Whole Family (Priority: P4)",
];

export const SPEC_KIT_PATH = "specs/001-photo-albums/tasks.md";

export function specKitFile() {
  let number = 0;
  const item = (text, { depth = 0, box = "[ ]" } = {}) =>
    `${"  ".repeat(depth)}- ${box} T${String(++number).padStart(3, "0")} ${text}`;
  const several = (count, text, options) => Array.from({ length: count }, (_, at) => item(text(at + 1), options));
  const lines = ["# Tasks: Photo Albums", "## Phase 1: Setup (Shared Infrastructure)"];
  lines.push(...several(4, (at) => `Create part ${at} of the project structure`, { box: "[x]" }));
  lines.push("## Phase 2: Foundational (Blocking Prerequisites)");
  lines.push(...several(6, (at) => `[P] Set up table ${at} in src/db/schema.sql`));
  for (const [at, story] of STORIES.entries()) {
    const name = `User Story ${at + 1}`;
    lines.push(
      `## Phase ${at + 3}: ${name} - ${story}`,
      `### Tests for ${name} (OPTIONAL - only if tests requested) ⚠️`,
      ...several(4, (test) => `[P] [US${at + 1}] Contract test ${test} in tests/contract/albums.test.js`),
      `### Implementation for ${name}`,
      item("Build the album service in src/services/albums.js"),
      item("Store albums", { depth: 1 }),
      ...several(2, (step) => `Write query ${step}`, { depth: 2 }),
      item("Group photos by their dates", { depth: 1 }),
      item("Property tests for the service", { depth: 1, box: "[ ]*" }),
      ...several(10, (view) => `Draw view ${view} in src/ui/albums.js`),
    );
  }
  return `${lines.join("\n")}\n`;
}
