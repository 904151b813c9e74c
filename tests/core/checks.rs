use pi_todo_native::session::{Caller, Mode};
use serde_json::json;

use crate::support::{FLAT, Todo, assert_says};

const DONE_1: &str = r#"{"done":[1]}"#;

fn with_check(command: &str) -> Todo {
    Todo::after(&[FLAT, &json!({ "id": 1, "check": command }).to_string()])
}

#[test]
fn every_road_to_completed_meets_the_check() {
    for call in [
        DONE_1,
        r#"{"action":"update","id":1,"status":"completed"}"#,
        r#"{"action":"complete","task":"dig"}"#,
        r#"{"todos":[{"content":"Dig","status":"completed"},"Plant","Water"]}"#,
        r#"{"action":"add","tasks":["Rake"],"done":[1]}"#,
        r#"{"action":"create","subject":"Rake","status":"completed","check":"false"}"#,
    ] {
        let refused = with_check("false").refused(call);
        assert_eq!(refused.code, "check_failed");
        assert_says(&refused.text, "exit code 1. Nothing was applied.\n> the output\nFix the cause");
    }
}

#[test]
fn a_passed_check_marks_its_task_until_that_is_reopened() {
    let mut todo = with_check("true");
    assert_eq!(todo.ok(DONE_1), "Completed #1 Dig\nCheck passed: #1");
    assert!(todo.restored().plan.tasks().next().unwrap().checked);
    todo.ok(r#"{"start":[1]}"#);
    assert!(!todo.task(1).checked);
}

#[test]
fn each_command_runs_once_and_none_if_the_call_is_refused_anyway() {
    let mut todo = Todo::after(&[FLAT]);
    for line in ["check all make  'a b'", "check 2 `other`"] {
        todo.command(line);
    }
    todo.request();
    todo.refused(r#"{"done":[1,9]}"#);
    todo.ok(r#"{"done":[1,2,3]}"#);
    assert_eq!(todo.ran, ["make  'a b'", "other"]);
}

#[test]
fn the_person_and_other_extensions_run_nothing() {
    let mut todo = Todo::after(&[FLAT]);
    todo.command("check all false");
    todo.command("done 1");
    todo.session.call(r#"{"done":[2]}"#, Caller::Extension, &todo.log);
    assert_eq!(todo.outline(), "Dig completed, Plant completed, Water");
    assert!(todo.ran.is_empty() && !todo.task(1).checked && !todo.task(2).checked);
}

#[test]
fn only_the_person_changes_their_check() {
    let mut todo = Todo::after(&[FLAT]);
    todo.command("check 1 false");
    todo.restart(Mode::Rpc);
    todo.request();
    for check in ["true", "off"] {
        assert_eq!(todo.refused(&json!({ "id": 1, "check": check }).to_string()).code, "check_locked");
    }
    assert_says(&todo.ok(r#"{"id":1,"check":"false"}"#), "No change");
    todo.command("check 1 off");
    todo.request();
    todo.ok(r#"{"id":1,"check":"true"}"#);
}

#[test]
fn a_task_that_set_lays_out_again_keeps_the_persons_check() {
    let mut todo = Todo::after(&[r#"{"action":"set","phases":[
        {"name":"Front","tasks":["Test","Ship"]},{"name":"Back","tasks":["Test","Tidy"]}]}"#]);
    for line in ["check 1 false front", "check 2 false ship", "check 3 false back", "check 4 false tidy"] {
        todo.command(line);
    }
    todo.request();
    let phases = json!([{ "name": "Back", "tasks": ["Test", "ship"] }, { "name": "UI", "tasks": ["Test"] }]);
    let completes = json!({ "action": "set", "phases": phases, "done": [2] });
    assert_eq!(todo.refused(&completes.to_string()).code, "check_failed");

    todo.ok(&json!({ "action": "set", "phases": phases }).to_string());
    assert_says(&todo.told().unwrap(), "4 open tasks, among them #4 Tidy with your check.");
    todo.restart(Mode::Rpc);
    assert_eq!([1, 2, 3].map(|id| &*todo.task(id).check), ["false back", "false ship", "false front"]);
    assert_eq!(todo.refused(r#"{"id":1,"check":"true"}"#).code, "check_locked");
}

#[test]
fn the_person_hears_of_every_way_around_a_check() {
    for (call, says) in [
        (r#"{"action":"cancel","id":1}"#, "cancelled #1 Dig, which has your check"),
        (r#"{"action":"delete","id":1}"#, "deleted #1 Dig, which has your check"),
        (r#"{"action":"clear"}"#, "among them #1 Dig with your check"),
    ] {
        let mut todo = Todo::after(&[FLAT]);
        todo.command("check 1 false");
        todo.request();
        todo.ok(call);
        assert_says(&todo.told().unwrap(), says);
    }
    for (call, says) in [
        (
            r#"{"id":1,"check":"true","status":"done"}"#,
            r#"changed the check of #1 Dig after it had failed, from "false""#,
        ),
        (r#"{"id":1,"check":"off"}"#, "removed the check of #1 Dig"),
        (r#"{"action":"delete","id":1}"#, "deleted #1 Dig after its check had failed"),
        (r#"{"action":"set","tasks":["Dig"]}"#, "#1 Dig whose check had failed"),
    ] {
        let mut unfailed = with_check("false");
        unfailed.ok(call);
        assert!(!unfailed.told().unwrap().contains("failed"));

        let mut todo = with_check("false");
        todo.refused(DONE_1);
        todo.restart(Mode::Rpc);
        todo.ok(call);
        assert_says(&todo.told().unwrap(), says);
    }
}

#[test]
fn the_widget_shows_that_a_check_failed_until_its_task_is_closed() {
    let mut todo = with_check("false");
    todo.refused(DONE_1);
    assert_eq!(todo.widget(50, false)[1], "  ○ #1 Dig · check failed");
    todo.command("done 1");
    assert_eq!(todo.widget(50, false)[1], "  ✓ #1 Dig");
}

#[test]
fn quotes_around_a_whole_command_go_unless_they_hold_a_path() {
    for (typed, kept) in
        [("\"npm test\"", "npm test"), ("`make`", "make"), ("'./my dir/run'", "'./my dir/run'")]
    {
        let mut todo = Todo::after(&[FLAT]);
        todo.command(&format!("check 1 {typed}"));
        assert_eq!(&*todo.task(1).check, kept);
    }
}

#[test]
fn the_person_hears_when_a_check_that_came_with_a_refused_call_is_left_out_of_the_next() {
    let mut todo = Todo::after(&[FLAT]);
    todo.refused(r#"{"id":1,"status":"done","check":"false"}"#);
    todo.ok(DONE_1);
    assert_says(&todo.told().unwrap(), "completed #1 Dig without the check that had just failed: false");
}

#[test]
fn a_completed_task_that_set_lays_out_again_keeps_the_check_unless_the_job_was_over() {
    for (done, check) in [(DONE_1, "make"), (r#"{"done":[1,2,3]}"#, "")] {
        let mut todo = Todo::after(&[FLAT]);
        todo.command("check 1 make");
        todo.request();
        todo.ok(done);
        todo.ok(FLAT);
        assert_eq!(&*todo.task(1).check, check);
    }
}
