use serde_json::json;

use crate::support::{FLAT, GARDEN, Todo, assert_says};

const DONE: &str = r#"{"done":[1,2,3]}"#;

#[test]
fn a_resent_list_merges_whatever_verb_comes_with_it_and_takes_its_order() {
    for verb in ["set", "add", "update", "write", "create"] {
        let call = format!(r#"{{"action":"{verb}","todos":["Rake","water","Dig","Mow","Plant"]}}"#);
        let todo = Todo::after(&[FLAT, r#"{"id":3,"description":"Daily"}"#, &call]);
        assert_eq!(todo.outline(), "Rake, Water, Dig, Mow, Plant");
        assert_eq!(&*todo.task(3).description, "Daily");
    }
}

#[test]
fn in_a_phased_plan_a_new_item_joins_the_phase_of_the_one_before() {
    let todo = Todo::after(&[
        GARDEN,
        r#"{"todos":["Wash pots","Check soil pH","Check soil depth","Sow seeds","Water"]}"#,
    ]);
    assert_says(&todo.outline(), "Plant/Sow seeds, Plant/Water");
}

#[test]
fn part_of_a_list_needs_merge_and_keeps_the_order() {
    let mut todo = Todo::after(&[FLAT]);
    assert_says(&todo.refused(r#"{"todos":["Water","Dig"]}"#).text, "merge: true");
    todo.ok(r#"{"merge":true,"todos":[{"content":"Water","status":"done"},"Dig","Rake"]}"#);
    assert_eq!(todo.outline(), "Dig, Plant, Water completed, Rake");
}

#[test]
fn labels_are_stored_and_come_before_the_plans_ids() {
    let first = r#"{"todos":[{"id":"2","content":"Sand"},{"id":"1.5","content":"Prime"},{"id":"last","content":"Paint"}]}"#;
    let mut todo = Todo::after(&[FLAT, DONE, first]);
    todo.restart(Default::default());
    todo.ok(r#"{"merge":true,"todos":[{"id":"last","blockedBy":[2,"1.5"]},{"id":5,"status":"doing"}]}"#);
    assert_eq!(Vec::from_iter(todo.task(6).blocked_by.iter().map(|id| id.get())), [4, 5]);
    assert_says(&todo.outline(), "Sand, Prime in_progress, Paint");
    for call in [
        r#"{"merge":true,"todos":[{"id":"1","status":"doing"}]}"#,
        r#"{"merge":true,"todos":[{"id":"2","blockedBy":[3]}]}"#,
    ] {
        assert_eq!(todo.refused(call).code, "unknown_task");
    }
    assert_eq!(todo.refused(r#"{"merge":true,"todos":[{"id":"2","content":"Wax"}]}"#).code, "ambiguous");
}

#[test]
fn finished_items_that_are_sent_again_are_not_made_again() {
    let list = |last: &str| {
        format!(r#"{{"todos":[{{"content":"Dig","status":"done"}},{{"content":"Rake","status":"{last}"}}]}}"#)
    };
    let mut todo = Todo::after(&[FLAT, DONE, &list("pending")]);
    assert_eq!(todo.ok(&list("done")), "Completed #4 Rake\nAll 1 tasks done.");
    assert_says(&todo.ok(&list("done")), "No change");
    assert_eq!(todo.ok(&list("doing")), "Started #4 Rake");
}

#[test]
fn the_offer_for_part_of_a_list_drops_nothing() {
    let mut todo = Todo::after(&[FLAT]);
    let refused = todo.refused(r#"{"action":"add","todos":["Rake"]}"#);
    todo.ok(refused.offer().unwrap());
    assert_eq!(todo.outline(), "Dig, Plant, Water, Rake");
}

#[test]
fn new_work_makes_a_new_list_even_if_it_or_the_last_list_came_finished() {
    let mut todo = Todo::after(&[]);
    assert_says(&todo.ok(r#"{"todos":["[x] Dig","- [x] Test"]}"#), "All 2 tasks done.");
    todo.ok(r#"{"todos":["[x] Sand","[/] Test"]}"#);
    assert_eq!(todo.outline(), "Dig completed, Test completed, Sand completed, Test in_progress");
    assert_eq!(todo.plan().progress().total(), 2);

    let set = r#"{"action":"set","phase":"Build","tasks":["Test"],"done":[1]}"#;
    assert_eq!(Todo::after(&[set, r#"{"todos":["Fix","Test"]}"#]).plan().progress().total(), 2);
}

#[test]
fn a_list_may_count_from_0_but_not_use_a_label_twice() {
    let todo =
        Todo::after(&[r#"{"todos":[{"id":0,"content":"Dig"},{"id":1,"content":"Sow","blockedBy":[0]}]}"#]);
    assert_eq!(Vec::from_iter(todo.task(2).blocked_by.iter().map(|id| id.get())), [1]);
    let todo =
        Todo::after(&[r#"{"todos":[{"id":0,"content":"Dig","blockedBy":[0]},{"id":0,"content":"Sow"}]}"#]);
    assert!(todo.task(1).blocked_by.is_empty() && todo.task(2).label.is_empty());
    let twice =
        r#"{"todos":[{"id":1,"content":"Dig"},{"id":1,"content":"Rake"},{"content":"Sow","blockedBy":[1]}]}"#;
    assert_says(&Todo::after(&[]).refused(twice).text, "could be");
}

#[test]
fn a_finished_item_of_an_earlier_list_does_not_complete_its_open_namesake() {
    let list = |last: &str| format!(r#"{{"todos":["[x] Dig","[x] Test","[x] Rake","[{last}] Test"]}}"#);
    let mut todo = Todo::after(&[r#"{"todos":["Dig","Test"]}"#, r#"{"done":[1,2]}"#, &list(" ")]);
    assert_says(&todo.ok(&list(" ")), "No change");
    todo.ok(&list("x"));
    assert_eq!(todo.outline(), "Dig completed, Test completed, Rake completed, Test completed");
}

#[test]
fn part_of_a_list_tells_namesakes_apart_by_id_or_is_refused() {
    let mut todo = Todo::after(&[r#"{"phases":{"API":["Code","Test"],"UI":["Draw","Test"]}}"#]);
    let refused = todo.refused(r#"{"merge":true,"todos":["[x] Test"]}"#);
    assert_says(&refused.text, r#"could be #2 "Test" in API, #4 "Test" in UI"#);
    todo.ok(r#"{"merge":true,"todos":[{"id":4,"content":"Test","status":"done"}]}"#);
    assert_eq!(todo.outline(), "API/Code, API/Test, UI/Draw, UI/Test completed");
}

#[test]
fn a_reworded_item_is_told_how_to_rename_its_task() {
    let list =
        |text: &str| format!(r#"{{"todos":[{{"id":1,"content":"Dig"}},{{"id":2,"content":"{text}"}}]}}"#);
    let refused = Todo::after(&[&list("Plant")]).refused(&list("Plant peas"));
    assert_says(&refused.text, r#"{"action":"update","id":2,"subject":"Plant peas"}"#);
}

#[test]
fn a_list_that_is_sent_again_changes_nothing_whatever_its_closed_items_repeat() {
    for has_ids in [false, true] {
        let list = |items: &[(&str, &str)]| {
            let item = |(id, (content, status))| json!({ "id": if has_ids { id } else { 0 }, "content": content, "status": status });
            json!({ "todos": Vec::from_iter((1..).zip(items.iter().copied()).map(item)) }).to_string()
        };
        let items = [
            ("Test", "completed"),
            ("Test", "cancelled"),
            ("Test", "completed"),
            ("Docs", "pending"),
            ("Ship", "deleted"),
        ];
        let mut todo = Todo::after(&[&list(&items[..3]), &list(&items)]);
        assert_says(&todo.ok(&list(&items)), "No change");
        assert_eq!(todo.outline(), "Test completed, Test cancelled, Test completed, Docs, Ship deleted");
    }
}

#[test]
fn a_new_namesake_of_a_closed_item_reopens_nothing() {
    let calls = [
        r#"{"todos":["[x] Test"]}"#,
        r#"{"todos":["Test","Dig"]}"#,
        r#"{"todos":["[-] Test","Dig"]}"#,
        r#"{"todos":["[-] Test","Dig","Test"]}"#,
    ];
    assert_eq!(Todo::after(&calls).outline(), "Test completed, Test cancelled, Dig, Test");
}

#[test]
fn the_past_takes_only_the_item_that_is_as_it_was_and_no_tombstone_takes_a_live_task() {
    let calls = [
        r#"{"todos":["[x] Test"]}"#,
        r#"{"todos":["Test","Fix"]}"#,
        r#"{"todos":["[-] Test","Fix","[x] Test"]}"#,
    ];
    assert_eq!(Todo::after(&calls).outline(), "Test completed, Test cancelled, Fix");
    let done = r#"{"merge":true,"todos":[{"id":1,"content":"Dig","status":"done"}]}"#;
    let todo = Todo::after(&[FLAT, r#"{"action":"delete","id":1}"#, r#"{"subject":"Dig"}"#, done]);
    assert_eq!(todo.outline(), "Dig deleted, Plant, Water, Dig completed");
}
