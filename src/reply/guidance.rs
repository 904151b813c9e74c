//! What every request pays for. A test holds it, with the schema, to 450 tokens.

pub const DESCRIPTION: &str = "Plan and track work. set replaces the plan, add appends phases or tasks, transition \
changes many tasks; all three take transitions and the id lists done and start. create/update/get/delete: one task.";

pub const SNIPPET: &str = "Plan and track multi-step work";

pub const GUIDELINES: [&str; 3] = [
    "Skip todo for trivial work. Phases: 1-2 words. Tasks: 5-10 words, what not how.",
    "Update todo as you go; complete a task only after seeing it work. Replan with add and cancellations, not set.",
    "Send todo changes along with your next tool call, never in a turn alone.",
];
