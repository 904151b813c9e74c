use std::fs;

use pi_todo_native::session::Answer;

use crate::support::{FLAT, GARDEN, Todo, assert_says};

fn imported(text: &str) -> Todo {
    let mut todo = Todo::after(&[]);
    todo.write("in.md", text);
    todo.command("import in.md");
    todo
}

#[test]
fn checklists_as_people_write_them() {
    for (text, outline) in [
        ("- [ ] a\n* [x] b\n+ [X] c\n\n1. d\n2) [ ] e", "a, b completed, c completed, d, e"),
        (
            "# Title\nProse.\n## One\n- a\n  - [x] b\n\nTwo\n---\n- c\n## Notes\nMore.",
            "One/a, One/b completed, Two/c",
        ),
        ("---\ntags:\n  - no\n---\n- a\n\n```\n- [ ] no\n```\n\n---\n- b\n\n---\n", "a, b"),
        (
            "\u{feff}## A\r\n- [x] a\r\n  wrapped\r\n- [ ]\r\n- b\r- [x]c",
            "A/a wrapped completed, A/b, A/c completed",
        ),
        (
            "- [ ] **Fix** `a*b` in Vec<T> &amp; __init__.py, src/*.rs, lib/*.rs",
            "Fix `a*b` in Vec<T> & __init__.py, src/*.rs, lib/*.rs",
        ),
        (
            "- [x](http://x) and <http://y> <!-- hidden -->\n- \\[x] b\n- [WIP] c",
            "x (http://x) and http://y, [x] b, [WIP] c",
        ),
        ("## A\n- [ ] API\n  - Test\n- [>] UI\n  - Test", "A/API, A/API: Test, A/UI in_progress, A/UI: Test"),
        ("## Front\n### Tests\n- a\n## Back\n### Tests\n- a", "Front: Tests/a, Back: Tests/a"),
        ("- [x] a\n\n[x]: http://x\n\n<!--\n- [ ] no\n-->", "a completed"),
    ] {
        assert_eq!(imported(text).outline(), outline);
    }
    assert_eq!(&*imported("- a\n\n  One.\n\n  ```\n  two\n  ```\n").task(1).description, "One.\n\ntwo");
}

#[test]
fn a_file_that_cannot_be_imported_names_its_line() {
    let long = format!("- a\n- {}", "x".repeat(1_001));
    for (text, says) in [
        ("## Prep\n- New\n- Wash pots".as_bytes(), "line 3: There is already #1"),
        (b"## A\n- [/] a\n## B\n- [/] b", "line 4: Only one phase"),
        (b"- a\n-[ ] b", "line 2: This looks like a task"),
        (b"# A\n\n    - [ ] a", "line 3: This looks like a task"),
        (b"- a\n\n```\n- [ ] b", "line 4: This looks like a task"),
        (b"- a\n- caf\xe9", "line 2 is not UTF-8"),
        (b"- a\n- b <!-- todo {\"blockedBy\":[7]} -->", "line 2: No item has the id 7"),
        (b"- a <!-- todo {\"id\":1,\"blockedBy\":[1]} -->", "line 1:"),
        (long.as_bytes(), "line 2: The item is over the limit of 1,000"),
        (b"Only prose.", "no list items"),
    ] {
        let mut todo = Todo::after(&[GARDEN]);
        todo.write("in.md", text);
        assert_says(&todo.failure("import in.md"), says);
    }
    assert_says(&Todo::after(&[]).failure("import ."), "not a regular file");
}

#[test]
fn an_export_reads_as_a_checklist_and_overwrites_only_when_told() {
    let mut todo = Todo::after(&[
        FLAT,
        r#"{"done":[1],"transitions":[{"id":3,"blockedBy":[2],"description":"Daily"}]}"#,
    ]);
    let file = todo.write("TODO.md", "mine");
    assert_eq!(todo.answer("export", false), Answer::Confirm("Overwrite TODO.md?".into()));
    assert_eq!(fs::read_to_string(&file).unwrap(), "mine");
    todo.answer("export", true);
    let expected = "- [x] Dig\n- [ ] Plant <!-- todo {\"id\":2} -->\n- [ ] Water <!-- todo {\"blockedBy\":[2]} -->\n  ```\n  Daily\n  ```\n";
    assert_eq!(fs::read_to_string(&file).unwrap(), expected);

    todo.command("import @\"TODO.md\"");
    assert_eq!(todo.task(6).blocked_by[0].get(), 5);
}
