//! Each line is an entry, or another extension's `details`. Whatever opens can be drawn, changed and opened again.
#![no_main]

use pi_todo_native::journal::{Kind, Restored, previous_plan, restore};
use pi_todo_native::ledger::Ledger;
use pi_todo_native::request::read;
use pi_todo_native::view::{Look, Palette, widget};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let kind = |line: &str| if line.starts_with(r#"{"v""#) { Kind::Plan } else { Kind::Snapshot };
    let mut branch: Vec<_> = input.lines().map(|line| (kind(line), line.to_owned())).collect();
    let Restored { plan, journal, .. } = restore(&branch);
    previous_plan(&branch, plan.era);
    assert_eq!(plan.open_tasks().count(), plan.overall().all.open());
    widget::draw(
        &plan,
        Look { width: 30, margin: 1, palette: &Palette::default(), nerd_font: false },
        &Default::default(),
    );

    let (mut ledger, mut saved) = (Ledger { plan, journal }, Vec::new());
    for call in
        [r#"{"action":"view"}"#, r#"{"done":[1]}"#, r#"{"subject":"x","blockedBy":[2]}"#, r#"{"start":[2]}"#]
    {
        if let Ok(outcome) = ledger.run(read(call).unwrap().1, &mut saved) {
            outcome.text(&ledger.plan);
        }
    }
    branch.extend(saved.into_iter().map(|data| (Kind::Plan, data)));
    assert_eq!(restore(&branch).plan, ledger.plan);
});
