use pi_todo_native::session::Answer;

use crate::import::imported;
use crate::support::{FLAT, GARDEN, Todo, assert_says};

fn text_of(answer: &Answer) -> String {
    let Answer::Editor { text, .. } = answer else { panic!("{answer:?}") };
    text.clone()
}

/// Opens the editor, lets the model make its calls meanwhile, and submits what `change` makes of the text.
fn edit(todo: &mut Todo, meanwhile: &[&str], change: impl Fn(&str) -> String) -> Answer {
    let answer = todo.ask("edit");
    for call in meanwhile {
        todo.ok(call);
    }
    let text = change(&text_of(&answer));
    todo.reply(answer, Some(&text))
}

#[test]
fn the_plan_is_shown_with_its_ids_and_fields() {
    let mut todo = Todo::after(&[
        GARDEN,
        r#"{"id":4,"subject":"Sow snake_case <seeds>","description":"Two rows","blockedBy":[1],"check":"make","note":"a\nb"}"#,
    ]);
    let expected = "## Plant\n\n- [ ] #4 Sow snake_case <seeds>\n  Two rows\n  - Blocked by: #1\n  - Note: \"a\\nb\"\n  - Check: `make`\n";
    assert!(text_of(&todo.ask("edit")).ends_with(expected));
}

#[test]
fn every_change_applies_as_one_edit_that_undo_takes_back() {
    let mut todo = Todo::after(&[GARDEN]);
    let before = todo.outline();
    let text = "## Sow\n- [/] #4 Sow peas\n  In two rows\n  - Blocked by: #3\n  - Check: `make`\n- Water\n\
                ## Prep\n- [x] #3 Check soil depth\n- [ ] Wash pots\n## Later\n";
    assert_eq!(edit(&mut todo, &[], |_| text.into()), Answer::Done);
    assert_eq!(
        todo.outline(),
        "Sow/Sow peas in_progress, Sow/Water, Prep/Check soil depth completed, Prep/Wash pots, Prep/Check soil pH deleted"
    );
    let task = todo.task(4);
    assert!(&*task.description == "In two rows" && !task.blocked_by.is_empty() && task.check_locked);
    assert_eq!(Vec::from_iter(todo.plan().phases().map(|phase| &*phase.name)), ["Sow", "Prep", "Later"]);
    assert_eq!(todo.restored().plan, *todo.plan());

    todo.command("undo");
    assert_eq!(todo.outline(), before + ", Plant/Water deleted");
    assert!(!todo.command("").contains("Later") && todo.restored().plan == *todo.plan());
}

#[test]
fn what_the_model_changed_meanwhile_stays() {
    let mut todo = Todo::after(&[FLAT]);
    let meanwhile = [r#"{"done":[1],"note":"Dug"}"#, r#"{"subject":"Rake"}"#, r#"{"id":3,"before":2}"#];
    edit(&mut todo, &meanwhile, |text| text.replace("Dig", "Dig deep").replace("[ ] #2", "[/] #2"));
    assert_eq!(todo.outline(), "Dig deep completed, Water, Plant in_progress, Rake");
    assert_eq!(&*todo.task(1).note, "Dug");
}

#[test]
fn text_that_cannot_be_applied_comes_back_with_the_reason() {
    for (from, to, says) in [
        ("#2 ", "#9 ", "There was no task #9"),
        ("#2 ", "#1 ", "#1 comes twice"),
        ("Check soil pH", "Wash pots", "There is already"),
        ("## Plant", "A stray thought\n\n## Plant", "\"A stray thought\": This is no task"),
        ("Sow seeds", "Sow seeds\n  - Blocked by: #4", "blocked by itself"),
        ("Sow seeds", "Sow seeds\n  - Blocked by: the rain", "takes ids"),
    ] {
        let mut todo = Todo::after(&[GARDEN]);
        let before = todo.plan().clone();
        let again = edit(&mut todo, &[], |text| text.replace(from, to));
        let Answer::Editor { title, text, .. } = &again else { panic!("{to}: {again:?}") };
        assert_says(title, says);
        assert!(text.contains(to) && *todo.plan() == before);

        let mended = text.replace(to, from).replace("#1 Wash", "#1 Scrub") + "- [ ] Rake\n";
        if !from.starts_with(['#', 'C']) {
            assert_eq!(todo.reply(again, Some(&mended)), Answer::Done);
            assert_says(&todo.outline(), "Plant/Rake");
        }
    }
}

#[test]
fn typing_survives_a_plan_that_was_replaced() {
    let mut todo = Todo::after(&[FLAT]);
    let again =
        edit(&mut todo, &[r#"{"action":"set","tasks":["Other"]}"#], |text| text.replace("Dig", "Dig deep"));
    assert_eq!(todo.outline(), "Other");
    let text = text_of(&again);
    todo.reply(again, Some(&text));
    assert_eq!(todo.outline(), "Other, Dig deep, Plant, Water");
}

#[test]
fn an_unknown_box_comes_back_and_deletes_nothing() {
    let mut todo = Todo::after(&[FLAT]);
    let again = edit(&mut todo, &[], |text| text.replace("[ ] #1", "[!] #1"));
    assert!(matches!(again, Answer::Editor { title, .. } if title.contains("Its box")));
    assert_eq!(todo.outline(), "Dig, Plant, Water");
}

#[test]
fn a_slip_beside_an_id_deletes_no_task() {
    let mut todo = Todo::after(&[FLAT]);
    assert_eq!(edit(&mut todo, &[], |text| text.replace("#2 Plant", "#2: Plant peas")), Answer::Done);
    for line in ["URGENT #2 Plant peas", "~~#2 Plant peas~~"] {
        let answer = edit(&mut todo, &[], |text| text.replace("#2 Plant peas", line));
        let Answer::Editor { title, .. } = answer else { panic!("{answer:?}") };
        assert_says(&title, "put #2 right after the box");
    }
    assert_eq!(todo.outline(), "Dig, Plant peas, Water");
}

#[test]
fn indentation_shows_the_nesting_and_changes_it() {
    let mut todo = Todo::after(&[FLAT, r#"{"subject":"Mark out","parent":1,"description":"With string"}"#]);
    let shown = "- [ ] #1 Dig\n  - [ ] #4 Mark out\n    With string\n- [ ] #2 Plant\n- [ ] #3 Water\n";
    assert!(text_of(&todo.ask("edit")).ends_with(shown));
    let typed = "- [ ] #4 Mark out\n  With string\n  - [ ] #1 Dig\n    - [ ]* Edge\n  - [ ] #3 Water\n- [ ] #2 Plant\n";
    assert_eq!(edit(&mut todo, &[], |_| typed.into()), Answer::Done);
    assert_eq!(todo.tree(), "4, .1, ..5, .3, 2");
    assert!(todo.task(5).optional && todo.restored().plan == *todo.plan());
    todo.command("undo");
    assert_eq!(todo.tree(), "1, .4, 2, 3");
}

#[test]
fn a_box_that_is_ticked_in_the_editor_is_ticked_in_the_followed_file() {
    let mut todo = imported("- [ ] a\n  - [ ] b\n- [ ] c\n");
    edit(&mut todo, &[], |text| text.replace("[ ] #2 b", "[x] #2 Renamed").replace("- [ ] #3 c\n", ""));
    assert_eq!(todo.read("TODO.md"), "- [ ] a\n  - [x] b\n- [ ] c\n");
    assert_eq!(todo.outline(), "a, Renamed completed, c deleted");
}

#[test]
fn a_task_keeps_its_fields_when_only_its_own_line_is_indented() {
    let mut todo =
        Todo::after(&[FLAT, r#"{"id":2,"note":"Peas","check":"make","description":"One\n\nTwo"}"#]);
    edit(&mut todo, &[], |text| text.replace("- [ ] #2", "  - [ ] #2"));
    let task = todo.task(2);
    assert_eq!((&*task.note, &*task.description, task.has_check()), ("Peas", "One\n\nTwo", true));
    assert_eq!((todo.tree().as_str(), todo.task(1).has_check()), ("1, .2, 3", false));
}
