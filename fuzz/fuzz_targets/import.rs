//! Any file imports or is refused. What was imported survives a fresh export, and can be written back in place.
#![no_main]

use std::iter::empty;

use pi_todo_native::api::apply;
use pi_todo_native::checklist::{Dialect, ImportReport, Imported, export, read, update};
use pi_todo_native::ledger::Ledger;
use pi_todo_native::plan::Author;
use pi_todo_native::text::Line;

fn file() -> Line {
    Line::new("TODO.md")
}

/// Whether it changed the plan. `None` if it was refused.
fn import(ledger: &mut Ledger, text: &str, dialect: Dialect) -> Option<bool> {
    let imported = Imported::new(read(text, dialect).ok()?, file()).ok()?;
    let checks = imported.new_checks(ledger.plan());
    let agreed = checks.iter().map(|check| &check.command).collect();
    let proposal =
        ledger.propose(Author::Person, |draft| imported.apply(&agreed, draft, &mut ImportReport::default()));
    Some(!proposal.ok()?.commit(|_| Ok(())).ok()?.is_empty())
}

fn check_fresh_export(ledger: &Ledger, dialect: Dialect) {
    let text = export(ledger.plan(), &file(), dialect).unwrap().text;
    let mut copy = Ledger::default();
    import(&mut copy, &text, dialect).expect(&text);
    let outline = |ledger: &Ledger| -> Vec<_> {
        let tasks = ledger.plan().live_tasks();
        tasks.map(|task| (task.subject.clone(), task.status, task.description.clone())).collect()
    };
    assert_eq!(outline(&copy), outline(ledger));
}

fn check_update_in_place(ledger: &mut Ledger, text: &str, dialect: Dialect) {
    let checklist = read(text, dialect).unwrap();
    assert_eq!(update(text, &checklist, &file(), ledger.plan(), empty()).unwrap().export.text, text);

    for call in [r#"{"done":[1]}"#, r#"{"id":2,"status":"cancelled"}"#, r#"{"subject":"New","after":1}"#] {
        let _ = apply(ledger, call);
    }
    // It may refuse, as where a new line would fall into a code block that is never closed.
    let Ok(updated) = update(text, &checklist, &file(), ledger.plan(), empty()) else { return };
    let written = updated.export.text;
    assert_eq!(read(&written, dialect).unwrap().items.len(), checklist.items.len() + updated.added);
    if checklist.has_boxes && dialect == Dialect::Common {
        let is_kept = |c: &char| !c.is_whitespace() && !"xX-/?~☐☑☒✓✔✅\u{fe0f}".contains(*c);
        let mut new = written.chars();
        assert!(text.chars().filter(is_kept).all(|old| new.any(|c| c == old)), "{written}");
    }
}

libfuzzer_sys::fuzz_target!(|input: &str| {
    let dialect = if input.len().is_multiple_of(4) { Dialect::Kiro } else { Dialect::Common };
    let mut ledger = Ledger::default();
    if import(&mut ledger, input, dialect).is_none() || ledger.plan().overall().live() == 0 {
        return;
    }
    assert_eq!(import(&mut ledger, input, dialect), Some(false));
    check_fresh_export(&ledger, dialect);
    check_update_in_place(&mut ledger, input, dialect);
});
