use serde_json::json;

use crate::support::{FLAT, GARDEN, Todo, assert_says, grid};

const DONE_1: &str = r#"{"done":[1]}"#;
const START_1: &str = r#"{"start":[1]}"#;
const DELETE_1: &str = r#"{"action":"delete","id":1}"#;
const CHAIN: &str = r#"{"transitions":[{"id":2,"blockedBy":[1]},{"id":3,"blockedBy":[2]}]}"#;

#[test]
fn what_the_rules_refuse() {
    let table: &[(&[&str], &str, &str, &str)] = &[
        (&[GARDEN], r#"{"action":"create","subject":"Wash pots"}"#, "duplicate", r#"#1 "Wash pots" in Prep"#),
        (&[GARDEN], r#"{"action":"update","id":2,"subject":"Wash pots"}"#, "duplicate", "#1"),
        (&[], r#"{"action":"set","phases":[{"name":"A","tasks":["x","x"]}]}"#, "duplicate", "twice"),
        (&[FLAT, DELETE_1], START_1, "deleted", "final"),
        (&[FLAT, DONE_1], r#"{"action":"update","id":1,"status":"pending"}"#, "completed", "transition"),
        (&[GARDEN, START_1], r#"{"start":[4]}"#, "two_phases", "Wash pots"),
        (&[FLAT], r#"{"action":"update","id":1,"blockedBy":[9]}"#, "unknown_task", r#"#3 "Water""#),
        (&[FLAT], r#"{"action":"update","id":1,"blockedBy":[1]}"#, "bad_dependency", "itself"),
        (&[FLAT, DELETE_1], r#"{"action":"update","id":2,"addBlockedBy":[1]}"#, "bad_dependency", "deleted"),
        (
            &[FLAT, CHAIN],
            r#"{"action":"update","id":1,"blockedBy":[3]}"#,
            "cycle",
            r#"#1 "Dig", #3 "Water", #2"#,
        ),
        (&[FLAT], r#"{"done":[1],"start":[1]}"#, "invalid_call", "twice"),
        (&[GARDEN], r#"{"action":"view","phase":"Prap"}"#, "unknown_phase", r#""Prep""#),
        (
            &[FLAT, r#"{"subject":"Dig"}"#],
            r#"{"task":"Dig","status":"done"}"#,
            "ambiguous",
            r#"#1 "Dig", #4 "Dig""#,
        ),
        (
            &[FLAT],
            r#"{"transitions":[{"id":1,"subject":"Plant","status":"done"}]}"#,
            "ambiguous",
            r#"#2 "Plant""#,
        ),
    ];
    for (given, call, code, says) in table {
        let refused = Todo::after(given).refused(call);
        assert_eq!(refused.code, *code, "{call}");
        assert_says(&refused.text, says);
    }
}

#[test]
fn what_the_rules_allow() {
    let table: &[(&[&str], &str)] = &[
        (&[FLAT, r#"{"subject":"Dig"}"#], "Dig, Plant, Water, Dig"),
        (&[FLAT, r#"{"start":[1,2]}"#], "Dig in_progress, Plant in_progress, Water"),
        (&[FLAT, DONE_1, START_1], "Dig in_progress, Plant, Water"),
        (
            &[FLAT, DONE_1, r#"{"action":"update","id":1,"status":"deleted"}"#, DELETE_1],
            "Dig deleted, Plant, Water",
        ),
        (&[FLAT, CHAIN, r#"{"done":[3]}"#], "Dig, Plant, Water completed"),
        // A call is judged by the state that it leaves.
        (
            &[FLAT, CHAIN, r#"{"transitions":[{"id":1,"blockedBy":[2]},{"id":2,"removeBlockedBy":[1]}]}"#],
            "Dig, Plant, Water",
        ),
        (&[r#"{"phases":[{"name":"A","tasks":["x"]}]}"#, DELETE_1, r#"{"subject":"x"}"#], "A/x deleted, A/x"),
        (&[FLAT, r#"{"action":"set","phases":[]}"#], ""),
    ];
    for (calls, outline) in table {
        assert_eq!(Todo::after(calls).outline(), *outline);
    }
}

#[test]
fn each_offered_call_works() {
    let table: &[(&[&str], &str)] = &[
        (&[GARDEN, START_1], r#"{"action":"update","id":4,"status":"in_progress","subject":"Sow"}"#),
        (&[GARDEN, START_1], r#"{"action":"create","subject":"Rake","phase":"Tidy","status":"in_progress"}"#),
        (
            &[],
            r#"{"phases":[{"name":"A","tasks":["a"]},{"name":"B"},{"name":"C","tasks":["c"]}],"start":[1,2]}"#,
        ),
        (&[GARDEN, r#"{"done":[1],"start":[4]}"#], r#"{"action":"update","id":1,"status":"in_progress"}"#),
        (&[FLAT], r#"{"todos":[{"content":"Dig","status":"completed"},{"content":"Rake"}]}"#),
    ];
    for (given, call) in table {
        let mut todo = Todo::after(given);
        let refused = todo.refused(call);
        assert!(!todo.ok(refused.offer().expect(call)).starts_with("No change"));
    }
}

#[test]
fn create_joins_the_current_phase() {
    let table: &[(&[&str], &str)] = &[
        (&[], ""),
        (&[GARDEN], "Prep"),
        (&[GARDEN, r#"{"start":[4]}"#], "Plant"),
        (&[GARDEN, r#"{"done":[1,2,3]}"#], "Plant"),
        (&[GARDEN, r#"{"done":[1,2,3,4]}"#], "Plant"),
    ];
    for (given, phase) in table {
        let mut todo = Todo::after(given);
        todo.ok(r#"{"action":"create","subject":"New"}"#);
        assert_eq!(&*todo.plan().phase(todo.task(todo.plan().next_id() - 1).phase).name, *phase);
    }
}

#[test]
fn a_label_goes_with_its_status() {
    let mut todo = Todo::after(&[FLAT, r#"{"start":[1],"workingOn":"digging"}"#, START_1]);
    assert_eq!(&*todo.task(1).active_form, "digging");
    todo.ok(r#"{"action":"update","id":1,"status":"waiting"}"#);
    assert!(todo.task(1).active_form.is_empty());
}

#[test]
fn progress_starts_again_after_a_list_is_finished() {
    let mut todo = Todo::after(&[FLAT, r#"{"done":[1,2,3]}"#, r#"{"subject":"Rake"}"#]);
    assert_eq!((todo.plan().progress().done(), todo.plan().progress().total()), (0, 1));
    assert_says(&todo.ok(r#"{"action":"view"}"#), "#1 [completed] Dig");
    todo.ok(START_1);
    assert_says(&todo.ok(r#"{"done":[1,4]}"#), "All 2 tasks done.");
}

#[test]
fn a_cycle_through_ten_thousand_tasks_is_found_without_recursion() {
    let links: Vec<_> = (2..=10_000).map(|id| json!({ "id": id, "blockedBy": [id - 1] })).collect();
    let mut todo = Todo::after(&[&grid(1, 10_000), &json!({ "transitions": links }).to_string()]);
    let refused = todo.refused(r#"{"action":"update","id":1,"blockedBy":[10000]}"#);
    assert_says(&refused.text, "and 9992 more");
    assert_says(&todo.refused(r#"{"subject":"One more"}"#).text, "10,000");
}

#[test]
fn a_second_list_may_repeat_a_subject_and_a_name_then_means_its_task() {
    let job = r#"{"action":"add","phase":"Verify","tasks":["Run the tests"]}"#;
    let mut todo = Todo::after(&[job, DONE_1, job]);
    assert_eq!(todo.refused(job).code, "duplicate");
    assert_eq!(todo.refused(START_1).code, "duplicate");
    assert_eq!(todo.ok(r#"{"start":["run the tests"]}"#), "Started #2 Run the tests");
}

#[test]
fn the_model_may_go_on_in_phases_that_the_person_started_but_not_spread_further() {
    let mut todo = Todo::after(&[&grid(3, 2)]);
    todo.command("start 1 3");
    todo.request();
    todo.ok(r#"{"done":[1],"start":[2]}"#);
    assert_eq!(todo.refused(r#"{"start":[5]}"#).code, "two_phases");
    todo.ok(r#"{"done":[2],"start":[5]}"#);
}

#[test]
fn times_are_kept_by_the_tool() {
    let mut todo = Todo::after(&[FLAT, START_1, r#"{"done":[1,2],"note":"Dug"}"#]);
    let first = todo.task(1).clone();
    assert!(first.started_at.is_some() && first.started_at <= first.finished_at);
    assert_eq!((todo.task(2).started_at, &*todo.task(2).note), (None, "Dug"));
    std::thread::sleep(std::time::Duration::from_millis(2));
    todo.ok(START_1);
    todo.ok(DONE_1);
    assert!(todo.task(1).started_at == first.started_at && todo.task(1).finished_at > first.finished_at);
    for key in ["startedAt", "finishedAt", "checked"] {
        assert_says(&todo.refused(&json!({ "id": 3, "status": "done", key: "true" }).to_string()).text, key);
    }
}

#[test]
fn the_limit_of_metadata_holds_for_the_merged_value() {
    let with = |key: &str| json!({ "id": 1, "metadata": { key: "x".repeat(12_000) } }).to_string();
    let refused = Todo::after(&[FLAT, &with("a")]).refused(&with("b"));
    assert_eq!(refused.code, "limit");
    assert_says(&refused.text, "20,000");
}

#[test]
fn a_change_that_cannot_be_saved_is_not_made() {
    let mut todo = Todo::after(&[FLAT]);
    todo.log.full.set(true);
    for call in [DONE_1, GARDEN, r#"{"subject":"x","phase":"New"}"#] {
        assert_eq!(todo.refused(call).code, "not_saved");
    }
}
