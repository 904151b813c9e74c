use std::collections::{BTreeMap, BTreeSet};

use pi_todo_native::call::read;
use pi_todo_native::plan::{Author, Plan, Standing, Status, Task};
use pi_todo_native::session::{Answer, Mode};
use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::support::{Todo, grid, restore_from, seeded};

fn id() -> impl Strategy<Value = u32> {
    1..8u32
}

fn status() -> impl Strategy<Value = &'static str> {
    select(&["pending", "in_progress", "waiting", "completed", "completed", "cancelled", "deleted"][..])
}

/// Calls over few ids and whatever `text` gives, so that they often collide.
pub fn call(text: impl Strategy<Value = String> + 'static) -> impl Strategy<Value = Value> {
    let text = text.boxed();
    let maybe = || weighted(0.25, text.clone());
    let links = (
        weighted(0.3, vec(id(), 1..3)),
        weighted(0.1, id()),
        weighted(0.1, id()),
        weighted(0.1, id()),
        weighted(0.3, id()),
    );
    let fields =
        (weighted(0.8, status()), [maybe(), maybe(), maybe(), maybe(), maybe()], links, any::<bool>());
    let fields = fields.prop_map(|(status, [description, label, note, check, value], links, erase)| {
        json!({
            "status": status, "description": description, "activeForm": label, "note": note, "check": check,
            "blockedBy": links.0, "addBlocks": links.1, "before": links.2, "after": links.3, "parent": links.4,
            "metadata": value.map(|value| json!({ "k": (!erase).then_some(value) })),
        })
    });
    let fields = fields.boxed();
    let with = |mut fields: Value, more: Value| {
        fields.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        fields
    };
    let edit = (fields.clone(), id()).prop_map(move |(fields, id)| with(fields, json!({ "id": id }))).boxed();
    let phase = (weighted(0.7, text.clone()), vec(text.clone(), 0..4));
    let phases = vec(phase.prop_map(|(name, tasks)| json!({ "name": name, "tasks": tasks })), 0..3);
    let todo = (text.clone(), status(), weighted(0.5, id()))
        .prop_map(|(content, status, id)| json!({ "content": content, "status": status, "id": id }));
    prop_oneof![
        4 => (select(&["set", "add", "add", "add"][..]), phases, vec(edit.clone(), 0..2))
            .prop_map(|(action, phases, edits)| json!({ "action": action, "phases": phases, "transitions": edits })),
        5 => vec(edit.clone(), 1..4).prop_map(|edits| json!({ "action": "transition", "transitions": edits })),
        3 => (edit, maybe(), vec(id(), 0..2)).prop_map(move |(edit, subject, gone)| {
            with(edit, json!({ "action": "update", "subject": subject, "removeBlockedBy": gone }))
        }),
        3 => (fields, text.clone(), maybe()).prop_map(move |(fields, subject, phase)| {
            with(fields, json!({ "action": "create", "subject": subject, "phase": phase }))
        }),
        1 => (id(), text.clone()).prop_map(|(id, phase)| json!({ "action": "update", "id": id, "phase": phase })),
        2 => vec(id(), 1..7).prop_map(|ids| json!({ "done": BTreeSet::from_iter(ids) })),
        2 => (vec(todo, 1..4), any::<bool>()).prop_map(|(todos, merge)| json!({ "todos": todos, "merge": merge })),
    ]
}

pub fn command() -> impl Strategy<Value = String> {
    let verb = select(&["start", "done", "cancel", "reopen", "delete", "add", "wait"][..]);
    prop_oneof![
        5 => (verb, id()).prop_map(|(verb, id)| format!("{verb} {id}")),
        2 => "move [1-7] (before|after|under) [1-7]",
        1 => "clear|restore|check ([1-7]|all) (true|off)",
    ]
}

fn hostile_text() -> impl Strategy<Value = String> {
    let marks = r"[\[\]x `*_#<>&!\\~|+=().:1✅☐\t\n\u{a0}-]|```|~~|-->|<!-- todo \{\} -->|&amp;|- \[ \] |    |Legend|Note: ";
    vec(prop_oneof![4 => marks, 1 => any::<char>().prop_map(String::from)], 1..8)
        .prop_map(|parts| parts.concat())
}

fn planned(calls: Vec<Value>) -> Todo {
    let mut todo = Todo::after(&[]);
    for call in calls {
        drop(todo.call(&call.to_string()));
    }
    todo.restart(Mode::Print);
    todo
}

/// A plan with sub-tasks and optional tasks, which is linked to no file.
fn nested() -> Todo {
    let mut todo = Todo::after(&[]);
    let editor = todo.ask("edit");
    todo.reply(editor, Some("- [ ] a\n  - [ ]* b\n    - [ ] c\n  - [ ] d\n## A\n- [ ]* a\n  - [ ] e\n"));
    todo.restart(Mode::Print);
    todo
}

fn assert_sound(plan: &Plan) {
    assert_well_formed(plan);
    let live: Vec<_> = plan.live_tasks().collect();
    // A file may repeat itself, and so may a flat list.
    let is_unique = |task: &&&Task| {
        plan.links().is_empty() && (task.parent.is_some() || !plan.phase(task.phase).name.is_empty())
    };
    let named: Vec<_> = live.iter().filter(is_unique).collect();
    assert_eq!(
        BTreeSet::from_iter(named.iter().map(|task| (task.phase, task.parent, task.list, &*task.subject)))
            .len(),
        named.len()
    );
}

/// The rules that even a file cannot break, checked the slow and obvious way, and the tables against them.
pub fn assert_well_formed(plan: &Plan) {
    let live: Vec<_> = plan.live_tasks().collect();
    assert_eq!(BTreeSet::from_iter(plan.phases().map(|phase| &*phase.name)).len(), plan.phases().count());
    assert!(plan.is_well_nested());

    let mut waiting: BTreeMap<_, _> = live.iter().map(|task| (task.id, &task.blocked_by)).collect();
    while let Some((&free, _)) =
        waiting.iter().find(|(_, ids)| ids.iter().all(|id| !waiting.contains_key(&id)))
    {
        waiting.remove(&free);
    }
    assert!(waiting.is_empty(), "a cycle");

    let with_parents = |task| [task].into_iter().chain(plan.ancestors(task));
    let is_work = |task| {
        let is_set_aside = with_parents(task).any(|task| task.optional && task.status == Status::Pending);
        task.status == Status::InProgress || (task.status.is_open() && !is_set_aside)
    };
    let open = live.iter().filter(|task| is_work(task)).count();
    assert_eq!(
        (plan.open_tasks().count(), plan.progress().open(), plan.overall().live()),
        (open, open, live.len())
    );
    assert!(!(plan.list().finished && open > 0));
    let holds = |task: &Task| {
        task.status == Status::Waiting
            || (task.status.is_open() && task.blocked_by.iter().any(|id| is_work(&plan[id])))
    };
    let ready = live.iter().copied().filter(|&task| {
        let has_open_subtask = live.iter().any(|other| plan.is_under(other, task.id) && is_work(other));
        task.status == Status::Pending && is_work(task) && !has_open_subtask && !with_parents(task).any(holds)
    });
    assert!(plan.listed(Standing::Ready, None).eq(ready));
    assert_eq!(plan.has_open_check(), live.iter().any(|task| task.status.is_open() && task.has_check()));
    for task in &live {
        assert!(!plan.named(&task.subject, Some(task.phase)).is_empty());
        assert!(task.blocked_by.iter().all(|id| plan.dependants(id).any(|found| found.id == task.id)));
        assert!(!task.checked || (task.status == Status::Completed && task.has_check()));
    }
}

/// What must survive a round trip, with ids as positions.
fn content(plan: &Plan) -> Value {
    let live: Vec<_> = plan.live_tasks().collect();
    let task = |task: &&Task| {
        let blockers =
            BTreeSet::from_iter(task.blocked_by.iter().filter_map(|id| live.iter().position(|t| t.id == id)));
        let texts = json!([
            task.subject,
            task.description,
            task.active_form,
            task.note,
            task.check_text(),
            task.metadata
        ]);
        json!([plan.phase(task.phase).name, plan.depth(task), task.optional, task.status, texts, blockers])
    };
    let phases = Vec::from_iter(plan.phases().filter(|phase| plan.is_shown(phase)).map(|phase| &phase.name));
    json!([phases, live.iter().map(task).collect::<Value>()])
}

/// A task file as people write them, line by line.
fn task_file() -> impl Strategy<Value = String> {
    let line = prop_oneof![
        6 => r"(|  |\t)(-|\*|1\.) \[[ x/?-]\]\*? [a-c]",
        2 => "(|  )- [a-c]",
        2 => "#{1,3} [A-C]",
        2 => "|Prose|  More|---|```\n- \\[ \\] code\n```",
    ];
    (vec(line, 1..14), "\n|\r\n", any::<bool>()).prop_map(|(lines, end, is_ended)| {
        (format!("- [ ] z\n{}{}", lines.join("\n"), if is_ended { "\n" } else { "" })).replace('\n', &end)
    })
}

/// The lines of a file, with what is in their boxes taken out.
fn without_marks(text: &str) -> Vec<String> {
    let unmarked = ["x", "/", "?", "-"]
        .iter()
        .fold(text.to_owned(), |text, mark| text.replace(&format!("[{mark}]"), "[ ]"));
    unmarked.replace("~~", "").lines().map(String::from).collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_rules_hold_and_every_prefix_restores(is_nested in any::<bool>(), steps in vec((call("[a-eA]"), weighted(0.3, prop_oneof![command(), "undo"])), 1..40)) {
        let mut todo = if is_nested { nested() } else { planned(Vec::new()) };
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
                let restored = restore_from(&todo.saved());
                prop_assert_eq!((&restored.plan, restored.flaws.len()), (todo.plan(), 0));
                prop_assert_eq!(restored.plan.history(), todo.plan().history());
                prop_assert!(todo.widget(24, false).len() <= 12);
                todo.ask(&line);
                todo.request();
            }
        }
    }

    #[test]
    fn reading_what_the_reader_made_gives_the_same_call(call in call(hostile_text())) {
        if let Ok(call) = read(&call.to_string()) {
            prop_assert_eq!(read(&json!(call).to_string()).ok(), Some(call));
        }
    }

    #[test]
    fn moves_agree_with_a_plain_array(calls in vec(vec((any::<Index>(), any::<Index>(), 0..4), 1..4), 1..30)) {
        let mut todo = Todo::after(&[&grid(3, 3)]);
        let mut phases: Vec<Vec<u64>> = vec![vec![1, 2, 3], vec![4, 5, 6], vec![7, 8, 9]];
        for moves in calls {
            let mut last_id = todo.plan().next_id() - 1;
            let mut call = json!({ "action": "transition", "transitions": [] });
            let mut moved = BTreeSet::new();
            for (task, anchor, kind) in moves {
                let (mut id, anchor) = (1 + task.index(last_id as usize) as u64, 1 + anchor.index(last_id as usize) as u64);
                if kind == 3 && moved.is_empty() {
                    last_id += 1;
                    id = last_id;
                    call = json!({ "action": "add", "tasks": [format!("New {id}")], "after": anchor, "transitions": [] });
                }
                if id == anchor || !moved.insert(id) {
                    continue;
                }
                let phase = phases.iter().position(|ids| ids.contains(&anchor)).unwrap();
                let stays = kind == 2 && phases[phase].contains(&id);
                if !stays {
                    phases.iter_mut().for_each(|ids| ids.retain(|&other| other != id));
                    let at = phases[phase].iter().position(|&other| other == anchor).unwrap();
                    let at = [at, at + 1, phases[phase].len(), at + 1][kind as usize];
                    phases[phase].insert(at, id);
                }
                let edit = match kind {
                    0 => json!({ "id": id, "before": anchor }),
                    // Whether a task is in its own phase is judged before anything has moved.
                    2 if stays => continue,
                    2 if moved.len() == 1 => json!({ "id": id, "phase": format!("P{}", phase + 1) }),
                    2 => json!({ "id": id, "after": phases[phase][phases[phase].len() - 2] }),
                    _ if id == last_id && call["action"] == "add" && moved.len() == 1 => continue,
                    _ => json!({ "id": id, "after": anchor }),
                };
                call["transitions"].as_array_mut().unwrap().push(edit);
            }
            drop(todo.call(&call.to_string()));
            for plan in [todo.plan(), &restore_from(&todo.saved()).plan] {
                let ids = |phase| Vec::from_iter(plan.tasks_in(phase).map(|task| task.id.get()));
                prop_assert_eq!(&Vec::from_iter(plan.phases().map(|phase| ids(phase.id))), &phases, "{}", call);
            }
        }
    }

    #[test]
    fn a_dependency_is_refused_exactly_when_it_closes_a_cycle(edges in vec((1..13u64, 1..13u64, any::<bool>()), 1..80)) {
        let mut todo = Todo::after(&[&grid(1, 12)]);
        let mut known: BTreeSet<(u64, u64)> = BTreeSet::new();
        for (task, blocker, removes) in edges {
            if removes && let Some((task, blocker)) = known.pop_first() {
                todo.ok(&json!({ "id": task, "removeBlockedBy": [blocker] }).to_string());
            }
            let mut reached = BTreeSet::from([blocker]);
            for _ in 0..12 {
                reached.extend(Vec::from_iter(known.iter().filter(|edge| reached.contains(&edge.0)).map(|edge| edge.1)));
            }
            let is_taken = todo.call(&json!({ "id": task, "addBlockedBy": [blocker] }).to_string()).is_ok();
            prop_assert_eq!(is_taken, !reached.contains(&task));
            known.extend(is_taken.then_some((task, blocker)));
        }
    }

    #[test]
    fn undo_walks_back_through_the_persons_edits(calls in vec(call("[a-e]"), 1..12), commands in vec(command(), 1..10)) {
        let mut todo = planned(calls);
        // To repeat a status that the model gave only makes it the person's word, and that is no edit.
        let unsigned = |task: &Task| Task { closed_by: Author::Person, waiting_by: Author::Person, ..task.clone() };
        let state = |plan: &Plan| (Vec::from_iter(plan.live_tasks().map(unsigned)), plan.list());
        let mut earlier = Vec::new();
        for line in commands {
            let before = state(todo.plan());
            let saved = todo.saved().len();
            todo.ask(&line);
            let only_signs = ["cancel", "delete", "wait"].iter().any(|verb| line.starts_with(verb)) && state(todo.plan()) == before;
            if todo.saved().len() > saved && !only_signs {
                earlier.push(before);
            }
        }
        for before in earlier.into_iter().rev() {
            todo.command("undo");
            prop_assert_eq!(state(todo.plan()), before);
        }
    }

    #[test]
    fn a_fresh_export_reads_back_as_the_same_plan(calls in vec(call(hostile_text()), 1..15), file in r"(|\.kiro/)a\.md") {
        let mut todo = planned(calls);
        if todo.plan().overall().live() > 0 {
            todo.write(&file, "");
            todo.command(&format!("export {file}"));
            let (text, mut copy) = (todo.read(&file), planned(Vec::new()));
            copy.write(&file, &text);
            copy.command(&format!("import --checks {file}"));
            prop_assert_eq!(content(copy.plan()), content(todo.plan()), "{}", text);
            let answer = todo.command(&format!("import --no-checks {file}"));
            prop_assert!(answer.starts_with("No change") && !answer.contains("start of a list item"), "{}\n{}", answer, text);
        }
    }

    #[test]
    fn the_editor_changes_only_what_was_typed(calls in vec(call(hostile_text()), 1..15)) {
        let mut todo = planned(calls);
        todo.restart(Mode::Rpc);
        let before = todo.plan().clone();
        let answer = todo.ask("edit");
        let Answer::Editor { text, .. } = &answer else { panic!("{answer:?}") };
        let text = format!("{text}\n<!-- typed -->");
        prop_assert_eq!(todo.reply(answer, Some(&text)), Answer::Done, "{}", text);
        prop_assert_eq!(todo.plan(), &before, "{}", text);
    }

    #[test]
    fn importing_twice_is_importing_once(calls in vec(call("[a-cA-C]"), 0..6), first in task_file(), second in task_file()) {
        let mut todo = planned(calls);
        for text in [first, second] {
            todo.write("TODO.md", &text);
            todo.command("import");
            let (once, saved) = (todo.plan().clone(), todo.saved().len());
            prop_assert!(todo.command("import").starts_with("No change"), "{}", text);
            prop_assert_eq!((todo.plan(), todo.saved().len()), (&once, saved));
        }
    }

    #[test]
    fn an_update_changes_only_boxes_and_adds_lines(text in task_file(), commands in vec(command(), 0..8)) {
        let mut todo = planned(Vec::new());
        todo.write("TODO.md", &text);
        todo.command("import");
        for line in commands.iter().filter(|line| *line != "clear") {
            todo.ask(line);
        }
        if todo.plan().overall().live() > 0 {
            todo.command("export");
            let updated = todo.read("TODO.md");
            let mut lines = without_marks(&updated).into_iter();
            prop_assert!(without_marks(&text).iter().all(|old| lines.any(|line| line == *old)), "{}", updated);
            prop_assert!(!text.contains('\r') || !updated.replace("\r\n", "").contains('\n'));
            for line in ["import", "export"] {
                prop_assert!(todo.command(line).starts_with("No change"), "{}\n{}", line, updated);
            }
        }
    }

    #[test]
    fn an_export_puts_each_new_task_where_the_plan_has_it(
        text in task_file(),
        additions in vec((select(&["before", "after", "parent", "phase"][..]), 1..12), 1..6),
    ) {
        let mut todo = planned(Vec::new());
        todo.write("TODO.md", &text);
        todo.command("import");
        todo.request();
        for (number, (place, id)) in additions.into_iter().enumerate() {
            let target = if place == "phase" { json!(format!("P{id}")) } else { json!(id) };
            drop(todo.call(&json!({ "action": "create", "subject": format!("New {number}"), place: target }).to_string()));
        }
        let layout = |plan: &Plan| Vec::from_iter(plan.live_tasks().map(|task| (plan.depth(task), task.subject.clone())));
        let before = layout(todo.plan());
        todo.command("export");
        let (written, mut copy) = (todo.read("TODO.md"), planned(Vec::new()));
        copy.write("TODO.md", &written);
        copy.command("import");
        prop_assert_eq!(layout(copy.plan()), before, "{}", written);
    }
}
