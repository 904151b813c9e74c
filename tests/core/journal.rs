use std::cell::Cell;

use pi_todo_native::journal::{Flaw, PLAN_ENTRY, Stored, restore};
use serde_json::{Value, json};

use crate::support::{FLAT, Todo, custom, grid, restore_from};

fn toggled(tasks: usize, changes: usize) -> Todo {
    let mut todo = Todo::after(&[&grid(1, tasks)]);
    for change in 0..changes {
        todo.ok(&json!({ "id": 1, "status": (["waiting", "pending"][change % 2]) }).to_string());
    }
    todo
}

#[test]
fn the_file_grows_with_the_changes_and_not_with_the_plan() {
    for tasks in [10, 1_000] {
        let bytes: usize = toggled(tasks, 3_000).saved()[1..].iter().map(String::len).sum();
        assert!(bytes < 3_000 * 120, "{bytes} bytes for {tasks} tasks");
    }
}

#[test]
fn one_more_blocker_costs_one_id() {
    let mut todo =
        Todo::after(&[&grid(1, 100), &json!({ "id": 100, "blockedBy": Vec::from_iter(1..99) }).to_string()]);
    todo.ok(r#"{"id":100,"addBlockedBy":[99]}"#);
    assert_eq!(todo.saved()[2], r#"{"v":3,"era":1,"edit":[{"id":100,"addBlockedBy":[99]}]}"#);
}

#[test]
fn restoring_reads_back_only_to_the_last_checkpoint() {
    let (todo, read) = (toggled(10, 2_001), Cell::new(0));
    let branch = todo.saved().into_iter().rev().map(Stored::Entry).inspect(|_| read.set(read.get() + 1));
    assert_eq!(restore(branch).plan, *todo.plan());
    assert!(read.get() < 200);
}

#[test]
fn damage_costs_only_what_it_hit_and_is_told_once() {
    let saved =
        Todo::after(&[FLAT, r#"{"done":[1],"note":"Deep"}"#, r#"{"subject":"Rake"}"#, r#"{"start":[4]}"#])
            .saved();
    for (entry, from, to, flaw, outline) in [
        (3, "start", "stbrt", Flaw::Damaged, "Dig completed, Plant, Water, Rake"),
        (3, "[4]", "[null,4]", Flaw::Damaged, "Dig completed, Plant, Water, Rake in_progress"),
        (1, "completed", "compl", Flaw::Damaged, "Dig, Plant, Water, Rake in_progress"),
        (1, "{", "", Flaw::Damaged, "Dig, Plant, Water, Rake in_progress"),
        (1, "status", "stbtus", Flaw::Damaged, "Dig, Plant, Water, Rake in_progress"),
        (1, "\"v\":3", "\"v\":1", Flaw::Damaged, "Dig completed, Plant, Water, Rake in_progress"),
        (
            1,
            "\"era\"",
            "\"notice\":\"x\",\"era\"",
            Flaw::Damaged,
            "Dig completed, Plant, Water, Rake in_progress",
        ),
        (1, "edit", "edi", Flaw::Damaged, "Dig, Plant, Water, Rake in_progress"),
        (1, "\"v\":3", "\"v\":7", Flaw::Newer(7), "Dig, Plant, Water, Rake in_progress"),
        (
            2,
            "\"id\":4",
            "\"id\":4,\"list\":9",
            Flaw::Damaged,
            "Dig completed, Plant, Water, Rake in_progress",
        ),
        (2, "\"Rake\"", "7", Flaw::Damaged, "Dig completed, Plant, Water, (untitled) in_progress"),
        (0, "\"id\":2", "\"id\":null", Flaw::Damaged, "Dig completed, Water, Rake in_progress"),
        (0, "\"v\":3", "\"v\":null", Flaw::Damaged, "Dig completed, Plant, Water, Rake in_progress"),
        (0, "era", "zra", Flaw::Damaged, "Dig completed, Plant, Water, Rake in_progress"),
        (1, "era", "zra", Flaw::Damaged, "Dig completed, Plant, Water, Rake in_progress"),
    ] {
        let mut entries = saved.clone();
        entries[entry] = entries[entry].replacen(from, to, 1);
        let as_entry = |data: &String| custom(PLAN_ENTRY, serde_json::from_str(data).unwrap_or_default());
        let mut todo = Todo::opening(entries.iter().map(as_entry).collect());
        assert_eq!(todo.outline(), outline);
        todo.session.open(Default::default(), &todo.log);
        assert_eq!(todo.told().unwrap().matches(&flaw.text()).count(), 1, "{to}");

        assert_eq!(todo.ok(r#"{"subject":"Mow"}"#), "Added #5 Mow");
        let restored = todo.restored();
        assert_eq!((restored.plan, restored.flaws.len()), (todo.plan().clone(), 0));
    }
}

fn snapshots(details: &[Value]) -> Vec<Value> {
    let result = |details| json!({ "role": "toolResult", "toolName": "todo", "details": details });
    details.iter().map(|details| json!({ "type": "message", "message": result(details) })).collect()
}

#[test]
fn a_peers_plan_goes_on_although_it_breaks_our_rules() {
    let mut tasks: Vec<_> =
        (3..=12_000).map(|id| json!({ "id": id, "subject": "x", "status": "pending" })).collect();
    tasks.push(
        json!({ "id": 1, "subject": "y".repeat(5_000), "status": "pending", "blockedBy": [2, 1, 99_999] }),
    );
    tasks.push(json!({ "id": 2, "subject": "\u{1b}[2J", "status": "pending", "blockedBy": [1] }));
    let mut todo =
        Todo::opening(snapshots(&[json!({ "action": "create", "tasks": tasks, "nextId": 20_000 })]));
    assert_eq!((todo.plan().overall().live(), todo.task(1).subject.len()), (12_000, 5_000));
    todo.ok(r#"{"done":[1],"transitions":[{"id":3,"blockedBy":[2]},{"id":4,"blockedBy":[3]}]}"#);
    assert_eq!(todo.restored().plan, *todo.plan());
    assert_eq!(todo.plan().next_id(), 20_000);

    let phase =
        |name| json!({ "name": name, "tasks": vec![json!({ "name": "x", "status": "in_progress" }); 2] });
    let mut todo = Todo::opening(snapshots(&[
        json!({ "action": "set", "state": { "phases": [phase("A"), phase("B")] } }),
    ]));
    todo.ok(r#"{"done":[2]}"#);
    assert_eq!(todo.outline(), "A/x in_progress, A/x completed, B/x in_progress, B/x in_progress");
}

#[test]
fn the_newest_valid_snapshot_wins_but_not_a_lookalike_over_our_entries() {
    let snapshot = |action: Value, subject: Value| json!({ "action": action, "tasks": [{ "id": 1, "subject": subject }] });
    let older =
        [("create", json!("Old")), ("update", json!("New")), ("view", json!("Part")), ("update", json!(7))];
    assert_eq!(
        Todo::opening(snapshots(&older.map(|(action, text)| snapshot(action.into(), text)))).outline(),
        "New"
    );

    for (action, outline) in [(Value::Null, "Dig, Plant, Water"), ("create".into(), "Theirs")] {
        let ours = Todo::after(&[FLAT]).log.entries.take().into_iter().cloned().collect();
        let entries = [ours, snapshots(&[snapshot(action, "Theirs".into())])].concat();
        assert_eq!(Todo::opening(entries).outline(), outline);
    }

    let wiped = json!({ "action": null, "tasks": [], "nextId": 1 });
    assert_eq!(
        Todo::opening(snapshots(&[snapshot("create".into(), "Kept".into()), wiped])).outline(),
        "Kept"
    );
}

#[test]
fn the_id_of_a_lost_task_is_not_handed_out_again_while_an_entry_names_it() {
    for call in [r#"{"id":2,"blockedBy":[4]}"#, r#"{"id":2,"after":4}"#, r#"{"id":4,"before":1}"#] {
        let mut saved = Todo::after(&[FLAT, r#"{"subject":"Rake"}"#, call]).saved();
        saved[1].truncate(9);
        assert_eq!(restore_from(&saved).plan.next_id(), 5, "{call}");
    }
}

#[test]
fn an_item_of_format_2_that_has_lost_its_file_makes_no_link() {
    let entry = r#"{"v":2,"era":1,"checkpoint":true,"add":[{"tasks":[{"id":1,"subject":"a","sources":[{"text":"a"}]}]}]}"#;
    let plan = restore_from(&[entry.into()]).plan;
    assert_eq!((plan.overall().live(), plan.links().len()), (1, 0));
}

#[test]
fn a_link_that_damage_has_left_without_items_is_saved_again() {
    let entry = json!({ "v": 3, "era": 1, "checkpoint": true, "links": [{ "file": "a.md", "items": [{ "task": 9, "subject": "a" }] }] });
    let mut todo = Todo::opening(vec![custom(PLAN_ENTRY, entry)]);
    todo.ok(r#"{"subject":"Dig"}"#);
    assert_eq!((&todo.restored().plan, todo.plan().links().len()), (todo.plan(), 1));
}
