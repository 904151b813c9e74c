//! Each line is an entry, or another extension's `details`. Whatever opens can be drawn, changed and opened again.
#![no_main]

use pi_todo_native::api::apply;
use pi_todo_native::journal::{Stored, earlier_plans, restore};
use pi_todo_native::ledger::Ledger;
use pi_todo_native::view::{Canvas, Palette, widget};

const CALLS: [&str; 5] = [
    r#"{"action":"view"}"#,
    r#"{"done":[1]}"#,
    r#"{"subject":"x","blockedBy":[2]}"#,
    r#"{"id":2,"before":1}"#,
    r#"{"start":[2]}"#,
];

fn stored(line: &str) -> Stored {
    if line.starts_with(r#"{"v""#) { Stored::Entry(line.into()) } else { Stored::Snapshot(line.into()) }
}

libfuzzer_sys::fuzz_target!(|input: &str| {
    let mut branch: Vec<Stored> = input.lines().map(stored).collect();
    let mut ledger = Ledger::from(restore(branch.iter().rev().cloned()));
    let plan = ledger.plan();
    earlier_plans(branch.iter().rev().cloned(), plan.era()).for_each(drop);
    assert_eq!(plan.open_tasks().count(), plan.overall().open());
    widget::draw(plan, Canvas { width: 30, ..Canvas::unbounded(&Palette::default()) }, &Default::default());

    for call in CALLS {
        let entry = apply(&mut ledger, call).ok().and_then(|applied| applied.entry);
        branch.extend(entry.map(|entry| Stored::Entry(entry.data.get().to_owned())));
    }
    assert_eq!(&restore(branch.into_iter().rev()).plan, ledger.plan());
});
