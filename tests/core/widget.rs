use pi_todo_native::session::Viewport;
use serde_json::json;

use crate::support::{FLAT, GARDEN, Todo, grid};

#[test]
fn rows_keep_plan_order_and_finished_ones_go_first() {
    let mut todo = Todo::after(&[
        &grid(1, 30),
        r#"{"done":[1,2],"start":[30],"transitions":[{"id":20,"status":"waiting"}]}"#,
    ]);
    let expected = [
        "Todos (2/30) ━───────────",
        "  ○ #3 Task 1.3",
        "  ◊ #20 Task 1.20 · waiting",
        "  +25 more, 2 finished",
        "  ▶ #30 Task 1.30",
    ];
    assert_eq!(todo.widget(13, false), expected);
    assert_eq!(
        (todo.widget(50, false).len(), todo.widget(50, true).len(), todo.widget(30, true).len()),
        (12, 31, 20)
    );
}

#[test]
fn many_phases_leave_the_current_one_in_view() {
    let mut todo =
        Todo::after(&[&grid(40, 7), r#"{"start":[140],"transitions":[{"id":141,"status":"waiting"}]}"#]);
    let expected = [
        "Todos (0/280) ────────────",
        "  P19 0/7",
        "  P20 0/7",
        "    ○ #134 Task 20.1",
        "    ○ #135 Task 20.2",
        "    ○ #136 Task 20.3",
        "    ○ #137 Task 20.4",
        "    +2 more",
        "    ▶ #140 Task 20.7",
        "  P21 0/7",
        "    ◊ #141 Task 21.1 · waiting",
        "  P22 0/7 · +36 phases",
    ];
    assert_eq!(todo.widget(50, false), expected);
    for (height, expanded) in (1..60).flat_map(|height| [(height, false), (height, true)]) {
        let lines = todo.widget(height, expanded);
        assert!(
            lines.iter().any(|line| line.contains("▶ #140")) && lines.len() <= height.max(2),
            "{lines:#?}"
        );
    }
}

#[test]
fn finished_rows_leave_at_the_next_prompt_and_the_counts_stay() {
    let mut todo = Todo::after(&[FLAT, r#"{"done":[1]}"#]);
    todo.session.prompt_started();
    todo.ok(r#"{"done":[2]}"#);
    assert_eq!(todo.widget(50, false), ["Todos (2/3) ━━━━━━━━────", "  ✓ #2 Plant", "  ○ #3 Water"]);
    todo.ok(r#"{"done":[3]}"#);
    assert_eq!(todo.widget(50, false), [""; 0]);
}

#[test]
fn max_visible_tasks_wins_over_the_row_budget() {
    for (phases, max) in [(1, 2), (1, 25), (3, 2), (3, 25)] {
        let mut todo = Todo::after(&[&grid(phases, 30)]);
        let file = todo.write("settings.json", json!({ "maxVisibleTasks": max }).to_string());
        todo.session.configure(&file, None);
        assert_eq!(todo.widget(50, false).iter().filter(|line| line.contains('#')).count(), max);
    }
}

#[test]
fn a_long_subject_gives_way_to_its_blocker() {
    let call = json!({ "tasks": ["Dig", { "subject": "漢字".repeat(40), "blockedBy": [1] }] });
    let line = format!("  ○ #2 {}… · blocked by #1", "漢字".repeat(14));
    assert_eq!(Todo::after(&[&call.to_string()]).widget(50, false)[2], line);
}

#[test]
fn what_is_next_and_what_is_stuck_show_whatever_the_phase() {
    let mut todo = Todo::after(&[
        &grid(3, 7),
        r#"{"start":[8],"transitions":[{"id":2,"status":"waiting","note":"Needs\nyour key"}]}"#,
        r#"{"action":"update","id":[9,10,11,12,13],"blockedBy":[2]}"#,
    ]);
    let expected = [
        "Todos (0/21) ────────────",
        "  P1 0/7",
        "    ◊ #2 Task 1.2 · Needs your key",
        "  P2 0/7",
        "    ▶ #8 Task 2.1",
        "    ○ #9 Task 2.2 · blocked by #2",
        "    ○ #10 Task 2.3 · blocked by #2",
        "    ○ #11 Task 2.4 · blocked by #2",
        "    +2 more",
        "    ○ #14 Task 2.7",
        "  P3 0/7",
    ];
    assert_eq!(todo.widget(50, false), expected);
}

#[test]
fn more_counts_only_work_that_is_left() {
    let mut todo = Todo::after(&[&grid(2, 9), r#"{"done":[1,2,3]}"#]);
    assert_eq!(todo.widget(50, false)[7], "    +1 more, 3 finished");
}

#[test]
fn an_idle_agent_has_no_work_under_way() {
    let todo = Todo::after(&[GARDEN, r#"{"start":[1],"activeForm":"scrubbing"}"#]);
    let widget = todo.session.widget(Viewport { width: 80, height: None, margin: 0, expanded: false });
    let expected = [
        "Todos (0/4) ────────────  1 paused, 3 ready · /todos run",
        "  Prep 0/3",
        "    ○ #1 Wash pots · paused",
    ];
    assert_eq!(Vec::from_iter(widget.lines().take(3)), expected);
}

#[test]
fn a_long_phase_name_keeps_the_end_that_tells_it_apart() {
    let story = "Phase 3: User Story 1 - Create and organise photo albums for the whole family";
    let phases = ["Tests", "Code"].map(|part| format!(r#""{story}: {part}":["Do it"]"#)).join(",");
    let lines = Todo::after(&[&format!(r#"{{"phases":{{{phases}}}}}"#)]).widget(40, false).join("\n");
    assert!(lines.contains("…: Tests 0/1") && lines.contains("…: Code 0/1"), "{lines}");
}
