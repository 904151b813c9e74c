use pi_todo_native::plan::Standing;
use pi_todo_native::session::{Settling, Viewport};
use proptest::prelude::*;
use serde_json::json;

use crate::support::{FLAT, GARDEN, Todo, assert_says, grid, seeded};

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

pub const NESTED: &str = "## Soil\n- [ ] T001 Test\n- [ ] T002 Lime\n\n\
    ## Beds\n- [ ] T003 Build\n  - [ ] T004 Frame\n    - [ ] T005 Saw\n    - [ ] T006 Screw\n  - [ ]* T007 Paint\n\
    - [ ] T008 Fill\n";

/// A session that follows `NESTED`.
pub fn nested() -> Todo {
    let mut todo = Todo::after(&[]);
    todo.write("plans/TODO.md", NESTED);
    todo.command("import plans/TODO.md");
    todo
}

fn wide(expanded: bool) -> Viewport {
    Viewport { width: 80, height: None, margin: 0, expanded }
}

#[test]
fn the_task_in_progress_is_under_its_parents() {
    let mut todo = nested();
    todo.request();
    todo.ok(r#"{"start":[6]}"#);
    let expected = [
        "Todos (0/8) ────────────  plans/TODO.md",
        "  Soil 0/2",
        "  Beds 0/6",
        "    ○ #3 T003 Build",
        "      ○ #4 T004 Frame",
        "        ○ #5 T005 Saw",
        "        ▶ #6 T006 Screw",
        "      ○ #7 T007 Paint · optional",
        "    ○ #8 T008 Fill",
    ];
    assert_eq!(todo.widget(50, false), expected);
    assert_eq!(
        todo.widget(12, false)[1..],
        ["  ○ #4 T004 Frame · under #3", "    ▶ #6 T006 Screw", "  +3 more, 1 optional · +1 phase"]
    );
    assert_eq!(todo.widget(8, false)[1..], ["  ▶ #6 T006 Screw · under #4"]);
}

#[test]
fn a_parent_that_was_finished_long_ago_is_not_counted_twice() {
    let mut todo = nested();
    todo.command("done T001-T003");
    todo.session.prompt_started();
    let lines = todo.widget(50, false);
    assert_eq!(lines[3..6], ["    ✓ #3 T003 Build", "      ○ #4 T004 Frame", "        ○ #5 T005 Saw"]);
    assert!(!lines.join("\n").contains('+'), "{lines:#?}");
}

#[test]
fn no_pending_task_shows_while_one_in_progress_is_hidden() {
    let mut todo = Todo::after(&[&grid(2, 12), r#"{"start":[3,4,5,6,7,8]}"#]);
    for height in 1..50 {
        let text = todo.widget(height, false).join("\n");
        assert!(text.matches('▶').count() == 6 || (height < 18 && !text.contains('○')), "{height}: {text}");
    }
}

#[test]
fn a_run_decides_the_current_phase_and_shows_its_progress() {
    let mut todo = nested();
    todo.command("start T001");
    todo.ask("run T004");
    todo.request();
    todo.ok(r#"{"done":[5]}"#);
    let expected = [
        "Todos (1/8) ━━──────────  running T004: 1 done, 2 left · plans/TODO.md",
        "  Soil 0/2",
        "    ▶ #1 T001 Test",
        "  Beds 1/6",
        "    ○ #3 T003 Build",
        "      ○ #4 T004 Frame",
        "        ✓ #5 T005 Saw",
        "        ○ #6 T006 Screw",
        "    +1 more, 1 optional",
    ];
    assert_eq!(todo.widget(50, false), expected);
    assert_eq!(todo.widget(8, false)[1..], ["  ○ #6 T006 Screw · under #4"]);
    todo.session.toggle_fold();
    assert_says(&todo.widget(50, false)[0], "Todos (1/8) running ○ #6 T006 Screw");
}

#[test]
fn the_wait_after_a_providers_error_shows_with_its_cause() {
    let mut todo = nested();
    todo.ask("run 2");
    let failed = Settling {
        outcome: "error".into(),
        error: "529 Overloaded".into(),
        may_pass: true,
        ..Default::default()
    };
    todo.session.agent_stopping(&failed, &todo.log);
    let lines = todo.widget(24, false);
    assert_says(&lines[0], "running: 0 done, stops at 2");
    assert_says(&lines[1], ":05 (Esc ends the run): 529 Overloaded");
    assert_says(&todo.widget(8, false)[0], "retrying at");
}

#[test]
fn a_file_that_is_out_of_step_shows_until_it_is_mended() {
    let mut todo = nested();
    std::fs::remove_file(todo.dir.path().join("plans/TODO.md")).unwrap();
    todo.request();
    assert_eq!(todo.widget(24, false)[1], "  Out of step: Cannot read TODO.md: there is no such file.");
    todo.write("plans/TODO.md", NESTED);
    todo.request();
    assert_eq!(todo.widget(24, false)[1], "  Soil 0/2");
}

#[test]
fn long_headings_never_push_the_counts_out() {
    let name = format!("Phase 3: {} › Tests for {}", "story ".repeat(20), "it ".repeat(20));
    let todo = Todo::after(&[&json!({ "phases": [{ "name": name, "tasks": ["Dig"] }] }).to_string()]);
    for width in 24..200 {
        let widget = todo.session.widget(Viewport { width, ..wide(false) });
        let row = widget.lines().nth(1).unwrap();
        assert!(row.ends_with(" 0/1") && row.contains("› Tests for"), "{width}: {row}");
    }
}

#[test]
fn the_printed_plan_the_details_and_the_record_show_the_nesting() {
    let mut todo = nested();
    assert_says(&todo.command(""), "    ○ #3 T003 Build\n      ○ #4 T004 Frame\n        ○ #5 T005 Saw\n");
    assert_says(
        &todo.command("show T004"),
        "  Sub-task of: ○ #3 T003 Build\n  Sub-tasks: ○ #5 T005 Saw, ○ #6 T006 Screw\n  Phase: Beds\n  File: plans/TODO.md",
    );
    todo.command("done T001-T006 T008");
    let saved = todo
        .saved()
        .iter()
        .map(|data| data.parse::<serde_json::Value>().unwrap())
        .find(|data| data["record"].is_object());
    let record = todo.session.record(wide(true), &saved.unwrap()["record"].to_string());
    assert_says(&record, "Todos (7/8) finished · 1 optional left\n");
    assert_says(&record, "\n        ✓ #6 T006 Screw");
    assert_says(&record, "\n      ○ #7 T007 Paint · optional\n    ✓ #8");
}

#[test]
fn a_check_has_a_row_unless_the_refusal_shows_it() {
    let row = |tasks: &[u32], outcome: &str, nested: bool| {
        let passed = outcome == "passed";
        let saved = json!({ "era": 1, "tasks": tasks, "command": "make", "passed": passed, "outcome": outcome, "nested": nested });
        Todo::after(&[]).session.check_row(wide(true), &saved.to_string())
    };
    assert_eq!(row(&[2], "failed", false), "");
    assert_eq!(row(&[2], "failed", true), "Check of #2 failed\n  $ make");
    assert_eq!(row(&[], "passed", false), "Check of a new task passed\n  $ make");
}

fn command() -> impl Strategy<Value = String> {
    let verbs = vec!["start", "done", "done", "wait", "cancel", "reopen", "delete", "run"];
    prop_oneof![
        8 => (prop::sample::select(verbs), 1..11).prop_map(|(verb, id)| format!("{verb} #{id}")),
        2 => (1..11, 1..11).prop_map(|(id, parent)| format!("move #{id} under #{parent}")),
        2 => prop::sample::select(vec!["stop", "run Beds", "add New", "undo", "done #1-6 #8"]).prop_map(String::from),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..seeded() })]

    #[test]
    fn any_plan_fits_and_shows_its_work_in_progress(steps in prop::collection::vec((command(), any::<bool>()), 1..16)) {
        let mut todo = nested();
        for (line, is_new_prompt) in steps {
            if is_new_prompt {
                todo.session.prompt_started();
            }
            todo.ask(&line);
            for (height, expanded) in [(5, false), (14, false), (14, true), (24, false)] {
                prop_assert!(todo.widget(height, expanded).len() <= (height / 2).max(2));
            }
            let all = todo.widget(60, true).join("\n");
            prop_assert_eq!(all.matches('▶').count(), todo.plan().progress().of(Standing::InProgress), "{}", all);
            prop_assert!(!all.contains(" more"), "{}", all);
        }
    }
}
