//! A plan that follows its file.

use std::fs;
use std::sync::Barrier;

use pi_todo_native::plan::Author;
use pi_todo_native::session::{HostInfo, Mode};
use serde_json::{Value, json};

use crate::import::{copied, imported, sample};
use crate::support::{Todo, assert_says};

const OPEN: &str = "- [ ] Dig\n- [ ] Rake\n- [ ] Sow\n";
const DUG: &str = "- [x] Dig\n- [ ] Rake\n- [ ] Sow\n";
const CHECKED: &str = "- [ ] Dig\n  Check: `make`\n- [ ] Rake\n- [ ] Sow\n";

/// The model has been told of the plan, and the person of everything.
fn following(text: &str) -> Todo {
    let mut todo = Todo::after(&[]);
    todo.write("TODO.md", text);
    todo.command("import --checks");
    todo.request();
    todo
}

/// Goes back to the first `length` entries of the branch, as `/tree` does.
fn go_back(todo: &mut Todo, length: usize) {
    todo.log.entries.borrow_mut().truncate(length);
    let cwd = todo.dir.path().to_owned();
    todo.session.open(HostInfo { mode: Mode::Rpc, cwd, ..Default::default() }, &todo.log);
}

#[test]
fn a_tick_is_written_at_once_and_no_other_status_is() {
    let mut todo = following(OPEN);
    todo.ok(r#"{"done":[1],"start":[2],"transitions":[{"id":3,"status":"cancelled","note":"Too late"}]}"#);
    todo.ok(r#"{"subject":"Water"}"#);
    assert_eq!(todo.read("TODO.md"), DUG);
    todo.command("reopen 1");
    assert_eq!(todo.read("TODO.md"), OPEN);
    todo.command("undo");
    assert_eq!(todo.read("TODO.md"), DUG);
}

#[test]
fn a_box_of_any_length_is_ticked_and_cleared() {
    let mut todo = following("- [] a\n- [✅] b\n\n☐ c\n- [ ] d\n");
    for line in ["done 1", "reopen 2", "done 3", "done 4"] {
        todo.command(line);
    }
    assert_eq!(todo.read("TODO.md"), "- [x] a\n- [ ] b\n\n☑ c\n- [x] d\n");
}

#[test]
fn a_change_within_the_same_instant_is_seen() {
    let mut todo = following(OPEN);
    for _ in 0..50 {
        for (text, tree) in [(DUG, "1 completed, 2, 3"), (OPEN, "1, 2, 3")] {
            todo.save(text);
            assert_eq!(todo.tree(), tree);
        }
    }
}

#[test]
fn an_item_that_was_lightly_changed_keeps_all_that_its_task_had() {
    for after in [
        "- [ ] 2. Dig the bed",
        "- [ ] Dig the bed (a1b2c3d)",
        "- [ ] Dig the beds",
        "- [ ] Sow\n  - [ ] Dig the bed",
    ] {
        let mut todo = following("- [ ] Weed\n- [ ] Dig the bed\n");
        todo.ok(r#"{"id":2,"note":"Clay","check":"make","blockedBy":[1]}"#);
        todo.save(&format!("- [ ] Weed\n{after}"));
        let task = todo.task(2);
        assert!(after.ends_with(&*task.subject) && task.status.is_open(), "{after}");
        assert!(&*task.note == "Clay" && task.has_check() && !task.blocked_by.is_empty());
    }
}

#[test]
fn when_an_items_text_changes_its_box_decides() {
    let mut todo = following(OPEN);
    todo.command("cancel 1");
    todo.command("delete 2");
    todo.save("- [ ] Dig deep\n- [ ] Rake well\n- [ ] Sow\n");
    assert_eq!(todo.tree(), "1, 2, 3");
}

#[test]
fn an_item_that_comes_back_is_its_old_task() {
    let mut todo = following("## Beds\n- [x] Dig\n- [ ] Rake\n  - [ ] Edge\n");
    todo.ok(r#"{"id":2,"note":"Stony"}"#);
    let before = todo.read("TODO.md");
    todo.save("## Shed\n- [ ] Paint\n");
    assert_eq!(todo.tree(), "1 completed, 4");
    todo.save(&before);
    assert_eq!((todo.tree().as_str(), &*todo.task(2).note), ("1 completed, 2, .3", "Stony"));
}

#[test]
fn each_is_told_once_of_what_the_other_changed() {
    let mut todo = following(OPEN);
    todo.write("TODO.md", DUG);
    assert_says(&todo.request().unwrap(), "#1");
    assert_eq!((todo.request(), todo.told()), (None, Ok(String::new())));

    todo.model_writes("TODO.md", &DUG.replace("[ ] Rake", "[x] Rake"));
    assert_says(&todo.told().unwrap(), "TODO.md changed during a tool call");
    assert_eq!((todo.request(), todo.told()), (None, Ok(String::new())));
}

#[test]
fn a_file_that_is_out_of_step_changes_nothing_and_gets_its_ticks_once_it_is_mended() {
    for (broken, cause) in [
        (None, "no such file"),
        (Some(&b""[..]), "no tasks"),
        (Some(b"- Dig\n"), "no checkboxes"),
        (Some(b"- [ ] Dig\n\xff"), "not UTF-8"),
        (Some(b"<<<<<<< HEAD\n- [ ] Dig\n=======\n- [x] Dig\n>>>>>>> main\n"), "conflict marker"),
        (Some(b"- [ ] Dig\n```\n- [ ] Rake\n"), "never closed"),
        (Some(b"- [ ] Dig\n<!--\n- [ ] Rake\n"), "never closed"),
    ] {
        let mut todo = following(OPEN);
        let path = todo.write("TODO.md", broken.unwrap_or_default());
        if broken.is_none() {
            fs::remove_file(&path).unwrap();
        }
        todo.request();
        todo.ok(r#"{"done":[1]}"#);
        todo.request();
        assert_eq!(todo.told().unwrap().matches(cause).count(), 1, "{cause}");
        assert_says(&todo.failure("export"), cause);
        assert_eq!((todo.tree().as_str(), fs::read(&path).ok().as_deref()), ("1 completed, 2, 3", broken));

        todo.restart(Mode::Rpc);
        todo.save(OPEN);
        assert_eq!(todo.read("TODO.md"), DUG);
        assert_says(&todo.told().unwrap(), "in step again");
    }
}

#[test]
fn a_tick_that_cannot_be_written_is_told_once_and_stays_owed() {
    let mut todo = following(OPEN);
    let path = todo.dir.path().join("TODO.md");
    let writable = path.metadata().unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(&path, read_only).unwrap();
    todo.ok(r#"{"done":[1]}"#);
    todo.request();
    assert_eq!(todo.told().unwrap().matches("read-only").count(), 1);
    fs::set_permissions(&path, writable).unwrap();
    todo.request();
    assert_eq!(todo.read("TODO.md"), DUG);
}

#[test]
fn importing_a_file_that_was_moved_moves_the_link() {
    let mut todo = following(OPEN);
    fs::rename(todo.dir.path().join("TODO.md"), todo.dir.path().join("moved.md")).unwrap();
    todo.command("done 1");
    todo.write("other.md", "- [ ] Paint\n");
    assert_says(&todo.command("import other.md"), "1 task added");
    assert_says(&todo.command("import moved.md"), "It takes the place of TODO.md");
    assert_eq!((todo.read("moved.md").as_str(), todo.plan().overall().live()), (DUG, 4));
    assert!(todo.plan().followed().map(|link| &*link.file).eq(["other.md", "moved.md"]));
    assert_eq!(todo.restored().plan, *todo.plan());
}

#[test]
fn a_copy_a_list_with_no_boxes_and_an_export_are_not_followed() {
    let mut stopped = imported(OPEN);
    assert_says(&stopped.command("import --copy"), "no longer follows");
    let mut exported = Todo::after(&[r#"{"tasks":["Dig","Rake"]}"#]);
    exported.command("export");
    for mut todo in [copied(OPEN), stopped, imported("- Dig\n- Rake\n"), exported] {
        let (text, tasks) = (todo.read("TODO.md") + "- Water\n- [ ] Water\n", todo.plan().overall().live());
        todo.save(&text);
        todo.command("done 1");
        assert_eq!((todo.read("TODO.md"), todo.plan().overall().live()), (text, tasks));
    }
}

#[test]
fn the_models_tick_stands_unless_a_check_was_due() {
    let mut todo = following(CHECKED);
    let ticked = CHECKED.replace("[ ] Rake", "[x] Rake");
    todo.model_writes("TODO.md", &ticked.replace("[ ] Dig", "[x] Dig"));
    assert_eq!((todo.tree().as_str(), todo.read("TODO.md")), ("1, 2 completed, 3", ticked));
    assert_says(&todo.told().unwrap(), "The tick was cleared");

    todo.save(&CHECKED.replace("[ ]", "[x]"));
    assert_eq!(todo.tree(), "1 completed, 2 completed, 3 completed");
    assert!(todo.ran.is_empty() && !todo.task(1).checked);
}

#[test]
fn the_models_last_tick_is_cleared_while_the_checks_are_due_again() {
    let mut todo = following(CHECKED);
    todo.ok(r#"{"done":[1,2]}"#);
    let before = todo.read("TODO.md");
    todo.model_writes("TODO.md", &before.replace("[ ]", "[x]"));
    assert_eq!(todo.read("TODO.md"), before);
}

#[test]
fn the_lists_check_clears_the_models_tick_but_not_an_item_that_arrives_ticked() {
    let mut todo = following(OPEN);
    todo.command("check all make");
    todo.model_writes("TODO.md", &format!("{DUG}- [x] Water\n"));
    assert_eq!(todo.read("TODO.md"), format!("{OPEN}- [x] Water\n"));
}

#[test]
fn a_tick_outside_the_run_is_never_cleared() {
    let mut todo = following(CHECKED);
    todo.ask("run #2");
    let ticked = CHECKED.replace("[ ] Dig", "[x] Dig");
    todo.model_writes("TODO.md", &ticked);
    assert_eq!((todo.tree().as_str(), todo.read("TODO.md")), ("1 completed, 2, 3", ticked));
}

#[test]
fn only_the_person_can_take_their_check_out_of_the_file() {
    for first in [CHECKED.to_owned(), CHECKED.replace("make", "true")] {
        let mut todo = following(CHECKED);
        todo.model_writes("TODO.md", &first);
        todo.model_writes("TODO.md", OPEN);
        assert_says(&todo.told().unwrap(), "took your check of #1");
        assert_eq!((&*todo.task(1).check.text(), todo.read("TODO.md").as_str()), ("make", OPEN));

        let mut todo = following(CHECKED);
        todo.save(&first);
        todo.save(OPEN);
        assert!(!todo.task(1).has_check() && !todo.task(1).awaits_yes());
    }
}

#[test]
fn what_the_model_removes_or_strikes_out_is_dropped_by_it() {
    let mut todo = following(OPEN);
    todo.model_writes("TODO.md", "- [ ] ~~Rake~~\n- [ ] Sow\n");
    assert_eq!(todo.outline(), "Dig deleted, Rake cancelled, Sow");
    assert_eq!([todo.task(1).closed_by, todo.task(2).closed_by], [Author::Model; 2]);
}

#[test]
fn a_check_that_appears_later_awaits_a_yes_or_a_no() {
    for (reply, ran) in [(Some("yes"), &["make"][..]), (None, &[])] {
        let mut todo = following(OPEN);
        todo.save(CHECKED);
        assert_says(&todo.told().unwrap(), "type /todos import TODO.md");
        todo.request();
        todo.refused(r#"{"done":[1]}"#);
        todo.model_writes("TODO.md", &CHECKED.replace("[ ] Dig", "[x] Dig"));
        assert!(todo.read("TODO.md") == CHECKED && todo.ran.is_empty());

        let question = todo.ask("import");
        todo.reply(question, reply);
        todo.restart(Mode::Rpc);
        todo.request();
        todo.ok(r#"{"done":[1]}"#);
        assert_eq!(todo.ran, ran);
    }
}

#[test]
fn two_sessions_that_tick_one_file_lose_no_tick() {
    let text = String::from_iter((1..=40).map(|number| format!("- [ ] Bed {number}\n")));
    let folder = Todo::after(&[]);
    let (path, start) = (folder.write("TODO.md", &text), Barrier::new(2));
    let tick_every_other = |first: usize| {
        let mut todo = Todo::after(&[]);
        todo.command(&format!("import {}", path.display()));
        start.wait();
        for id in (first..=40).step_by(2) {
            todo.command(&format!("done {id}"));
        }
    };
    std::thread::scope(|scope| {
        scope.spawn(|| tick_every_other(1));
        scope.spawn(|| tick_every_other(2));
    });
    assert_eq!(folder.read("TODO.md"), text.replace("[ ]", "[x]"));
}

#[test]
fn going_back_to_any_entry_of_the_session_unticks_nothing() {
    for length in 1..9 {
        let mut todo = following(OPEN);
        for line in ["done 1", "reopen 1", "done 1"] {
            todo.command(line);
        }
        go_back(&mut todo, length);
        todo.restart(Mode::Print);
        assert_eq!((todo.read("TODO.md").as_str(), todo.tree().as_str()), (DUG, "1 completed, 2, 3"));
    }
}

#[test]
fn going_back_to_finished_work_does_not_tick_a_box_that_was_cleared() {
    let mut todo = following(OPEN);
    todo.command("done 1");
    let length = todo.log.entries.borrow().len();
    todo.save(OPEN);
    go_back(&mut todo, length);
    assert_eq!((todo.read("TODO.md").as_str(), todo.tree().as_str()), (OPEN, "1, 2, 3"));
}

#[test]
fn a_branch_that_does_not_follow_the_file_forgets_its_trouble() {
    let mut todo = Todo::after(&[r#"{"tasks":["Mow"]}"#]);
    let length = todo.log.entries.borrow().len();
    todo.write("TODO.md", OPEN);
    todo.command("import");
    todo.save("");
    go_back(&mut todo, length);
    assert_says(&todo.command("export"), "Wrote 1 task");
}

#[test]
fn the_link_ends_with_the_plan_and_comes_back_with_it() {
    for bring_back in ["undo", "restore"] {
        let mut todo = following(OPEN);
        todo.command("done 1");
        todo.command("clear");
        assert_eq!(todo.read("TODO.md"), DUG);
        todo.save("- [ ] Dig\n- [x] Rake\n");
        assert_eq!(todo.tree(), "");
        todo.command(bring_back);
        assert_eq!(todo.tree(), "1, 2 completed");
        todo.command("done 1");
        assert_eq!(todo.read("TODO.md"), "- [x] Dig\n- [x] Rake\n");
    }
}

#[test]
fn undo_passes_over_a_sync_and_ends_the_link_with_the_import() {
    let mut todo = following(OPEN);
    todo.command("done 1");
    todo.save(&format!("{DUG}- [x] Water\n"));
    todo.command("undo");
    let text = format!("{OPEN}- [x] Water\n");
    assert_eq!((todo.tree().as_str(), &todo.read("TODO.md")), ("1, 2, 3, 4 completed", &text));
    todo.command("undo");
    assert_eq!((todo.tree().as_str(), todo.plan().links().len(), todo.read("TODO.md")), ("", 0, text));
    assert_says(&todo.command("import"), "4 tasks added");
}

#[test]
fn the_session_grows_with_the_changes_and_not_with_the_file() {
    let mut text = String::from_iter((1..=1_000).map(|number| format!("- [ ] Bed {number}.\n")));
    let mut todo = following(&text);
    for number in 1..=20 {
        todo.command(&format!("done {number}"));
        text = todo.read("TODO.md").replace(&format!("Bed {number}."), &format!("Bed {number}. (a1b2c3d)"));
        todo.save(&text);
    }
    let bytes: usize = todo.saved()[1..].iter().map(String::len).sum();
    assert!(bytes < 20 * 500, "{bytes} bytes");
}

#[test]
fn a_session_of_format_2_writes_no_file_until_the_person_imports_or_exports() {
    let text = sample("sessions/format-2-files.md");
    for line in ["import --checks tasks.md", "export tasks.md"] {
        let entries = sample("sessions/format-2-files.jsonl");
        let mut todo =
            Todo::opening(entries.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect());
        todo.write("tasks.md", &text);
        todo.restart(Mode::Print);
        todo.request();
        todo.ok(&json!({ "done": [10] }).to_string());
        assert_eq!(todo.read("tasks.md"), text);

        todo.command(line);
        let ticked = text.replacen("[ ] Write tests", "[x] Write tests", 1).replace("[ ] 6.", "[x] 6.");
        assert_eq!(todo.read("tasks.md"), ticked, "{line}");
        todo.command("import --checks tasks.md");
        assert_eq!(
            todo.tree(),
            "1 completed, 2 completed, 4, .5 completed, .6 completed, 7, .8, .9, 10 completed, 11 waiting, 12"
        );
        assert!(todo.task(5).check_locked && todo.task(5).checked && !todo.task(5).note.is_empty());
        assert_eq!(todo.restored().plan, *todo.plan());
    }
}

#[test]
fn a_check_goes_to_the_task_that_it_is_indented_under_however_it_is_emphasised() {
    for name in ["Check:", "**Check:**", "*Check:*", "**Check**:"] {
        let todo = following(&format!("- [ ] Beds\n  - [ ] Dig\n    {name} `inner`\n  {name} `outer`\n"));
        assert_eq!([1, 2].map(|id| todo.task(id).check.text().to_string()), ["outer", "inner"], "{name}");

        for text in ["- [ ] Dig\n\n{} `make`\n", "- [ ] Beds\n  - [ ] Dig\n  {} `make`\n  - [ ] Rake\n"] {
            let mut todo = Todo::after(&[]);
            todo.write("TODO.md", text.replace("{}", name));
            assert_says(
                &todo.failure("import --checks"),
                "line 3: This \"Check:\" line is not clearly under",
            );
        }
    }
}

#[test]
fn an_item_that_is_struck_out_only_in_part_is_open() {
    let text = "- [ ] ~~Redis~~ Postgres, not ~~SQS~~\n- [ ] ~~T1~~ ~~Dig~~\n- [ ] ~~Mow~~ **Not needed**\n";
    assert_eq!(following(text).tree(), "1, 2 cancelled, 3 cancelled");
}

#[test]
fn namesakes_are_told_apart_by_their_details() {
    let (api, web) = ("- [ ] Lint\n  in api\n", "- [ ] Lint\n  in web\n");
    for (before, after, tree) in [
        (api.to_owned(), [web, api].concat(), "2, 1"),
        ([api, web].concat(), web.to_owned(), "2"),
        ([api, web].concat(), [web, api].concat(), "2, 1"),
    ] {
        let mut todo = following(&before);
        todo.save(&after);
        assert_eq!(todo.tree(), tree, "{after}");
    }
}

#[test]
fn a_guess_among_namesakes_skips_no_item() {
    let mut todo = following("- API\n  - [ ] Test\n- Web\n  - [ ] Test\n");
    todo.command("cancel 1");
    todo.save("- Web\n  - [ ] Test\n");
    assert_eq!(todo.outline(), "Test, Test deleted");

    let mut todo = following("**API**\n\n- [ ] Test\n\n**Web**\n\n- [ ] Test\n");
    todo.save("**Web**\n\n- [ ] Test\n");
    assert_eq!(todo.tree(), "3");
}

#[test]
fn a_light_rewording_may_come_with_a_remark_or_a_move() {
    let before = "## Open\n- [ ] T1 Fix the crash on empty input\n- [ ] Mow\n## Done\n- [x] Dig\n";
    for (after, tree) in [
        (
            before.replace(
                "[ ] T1 Fix the crash on empty input",
                "[x] Fixed the crash on empty input (a1b2c3d, a guard in parse())",
            ),
            "1 completed, 2, 3 completed",
        ),
        (
            "## Open\n- [ ] Mow\n## Done\n- [x] Dig\n- [x] Fixed the crash on empty input\n".into(),
            "2, 3 completed, 1 completed",
        ),
        (
            before.replace("Fix the crash on empty input", "Drop the cache on every start"),
            "4, 2, 3 completed",
        ),
    ] {
        let mut todo = following(before);
        todo.save(&after);
        assert_eq!(todo.tree(), tree, "{after}");
    }
}

#[test]
fn the_person_is_told_once_of_a_box_that_an_edit_has_hidden_in_code() {
    let mut todo = following(OPEN);
    let text = "- [ ] Dig\n\n```sh\nmake\n\n- [ ] Rake\n\n```sh\nmake test\n```\n";
    todo.save(text);
    assert_says(&todo.told().unwrap(), "TODO.md: line 6, where a box is inside a code block");
    todo.save(&format!("{text}- [ ] Sow\n"));
    assert_eq!(todo.told(), Ok(String::new()));
}

#[test]
fn undoing_the_completion_of_a_cancelled_task_unticks_it() {
    let mut todo = following(OPEN);
    for line in ["cancel 1", "done 1", "undo"] {
        todo.command(line);
    }
    assert_eq!(todo.read("TODO.md"), OPEN);
}

#[test]
fn an_edit_of_one_file_takes_away_nothing_that_came_from_elsewhere() {
    let mut todo = following(CHECKED);
    todo.command("check 1 echo mine");
    todo.save(OPEN);
    assert_eq!(&*todo.task(1).check.text(), "echo mine");

    let mut todo = following(OPEN);
    todo.command("export copy.md");
    todo.command("import copy.md");
    todo.write("copy.md", "- [ ] Dig\n");
    todo.request();
    assert_eq!(todo.tree(), "1, 2, 3");
}

#[test]
fn export_keeps_tags_as_typed_beside_what_it_escapes_and_stays_in_a_callout() {
    let mut todo = following("> [!todo]\n> - [ ] Dig\n");
    todo.command("add T3 [P] [[Note]] Return Result<T> #tag");
    todo.command("export");
    assert_eq!(
        todo.read("TODO.md"),
        "> [!todo]\n> - [ ] Dig\n> - [ ] T3 [P] [[Note]] Return Result\\<T\\> #tag\n"
    );
}

#[test]
fn a_similar_item_elsewhere_is_other_work() {
    let mut todo = following("## A\n- [ ] Migrate the billing service\n- [ ] Mow\n## B\n- [ ] Dig\n");
    todo.save("## A\n- [ ] Mow\n## B\n- [ ] Dig\n- [ ] Migrate the mailing service\n");
    assert_eq!(todo.tree(), "2, 3, 4");
}
