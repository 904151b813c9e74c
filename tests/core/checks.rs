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
    assert_eq!(todo.ok(DONE_1), "Completed #1 Dig\nCheck passed: #1 (\"true\")");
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
fn the_model_cannot_replace_a_plan_that_holds_the_persons_open_work() {
    for lines in [&["check 1 make"][..], &["check all make"], &["export", "import"]] {
        let mut todo = Todo::after(&[FLAT]);
        for line in lines {
            todo.command(line);
        }
        todo.request();
        for call in [FLAT, r#"{"action":"clear"}"#] {
            let refused = todo.refused(call);
            assert_eq!(refused.code, "open_work");
            assert_says(&refused.text, "Use add");
        }
        todo.ok(r#"{"done":[1,2,3]}"#);
        todo.ok(r#"{"action":"clear"}"#);
    }
}

#[test]
fn the_lists_check_holds_for_later_tasks_and_beside_their_own_until_the_list_is_finished() {
    let mut todo = Todo::after(&[]);
    todo.command("check all make");
    assert_says(&todo.request().unwrap(), "\"make\"");
    todo.ok(FLAT);
    todo.command("check 3 off");
    todo.restart(Mode::Rpc);
    todo.request();
    assert_eq!(todo.refused(r#"{"id":1,"check":"off"}"#).code, "check_locked");
    todo.ok(r#"{"done":[3]}"#);
    assert!(todo.ran.is_empty());
    assert_says(
        &todo.ok(r#"{"action":"create","subject":"Later","check":"own","status":"completed"}"#),
        r#"Check passed: #4 ("make")"#,
    );
    todo.ok(r#"{"done":[1,2]}"#);
    todo.ok(r#"{"action":"create","subject":"Next job","status":"completed"}"#);
    assert_eq!(todo.ran, ["own", "make", "make"]);
    assert_eq!(todo.restored().plan, *todo.plan());
}

#[test]
fn the_lists_check_can_be_ended_and_that_can_be_undone() {
    let mut todo = Todo::after(&[FLAT]);
    for (line, check) in [
        ("check 1 own", "own"),
        ("check all make", "own\nmake"),
        ("check all off", "own"),
        ("undo", "own\nmake"),
    ] {
        todo.command(line);
        assert_eq!(&*todo.task(1).check_text(), check, "{line}");
    }
}

#[test]
fn the_persons_checks_must_still_pass_at_the_end() {
    let mut todo = Todo::after(&[FLAT, r#"{"id":2,"check":"own"}"#]);
    todo.command("check 1 first");
    todo.request();
    todo.ok(r#"{"done":[1,2]}"#);
    todo.failing.push("first".into());
    assert_says(&todo.refused(r#"{"done":[3]}"#).text, r#"once more. The check of #1 "Dig""#);
    todo.failing.clear();
    assert_says(&todo.ok(r#"{"done":[3]}"#), r#"still pass: "first""#);
    assert_eq!(todo.ran, ["first", "own", "first", "first"]);
}

#[test]
fn a_check_must_be_able_to_fail() {
    for (command, can_fail) in [
        ("npm test | tail -5", false),
        ("npm test 2>&1|/usr/bin/tee log; ", false),
        ("(make |& head)", false),
        ("make && npm test | cat > out # quiet", false),
        ("make\nmake check | tail\n", false),
        ("make | tee log\ngrep -q ok log", true),
        ("test $(ls $(pwd) | head -1) = a", true),
        ("(make | cat) 2>&1", false),
        ("make | LC_ALL=C sudo tee log", false),
        ("make | tail # no pipefail", false),
        ("set -o pipefail; npm test | tail", true),
        ("npm test | tail -1 | grep ok", true),
        ("npm test | tee log && grep ok log", true),
        ("grep 'a | tail' notes", true),
        ("test -n \"$(ls | head)\"", true),
        ("test -n $(ls | head)", true),
        ("make || cat log", true),
        ("ls | category", true),
    ] {
        let mut todo = Todo::after(&[FLAT]);
        assert_eq!(
            todo.call(&json!({ "id": 1, "check": command }).to_string()).is_ok(),
            can_fail,
            "{command}"
        );
        for line in ["check 2", "check all"] {
            todo.ask(&format!("{line} {command}"));
            assert_eq!(todo.told().is_ok(), can_fail, "{line} {command}");
        }
    }
}

#[cfg(unix)]
#[test]
fn a_check_of_several_lines_stops_at_the_first_that_fails() {
    for (command, passes) in [
        ("false\ntrue", false),
        ("test -f none && true\ntrue", false),
        ("! true\ntrue", false),
        ("for word in a b; do\n  false\ndone\ntrue", false),
        ("test -f none && true\necho done", false),
        ("test -f none && \\\n  true\nfor word in a; do true; done", false),
        ("if true; then\n  true\nfi\n! true\ntrue", false),
        ("cat <<'END'\nit's\nEND\nfalse && true\ntrue", false),
        ("if false; then\n  false\nelse\n  true\nfi\necho if", true),
        ("case a in\n  a) true ;;\n  b) false ;;\nesac\ntrue", true),
        ("for word in a; do\n  false && exit 1\ndone\necho clean", true),
        ("set +e\nfalse\ntest $? = 1", true),
        ("f()\n{\n  true\n}\nf", true),
        ("cat <<END |\nx\nEND\ngrep x", true),
        ("echo $((1<<2))\nfalse && true\ntrue", false),
        ("cat <<-END\n\tx\n\tEND\nfalse && true\ntrue", false),
        ("f() {\n  true\n}\nf", true),
        ("cd /\n\n# here\ntest $PWD = /", true),
        ("grep -q b <<END\na\nb\nEND", true),
        ("true &&\n  true", true),
    ] {
        let mut todo = with_check(command);
        let _ = todo.call(DONE_1);
        let status = std::process::Command::new("bash").args(["-c", &todo.ran[0]]).output().unwrap().status;
        assert_eq!(status.success(), passes, "{command}");
    }
}

#[test]
fn the_person_hears_of_every_way_around_a_check() {
    for (call, says) in [
        (r#"{"action":"cancel","id":1}"#, "cancelled #1 Dig, which has your check"),
        (r#"{"action":"delete","id":1}"#, "deleted #1 Dig, which has your check"),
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
        assert_eq!(&*todo.task(1).check.text(), kept);
    }
}

#[test]
fn the_person_hears_when_a_check_that_came_with_a_refused_call_is_left_out_of_the_next() {
    let mut todo = Todo::after(&[FLAT]);
    todo.refused(r#"{"id":1,"status":"done","check":"false"}"#);
    todo.ok(DONE_1);
    assert_says(&todo.told().unwrap(), "completed #1 Dig without the check that had just failed: false");
}
