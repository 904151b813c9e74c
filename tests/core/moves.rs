use serde_json::{Value, json};

use crate::support::{FLAT, GARDEN, Todo, assert_says, grid};

fn order(todo: &Todo) -> String {
    let phases = todo.plan().phases().filter(|phase| todo.plan().is_shown(phase));
    let ids = |phase| todo.plan().tasks_in(phase).map(|task| task.id.get().to_string()).collect::<String>();
    Vec::from_iter(phases.map(|phase| format!("{} {}", phase.name, ids(phase.id)))).join(", ")
}

#[test]
fn places_put_and_move_tasks() {
    for (call, expected, says) in [
        (r#"{"subject":"x","after":1}"#, "Prep 1523, Plant 4", "Added to Prep:\n#5 x"),
        (r#"{"subject":"x","after":1,"before":2}"#, "Prep 1523, Plant 4", "#5 x"),
        (r#"{"action":"add","tasks":["x","y"],"before":4}"#, "Prep 123, Plant 564", "#6 y"),
        (
            r#"{"action":"add","tasks":["x",{"subject":"y","before":1}],"after":4}"#,
            "Prep 6123, Plant 45",
            "#6",
        ),
        (
            r#"{"id":3,"before":"wash pots"}"#,
            "Prep 312, Plant 4",
            "Moved #3 Check soil depth (first in Prep)",
        ),
        (r#"{"action":"update","id":1,"phase":"plant"}"#, "Prep 23, Plant 41", "(after #4 in Plant)"),
        (r#"{"action":"update","id":4,"phase":"Tidy","status":"pending"}"#, "Prep 123, Tidy 4", "Moved #4"),
        (r#"{"action":"update","id":[1,2],"after":4}"#, "Prep 3, Plant 412", "Moved #1"),
        (r#"{"action":"update","id":1,"phase":"Prep"}"#, "Prep 123, Plant 4", "No change"),
        (r#"{"transitions":[{"id":1,"after":2},{"id":2,"after":1}]}"#, "Prep 123, Plant 4", "No change"),
        (
            r#"{"id":1,"after":4,"phase":"Plant","status":"doing"}"#,
            "Prep 23, Plant 41",
            "Started #1 Wash pots (after",
        ),
    ] {
        let mut todo = Todo::after(&[GARDEN]);
        assert_says(&todo.ok(call), says);
        assert_eq!(order(&todo), expected, "{call}");
        assert_eq!(todo.restored().plan, *todo.plan());
    }
}

#[test]
fn a_place_that_cannot_be_meant_is_refused() {
    for (call, code, says) in [
        (r#"{"id":1,"before":1}"#, "bad_place", "itself"),
        (r#"{"id":1,"before":3}"#, "bad_place", "deleted"),
        (r#"{"id":1,"before":9}"#, "unknown_task", "#9"),
        (r#"{"subject":"x","phase":"Tidy","before":4}"#, "bad_place", "\"Tidy\""),
        (r#"{"action":"add","phase":"Prep","tasks":["x"],"before":4}"#, "bad_place", "\"Prep\""),
        (r#"{"subject":"x","after":4,"before":1}"#, "bad_place", "not both"),
        (r#"{"id":3,"before":1}"#, "deleted", "final"),
        (r#"{"id":1,"phase":"Plant","status":"done"}"#, "ambiguous", r#""update","id":1,"phase":"Plant"}"#),
        (r#"{"action":"update","id":2,"phase":"Plant"}"#, "two_phases", "This works"),
    ] {
        let mut todo = Todo::after(&[GARDEN, r#"{"action":"delete","id":3}"#, r#"{"start":[1,2]}"#]);
        let refused = todo.refused(call);
        assert_eq!(refused.code, code, "{call}");
        assert_says(&refused.text, says);
    }
}

#[test]
fn a_phase_that_moves_have_emptied_is_not_shown() {
    let mut todo = Todo::after(&[GARDEN, r#"{"id":4,"before":1}"#]);
    assert!(!(todo.ok(r#"{"action":"view"}"#) + &todo.command("")).contains("Plant"));
    todo.ok(r#"{"done":[1,2,3,4]}"#);
    assert_says(&todo.ok(r#"{"subject":"x"}"#), "Added to Prep");
}

#[test]
fn inserting_at_one_spot_and_moving_to_the_front_store_few_bytes_and_keep_the_order() {
    const COUNT: u64 = 1_500;
    let bytes = |todo: &Todo| todo.saved()[1..].iter().map(String::len).sum::<usize>() as u64;
    let ids = |todo: &Todo| Vec::from_iter(todo.plan().tasks().map(|task| task.id.get()));

    let mut todo = Todo::after(&[FLAT]);
    for _ in 0..COUNT {
        todo.ok(r#"{"subject":"x","after":1}"#);
    }
    assert_eq!(ids(&todo), Vec::from_iter([1].into_iter().chain((4..COUNT + 4).rev()).chain([2, 3])));
    assert!(bytes(&todo) < COUNT * 220 && todo.restored().plan == *todo.plan());

    let mut todo = Todo::after(&[&grid(1, COUNT as usize)]);
    let moves: Value = (2..=COUNT).map(|id| json!({ "id": id, "before": id - 1 })).collect();
    todo.ok(&json!({ "transitions": moves }).to_string());
    assert_eq!(ids(&todo), Vec::from_iter((1..=COUNT).rev()));
    assert!(bytes(&todo) < COUNT * 30 && todo.restored().plan == *todo.plan());
}
