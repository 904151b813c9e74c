use crate::support::{FLAT, GARDEN, Todo, assert_says};

#[test]
fn subcommands_edit_the_plan() {
    for (line, says, outline) in [
        ("add Rake  up", "Added #4 Rake  up.", "Dig, Plant, Water, Rake  up"),
        ("DONE #1, 3", "Completed #1 Dig, #3 Water.", "Dig completed, Plant, Water completed"),
        ("cancel 1-2", "Cancelled", "Dig cancelled, Plant cancelled, Water"),
        ("reopen 1", "No change.", "Dig, Plant, Water"),
        ("clear", "/todos undo", ""),
    ] {
        let mut todo = Todo::after(&[FLAT]);
        assert_says(&todo.command(line), says);
        assert_eq!(todo.outline(), outline);
    }
}

#[test]
fn a_mistake_is_told_what_would_work() {
    for (line, says) in [
        ("dnoe 1", "Did you mean /todos done?"),
        ("frobnicate", "add TEXT, start ID…"),
        ("done", "Usage: /todos done ID…"),
        ("done first", "takes ids"),
        ("done 1-4000000000", "takes ids"),
        ("done 1 9", "There is no task #9"),
        ("clear 1", "Usage: /todos clear"),
        ("start 1 4", "Complete or reopen that work first."),
        ("undo", "no edit to undo"),
        ("restore", "No plan has been replaced"),
    ] {
        assert_says(&Todo::after(&[GARDEN]).failure(line), says);
    }
}

#[test]
fn verbs_and_ids_complete() {
    let todo = Todo::after(&[FLAT, r#"{"done":[1]}"#]);
    for (typed, values) in [
        ("re", &["reopen", "restore"][..]),
        ("done ", &["done 2", "done 3"]),
        ("done 2 ", &["done 2 3"]),
        ("done wat", &["done 3"]),
        ("done 2, ater ", &["done 2, 3"]),
        ("reopen ", &["reopen 1"]),
        ("done 2", &[]),
        ("undo", &[]),
    ] {
        let found = serde_json::to_value(todo.session.complete(typed)).unwrap();
        assert_eq!(
            Vec::from_iter(found.as_array().unwrap().iter().map(|item| &item["value"])),
            values,
            "{typed}"
        );
    }
}

#[test]
fn undo_never_takes_back_what_the_model_did() {
    let mut todo = Todo::after(&[FLAT]);
    for line in ["cancel 3", "start 1", "add Rake"] {
        todo.command(line);
    }
    todo.request();
    todo.ok(r#"{"done":[1,2],"transitions":[{"id":3,"description":"Later"}]}"#);
    assert_eq!(todo.command("undo"), "Undone. Deleted #4 Rake.");
    assert_says(&todo.failure("undo"), "built on since");
    todo.command("undo");
    assert_eq!(todo.outline(), "Dig completed, Plant completed, Water, Rake deleted");
    assert_eq!(&*todo.task(3).description, "Later");
}

#[test]
fn restore_swaps_the_replaced_plan_back_after_a_restart() {
    let mut todo = Todo::after(&[FLAT, r#"{"done":[1]}"#, r#"{"action":"clear"}"#, GARDEN]);
    assert_says(&todo.session.take_news().warnings[0], "The model dropped 2 open tasks");
    let mut todo = Todo::opening(todo.saved());
    todo.command("restore");
    assert_eq!(todo.outline(), "Dig completed, Plant, Water");
    todo.command("restore");
    assert_says(&todo.outline(), "Prep/Wash pots");
}

#[test]
fn the_model_cannot_overturn_an_edit_until_it_has_heard_of_it() {
    for (line, call) in [
        ("cancel 1", r#"{"done":[1]}"#),
        ("done 1", r#"{"action":"update","id":1,"status":"in_progress"}"#),
        ("delete 1", r#"{"start":[1]}"#),
        ("delete 1", r#"{"start":["Dig"]}"#),
        ("delete 1", r#"{"todos":["Dig","Plant","Water"]}"#),
        ("add Rake", r#"{"action":"add","tasks":["Mow"],"done":[4]}"#),
        ("add Rake", GARDEN),
        ("add Rake", r#"{"todos":["Dig","Plant","Water"]}"#),
        ("clear", r#"{"done":[1]}"#),
    ] {
        let mut todo = Todo::after(&[FLAT]);
        todo.command(line);
        let refused = todo.refused(call);
        assert_eq!(refused.code, "unseen_edit", "{line}");
        assert_says(&refused.text, "The user edited the plan");
        assert_says(&todo.request().unwrap(), "The user edited the plan");
        assert_eq!(todo.request(), None);
        assert!(todo.call(call).err().is_none_or(|refused| refused.code != "unseen_edit"));
    }

    let mut todo = Todo::after(&[FLAT]);
    todo.command("start 1");
    assert_eq!(todo.ok(r#"{"done":[1],"start":[2]}"#), "Completed #1 Dig\nStarted #2 Plant");
}

#[test]
fn an_undo_that_would_do_harm_is_passed_over() {
    let chain = r#"{"transitions":[{"id":1,"blockedBy":[2]},{"id":2,"blockedBy":[3]}]}"#;
    let table: [(_, &[&str], _); 2] = [
        ("done 1", &[r#"{"start":[1]}"#, r#"{"done":[1]}"#], "built on since"),
        ("delete 2", &[r#"{"id":3,"blockedBy":[1]}"#], "cycle"),
    ];
    for (line, calls, says) in table {
        let mut todo = Todo::after(&[FLAT, chain]);
        todo.command("add Rake");
        todo.command(line);
        todo.request();
        for call in calls {
            todo.ok(call);
        }
        assert_says(&todo.failure("undo"), says);
        assert_eq!(todo.command("undo"), "Undone. Deleted #4 Rake.");
    }
}

#[test]
fn restore_passes_over_a_clear_that_was_undone() {
    let mut todo = Todo::after(&[FLAT, GARDEN]);
    todo.command("clear");
    todo.command("undo");
    todo.command("done 1");
    assert_says(&todo.command("restore"), "The old one had 3 open tasks");
    assert_eq!(todo.outline(), "Dig, Plant, Water");
}
