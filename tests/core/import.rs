use pi_todo_native::session::{Answer, Mode};
use serde_json::Value;

use crate::support::{GARDEN, Todo, assert_says};

pub fn imported(text: &str) -> Todo {
    let mut todo = Todo::after(&[]);
    todo.write("TODO.md", text);
    todo.command("import");
    todo
}

/// The tasks know their items, but the plan does not follow the file.
pub fn copied(text: &str) -> Todo {
    let mut todo = Todo::after(&[]);
    todo.write("TODO.md", text);
    todo.command("import --copy");
    todo
}

pub fn sample(name: &str) -> String {
    let path = format!("{}/__test__/fixtures/{name}", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

#[test]
fn the_sample_checklists() {
    for case in serde_json::from_str::<Vec<Value>>(&sample("checklists.json")).unwrap() {
        let (mut todo, file) = (Todo::after(&[]), case["file"].as_str().unwrap_or("TODO.md"));
        todo.write(file, case["text"].as_str().unwrap());
        let answer = todo.command(&format!("import {file}"));
        let tasks = Vec::from_iter(
            todo.plan().tasks().map(|task| format!("{} / {}", task.subject, task.status.name())),
        );
        match case["count"].as_u64() {
            Some(count) if tasks.len() as u64 != count => {
                assert_says(&answer, &format!("line {}", case["orNames"]))
            }
            Some(_) => {}
            None => assert_eq!(Value::from(tasks), case["tasks"]),
        }
        for (id, text) in case["described"].as_object().into_iter().flatten() {
            assert_says(&todo.task(id.parse().unwrap()).description, text.as_str().unwrap());
        }
    }
}

#[test]
fn the_sample_edits() {
    for case in serde_json::from_str::<Vec<Value>>(&sample("edits.json")).unwrap() {
        let mut todo = imported(case["before"].as_str().unwrap());
        todo.save(case["after"].as_str().unwrap());
        let tasks = todo.plan().live_tasks();
        let tasks = tasks.map(|task| format!("{} {} / {}", task.id, task.subject, task.status.name()));
        assert_eq!(Value::from_iter(tasks), case["tasks"], "{}", case["name"]);
        assert_eq!(todo.read("TODO.md"), case["after"]);
    }
}

#[test]
fn task_files_in_the_styles_of_other_tools() {
    for (name, saved_as, answer, phases) in [
        ("spec-kit.md", "specs/001/tasks.md", "11 tasks added (7 pending, 4 completed).", 4),
        ("kiro.md", ".kiro/specs/cart/tasks.md", "9 tasks added (4 pending, 1 in progress, 4 completed).", 1),
        ("openspec.md", "openspec/changes/a/tasks.md", "7 tasks added (4 pending, 3 completed).", 3),
        ("fix-plan.md", "fix_plan.md", "7 tasks added (4 pending, 2 completed, 1 cancelled).", 3),
    ] {
        let mut todo = Todo::after(&[]);
        todo.write(saved_as, sample(&format!("task-files/{name}")));
        assert_says(&todo.command(&format!("import {saved_as}")), answer);
        assert_eq!(todo.plan().phases().count(), phases, "{name}");
        assert!(todo.command(&format!("import ./{saved_as}")).starts_with("No change"));
    }
}

#[test]
fn checklists_as_people_write_them() {
    for (text, outline) in [
        ("- [ ] a\n* [x] b\n+ [X] c\n\n1. prose\n2) [ ] e", "a, b completed, c completed, e"),
        (
            "# Title\nProse.\n- z\n## One\n- a\n  - ✅ b\n\nTwo\n---\n- c\n## Notes\nMore.",
            "z, One/a, One/b completed, Two/c",
        ),
        ("---\ntags:\n  - no\n---\n- a\n\n```\n- [ ] no\n```\n\n---\n- b\n\n---\n", "a, b"),
        (
            "\u{feff}## A\r\n- [x] a\r\n  see a.rs\r\n- [ ]\r\n- [ ] b\r- [x]c",
            "A/a completed, A/b, A/c completed",
        ),
        (
            "- [ ] **Fix** `a*b` in Vec<T> &amp; __init__.py, src/*.rs, lib/*.rs",
            "Fix `a*b` in Vec<T> & __init__.py, src/*.rs, lib/*.rs",
        ),
        (
            "- [x](http://x) and <http://y> <!-- hidden -->\n- \\[x] b\n- [WIP] c",
            "x (http://x) and http://y, [x] b, [WIP] c",
        ),
        ("## A\n- [ ] API\n  - [ ] Test\n- [>] UI\n\t- [ ] Test", "A/API, A/Test, A/UI in_progress, A/Test"),
        ("## Front\n### Tests\n- a\n## Back\n### Tests\n- a", "Front › Tests/a, Back › Tests/a"),
        ("- [x] a\n\n[x]: http://x\n\n<!--\n- [ ] no\n-->", "a completed"),
        ("☐ a\n☑ b\n-[ ] c\n• [x] d\n\n    - [ ] e\n\n> - [ ] f", "a, b completed, c, d completed, e, f"),
        (
            "- [ ] ~~a~~ (not needed)\n- [x] b ✅ 2026-05-01\n- ✅ prose\n- [ ] ~~old~~ new",
            "a (not needed) cancelled, b ✅ 2026-05-01 completed, ~~old~~ new",
        ),
        (
            "- [DONE] a\n- DONE b\n- c (done)\n- **✅ d** e\n- **f ✓**\n- Done is a status\n- **g**",
            "a completed, b completed, c completed, d e completed, f completed, Done is a status, g",
        ),
        ("- [ ] DONE is shown in green\n- [ ] **Show ✓** here", "DONE is shown in green, Show ✓ here"),
        ("- [ ] Show a ✅\n- [!] b\n- [~] c", "Show a ✅, b, c in_progress"),
        ("## Job\n### Phase 3\n#### Tests\n- a\n### Phase 4\n- b", "Phase 3 › Tests/a, Phase 4/b"),
        ("##\u{a0}A\n-\u{a0}[ ]\u{a0}a\n", "A/a"),
        ("# One\n- [ ] a\n# Two\n<details>\n- [ ] b\n</details>", "One/a, Two/b"),
    ] {
        assert_eq!(imported(text).outline(), outline);
    }
}

#[test]
fn what_stands_under_a_task_is_its_description() {
    let todo = imported(
        "- [ ] a\n  First.\n  - two\n    - [ ] b\n      Of b.\n  - three\n\n  ```\n  - [ ] code\n  ```\n- prose",
    );
    assert_eq!(&*todo.task(1).description, "First.\n- two\n- three\n\n```\n- [ ] code\n```");
    assert_eq!(&*todo.task(2).description, "Of b.");
}

#[test]
fn a_line_that_looks_like_a_task_and_is_not_imported_is_named() {
    for line in [
        "| Dig | [x] |",
        "### [ ] Dig",
        "- [DONE] Dig",
        "- \\[ \\] Dig",
        "- **[x]** Dig",
        "```\n- [ ] Dig\n```",
    ] {
        let mut todo = Todo::after(&[]);
        let text = format!("- [ ] a\n\n{line}");
        todo.write("TODO.md", &text);
        let number = text.lines().position(|line| line.contains("Dig")).unwrap() + 1;
        assert_says(&todo.command("import"), &format!("Not imported: line {number},"));
    }
}

#[test]
fn a_file_that_cannot_be_imported_names_its_line() {
    let deep = String::from_iter((0..9).map(|depth| format!("{}- [ ] a\n", "  ".repeat(depth))));
    let metadata = format!("- a <!-- todo {{\"metadata\":{{\"k\":\"{}\"}}}} -->", "x".repeat(20_000));
    let many = "- a\n".repeat(10_001);
    for (text, says) in [
        (&b"- a\n- caf\xe9"[..], "line 2 is not UTF-8"),
        (b"- a\n- b <!-- todo {\"id\":1,\"blockedBy\":[1]} -->", "line 2:"),
        (b"- a <!-- todo {\"checked\":true} -->", "line 1: The todo comment"),
        (deep.as_bytes(), "line 9: Tasks can be nested at most 8"),
        (b"- [ ] a\n<<<<<<< HEAD\n- [ ] b", "line 2: This is a conflict marker"),
        (b"- [ ] a\n\n```\n- [ ] b", "line 3: A code fence or a comment is never closed"),
        (b"- [ ] a\n\n<!--\n- [ ] b", "line 3: A code fence or a comment is never closed"),
        (b"- [ ] a\n  Check: run `make` or `just`", "line 2: The command"),
        (b"- [ ] a\n  Check: `make | tail`", "line 2:"),
        (metadata.as_bytes(), "line 1: The metadata is over the limit of 20,000"),
        (many.as_bytes(), "line 10001: A plan holds at most 10,000"),
        (b"Only prose.", "has no tasks"),
    ] {
        let mut todo = Todo::after(&[GARDEN]);
        todo.write("in.md", text);
        assert_says(&todo.failure("import in.md"), says);
    }
    assert_says(&Todo::after(&[]).failure("import ."), "not a regular file");
}

#[test]
fn a_file_that_was_edited_brings_only_its_news() {
    let mut todo = copied("## A\n- [ ] a\n  Old.\n- [ ] b\n- [ ] c\n- [x] d\n- [ ] e\n");
    todo.request();
    todo.ok(r#"{"action":"update","transitions":[{"id":1,"subject":"Renamed"},{"id":2,"status":"deleted"}],"done":[5]}"#);
    todo.command("reopen 4");
    todo.write(
        "TODO.md",
        "## A (started)\n- [ ] a\n  New.\n- [ ] between\n- [ ] b\n- [x] c\n- [x] d\n- [ ] e\n",
    );
    let answer = todo.command("import --copy");
    assert_says(&answer, "1 task added (1 pending); 2 tasks changed (1 pending, 1 completed).");
    assert_eq!(
        todo.outline().replace("A (started)/", ""),
        "Renamed, between, b deleted, c completed, d, e completed"
    );
    assert_eq!(&*todo.task(1).description, "New.");
}

#[test]
fn the_next_job_has_tasks_of_its_own() {
    const NEXT: &str = "## Setup\n- [ ] Create project structure\n- [ ] Bill the cart\n";
    let mut todo = imported("## Setup\n- [ ] Create project structure\n- [ ] Add login\n");
    todo.command("done 1-2");
    todo.write("next.md", NEXT);
    assert_says(&todo.command("import next.md"), "2 tasks added");
    assert_says(&todo.command("import next.md"), "No change");

    for (command, answer) in [("start 1", "1 task added"), ("done 1", "2 tasks added")] {
        let mut todo = Todo::after(&[r#"{"phase":"Setup","tasks":["Create project structure"]}"#]);
        todo.command(command);
        todo.write("TODO.md", NEXT);
        assert_says(&todo.command("import"), answer);
        assert_eq!(todo.read("TODO.md"), NEXT);
    }
}

#[test]
fn a_check_in_a_file_is_kept_only_if_the_person_agrees() {
    let file = "- [ ] a <!-- todo {\"check\":\"make\\nrm -r out\"} -->\n- [ ] b\n  - Check: `npm test`\n";
    let checks = |todo: &Todo| {
        Vec::from_iter(todo.plan().tasks().map(|task| (task.check.text().to_string(), task.check_locked)))
    };
    let (none, both) =
        (vec![(String::new(), false); 2], [("make\nrm -r out".into(), true), ("npm test".into(), true)]);

    let mut todo = Todo::after(&[]);
    todo.write("TODO.md", file);
    for (reply, expected) in [(None, &none[..]), (Some("yes"), &both)] {
        let answer = todo.ask("import");
        let Answer::Confirm { text, .. } = &answer else { panic!("{answer:?}") };
        assert_says(text, "a:\n  $ make\n    rm -r out\nb:\n  $ npm test");
        todo.reply(answer, reply);
        assert_eq!(checks(&todo), expected);
    }

    todo.command("clear");
    todo.restart(Mode::Print);
    assert_says(&todo.failure("import"), "--no-checks");
    assert_says(
        &todo.command("import --no-checks"),
        "Left out 2 checks, which /todos import --checks TODO.md",
    );
    assert_eq!(checks(&todo), none);
    todo.command("import --checks TODO.md");
    assert_eq!(checks(&todo), both);
}

#[test]
fn renumbered_items_stay_their_tasks() {
    let mut todo = imported("- [ ] 1. Dig\n- [ ] 2. Plant\n- [ ] T003 Water\n");
    todo.write("TODO.md", "- [ ] 1. Dig\n- [ ] 2. Rake\n- [x] 3. Plant\n- [ ] T004 Water\n");
    todo.command("import");
    assert_eq!(todo.outline(), "1. Dig, 2. Rake, 3. Plant completed, T004 Water");
    assert_eq!(&*todo.task(2).subject, "3. Plant");
}

#[test]
fn only_a_long_line_was_wrapped_and_other_ticks_count() {
    let long = "Dig the long bed by the north wall to the depth of";
    assert_eq!(imported(&format!("- [ ] {long}\n  two spades")).outline(), format!("{long} two spades"));
    let short = "Перекопать грядку у северной стены";
    assert_eq!(imported(&format!("- [ ] {short}\n  на два штыка")).outline(), short);
    assert_eq!(
        imported("- ✔️ a\n- b - ✅ DONE\n- c ✅ icon").outline(),
        "a completed, b completed, c ✅ icon"
    );
}

#[test]
fn a_legend_under_a_label_and_a_square_are_named() {
    let mut todo = Todo::after(&[]);
    todo.write("TODO.md", "Legend:\n- [ ] todo\n- [x] done\n\n- [ ] Dig\n- ⬜ Rake\n");
    assert_says(&todo.command("import"), "lines 2, 3, 6");
    assert_eq!(todo.outline(), "Dig");
}

#[test]
fn a_renumbered_namesake_stays_under_its_own_parent_or_heading() {
    let nested = |at: usize, name: &str| format!("- [ ] {at}. {name}\n  - [ ] {at}.1 Test\n");
    let headed = |at: usize, name: &str| format!("## {at}. {name}\n- [ ] {at}.1 Test\n");
    let phased = |at: usize, name: &str| format!("## Phase {at}: {name}\n- [ ] T00{at} Test\n");
    type Step = fn(usize, &str) -> String;
    let styles: [(Step, u64); 3] = [(nested, 2), (headed, 1), (phased, 1)];
    for (step, api_test) in styles {
        let mut todo = imported(&(step(1, "API") + &step(2, "UI")));
        todo.save(&(step(1, "DB") + &step(2, "API") + &step(3, "UI")));
        todo.command(&format!("done #{api_test}"));
        let mut api = step(2, "API");
        let last_box = api.rfind("[ ]").unwrap();
        api.replace_range(last_box..last_box + 3, "[x]");
        assert_eq!(todo.read("TODO.md"), step(1, "DB") + &api + &step(3, "UI"));
    }
}

#[test]
fn a_repeat_stays_the_task_that_follows_the_same_item() {
    let mut todo = imported("- [ ] Login\n- [ ] Test\n- [ ] Logout\n- [ ] Test\n");
    todo.command("done 2");
    todo.save("- [ ] Signup\n- [ ] Test\n- [ ] Login\n- [x] Test\n- [ ] Logout\n- [ ] Test\n");
    assert_eq!(todo.tree(), "5, 6, 1, 2 completed, 3, 4");
    assert_eq!(todo.outline(), "Signup, Test, Login, Test completed, Logout, Test");
}

#[test]
fn a_file_that_is_rewritten_for_the_next_job_has_all_its_items_open() {
    let mut todo = imported("- [ ] Mend the gate\n- [ ] Test\n");
    todo.command("done 1-2");
    todo.save("- [ ] Paint a fence\n- [ ] Test\n");
    assert_eq!(todo.outline(), "Mend the gate completed, Paint a fence, Test");
    assert_eq!(todo.read("TODO.md"), "- [ ] Paint a fence\n- [ ] Test\n");
}

#[test]
fn a_box_that_was_emptied_in_the_file_ends_the_wait() {
    let mut todo = imported("- [?] a\n- [/] b\n- [?] c\n");
    todo.command("start 3");
    todo.write("TODO.md", "- [ ] a\n- [ ] b\n- [ ] c\n");
    todo.command("import");
    assert_eq!(todo.outline(), "a, b, c");
}

#[test]
fn a_dependency_on_a_line_that_was_taken_out_is_named_and_left_out() {
    let mut todo = Todo::after(&[]);
    todo.write("TODO.md", "- [ ] a <!-- todo {\"id\":1} -->\n- [ ] b <!-- todo {\"blockedBy\":[1,7]} -->");
    assert_says(&todo.command("import"), "Left out a dependency: line 2,");
    assert_eq!(Vec::from_iter(todo.task(2).blocked_by.iter().map(|id| id.get())), [1]);
}

#[test]
fn a_new_heading_takes_its_place_among_the_files_phases() {
    let mut todo = imported("## API\n- [ ] a\n## UI\n- [ ] b\n");
    todo.write(
        "TODO.md",
        "## DB\n- [ ] c\n## API\n- [ ] a\n## Auth\n- [ ] d\n## UI\n- [ ] b\n## Docs\n- [ ] e\n",
    );
    todo.command("import");
    assert_eq!(todo.outline(), "DB/c, API/a, Auth/d, UI/b, Docs/e");
    assert_eq!(todo.restored().plan, *todo.plan());
}

#[test]
fn every_check_line_counts_and_is_no_description() {
    let mut todo = Todo::after(&[]);
    todo.write("TODO.md", "- [ ] a\n  Deep.\n  Check: `make`\n  - **Check:** `make test`\n");
    todo.command("import --checks");
    assert_eq!(&*todo.task(1).description, "Deep.");
    assert_eq!(todo.command("export"), "No change to TODO.md.");
    todo.request();
    todo.ok(r#"{"done":[1]}"#);
    assert_eq!(todo.ran[..2], ["make", "make test"]);
}

#[test]
fn repeats_with_and_without_a_number_import_once() {
    assert_says(&imported("- [ ] Test\n- [ ] Test\n- [ ] 2.1 Test\n").command("import"), "No change");
}

#[test]
fn new_items_join_their_own_heading_although_an_old_item_has_moved_there() {
    let mut todo = imported("## Backlog\n- [ ] a\n- [ ] b\n");
    todo.write("TODO.md", "## Backlog\n- [ ] a\n## Sprint\n- [ ] c\n- [ ] b\n- [ ] d\n");
    todo.command("import");
    assert_eq!(todo.outline(), "Backlog/a, Sprint/c, Sprint/b, Sprint/d");
}

#[test]
fn new_numbers_reach_the_plan_even_if_an_export_saw_them_first() {
    let mut todo = copied("## Phase 1: Build\n- [ ] 1. Billing\n");
    todo.restart(Mode::Print);
    todo.write("TODO.md", "## Phase 1: Design\n- [ ] 1. Auth\n## Phase 2: Build\n- [ ] 2. Billing\n");
    todo.command("export");
    todo.command("import");
    assert_eq!(todo.outline(), "Phase 1: Design/1. Auth, Phase 2: Build/2. Billing");
}

#[test]
fn a_file_that_has_not_changed_leaves_new_names_alone() {
    let mut todo = imported("## Phase 2: Build\n- [ ] Step 1: Dig\n");
    let answer = todo.ask("edit");
    todo.reply(answer, Some("## Phase 5: Build\n- [ ] #1 Step 4: Dig\n"));
    assert_says(&todo.command("import"), "No change");
}

#[test]
fn a_new_number_may_be_one_that_a_pruned_task_still_has() {
    let mut todo = imported("## A\n- [x] 1. Test\n- [ ] 2. Test\n- [ ] 3. Ship\n");
    todo.write("TODO.md", "## A\n- [ ] 1. Test\n- [ ] 2. Ship\n");
    todo.command("import");
    assert_eq!(todo.outline(), "A/1. Test completed, A/1. Test, A/2. Ship");
}

#[test]
fn boxes_nest_by_indentation_and_by_number() {
    for (text, tree) in [
        ("- [ ] a\n  - [ ] b\n    - [x] c\n  - [ ] b\n- [ ] d", "1, .2, ..3 completed, .4, 5"),
        (
            "- [ ] 2. a\n- [ ] 2.1 b\n- [ ] 2.1.1 c\n- [ ] 2.2 d\n- [ ] 3.1 e\n- [ ] 21. f",
            "1, .2, ..3, .4, 5, 6",
        ),
        ("1. [ ] a\n  - [ ] b\n\t- [ ] c", "1, .2, ..3"),
        ("- [ ] 2. a\n## Next\n- [ ] 2.1 b", "1, 2"),
        ("- [x] a\n  - [ ] b", "1 completed, .2"),
    ] {
        assert_eq!(imported(text).tree(), tree, "{text}");
    }
}

#[test]
fn a_star_makes_a_task_optional() {
    let todo = imported("- [ ]* a\n  - [ ] b\n- [ ]\\* c\n- [ ] *d*\n");
    assert_eq!(Vec::from_iter(todo.plan().tasks().map(|task| task.optional)), [true, false, true, false]);
    assert_eq!((todo.plan().next_ready().unwrap().id.get(), todo.plan().overall().open()), (4, 1));
}

#[test]
fn an_item_that_is_too_long_goes_on_in_its_description() {
    let text = "wörd ".repeat(300);
    let todo = imported(&format!("- [ ] {text}\n  More."));
    let task = todo.task(1);
    assert!(task.subject.chars().count() <= 1_000);
    assert_eq!(format!("{} {}", task.subject, task.description), format!("{}\nMore.", text.trim_end()));
}

#[test]
fn under_kiro_a_tilde_is_pending() {
    let mut todo = Todo::after(&[]);
    todo.write(".kiro/tasks.md", "- [~] a\n- [-] b\n");
    todo.command("import .kiro/tasks.md");
    assert_eq!(todo.outline(), "a, b in_progress");
}
