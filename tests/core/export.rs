use std::fs;

use pi_todo_native::session::{Answer, Mode};
use serde_json::json;

use crate::import::{copied, imported, sample};
use crate::support::{FLAT, GARDEN, Todo, assert_says};

#[test]
fn a_new_file_reads_as_a_checklist_and_its_items_are_those_tasks() {
    let mut todo = Todo::after(&[
        FLAT,
        r#"{"done":[1],"note":"Clay","transitions":[{"id":3,"blockedBy":[2],"description":"Daily"}]}"#,
    ]);
    assert_eq!(todo.command("export"), "Wrote 3 tasks to TODO.md.");
    let expected = "- [x] Dig <!-- todo {\"note\":\"Clay\"} -->\n- [ ] Plant <!-- todo {\"id\":2} -->\n\
                    - [ ] Water <!-- todo {\"blockedBy\":[2]} -->\n  ```\n  Daily\n  ```\n";
    assert_eq!(todo.read("TODO.md"), expected);
    todo.ok(r#"{"id":2,"subject":"Sow"}"#);
    assert_says(&todo.command("import --copy @\"TODO.md\""), "No change");
}

#[test]
fn finishing_one_task_changes_one_character_however_the_file_was_saved() {
    let utf16 =
        |text: &str, to_bytes: fn(u16) -> [u8; 2]| Vec::from_iter(text.encode_utf16().flat_map(to_bytes));
    for name in ["spec-kit.md", "kiro.md", "openspec.md", "fix-plan.md"] {
        let text = sample(&format!("task-files/{name}"));
        let windows = format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"));
        let saved = [
            text.into(),
            utf16(&windows, u16::to_le_bytes),
            utf16(&windows, u16::to_be_bytes),
            windows.into(),
        ];
        for (before, flag) in saved.iter().flat_map(|bytes| [(bytes, ""), (bytes, "--copy")]) {
            let mut todo = Todo::after(&[]);
            let path = todo.write(if name == "kiro.md" { ".kiro/tasks.md" } else { name }, before);
            todo.command(&format!("import {flag} {}", path.display()));
            let id = todo.plan().next_ready().unwrap().id;
            todo.command(&format!("done {id}"));
            if !flag.is_empty() {
                assert_eq!(fs::read(&path).unwrap(), *before);
                assert_says(&todo.command(&format!("export {}", path.display())), "1 task marked.");
            }
            let after = fs::read(&path).unwrap();
            let differences = Vec::from_iter(before.iter().zip(&after).filter(|(old, new)| old != new));
            assert_eq!((before.len(), differences), (after.len(), vec![(&b' ', &b'x')]));
        }
    }
}

#[test]
fn marks_are_set_in_the_files_own_dialect() {
    for (file, before, after) in [
        ("a.md", "- [ ] a\n* [ ]* b\n1. [ ] c", "- [ ] a\n* [ ]* ~~b~~\n1. [x] c"),
        ("a.md", "- [ ] a\n- [ ] b\n- [ ] c\n- [~] d\n", "- [~] a\n- [ ] ~~b~~\n- [x] c\n- [~] d\n"),
        (".kiro/a.md", "- [ ] a\n- [ ] b\n- [-] c\n", "- [-] a\n- [ ] ~~b~~\n- [x] c\n"),
        ("a.md", "☐ a\n☐ b\n☐ c\n", "☐ a\n☐ ~~b~~\n☑ c\n"),
        ("a.md", "- **✅ a**\n- b\n- c\n", "- **a**\n- ~~b~~\n- ✅ c\n"),
        ("a.md", "- a (done)\n- b\n- DONE c\n", "- a\n- ~~b~~\n- DONE c\n"),
        ("a.md", "- ✅ a\n- b\n- c\n", "- a\n- ~~b~~\n- ✅ c\n"),
    ] {
        let mut todo = Todo::after(&[]);
        todo.write(file, before);
        for line in [&format!("import {file}"), "start 1", "cancel 2", "done 3", &format!("export {file}")] {
            todo.command(line);
        }
        assert_eq!(todo.read(file), after);
        assert_says(&todo.command(&format!("import {file}")), "No change");
    }
}

#[test]
fn a_tick_is_cleared_only_for_a_task_that_was_reopened_here() {
    let mut todo = copied("- [x] a\n- [ ] b\n- [ ] c\n- [ ] d\n");
    for line in ["reopen 1", "cancel 3", "delete 4"] {
        todo.command(line);
    }
    todo.write("TODO.md", "- [x] a\n- [x] b\n- [x] c\n- [ ] d\n");
    for _ in 0..2 {
        assert_says(
            &todo.command("export"),
            "although deleted from the plan: #4. Not marked, because their lines have changed since the last import: #2.",
        );
        assert_eq!(todo.read("TODO.md"), "- [ ] a\n- [x] b\n- [x] c\n- [ ] d\n");
    }
    todo.command("import");
    assert_eq!(todo.outline(), "a, b completed, c completed, d deleted");
}

#[test]
fn this_jobs_missing_tasks_are_added_under_their_headings() {
    let mut todo = Todo::after(&[r#"{"subject":"Earlier job"}"#, r#"{"done":[1]}"#]);
    todo.write("other.md", "## A\n- [ ] From elsewhere");
    todo.write(
        "TODO.md",
        "# Title\r\n\r\n## A\r\n\r\n* [ ] a\r\n  * [ ] b\r\n* [ ] c\r\n\r\nProse.\r\n\r\n## B\r\n\r\nSoon.",
    );
    todo.command("import");
    todo.command("import other.md");
    todo.request();
    todo.ok(r#"{"subject":"<between>","after":3,"note":"n","check":"c"}"#);
    todo.ok(r#"{"action":"add","phases":[{"name":"C","tasks":["z"]},{"name":"A","tasks":["last"]},{"name":"B","tasks":["y"]}]}"#);
    todo.ok(r#"{"action":"add","tasks":["top"]}"#);
    assert_eq!(
        todo.command("export TODO.md"),
        "Updated TODO.md: 5 tasks added. Not added, because they belong to another file: #5."
    );
    let expected = "# Title\n\n- [ ] top\n\n## A\n\n* [ ] a\n  * [ ] b\n  * [ ] \\<between\\>\n* [ ] c\n* [ ] last\n\nProse.\n\n\
                    ## C\n\n- [ ] z\n\n## B\n\nSoon.\n\n- [ ] y\n";
    assert_eq!(todo.read("TODO.md"), expected.replace('\n', "\r\n"));
    assert_says(
        &(todo.command("import") + &todo.command("export")),
        "No change: TODO.md and the plan already agree.No change",
    );
}

#[test]
fn it_asks_only_about_a_file_that_is_no_checklist_or_has_other_tasks() {
    const PLAN: &str = "- [ ] Dig\n- [ ] Plant\n- [ ] Water\n";
    for (before, reply, after) in [
        ("mine", None, "mine".to_owned()),
        ("mine", Some("Replace"), PLAN.into()),
        ("mine", Some("Add"), format!("mine\n\n{PLAN}")),
        ("- [x] Mow\n", Some("Update"), format!("- [x] Mow\n{PLAN}")),
    ] {
        let mut todo = Todo::after(&[FLAT]);
        todo.write("TODO.md", before);
        let answer = todo.ask("export");
        assert_eq!(todo.reply(answer, reply), Answer::Done);
        assert_eq!(todo.read("TODO.md"), after);
    }

    let mut todo = Todo::after(&[FLAT]);
    todo.restart(Mode::Print);
    todo.write("TODO.md", "- a bullet of prose");
    assert_says(&todo.failure("export"), "is no checklist. There is no one to ask");
    todo.write("TODO.md", "- [x] Mow\n");
    assert_says(&todo.command("export"), "3 tasks added. The file has 1 task that the plan lacks.");
}

#[test]
fn nothing_is_written_that_import_would_refuse() {
    let mut todo = Todo::after(&[]);
    let tasks = vec![json!({ "subject": "x", "description": "y".repeat(20_000) }); 220];
    for _ in 0..2 {
        todo.ok(&json!({ "action": "add", "tasks": tasks }).to_string());
    }
    assert_says(&todo.failure("export"), "over the limit of 8 MiB");
    assert!(!todo.dir.path().join("TODO.md").exists());
}

#[cfg(unix)]
#[test]
fn a_file_keeps_its_mode_and_its_link_and_a_read_only_one_is_left() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let mut todo = Todo::after(&[GARDEN]);
    let real = todo.write("docs/real.md", "## Prep\n- [ ] Wash pots\n");
    symlink("docs/real.md", todo.dir.path().join("TODO.md")).unwrap();
    fs::set_permissions(&real, PermissionsExt::from_mode(0o440)).unwrap();
    assert_says(&todo.failure("export"), "read-only");
    fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    todo.command("export");
    assert!(todo.dir.path().join("TODO.md").is_symlink() && todo.read("docs/real.md").contains("Sow seeds"));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(fs::read_dir(real.parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn a_line_that_someone_took_out_is_named_and_not_put_back() {
    let mut todo = copied("- [x] Old\n- [ ] Dig\n- [ ] Rake\n");
    todo.write("TODO.md", "- [ ] Dig\n");
    assert_says(&todo.command("export"), "No longer in the file, and not put back: #1, #3.");
    assert_eq!(todo.read("TODO.md"), "- [ ] Dig\n");
}

#[test]
fn a_namesake_under_a_new_caption_is_not_the_one_that_gets_ticked() {
    let mut todo = imported("**Front**\n- [ ] Add tests\n- [ ] Ship\n");
    todo.command("done 1");
    let text = "**Back**\n- [ ] Add tests\n\n**Front**\n- [x] Add tests\n- [ ] Ship\n";
    todo.save(text);
    todo.command("export");
    assert_eq!(todo.read("TODO.md"), text);
    assert_eq!(&*todo.plan().next_ready().unwrap().subject, "Back: Add tests");
}

#[test]
fn a_task_that_the_model_made_anew_without_its_check_is_not_ticked() {
    let (mut todo, text) = (Todo::after(&[]), "- [ ] Dig\n  Check: `false`\n");
    todo.write("TODO.md", text);
    todo.command("import --checks");
    todo.command("clear");
    todo.request();
    todo.ok(r#"{"action":"set","tasks":["Dig"],"done":[1]}"#);
    for _ in 0..2 {
        assert_says(&todo.command("export"), "without the file's check: #1.");
        assert_eq!(todo.read("TODO.md"), text);
    }
}

#[test]
fn a_box_that_someone_has_cleared_is_not_ticked_again() {
    // The tick may have been the export's, or have been there already.
    for at_first_export in ["- [ ] a\n- [ ] b\n", "- [x] a\n- [ ] b\n"] {
        let mut todo = copied("- [ ] a\n- [ ] b\n");
        todo.command("done 1");
        todo.write("TODO.md", at_first_export);
        todo.command("export");
        todo.write("TODO.md", "- [ ] a\n- [ ] b\n");
        for _ in 0..2 {
            assert_says(&todo.command("export"), "No change");
        }
        todo.command("import");
        assert_eq!(todo.outline(), "a, b");
    }
}

#[test]
fn words_that_the_file_lacks_are_named() {
    for call in [r#"{"id":2,"subject":"Sow"}"#, r#"{"id":2,"description":"Deep"}"#] {
        let mut todo = Todo::after(&[FLAT, r#"{"id":2,"blockedBy":[1],"note":"Needs seed","check":"make"}"#]);
        todo.command("export");
        assert_eq!(todo.command("export"), "No change to TODO.md.");
        todo.ok(call);
        assert_says(
            &todo.command("export"),
            "Worded differently in the plan, and left as the file has them: #2.",
        );
    }
}

#[test]
fn a_new_phase_comes_after_the_last_and_before_the_closing_prose() {
    let mut todo = imported("## Story\n### Code\n- [ ] a\n\n## Notes\nProse.\n");
    todo.request();
    todo.ok(r#"{"subject":"b","phase":"Polish"}"#);
    todo.command("export");
    assert_says(&todo.read("TODO.md"), "- [ ] a\n\n### Polish\n\n- [ ] b\n\n## Notes");
}

/// Imports `before`, runs the commands, saves the file as `edited`, and gives what an export makes of that.
fn exported_after_edit(before: &str, commands: &[&str], edited: &str) -> String {
    let mut todo = copied(before);
    todo.restart(Mode::Print);
    for line in commands {
        match line.strip_prefix("save ") {
            Some(text) => drop(todo.write("TODO.md", text)),
            None => drop(todo.command(line)),
        }
    }
    todo.write("TODO.md", edited);
    todo.command("export");
    todo.read("TODO.md")
}

#[test]
fn a_tick_goes_to_its_own_line_however_the_file_was_edited() {
    // `[!]` stands for an empty box that the export is to tick.
    for (before, commands, edited) in [
        ("- [ ] 3.11 wheels\n- [ ] 3.12 wheels\n", &["done 1"][..], "- [ ] 3.12 wheels\n- [!] 3.11 wheels\n"),
        ("- [ ] 3.11 wheels\n- [ ] 3.12 wheels\n", &["done 1"], "- [ ] 3.12 wheels\n"),
        (
            "- [ ] T1 a\n- [ ] T2 Test\n- [ ] T3 b\n",
            &["done 2"],
            "- [ ] T1 a\n- [ ] T4 Test\n- [!] T2 Test\n- [ ] T3 b\n",
        ),
        (
            "- [ ] T1 a\n- [ ] T2 Test\n",
            &["done 2"],
            "- [ ] T1 b\n- [ ] T2 Test\n- [ ] T3 a\n- [ ] T4 Test\n",
        ),
        (
            "## 1.2 release\n- [ ] a\n- [ ] b\n",
            &["done 1"],
            "## 1.3 release\n- [ ] a\n- [ ] b\n## 1.2 release\n- [!] a\n- [ ] b\n",
        ),
        (
            "## API\n- [ ] a\n- [ ] Test\n",
            &["done 2"],
            "## DB\n- [ ] b\n- [ ] Test\n## HTTP\n- [ ] a\n- [!] Test\n",
        ),
        (
            "## API\n- [ ] a\n- [ ] Test\n",
            &["done 2", "save ## API\n- [ ] a\n", "import --copy"],
            "## API\n- [ ] a\n## Docs\n- [ ] Test\n",
        ),
        (
            "## API\n- [ ] a\n- [ ] Test\n",
            &["done 2", "save ## API\n- [ ] a\n", "import --copy"],
            "## API\n- [ ] a\n- [!] Test\n",
        ),
        (
            "- [x] a\n- [x] b\n- [ ] c\n- [ ] d\n",
            &["save - [ ] c\n- [ ] d\n", "import --copy", "done 3 4"],
            "- [!] c\n- [!] d\n- [ ] e\n",
        ),
        (
            "## API\n- [ ] a\n- [ ] Test\n## UI\n- [ ] b\n- [ ] Test\n",
            &["done 2"],
            "## API\n- [ ] a\n## UI\n- [ ] b\n- [ ] Test\n## Docs\n- [ ] c\n- [ ] Test\n",
        ),
        ("- [ ] Test\n- [ ] Fix A\n", &["done 1 2"], "- [!] Test\n- [ ] Fix B\n"),
        ("- [ ] a\n- [ ] b\n", &["done 1 2", "clear", "add c", "export"], "- [ ] a\n- [ ] b\n- [ ] c\n"),
    ] {
        let exported = exported_after_edit(before, commands, &edited.replace("[!]", "[ ]"));
        assert_eq!(exported, edited.replace("[!]", "[x]"), "{before}");
    }
}

#[test]
fn a_task_is_added_at_its_depth_and_after_its_neighbours_details() {
    for (before, call, after) in [
        (
            "- [ ] a\n  More.\n  - [ ] b\n- [ ] c\n",
            r#"{"subject":"N","after":1}"#,
            "- [ ] a\n  More.\n  - [ ] b\n- [ ] N\n- [ ] c\n",
        ),
        ("- [ ] a\n\t* [ ] b\n", r#"{"subject":"N","before":2}"#, "- [ ] a\n\t* [ ] N\n\t* [ ] b\n"),
        (
            "1. [ ] a\n   More.\n2. [ ] b",
            r#"{"subject":"N","parent":1}"#,
            "1. [ ] a\n   More.\n   - [ ] N\n2. [ ] b",
        ),
        (
            "- [ ] a\n\nMore.\n\n- [ ] b\n",
            r#"{"subject":"N","after":1}"#,
            "- [ ] a\n\nMore.\n\n- [ ] N\n\n- [ ] b\n",
        ),
        (
            "- [ ] 1. a\n- [ ] 1.1 b\n",
            r#"{"subject":"1.2 N","parent":1}"#,
            "- [ ] 1. a\n- [ ] 1.1 b\n- [ ] 1.2 N\n",
        ),
        (
            "- [ ] a",
            r#"{"subject":"[P] See [[Note]] #tag `Vec<T>`"}"#,
            "- [ ] a\n- [ ] [P] See [[Note]] #tag `Vec<T>`\n",
        ),
        (
            "- [ ] a\n",
            r#"{"action":"add","tasks":[{"subject":"N","subtasks":["O"]},"P"]}"#,
            "- [ ] a\n- [ ] N\n  - [ ] O\n- [ ] P\n",
        ),
    ] {
        let mut todo = Todo::after(&[]);
        todo.write("docs/tasks.md", before);
        todo.command("import docs/tasks.md");
        todo.request();
        todo.ok(call);
        assert_eq!(todo.read("docs/tasks.md"), before);
        let outline = (todo.outline(), todo.tree());
        todo.command("export");
        assert_eq!(todo.read("docs/tasks.md"), after);
        assert_says(&todo.command("import docs/tasks.md"), "No change");
        assert_eq!((todo.outline(), todo.tree()), outline);
    }
}

#[test]
fn what_the_model_set_aside_is_named_and_left_open() {
    let text = "- [ ] a\n- [ ] b\n- [ ] c\n- [?] d\n";
    let mut todo = imported(text);
    todo.request();
    todo.ok(r#"{"transitions":[{"id":1,"status":"cancelled","note":"No"},{"id":2,"status":"waiting","note":"Key"}]}"#);
    todo.command("wait 3");
    assert_says(&todo.command("export"), "cancelled them or set them waiting: #1, #2.");
    assert_eq!(todo.read("TODO.md"), text.replace("[ ] c", "[?] c"));
    assert_eq!(todo.tree(), "1 cancelled, 2 waiting, 3 waiting, 4 waiting");
}

#[test]
fn a_subject_that_says_done_is_added_as_open_to_a_list_with_no_boxes() {
    let mut todo = imported("- Dig\n");
    for line in ["add DONE column is sortable", "add Call it (done)", "export"] {
        todo.command(line);
    }
    assert_eq!(todo.command("export"), "No change to TODO.md.");
    assert_eq!(imported(&todo.read("TODO.md")).outline(), "Dig, DONE column is sortable, Call it (done)");
}
