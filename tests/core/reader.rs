use serde_json::json;

use crate::support::{FLAT, GARDEN, Todo, assert_says};

#[test]
fn every_way_to_say_that_task_2_is_done() {
    for call in [
        r#"{"action":"transition","done":[2]}"#,
        r#"{"action":"transition","done":"2"}"#,
        r##"{"Action":" UPDATE\n","task_id":"#2","Status":"'Done'"}"##,
        r#"{"action":"update","id":2.0,"taskId":"2","status":["completed"]}"#,
        r#"{"action":"update","id":[2],"status":"finished"}"#,
        r#"{"action":"update","subject":"plant","status":"completed"}"#,
        r#"{"action":"update","transitions":{"id":2,"status":"completed"}}"#,
        r#"{"action":"transition","id":2,"status":"completed"}"#,
        r#"{"action":"transition","transitions":"[{\"id\":\"2\",\"status\":\"done\"}]"}"#,
        r#"{"action":"transition","transitions":["{\"task\":\" PLANT \",\"status\":\"done\"}"]}"#,
        r##"{"action":"transition","transitions":[{"task":"#2","status":"done"}]}"##,
        r#"{"action":"transition","tasks":[{"id":2,"subject":"Plant","status":"done"}]}"#,
        r#"{"action":"complete","id":2}"#,
        r#"{"action":"update","id":2,"completed":true}"#,
        r#"{"todos":[{"description":"Dig"},{"description":"Plant","status":"completed"},{"text":"Water","done":false}]}"#,
        r#"{"plan":[{"step":"Dig"},{"step":"Plant","status":"completed"},{"step":"Water"}]}"#,
        r#"{"id":2,"status":"completed"}"#,
        r#""{\"action\":\"update\",\"id\":2,\"status\":\"done\"}""#,
        r#"{"todos":[{"content":"dig"},{"id":"b","content":"Plant","status":"completed","priority":"high"},"Water"]}"#,
        r#"{"action":"transition","transitions":[{"id":2,"task":"","phase":"","status":"completed","blockedBy":[0]},
            {"id":0,"task":"","status":"pending"}],"phases":[{"name":"","tasks":[""]}],"id":0,"status":"pending",
            "subject":null,"includeDeleted":false,"metadata":{},"offset":0,"done":[],"start":"[]"}"#,
    ] {
        assert_eq!(Todo::after(&[FLAT, call]).outline(), "Dig, Plant completed, Water", "{call}");
    }
}

#[test]
fn every_way_to_lay_out_a_phase() {
    for call in [
        r#"{"action":"set","phases":{"name":"A","tasks":["x","[1] y"]}}"#,
        r#"{"action":"set","phases":"\"[{\\\"name\\\":\\\"A\\\",\\\"tasks\\\":[\\\"x\\\",\\\"[1] y\\\"]}]\""}"#,
        r#"{"action":"add","phases":[{"phase":"A","items":"x"},{"title":" a","tasks":[null,{"content":"[1] y"}]}]}"#,
        r#"{"action":"add","phase":"A","tasks":[{"id":1,"name":"x","status":"not started"},"[1] y"]}"#,
        r#"{"action":"add","phase":"A","tasks":["[\"x\",\"[1] y\"]"]}"#,
        r#"{"action":"create","phase":"A","tasks":["x","[1] y"]}"#,
        r#"{"action":"add","phase":"A","tasks":"1. x\r\n2. [ ] [1] y\n"}"#,
        r#"{"action":"add","phase":"A","tasks":["- x\n- [1] y"]}"#,
        r#"{"op":"init","list":[{"phase":"A","items":["x","[1] y"]}]}"#,
        r#"{"action":"write","explanation":"First pass","phase":"A","steps":["x","[1] y"]}"#,
    ] {
        assert_eq!(Todo::after(&[call]).outline(), "A/x, A/[1] y", "{call}");
    }
}

#[test]
fn text_that_only_looks_like_json_is_text() {
    for subject in [
        "{id} is missing from the route",
        "[WIP] [1, 2]",
        r#"["c"] is parsed twice"#,
        "{{name}} template",
        r#"{"a":1} -> 400"#,
        "['x'] fails",
        "[1]",
        "42",
        "null",
    ] {
        assert_eq!(
            Todo::after(&[&json!({ "action": "add", "tasks": [subject] }).to_string()]).outline(),
            subject
        );
    }
}

#[test]
fn empty_braces_among_other_tasks_are_a_subject() {
    assert_eq!(Todo::after(&[r#"{"tasks":["a","{}"]}"#]).outline(), "a, {}");
}

#[test]
fn calls_with_no_reading_or_several() {
    for (call, says) in [
        ("{}", "action is missing"),
        ("[]", "must be an object"),
        (r#"{"id":1}"#, "action is missing"),
        (r#"{"action":"reset"}"#, "not an action"),
        (r#"{"action":"set"}"#, "set needs phases"),
        (r#"{"action":"create","description":"x"}"#, "create needs subject"),
        (r#"{"action":"update","status":"done"}"#, "update needs id"),
        (r#"{"action":"update","id":1,"blockedBy":[]}"#, "unblock with removeBlockedBy"),
        (r#"{"action":"update","id":1,"status":"done","due":"May"}"#, "no use for due. It takes id, "),
        (r#"{"action":"transition","start":[1,2],"note":"x"}"#, "no use for note"),
        (r#"{"action":"init","phases":[]}"#, "set needs phases"),
        (r#"{"action":"create","subject":"- A\n- B"}"#, "subject holds a whole list"),
        (r#"{"action":"add","task":"[\"A\", \"B\"]"}"#, "task holds a whole list"),
        (r#"{"action":"update","id":1,"subject":"1. A\n2. B"}"#, "holds a whole list"),
        (r#"{"action":"create","subject":"['A', 'B']"}"#, "holds a whole list"),
        (r#"{"todos":[]}"#, "leaves out open work"),
        (r#"{"action":"transition","done":[1],"activeForm":"x"}"#, "no use for activeForm"),
        (r#"{"action":"delete","task":"2"}"#, r#"Nearest: #2 "Check soil pH""#),
        (r#"{"action":"add","tasks":"A\nB"}"#, "must be a JSON list"),
        (r#"{"action":"add","tasks":[{"subject":"x","status":"done"}],"start":[5]}"#, "twice"),
        (r#"{"action":"set","phases":null}"#, "set needs phases"),
        (r#"{"action":"set","phases":[{"name":"","tasks":[]}]}"#, "set needs phases"),
        (r#"{"action":"set","phases":[],"subject":"x"}"#, "no use for subject"),
        (r#"{"action":"set","phases":[],"start":[1]}"#, "no use for start"),
        (r#"{"action":"clear","id":1}"#, "no use for id"),
        (r#"{"action":"clear","status":"completed"}"#, "no use for status"),
        (r#"{"action":"delete","id":1,"status":"completed"}"#, "status"),
        (r#"{"action":"set","phases":["A","B"]}"#, "phases[0] must be an object"),
        (
            r#"{"action":"set","phases":[{"name":"A","tasks":"[\"x\", \"y"}]}"#,
            "phases[0].tasks is not valid JSON",
        ),
        (r#"{"action":"add","tasks":[{"subject":"x","due":"May"}]}"#, "tasks[0].due"),
        (r#"{"action":"add","tasks":[{"id":1,"subject":"x"}]}"#, "would get the id 5"),
        (r#"{"action":"get","id\n":true}"#, "Error: id must be"),
        (r#"{"action":"update","id":true,"status":"done"}"#, "task id"),
        (r#"{"action":"update","id":"2.7","status":"done"}"#, "task id"),
        (r#"{"action":"update","id":-1,"status":"done"}"#, "task id"),
        (r#"{"action":"update","id":1e99,"status":"done"}"#, "task id"),
        (r#"{"action":"update","id":1,"taskId":2,"status":"done"}"#, "taskId and id mean the same"),
        (r#"{"action":"update","id":1,"subject":{"a":1}}"#, "subject must be text"),
        (r#"{"action":"transition","transitions":[{"status":"done"}]}"#, "needs an id"),
        (
            r#"{"action":"transition","transitions":[{"id":1,"status":"done"},{"id":2}]}"#,
            "transitions[1] needs a status",
        ),
        (r#"{"todos":[{"content":"Wash pots"}]}"#, "leaves out"),
    ] {
        assert_says(&Todo::after(&[GARDEN]).refused(call).text, says);
    }
}

#[test]
fn limits_are_refused_with_their_number() {
    let many = vec!["x"; 6_000];
    for (call, says) in [
        (json!({ "subject": "é".repeat(1_001) }), "1,000 characters"),
        (json!({ "subject": "x", "description": "y".repeat(20_001) }), "20,000 characters"),
        (json!({ "subject": "x", "note": "y".repeat(2_001) }), "2,000 characters"),
        (json!({ "tasks": "- x\n".repeat(10_001) }), "10,000"),
        (json!({ "tasks": vec!["x"; 10_001] }), "10,000"),
        (json!({ "phases": [{ "tasks": many }, { "tasks": many }] }), "10,000"),
        (json!({ "subject": "x".repeat(8 << 20) }), "8 MiB"),
        (json!({ "action": "update", "id": vec![1; 1_000], "blockedBy": vec![2; 1_000] }), "200,000"),
    ] {
        let refused = Todo::after(&[]).refused(&call.to_string());
        assert_eq!(refused.code, "limit");
        assert_says(&refused.text, says);
    }
    Todo::after(&[&json!({ "subject": "é".repeat(1_000), "description": "y".repeat(20_000) }).to_string()]);
}

#[test]
fn deep_nesting_is_refused_without_recursion() {
    let nested = "[".repeat(100_000) + &"]".repeat(100_000);
    for key in ["tasks", "subject", "id", "blockedBy", "metadata", "unknown"] {
        Todo::after(&[FLAT])
            .refused(&format!(r#"{{"action":"update","id":1,"status":"done","{key}":{nested}}}"#));
    }
}

#[test]
fn an_exact_name_wins_over_a_folded_one() {
    let todo = Todo::after(&[r#"{"tasks":["dig","Dig","Caf\u00e9"]}"#, r#"{"done":["Dig","CAFE\u0301"]}"#]);
    assert_eq!(todo.outline(), "dig, Dig completed, Café completed");
}

#[test]
fn extras_are_kept_and_metadata_merges() {
    let mut todo = Todo::after(&[
        r#"{"action":"create","subject":"Dig","owner":"worker","metadata":{"a":1,"b":"\u001b[1mx"}}"#,
        r#"{"action":"update","id":1,"metadata":"{\"a\":null,\"c\":false}"}"#,
    ]);
    assert_says(&todo.ok(r#"{"action":"get","id":1}"#), "owner: worker\nmetadata: {\"b\":\"x\",\"c\":false}");
}

#[test]
fn a_label_outside_the_transitions_goes_to_the_task_that_it_is_for() {
    for (call, labels) in [
        (r#"{"transitions":[{"id":2,"status":"waiting"}],"activeForm":"new"}"#, ["old", "new"]),
        (
            r#"{"transitions":[{"id":2,"status":"doing","activeForm":"own"}],"workingOn":"new"}"#,
            ["old", "own"],
        ),
        (r#"{"done":[2],"workingOn":"new"}"#, ["new", ""]),
        (r#"{"done":[1],"workingOn":"new"}"#, ["", ""]),
    ] {
        let todo = Todo::after(&[FLAT, r#"{"start":[1],"workingOn":"old"}"#, call]);
        assert_eq!([1, 2].map(|id| &*todo.task(id).active_form), labels, "{call}");
    }
}

#[test]
fn a_resent_subject_means_the_open_namesake() {
    let todo = Todo::after(&[
        r#"{"tasks":["Test","Test"],"done":[1]}"#,
        r#"{"todos":[{"content":"Test","status":"doing"}]}"#,
    ]);
    assert_eq!(todo.outline(), "Test completed, Test in_progress");
}

#[test]
fn other_tools_words_for_notes_and_dependencies() {
    let mut todo = Todo::after(&[
        FLAT,
        r#"{"action":"update","id":1,"status":"blocked","reason":"No spade","blocks":[2,"Water"]}"#,
        r#"{"action":"update","id":2,"addBlocks":["3"]}"#,
        r#"{"action":"update","id":1,"blocks":[2]}"#,
        r#"{"action":"transition","done":["Water"],"evidence":"Wet"}"#,
    ]);
    let blockers = |id| Vec::from_iter(todo.task(id).blocked_by.iter().map(|id| id.get()));
    assert_eq!([blockers(2), blockers(3)], [[1], [2]]);
    assert_eq!([&*todo.task(1).note, &*todo.task(3).note], ["No spade", "Wet"]);
    assert_eq!(todo.ok(r#"{"action":"rm","id":2}"#), "Deleted #2 Plant");
}

#[test]
fn a_refusal_speaks_of_the_plan_as_it_is() {
    let mut todo = Todo::after(&[]);
    for call in [
        r#"{"action":"create","subject":"Dig","blockedBy":[9]}"#,
        r#"{"action":"set","tasks":["Dig","Rake"],"start":[9]}"#,
        r#"{"action":"set","tasks":[{"subject":"Dig","blockedBy":[2]},{"subject":"Rake","blockedBy":[1]}]}"#,
    ] {
        let text = todo.refused(call).text;
        assert!(!text.contains("#1") && !text.contains("#2"), "{text}");
    }
}

#[test]
fn what_only_resembles_a_list_is_refused_and_never_becomes_one_task() {
    for text in ["Plan:\n- [ ] Dig\n- [ ] Plant", "1. Dig 2. Plant", "[ ] Dig [ ] Plant", r#"["Dig","Plant""#]
    {
        for call in [json!({ "tasks": text }), json!({ "tasks": [text] }), json!({ "subject": text })] {
            Todo::after(&[]).refused(&call.to_string());
        }
    }
    assert_says(&Todo::after(&[]).refused(r#"{"tasks":"[Dig, Plant]"}"#).text, "a JSON list");
    assert_eq!(Todo::after(&[r#"{"tasks":"2024. A review"}"#]).outline(), "2024. A review");
}

#[test]
fn phases_may_be_an_object_from_names_to_tasks() {
    assert_eq!(Todo::after(&[r#"{"phases":{"A":["x"],"B":["y"]}}"#]).outline(), "A/x, B/y");
}

#[test]
fn a_note_beside_done_is_never_lost_or_given_to_another_task() {
    let todo = Todo::after(&[FLAT, r#"{"action":"create","subject":"Rake","done":[1],"note":"Dug"}"#]);
    assert_eq!([&*todo.task(1).note, &*todo.task(4).note], ["Dug", ""]);
    let twice = r#"{"done":[1],"note":"Dug","transitions":[{"id":1,"note":"Clay"}]}"#;
    assert_says(&Todo::after(&[FLAT]).refused(twice).text, "appears twice");
}

#[test]
fn a_refusal_names_the_fields_that_do_not_go_together() {
    for (call, says) in [
        (r#"{"todos":["Dig"],"start":[1]}"#, "start has no use beside todos."),
        (r#"{"action":"update","id":1,"done":[2]}"#, "update has no use for done."),
        (r#"{"done":[1],"reason":"r","evidence":"e"}"#, "evidence and reason mean the same"),
    ] {
        assert_says(&Todo::after(&[FLAT]).refused(call).text, says);
    }
}

#[test]
fn a_set_of_nothing_but_empty_boxes_drops_no_plan() {
    let call = r#"{"action":"set","phases":[{"tasks":["- [ ]\n- [ ]"]}]}"#;
    assert_says(&Todo::after(&[FLAT]).refused(call).text, "set needs phases");
}

#[test]
fn an_invisible_character_does_not_make_one_task_of_a_list() {
    for subject in ["\u{200e}[\"Dig\",\"Plant\"]", "\u{200e}1. Dig 2. Plant"] {
        let call = serde_json::json!({ "action": "create", "subject": subject }).to_string();
        assert_says(&Todo::after(&[]).refused(&call).text, "holds a whole list");
    }
}

#[test]
fn line_breaks_that_arrive_as_a_backslash_and_n_still_part_a_list() {
    for tasks in [r"- [x] Dig\n- [ ] Plant\n", r"[x] Dig\r\n\r\n[ ] Plant", r"1. [x] Dig\n  2. Plant"] {
        for key in ["tasks", "todos"] {
            let todo = Todo::after(&[&serde_json::json!({ key: tasks }).to_string()]);
            assert_eq!(todo.outline(), "Dig completed, Plant", "{key}: {tasks}");
        }
        assert_eq!(
            Todo::after(&[]).refused(&serde_json::json!({ "subject": tasks }).to_string()).code,
            "invalid_call"
        );
    }
    for subject in [r"Clean C:\new", r"End each row with \n", r"Print \n- and a bullet"] {
        assert_eq!(Todo::after(&[&serde_json::json!({ "tasks": [subject] }).to_string()]).outline(), subject);
    }
}
