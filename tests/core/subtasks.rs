use serde_json::json;

use crate::support::{FLAT, Todo, assert_says};

/// #1 holds #2 and #4, #2 holds #3, and #5 stands alone.
const NESTED: &str = r#"{"action":"set","tasks":[
    {"subject":"Beds","subtasks":[{"subject":"Front","children":["Dig"]},"Back"]},"Water"]}"#;

fn next(todo: &Todo) -> Option<u64> {
    todo.plan().next_task().map(|task| task.id.get())
}

#[test]
fn every_way_to_give_a_parent() {
    for (call, tree) in [
        (r#"{"subject":"New","parent":1}"#, "1, .2, ..3, .4, .6, 5"),
        (r##"{"subject":"New","parentId":"#2"}"##, "1, .2, ..3, ..6, .4, 5"),
        (r#"{"subject":"New","parent":1,"after":1}"#, "1, .6, .2, ..3, .4, 5"),
        (r#"{"subject":"New","subtasks":["a"],"parent":5}"#, "1, .2, ..3, .4, 5, .6, ..7"),
        (r#"{"action":"add","tasks":["a","b"],"parent":"Water"}"#, "1, .2, ..3, .4, 5, .6, .7"),
        (r#"{"action":"update","id":1,"parent":5}"#, "5, .1, ..2, ...3, ..4"),
        (r#"{"transitions":[{"id":2,"after":5}]}"#, "1, .4, 5, 2, .3"),
        (r#"{"id":4,"after":1}"#, "1, .2, ..3, 4, 5"),
        (r#"{"id":5,"before":3}"#, "1, .2, ..5, ..3, .4"),
        (r#"{"action":"update","id":2,"phase":"Later"}"#, "1, .4, 5, 2, .3"),
        (r#"{"merge":true,"todos":[{"content":"Water","subtasks":["a"]}]}"#, "1, .2, ..3, .4, 5, .6"),
    ] {
        let mut todo = Todo::after(&[NESTED]);
        todo.ok(call);
        assert_eq!(todo.tree(), tree, "{call}");
        assert_eq!(todo.restored().plan, *todo.plan());
    }
}

#[test]
fn what_sub_tasks_rule_out() {
    for (call, code) in [
        (r#"{"id":1,"parent":1}"#, "bad_place"),
        (r#"{"id":1,"parent":3}"#, "bad_place"),
        (r#"{"id":1,"before":2}"#, "bad_place"),
        (r#"{"id":5,"parent":1,"before":3}"#, "bad_place"),
        (r#"{"id":3,"blockedBy":[1]}"#, "bad_dependency"),
        (r#"{"id":1,"blockedBy":[3]}"#, "bad_dependency"),
        (r#"{"id":5,"blockedBy":[1],"parent":2}"#, "bad_dependency"),
        (r#"{"subject":"Back","parent":1}"#, "duplicate"),
    ] {
        assert_eq!(Todo::after(&[NESTED]).refused(call).code, code, "{call}");
    }
    Todo::after(&[NESTED]).ok(r#"{"subject":"Back","parent":5}"#);
}

#[test]
fn tasks_nest_eight_levels_deep() {
    let chain = |levels: usize| {
        let task =
            (1..levels).fold(json!("Leaf"), |task, _| json!({ "subject": "Step", "subtasks": [task] }));
        json!({ "action": "add", "tasks": [task] }).to_string()
    };
    let mut todo = Todo::after(&[FLAT, &chain(8)]);
    assert_eq!(todo.refused(&chain(9)).code, "limit");
    assert_eq!(todo.refused(r#"{"id":4,"parent":1}"#).code, "limit");
}

#[test]
fn a_parent_comes_after_its_sub_tasks_and_never_completes_by_itself() {
    let mut todo = Todo::after(&[NESTED, r#"{"start":[1]}"#]);
    assert_eq!(next(&todo), Some(3));
    assert_says(&todo.ok(r#"{"done":[3]}"#), "ready for you to complete: #2");
    assert_eq!((next(&todo), todo.tree().as_str()), (Some(2), "1 in_progress, .2, ..3 completed, .4, 5"));

    let refused = todo.refused(r#"{"done":[1]}"#);
    todo.ok(refused.offer().unwrap());
    assert_eq!((next(&todo), todo.plan().progress().done()), (Some(5), 4));
}

#[test]
fn the_person_may_complete_a_parent_first() {
    let mut todo = Todo::after(&[NESTED]);
    todo.command("done 2");
    assert_eq!(next(&todo), Some(3));
    todo.request();
    assert_says(&todo.refused(r#"{"done":[1,4]}"#).text, "#3");
}

#[test]
fn a_waiting_or_blocked_task_holds_its_sub_tasks() {
    for hold in [r#"{"id":1,"status":"waiting"}"#, r#"{"id":1,"blockedBy":[5]}"#] {
        assert_eq!(next(&Todo::after(&[NESTED, hold])), Some(5));
    }
}

#[test]
fn dropping_a_task_drops_its_open_sub_tasks() {
    let mut todo = Todo::after(&[NESTED, r#"{"done":[3]}"#]);
    todo.command("cancel 1");
    assert_eq!(todo.tree(), "1 cancelled, .2 cancelled, ..3 completed, .4 cancelled, 5");
    todo.command("undo");
    todo.command("delete 1");
    assert_eq!(todo.tree(), "3 completed, 5");
}

#[test]
fn an_undone_move_parts_no_sub_task_from_its_parent() {
    let mut todo = Todo::after(&[FLAT]);
    todo.command("move 2 after 3");
    todo.request();
    todo.ok(r#"{"subject":"New","parent":1}"#);
    todo.command("undo");
    assert_eq!(todo.tree(), "1, .4, 2, 3");
}

#[test]
fn the_model_may_name_a_task_by_its_label_and_phases_by_their_first_words() {
    let mut todo = Todo::after(&[r#"{"action":"set","phases":[
        {"name":"Phase 3: Loans › Tests","tasks":["T010 a"]},{"name":"Phase 3: Loans › Code","tasks":["2.1 b"]},
        {"name":"Phase 30","tasks":["1. c"]}]}"#]);
    todo.ok(
        r#"{"transitions":[{"task":"T010","status":"completed"},{"task":"2.1","status":"in_progress"}]}"#,
    );
    assert_eq!(todo.tree(), "1 completed, 2 in_progress, 3");
    assert_says(&todo.refused(r#"{"task":"1","status":"completed"}"#).text, r#"#3 "1. c""#);
    let view = todo.ok(r#"{"action":"view","phase":"phase 3"}"#);
    assert!(view.contains("#1") && view.contains("#2") && !view.contains("#3"), "{view}");
}
