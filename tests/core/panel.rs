use pi_todo_native::session::{Answer, Mode, PanelAction, PanelInput, Viewport};
use serde_json::json;

use crate::support::{Todo, assert_says, grid};
use crate::widget::nested;

fn opened(mut todo: Todo) -> Todo {
    todo.restart(Mode::Tui);
    assert_eq!(todo.ask(""), Answer::Panel);
    todo
}

/// Presses each of `keys`, and returns what the last one asks of Pi.
fn press(todo: &mut Todo, keys: &str) -> PanelAction {
    let actions =
        keys.split(' ').map(|key| todo.session.panel_input(PanelInput::Key { key: key.into() }, &todo.log));
    Vec::from_iter(actions).pop().unwrap()
}

fn enter(todo: &mut Todo, text: Option<&str>) -> PanelAction {
    todo.session.panel_input(PanelInput::Text { text: text.map(String::from) }, &todo.log)
}

fn search(todo: &mut Todo, text: &str) -> String {
    press(todo, "/");
    enter(todo, Some(text));
    screen(todo)
}

fn screen(todo: &mut Todo) -> String {
    todo.session.panel(
        Viewport { width: 80, height: Some(24), margin: 1, expanded: false },
        "enter",
        "escape",
    )
}

#[test]
fn search_finds_words_labels_ids_and_phases() {
    let mut todo = opened(nested());
    for (text, row) in [("screw t006", "→ ○ #6"), ("#8", "→ ○ #8"), ("beds", "→ ○ #3"), ("FRAME", "→ ○ #4")]
    {
        assert_says(&search(&mut todo, text), row);
    }
    let missed = search(&mut todo, "saw screw");
    assert_says(&missed, "No task matches \"saw screw\".");
    assert_says(&missed, "→ ○ #4");
}

#[test]
fn n_goes_round_the_matches() {
    let mut todo = opened(Todo::after(&[&grid(3, 3)]));
    assert_says(&search(&mut todo, ".2"), "Match 1 of 3");
    for (keys, row) in
        [("n", "#5"), ("n n", "#2"), ("N", "#8"), ("up n", "#8"), ("up N", "#5"), ("end n", "#2")]
    {
        press(&mut todo, keys);
        assert_says(&screen(&mut todo), &format!("→ ○ {row} "));
    }
}

#[test]
fn the_selection_follows_what_is_typed_and_returns_on_escape() {
    let mut todo = opened(nested());
    press(&mut todo, "down /");
    todo.session.panel_input(PanelInput::Typing { text: "fil".into() }, &todo.log);
    assert_says(&screen(&mut todo), "→ ○ #8");
    enter(&mut todo, None);
    assert_says(&screen(&mut todo), "→ ○ #2");
}

#[test]
fn a_task_moves_among_its_siblings_with_its_sub_tasks() {
    let mut todo = opened(nested());
    search(&mut todo, "T004");
    for (key, tree, message) in [
        ("J", "1, 2, 3, .7, .4, ..5, ..6, 8", "Moved"),
        ("J", "1, 2, 3, .7, .4, ..5, ..6, 8", "#4 is the last sub-task of #3. Press < to take it out."),
        (">", "1, 2, 3, .7, ..4, ...5, ...6, 8", "Moved"),
        (">", "1, 2, 3, .7, ..4, ...5, ...6, 8", "no task above it"),
        ("< shift+<", "1, 2, 3, .7, 4, .5, .6, 8", "Moved"),
        ("<", "1, 2, 3, .7, 4, .5, .6, 8", "#4 is not a sub-task."),
        ("K", "1, 2, 4, .5, .6, 3, .7, 8", "Moved"),
        ("K shift+k", "1, 4, .5, .6, 2, 3, .7, 8", "Moved"),
        ("J J", "1, 2, 4, .5, .6, 3, .7, 8", "Moved"),
    ] {
        press(&mut todo, key);
        assert_eq!(todo.tree(), tree, "{key}");
        assert_says(&screen(&mut todo), message);
    }
    assert_eq!(todo.task(6).phase, todo.task(3).phase);
}

#[test]
fn a_task_that_enters_a_phase_does_not_become_a_sub_task() {
    let mut todo = opened(nested());
    todo.command("move T002 under T001");
    search(&mut todo, "T003");
    press(&mut todo, "K");
    assert_eq!(todo.tree(), "1, .2, 3, .4, ..5, ..6, .7, 8");
    assert_eq!(todo.task(3).phase, todo.task(1).phase);
}

#[test]
fn the_run_keys_offer_words_that_mean_the_task_or_its_phase() {
    let names = ["Phase 1: Setup (Shared)", "One › Tests", "Two › Tests", "Add --force", "T001"];
    let phases = names.map(|name| json!({ "name": name, "tasks": ["Do it"] }));
    let mut todo = opened(Todo::after(&[&json!({ "phases": phases }).to_string()]));
    for words in ["Phase 1", "One › Tests", "Two › Tests", "#4", "T001"] {
        assert_eq!(press(&mut todo, "P"), PanelAction::Ask { text: words.into() });
        enter(&mut todo, None);
        press(&mut todo, "down");
    }
    let mut todo = opened(nested());
    assert_eq!(press(&mut todo, "R"), PanelAction::Ask { text: "T001".into() });
    assert_eq!(
        enter(&mut todo, Some("T001 --fresh")),
        PanelAction::Command { line: "run T001 --fresh".into() }
    );
}

#[test]
fn every_key_and_the_phase_show_at_80_by_24() {
    let mut todo = opened(Todo::after(&[&grid(2, 40)]));
    press(&mut todo, "end");
    let screen = screen(&mut todo);
    assert_eq!(screen.lines().nth(1), Some("   P2 0/40"));
    for hint in ["↑↓ select", "/ search", ">/< nest/unnest", "R run task", "P run phase"] {
        assert_says(&screen, hint);
    }
    assert!(screen.lines().count() <= 18);
}

#[test]
fn options_and_phases_complete() {
    let todo = nested();
    let values = |typed| Vec::from_iter(todo.session.complete(typed).into_iter().map(|found| found.value));
    assert_eq!(values("run Beds --max-c"), ["run Beds --max-cost"]);
    assert_eq!(values("import --c"), ["import --checks", "import --copy"]);
    let label = |typed| json!(todo.session.complete(typed))[0]["label"].clone();
    assert_eq!([label("imp"), label("ru")], ["import [FILE]", "run [PHASE|ID…|N]"]);
    assert_eq!(values("run be"), ["run Beds"]);
    assert_eq!([values("run Beds"), values("run "), values("run T004")].concat(), [""; 0]);
}
