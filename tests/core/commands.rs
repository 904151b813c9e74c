use pi_todo_native::session::{Answer, Mode};

use crate::support::{FLAT, GARDEN, Todo, assert_says};

#[test]
fn subcommands_edit_the_plan() {
    for (line, says, outline) in [
        ("add Rake  up", "Added #4 Rake  up.", "Dig, Plant, Water, Rake  up"),
        ("DONE #1, 3", "Completed #1 Dig, #3 Water.", "Dig completed, Plant, Water completed"),
        ("cancel 1-2", "Cancelled", "Dig cancelled, Plant cancelled, Water"),
        ("reopen 1", "No change.", "Dig, Plant, Water"),
        ("wait 2 the seeds", "Set waiting #2 Plant.", "Dig, Plant waiting, Water"),
        ("move 3 before #1", "Moved #3 Water (first).", "Water, Dig, Plant"),
        ("show 2", "#2 Plant\n  Status: pending", "Dig, Plant, Water"),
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
        ("frobnicate", "add, start, done"),
        ("done", "Usage: /todos done ID…"),
        ("done first", "takes ids"),
        ("done 1-4000000000", "more than 10,000 tasks"),
        ("done 1 9", "There is no task #9"),
        ("clear 1", "Usage: /todos clear"),
        ("move 1 2", "Usage: /todos move ID before|after|under ID"),
        ("move 1 after 1", "beside or under itself"),
        ("check 1", "Usage: /todos check"),
        ("run 0", "at least one task"),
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
        ("", &[]),
        ("move 2 ", &["move 2 before", "move 2 after", "move 2 under"]),
        ("move 2 after ", &["move 2 after 3", "move 2 after 1"]),
        ("check 2 npm ", &[]),
        ("check a", &["check all"]),
        ("check all", &[]),
        ("check all ", &[]),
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
    assert_eq!(todo.command("undo"), "Took back your last edit: #4 Rake is gone.");
    assert_says(&todo.failure("undo"), "builds on it");
    todo.command("undo");
    assert_eq!(todo.outline(), "Dig completed, Plant completed, Water, Rake deleted");
    assert_eq!(&*todo.task(3).description, "Later");
}

#[test]
fn restore_swaps_the_replaced_plan_back_after_a_restart() {
    let mut todo = Todo::after(&[FLAT, r#"{"done":[1]}"#, r#"{"action":"clear"}"#, GARDEN]);
    assert_says(&todo.told().unwrap(), "The model dropped 2 open tasks");
    todo.restart(Mode::Rpc);
    todo.command("restore");
    assert_eq!(todo.outline(), "Dig completed, Plant, Water");
    todo.command("restore");
    assert_says(&todo.outline(), "Prep/Wash pots");
}

#[test]
fn an_undo_that_would_do_harm_is_passed_over() {
    let chain = r#"{"transitions":[{"id":1,"blockedBy":[2]},{"id":2,"blockedBy":[3]}]}"#;
    let table: [(_, &[&str], _); 2] = [
        ("done 1", &[r#"{"start":[1]}"#, r#"{"done":[1]}"#], "builds on it"),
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
        assert_eq!(todo.command("undo"), "Took back your last edit: #4 Rake is gone.");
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

#[test]
fn undo_leaves_a_task_that_the_model_waits_on() {
    let mut todo = Todo::after(&[FLAT]);
    todo.command("add Rake");
    todo.request();
    todo.ok(r#"{"id":3,"blockedBy":[4]}"#);
    assert_says(&todo.failure("undo"), "builds on it, at #4 Rake");
}

#[test]
fn undo_says_how_things_now_are() {
    let mut todo = Todo::after(&[FLAT, r#"{"done":[1]}"#]);
    for (line, says) in [
        ("reopen 1", "#1 Dig is completed again"),
        ("move 1 after 3", "#1 Dig is back in its place"),
        ("clear", "the earlier plan of 3 tasks is back"),
    ] {
        todo.command(line);
        assert_eq!(todo.command("undo"), format!("Took back your last edit: {says}."));
        assert_eq!(todo.outline(), "Dig completed, Plant, Water");
    }
}

#[test]
fn restore_reaches_every_plan_with_open_work() {
    let set = |subject: &str| format!(r#"{{"action":"set","tasks":["{subject}"]}}"#);
    let mut todo = Todo::after(&[&set("First"), &set("Second"), &set("Third")]);
    for (choice, others) in [("First", ["Second", "First"]), ("Second", ["Third", "Second"])] {
        todo.restart(Mode::Rpc);
        let answer = todo.ask("restore");
        let Answer::Select { options, .. } = &answer else { panic!("{answer:?}") };
        assert_eq!(
            *options,
            [format!("1. 0/1 done · {}", others[0]), format!("2. 0/1 done · {}", others[1])]
        );
        todo.reply(answer, Some(choice));
        assert_eq!(todo.outline(), choice);
    }
}

#[test]
fn the_printed_plan_marks_where_the_current_list_ends() {
    let mut todo = Todo::after(&[FLAT, r#"{"done":[1,2,3]}"#, r#"{"subject":"Rake"}"#]);
    assert_says(&todo.command(""), "\n  ○ #4 Rake\nEarlier lists, not counted above\n  ✓ #1 Dig");
}

#[test]
fn a_reason_that_starts_with_a_number_is_not_taken_for_an_id() {
    let mut todo = Todo::after(&[FLAT]);
    assert_says(&todo.failure("wait 2 3 days"), "Put a colon");
    todo.command("wait 2: 3 days");
    assert_eq!((todo.outline().as_str(), &*todo.task(2).note), ("Dig, Plant waiting, Water", "3 days"));
}

#[test]
fn tasks_are_named_by_id_or_label_and_a_number_that_could_be_either_is_refused() {
    const LABELLED: &str = r#"{"tasks":["1. a","1.1 b","1.2 c","2. d","T010 e","T011 f","T020 g"]}"#;
    for (named, done) in
        [("T010-t019", "5 6"), ("1.1, 2.", "2 4"), ("#2-3", "2 3"), ("1 5", "1 5"), ("1.-2.", "1 4")]
    {
        let mut todo = Todo::after(&[LABELLED]);
        todo.command(&format!("done {named}"));
        let completed = todo.plan().tasks().filter(|task| !task.status.is_open());
        assert_eq!(Vec::from_iter(completed.map(|task| task.id.get().to_string())).join(" "), done);
    }
    for (line, says) in [
        ("done 2", "Write #2 for the id, or 2. for the label, which means #4"),
        ("run 1-2", "Write #1-2 for the id, or 1.-2. for the label"),
        ("run 2", "--max-tasks 2 for the number, #2 for the id, or 2. for the label"),
        ("show T012", "No task has the label T012"),
    ] {
        assert_says(&Todo::after(&[LABELLED]).failure(line), says);
    }
}
