use std::cell::Cell;

use pi_todo_native::journal::{Branch, Flaw, Kind, restore};
use serde_json::{Value, json};

use crate::support::{FLAT, Todo, grid};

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
        let bytes: usize = toggled(tasks, 3_000).saved()[1..].iter().map(|entry| entry.1.len()).sum();
        assert!(bytes < 3_000 * 120, "{bytes} bytes for {tasks} tasks");
    }
}

#[test]
fn one_more_blocker_costs_one_id() {
    let mut todo =
        Todo::after(&[&grid(1, 100), &json!({ "id": 100, "blockedBy": Vec::from_iter(1..99) }).to_string()]);
    todo.ok(r#"{"id":100,"addBlockedBy":[99]}"#);
    assert_eq!(todo.saved()[2].1, r#"{"v":1,"era":1,"edit":[{"id":100,"addBlockedBy":[99]}]}"#);
}

#[test]
fn restoring_reads_back_only_to_the_last_checkpoint() {
    struct Counting(Vec<(Kind, String)>, Cell<usize>);
    impl Branch for Counting {
        fn count(&self) -> usize {
            self.0.len()
        }
        fn kind(&self, index: usize) -> Kind {
            self.1.set(self.1.get() + 1);
            self.0.kind(index)
        }
        fn payload(&self, index: usize) -> String {
            self.0.payload(index)
        }
    }
    let todo = toggled(10, 2_001);
    let branch = Counting(todo.saved(), Cell::new(0));
    assert_eq!(restore(&branch).plan, *todo.plan());
    assert!(branch.1.get() < 200);
}

#[test]
fn damage_costs_only_what_it_hit_and_is_told_once() {
    let saved = Todo::after(&[FLAT, r#"{"done":[1]}"#, r#"{"subject":"Rake"}"#, r#"{"start":[4]}"#]).saved();
    for (entry, from, to, flaw, outline) in [
        (1, "completed", "compl", Flaw::Damaged, "Dig, Plant, Water, Rake in_progress"),
        (1, "{", "", Flaw::Damaged, "Dig, Plant, Water, Rake in_progress"),
        (1, "edit", "edi", Flaw::Damaged, "Dig, Plant, Water, Rake in_progress"),
        (1, "\"v\":1", "\"v\":7", Flaw::Newer(7), "Dig, Plant, Water, Rake in_progress"),
        (
            2,
            "\"id\":4",
            "\"id\":4,\"list\":9",
            Flaw::Damaged,
            "Dig completed, Plant, Water, Rake in_progress",
        ),
        (2, "\"Rake\"", "7", Flaw::Damaged, "Dig completed, Plant, Water"),
        (0, "\"id\":2", "\"id\":null", Flaw::Damaged, "Dig completed, Water, Rake in_progress"),
        (0, "\"v\":1", "\"v\":null", Flaw::Damaged, "Rake in_progress"),
    ] {
        let mut entries = saved.clone();
        entries[entry].1 = entries[entry].1.replacen(from, to, 1);
        let mut todo = Todo::opening(entries.clone());
        assert_eq!(todo.outline(), outline);
        todo.session.open(&entries);
        assert_eq!(todo.session.take_news().warnings.iter().filter(|text| **text == flaw.text()).count(), 1);

        assert_eq!(todo.ok(r#"{"subject":"Mow"}"#), "Added #5 Mow");
        let restored = restore(&todo.saved());
        assert_eq!((restored.plan, restored.flaws.len()), (todo.plan().clone(), 0));
    }
}

fn snapshots(details: &[Value]) -> Vec<(Kind, String)> {
    details.iter().map(|details| (Kind::Snapshot, details.to_string())).collect()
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
    assert_eq!((todo.plan().overall().all.live(), todo.task(1).subject.len()), (12_000, 5_000));
    todo.ok(r#"{"done":[1],"transitions":[{"id":3,"blockedBy":[2]},{"id":4,"blockedBy":[3]}]}"#);
    assert_eq!(restore(&todo.saved()).plan, *todo.plan());
    assert_eq!(todo.plan().last_id, 19_999);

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
        let entries =
            [Todo::after(&[FLAT]).saved(), snapshots(&[snapshot(action, "Theirs".into())])].concat();
        assert_eq!(Todo::opening(entries).outline(), outline);
    }
}
