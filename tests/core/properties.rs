use std::collections::{BTreeMap, BTreeSet};

use pi_todo_native::journal::restore;
use pi_todo_native::markdown::{export, import};
use pi_todo_native::plan::{Draft, Plan, Status, Task};
use pi_todo_native::session::Answer;
use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::support::{Todo, seeded};

fn id() -> impl Strategy<Value = u32> {
    1..8u32
}

fn status() -> impl Strategy<Value = &'static str> {
    select(&["pending", "in_progress", "waiting", "completed", "completed", "cancelled", "deleted"][..])
}

/// Calls over few ids and whatever `text` gives, so that they often collide.
fn call(text: impl Strategy<Value = String> + 'static) -> impl Strategy<Value = Value> {
    let text = text.boxed();
    let maybe = || weighted(0.3, text.clone());
    let fields =
        (weighted(0.8, status()), maybe(), maybe(), weighted(0.3, vec(id(), 1..3)), maybe(), any::<bool>());
    let fields = fields.prop_map(|(status, description, label, blockers, note, erase)| {
        let metadata = note.map(|note| json!({ "k": (!erase).then_some(note) }));
        json!({ "status": status, "description": description, "activeForm": label, "blockedBy": blockers, "metadata": metadata })
    });
    let fields = fields.boxed();
    let with = |mut fields: Value, more: Value| {
        fields.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        fields
    };
    let edit = (fields.clone(), id()).prop_map(move |(fields, id)| with(fields, json!({ "id": id }))).boxed();
    let phase = (weighted(0.7, text.clone()), vec(text.clone(), 0..4));
    let phases = vec(phase.prop_map(|(name, tasks)| json!({ "name": name, "tasks": tasks })), 0..3);
    let todo = (text.clone(), status())
        .prop_map(|(content, status)| json!({ "content": content, "status": status }));
    prop_oneof![
        3 => (select(&["set", "add", "add", "add"][..]), phases, vec(edit.clone(), 0..2))
            .prop_map(|(action, phases, edits)| json!({ "action": action, "phases": phases, "transitions": edits })),
        5 => vec(edit.clone(), 1..4).prop_map(|edits| json!({ "action": "transition", "transitions": edits })),
        3 => (edit, maybe(), vec(id(), 0..2)).prop_map(move |(edit, subject, gone)| {
            with(edit, json!({ "action": "update", "subject": subject, "removeBlockedBy": gone }))
        }),
        3 => (fields, text.clone(), maybe()).prop_map(move |(fields, subject, phase)| {
            with(fields, json!({ "action": "create", "subject": subject, "phase": phase }))
        }),
        2 => vec(id(), 1..7).prop_map(|ids| json!({ "done": BTreeSet::from_iter(ids) })),
        1 => vec(todo, 1..4).prop_map(|todos| json!({ "todos": todos })),
    ]
}

fn command() -> impl Strategy<Value = String> {
    let verb = select(&["start", "done", "cancel", "reopen", "delete", "add"][..]);
    prop_oneof![5 => (verb, id()).prop_map(|(verb, id)| format!("{verb} {id}")), 1 => "clear|restore"]
}

fn hostile_text() -> impl Strategy<Value = String> {
    let marks = r"[\[\]x `*_#<>&!\\~|+=().:1\t\n\u{a0}-]|```|-->|<!-- todo \{\} -->|&amp;|- \[ \] |    ";
    vec(prop_oneof![4 => marks, 1 => any::<char>().prop_map(String::from)], 1..8)
        .prop_map(|parts| parts.concat())
}

/// The rules, checked the slow and obvious way, and the indexes against them.
fn assert_sound(plan: &Plan) {
    let live: Vec<_> = plan.live_tasks().collect();
    assert_eq!(BTreeSet::from_iter(plan.phases().iter().map(|name| &**name)).len(), plan.phases().len());
    let named: Vec<_> = live.iter().filter(|task| !plan.phases()[task.phase].is_empty()).collect();
    assert_eq!(BTreeSet::from_iter(named.iter().map(|task| (task.phase, &*task.subject))).len(), named.len());
    let active = live.iter().filter(|task| task.status == Status::InProgress);
    assert!(BTreeSet::from_iter(active.map(|task| task.phase)).len() <= 1);

    let mut waiting: BTreeMap<_, _> = live.iter().map(|task| (task.id, &task.blocked_by)).collect();
    while let Some((&free, _)) =
        waiting.iter().find(|(_, ids)| ids.iter().all(|id| !waiting.contains_key(id)))
    {
        waiting.remove(&free);
    }
    assert!(waiting.is_empty(), "a cycle");

    let open = live.iter().filter(|task| task.status.is_open()).count();
    assert_eq!(
        (plan.open_tasks().count(), plan.progress().all.open(), plan.overall().all.live()),
        (open, open, live.len())
    );
    assert!(!(plan.list.finished && open > 0));
    for task in &live {
        assert!(plan.named(&task.subject, task.phase..=task.phase).any(|found| found.id == task.id));
        assert!(task.blocked_by.iter().all(|&id| plan.dependants(id).any(|found| found.id == task.id)));
    }
}

/// What must survive a round trip, with ids as positions.
fn content(plan: &Plan) -> Value {
    let live: Vec<_> = plan.live_tasks().collect();
    let task = |task: &&Task| {
        let blockers = BTreeSet::from_iter(
            task.blocked_by.iter().filter_map(|&id| live.iter().position(|t| t.id == id)),
        );
        json!([
            task.phase,
            task.subject,
            task.status,
            task.description,
            task.active_form,
            task.metadata,
            blockers
        ])
    };
    json!([plan.phases(), live.iter().map(task).collect::<Value>()])
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_rules_hold_and_every_prefix_restores(steps in vec((call("[a-eA]"), weighted(0.3, prop_oneof![command(), "undo"])), 1..40)) {
        let mut todo = Todo::after(&[]);
        for (call, command) in steps {
            let (before, saved) = (todo.plan().clone(), todo.saved().len());
            if let Err(refused) = todo.call(&call.to_string()) {
                prop_assert_eq!((todo.plan(), todo.saved().len()), (&before, saved));
                if let Some(offer) = refused.offer() {
                    todo.ok(offer);
                }
            }
            for line in command.into_iter().chain([String::new()]) {
                assert_sound(todo.plan());
                let restored = restore(&todo.saved());
                prop_assert_eq!((&restored.plan, restored.flaws.len()), (todo.plan(), 0));
                todo.answer(&line, false);
                todo.request();
            }
        }
    }

    #[test]
    fn undo_walks_back_through_the_persons_edits(calls in vec(call("[a-e]"), 1..12), commands in vec(command(), 1..10)) {
        let mut todo = Todo::after(&[]);
        for call in calls {
            drop(todo.call(&call.to_string()));
        }
        let state = |plan: &Plan| (Vec::from_iter(plan.live_tasks().cloned()), plan.list);
        let mut earlier = Vec::new();
        for line in commands {
            let before = state(todo.plan());
            if matches!(todo.answer(&line, false), Answer::Info(text) if text != "No change.") {
                earlier.push(before);
            }
        }
        for before in earlier.into_iter().rev() {
            todo.command("undo");
            prop_assert_eq!(state(todo.plan()), before);
        }
    }

    #[test]
    fn export_then_import_gives_the_same_plan(calls in vec(call(hostile_text()), 1..15)) {
        let mut todo = Todo::after(&[]);
        for call in calls {
            drop(todo.call(&call.to_string()));
        }
        if todo.plan().is_empty() {
            return Ok(());
        }
        let text = export(todo.plan());
        let mut copy = Plan::default();
        let mut draft = Draft::new(&mut copy);
        import(&text, &mut draft).map_err(|problem| TestCaseError::fail(format!("{problem:?} in\n{text}")))?;
        prop_assert_eq!(content(&draft), content(todo.plan()), "{}", text);
    }
}
