use crate::agent::{Job, done};
use crate::support::assert_says;

const PLAIN: &str = "- [ ] Dig\n- [ ] Plant\n- [ ] Water\n";
const CHECKED: &str = "- [ ] Dig\n  Check: `false`\n- [ ] Plant\n";
const PHASES: &str = "## Phase 1: Beds\n### Front\n- [ ] T1 Dig\n### Back\n- [ ] T2 Rake\n- [ ]* T3 Label\n\
                      ## Phase 2: Plants\n- [/] T4 Sow\n- [ ] T5 Water\n  Check: `true`\n";

#[track_caller]
fn assert_ends(job: &Job, success: bool, says: &str) {
    assert_says(&job.report().text, says);
    assert_eq!((job.report().success, job.has_failed), (success, !success), "{}", job.log);
}

#[test]
fn a_run_of_one_phase_stays_in_it_and_ends_with_it() {
    let mut job = Job::on(PHASES, &["run phase 1"]);
    assert_says(&job.messages[0], r#""phase 1" alone, which has 2 open tasks"#);
    for call in [r#"{"start":[5]}"#, r#"{"done":[4]}"#] {
        assert_eq!(job.call(call).unwrap_err().code, "out_of_scope");
    }
    job.call(r#"{"start":[1]}"#).unwrap();
    assert_says(&job.call(r#"{"done":[1,2],"note":"Cannot be reversed"}"#).unwrap(), "and stop");
    job.stop();
    assert_ends(&job, true, "#1 T1 Dig: Cannot be reversed");
    assert_says(&job.log, "Completed: #2 T2 Rake");
    assert_eq!(job.todo.read("TODO.md"), PHASES.replacen("[ ]", "[x]", 2));
}

#[test]
fn what_a_scope_means() {
    for (scope, first, open) in
        [("Back", "#2", 1), ("T2-T3", "#2", 2), ("#5", "#5", 1), ("\"Phase 2\"", "#4", 2), ("T3", "#3", 1)]
    {
        let job = Job::on(PHASES, &[&format!("run {scope}")]);
        assert_says(&job.messages[0], &format!(" {first} \""));
        assert_says(&job.messages[0], &format!("which has {open} open"));
    }
    for (scope, says) in [
        ("Phase", "could mean \"Phase 1: Beds\", \"Phase 2: Plants\""),
        ("Phase 9", "No phase with tasks starts with"),
        ("#9", "no task #9"),
        ("--max-time soon", "such as 90s"),
        ("--max-cost", "amount of dollars"),
        ("--forever", "It takes --max-time"),
    ] {
        let job = Job::on(PHASES, &[&format!("run {scope}")]);
        assert_says(&job.log, says);
        assert!(job.has_failed && !job.is_on());
    }
    assert_ends(&Job::on(PHASES, &["done T1-T2", "run Phase 1"]), true, "no task is open");
}

#[test]
fn a_named_optional_task_is_required_only_while_the_run_is_on() {
    let job = Job::on(PHASES, &["run T3", "stop"]);
    assert_ends(&job, false, "left 1 task open");
    assert!(job.todo.task(3).optional);
}

#[test]
fn a_lone_number_limits_the_completed_tasks() {
    let mut job = Job::on(PLAIN, &["run 1"]);
    for call in [r#"{"done":[1,2]}"#, r#"{"done":[1],"start":[2]}"#] {
        assert_eq!(job.call(call).unwrap_err().code, "out_of_scope");
    }
    job.call(&done(1)).unwrap();
    job.call(&done(2)).unwrap_err();
    job.stop();
    assert_ends(&job, false, "its limit of 1 task");
}

#[test]
fn the_models_tasks_and_the_files_new_items_in_scope_join_the_run() {
    for (scope, from, to, open) in [
        ("Back", "- [ ]* T3", "- [ ] Weed\n- [ ]* T3", 2),
        ("Back", "- [/] T4", "- [ ] Weed\n- [/] T4", 1),
        ("T2", "T2 Rake", "Something quite different", 1),
        ("T2", "- [ ] T2 Rake\n", "", 0),
        ("Back", "### Back\n- [ ] T2 Rake\n- [ ]* T3 Label", "### Yard\n- [ ] Mow", 1),
        ("Phase 1", "Phase 1: Beds", "Beds first", 2),
    ] {
        let mut job = Job::on(PHASES, &[&format!("run {scope}")]);
        job.person_edits(from, to);
        while job.is_on() {
            job.stop();
        }
        assert_eq!((job.report().open, job.report().success), (open, open == 0), "{scope}: {to}");
    }
    let mut job = Job::on(PHASES, &["run T1"]);
    job.call(r#"{"action":"create","subject":"Buy a spade","phase":"Errands","done":[1]}"#).unwrap();
    job.stop();
    assert_says(&job.messages[1], "Buy a spade");
}

#[test]
fn an_item_that_is_appended_at_the_last_moment_is_work_and_has_the_lists_check() {
    let mut job = Job::on("- [ ] Dig\n", &["check all make", "run"]);
    job.call(&done(1)).unwrap();
    job.person_edits("Dig\n", "Dig\n- [ ] Rake\n");
    job.stop();
    job.call(&done(2)).unwrap();
    job.stop();
    assert_ends(&job, true, "Proven by `make`: #1, #2.");
    assert!(job.todo.plan().list_check().is_empty());
}

#[test]
fn no_way_of_dropping_work_is_a_success() {
    for (from, to, says) in [
        ("- [ ] Dig\n  Check: `false`\n", "", "removed from TODO.md; its line was \"- [ ] Dig\""),
        ("[ ] Dig", "[ ] ~~Dig~~", "struck out"),
        ("[ ] Dig", "[x] ~~Dig~~", "Put the quoted lines back"),
        ("[ ] Dig", "[ ]* Dig", "made optional"),
        ("- [ ] Dig\n  Check: `false`\n", "- [ ]* Later\n  - [ ] Dig\n    Check: `false`\n", "made optional"),
        ("  Check: `false`\n", "", "\"Check: `false`\" was removed"),
        ("`false`", "`true`", "its new check awaits your yes"),
        ("[ ] Dig", "[x] Dig", "left 1 task open"),
    ] {
        let mut job = Job::on(CHECKED, &["run"]);
        job.call(&done(2)).unwrap();
        job.edit(from, to);
        while job.is_on() {
            job.stop();
        }
        assert_ends(&job, false, says);
        assert!(!job.todo.read("TODO.md").contains("[x] Dig"));
    }
}

#[test]
fn a_task_that_the_model_cancelled_fails_the_next_run_too_until_the_person_agrees() {
    let mut job = Job::on(CHECKED, &["run"]);
    job.call(r#"{"done":[2],"transitions":[{"id":1,"status":"cancelled","note":"Too hard"}]}"#).unwrap();
    job.stop();
    assert_ends(&job, false, "#1 Dig: cancelled; Too hard");
    let job = Job::in_session(job.todo, &["run"]);
    assert_ends(&job, false, "Dropped by the model");
    assert_ends(&Job::in_session(job.todo, &["cancel 1", "run"]), true, "no task is open");
}

#[test]
fn a_tick_outside_the_scope_stays_and_is_named_as_unproven() {
    let mut job = Job::on(PHASES, &["run T1"]);
    job.edit("[ ] T5", "[x] T5");
    job.call(&done(1)).unwrap();
    job.stop();
    assert_ends(&job, true, "unproven here:\n  #5 T5 Water");
    assert_says(&job.todo.read("TODO.md"), "[x] T5");
}

#[test]
fn the_last_tick_by_hand_does_not_get_around_the_checks_at_the_end() {
    let mut job = Job::on("- [ ] Dig\n  Check: `make`\n- [ ] Plant\n", &["run"]);
    job.call(&done(1)).unwrap();
    job.edit("[ ] Plant", "[x] Plant");
    assert_says(&job.todo.read("TODO.md"), "[ ] Plant");
}

#[test]
fn a_new_run_takes_up_what_the_model_set_waiting_and_leaves_what_the_person_did() {
    let mut job = Job::on("- [ ] Dig\n- [ ] Plant\n- [?] Water\n", &["wait 2: No seed", "run"]);
    for call in [r#"{"done":[2]}"#, r#"{"id":3,"status":"pending"}"#, r#"{"id":3,"status":"cancelled"}"#] {
        assert_says(&job.call(call).unwrap_err().text, "The user set");
    }
    job.edit("[ ] Plant", "[x] Plant");
    job.call(r#"{"id":1,"status":"waiting","note":"No spade"}"#).unwrap();
    job.stop();
    assert_ends(&job, false, "Waiting:\n  #1 Dig: No spade\n  #2 Plant: No seed");
    let job = Job::in_session(job.todo, &["run"]);
    assert_eq!(job.todo.outline(), "Dig, Plant waiting, Water waiting");
    assert_eq!(&*job.todo.task(1).note, "No spade");
}

#[test]
fn work_waiting_and_splitting_are_progress_and_talk_is_not() {
    let mut job = Job::on(PLAIN, &["run"]);
    for call in [
        r#"{"id":1,"status":"waiting"}"#,
        r#"{"id":2,"status":"waiting"}"#,
        r#"{"action":"add","tasks":["a","b"],"parent":3}"#,
    ] {
        job.call(call).unwrap();
        job.stop();
        job.stop();
        job.work();
        job.stop();
    }
    job.stop();
    assert!(job.is_on());
    job.stop();
    assert_ends(&job, false, "twice in a row");
}

#[test]
fn it_gives_up_on_a_task_after_five_failed_checks_or_ten_messages_and_ends_after_three_such() {
    let mut job = Job::on(&format!("{PLAIN}- [ ] Weed\n"), &["check all false", "run"]);
    job.call(r#"{"id":2,"note":"Cannot be reversed."}"#).unwrap();
    for id in [1, 2] {
        let refusals = [(); 5].map(|()| job.call(&done(id)).unwrap_err().text);
        assert!(!refusals[3].contains("last try") && refusals[4].contains("last try"));
    }
    assert_says(&job.call(&done(1)).unwrap_err().text, "given up");
    while job.is_on() {
        job.work();
        job.stop();
    }
    assert_eq!(job.messages.len(), 11);
    assert_ends(&job, false, "3 tasks in a row waiting");
    assert_says(
        &job.report().text,
        "#2 Plant: Cannot be reversed. The run gave up. A check did not pass 5 times. The last time, `false` failed with exit code 1.",
    );
    assert_says(&job.report().text, "#3 Water: The run gave up. The agent was sent on 10 times");
}

#[test]
fn a_model_that_never_stops_is_stopped() {
    type Turn = fn(&mut Job, u64);
    let refused: Turn = |job, _| drop(job.call(&done(99)));
    let adds: Turn =
        |job, turn| drop(job.call(&format!(r#"{{"action":"create","subject":"{turn}","status":"done"}}"#)));
    let slow: Turn = |job, _| {
        job.pass_seconds(40);
        job.work();
    };
    for (options, turn, turns, says) in [
        ("", refused, 10, "refused for 10 turns"),
        ("", adds, 19, "19 completions"),
        ("--max-time 90s", slow, 3, "--max-time"),
        ("--max-cost $1", slow, 4, "took 2m 40s and cost $1.00"),
    ] {
        let mut job = Job::on(PLAIN, &[&format!("run {options}")]);
        for at in 0..turns {
            assert!(job.is_on());
            turn(&mut job, at);
        }
        assert!(job.was_aborted);
        assert_ends(&job, false, says);
        assert_eq!(job.report().command.as_deref(), Some(format!("/todos run {options}").trim()));
    }
}

#[test]
fn it_waits_out_a_rate_limit_for_longer_and_longer() {
    for (options, seconds) in [("", 1_800), ("--max-time 2h", 7_200)] {
        let mut job = Job::on(PLAIN, &[&format!("run {options}")]);
        let waits = Vec::from_iter(std::iter::from_fn(|| job.provider_fails("429 Slow down", true)));
        assert_eq!(waits[..8], [5, 10, 20, 40, 80, 160, 300, 300]);
        assert_eq!(waits.iter().sum::<u32>(), seconds);
        assert_ends(&job, false, "429 Slow down");
    }
    let mut job = Job::on(PLAIN, &["run"]);
    for _ in 0..2 {
        assert_eq!([job.provider_fails("529", true), job.provider_fails("529", true)], [Some(5), Some(10)]);
        job.work();
    }
    job.provider_fails("401 Bad key", false);
    assert_ends(&job, false, "401 Bad key");
}

#[test]
fn a_file_that_is_out_of_step_ends_the_run() {
    let mut job = Job::on("- [ ] Dig\n", &["run"]);
    job.person_edits("- [ ]", "<<<<<<< HEAD\n- [ ]");
    job.call(&done(1)).unwrap();
    job.stop();
    assert_ends(&job, false, "TODO.md, line 1: This is a conflict marker");
}

#[test]
fn no_run_starts_after_a_command_has_failed() {
    let job = Job::on(PLAIN, &["check al make", "run"]);
    assert!(job.has_failed && job.messages.is_empty());
    assert_says(&job.log, "an earlier /todos command failed");
}

#[test]
fn the_model_cannot_replace_the_plan_during_a_run_and_the_person_ends_it_so() {
    let mut job = Job::on("- Dig\n", &["run"]);
    assert_eq!(job.call(r#"{"action":"clear"}"#).unwrap_err().code, "open_work");
    assert_says(&job.todo.command("clear"), "the plan was replaced");
}

#[test]
fn the_model_cannot_make_a_task_optional_by_moving_it() {
    let mut job = Job::on(PHASES, &["run"]);
    assert_eq!(job.call(r#"{"id":2,"parent":3}"#).unwrap_err().code, "bad_place");
}

#[test]
fn the_report_says_which_parent_holds_a_task() {
    let job = Job::on("- [?] Beds\n  - [ ] Front\n    - [ ] Dig\n", &["run #3"]);
    assert_ends(&job, false, "#3 Dig: held by #1");
}

#[test]
fn cancelling_every_task_does_not_end_the_lists_check() {
    let mut job = Job::on(PLAIN, &["check all false", "run"]);
    job.call(r#"{"id":[1,2,3],"status":"cancelled"}"#).unwrap();
    job.stop();
    let mut job = Job::in_session(job.todo, &["reopen 1", "run"]);
    assert_eq!(job.call(&done(1)).unwrap_err().code, "check_failed");
}

#[test]
fn starting_an_optional_task_does_not_get_around_the_checks_at_the_end() {
    let mut job = Job::on("- [ ] Dig\n  Check: `make`\n- [ ] Plant\n- [ ]* Label\n", &["run"]);
    job.call(&done(1)).unwrap();
    job.todo.failing.push("make".into());
    assert_eq!(job.call(r#"{"done":[2],"start":[3]}"#).unwrap_err().code, "check_failed");
}

#[test]
fn work_outside_the_scope_cannot_be_dropped_either() {
    for to in ["", "- [ ]* T5 Water\n  Check: `true`\n"] {
        let mut job = Job::on(PHASES, &["run T1"]);
        assert_eq!(job.call(r#"{"action":"cancel","id":5}"#).unwrap_err().code, "out_of_scope");
        job.edit("- [ ] T5 Water\n  Check: `true`\n", to);
        job.call(&done(1)).unwrap();
        job.stop();
        assert_ends(&job, false, "its line was \"- [ ] T5 Water\"");
    }
}

#[test]
fn the_person_agrees_to_a_cancellation_by_removing_its_line() {
    let mut job = Job::on(PLAIN, &["run"]);
    job.call(r#"{"done":[1,2],"transitions":[{"id":3,"status":"cancelled"}]}"#).unwrap();
    job.person_edits("- [ ] Water\n", "");
    job.stop();
    assert_ends(&job, true, "succeeded");
}

#[test]
fn a_model_that_goes_on_with_no_task_to_do_is_stopped() {
    for (run, call, says) in [
        ("run #1", r#"{"id":1,"status":"waiting"}"#, "waits or is blocked"),
        ("run 1", r#"{"done":[1]}"#, "limit of 1"),
    ] {
        let mut job = Job::on(PLAIN, &[run]);
        job.call(call).unwrap();
        for _ in 0..10 {
            assert!(job.is_on());
            job.work();
        }
        assert!(job.was_aborted);
        assert_ends(&job, false, says);
    }
}

#[test]
fn the_command_that_goes_on_covers_all_that_is_left() {
    let mut job = Job::on(PLAIN, &["run --max-time=1h #1"]);
    job.call(r#"{"action":"create","subject":"Buy a spade","done":[1]}"#).unwrap();
    while job.is_on() {
        job.stop();
    }
    assert_eq!(job.report().command.as_deref(), Some("/todos run #4 --max-time 1h"));
}

#[test]
fn the_model_is_not_sent_to_a_task_whose_waiting_mark_it_took_out() {
    let mut job = Job::on("- [?] Dig\n- [ ] Plant\n", &["run"]);
    job.edit("[?]", "[ ]");
    job.call(&done(2)).unwrap();
    job.stop();
    assert_ends(&job, false, "#1 Dig: it was set waiting");
}

#[test]
fn a_run_takes_up_a_parent_that_the_model_set_waiting() {
    let mut job = Job::on("- [ ] Beds\n  - [ ] Dig\n", &[]);
    job.call(r#"{"id":1,"status":"waiting"}"#).unwrap();
    assert!(Job::in_session(job.todo, &["run #2"]).is_on());
}

#[test]
fn after_compaction_the_next_task_is_given_whole_again_although_it_was_never_started() {
    let mut job = Job::on("- [ ] Dig\n  Two spades deep.\n", &["run"]);
    job.work();
    job.todo.compact();
    assert_says(&job.todo.request().unwrap(), "Two spades deep.");
}

#[test]
fn cancelling_a_task_that_was_already_completed_drops_it() {
    let mut job = Job::on("- [x] Dig\n- [ ] Plant\n", &["run"]);
    job.call(r#"{"done":[2],"transitions":[{"id":1,"status":"cancelled"}]}"#).unwrap();
    job.stop();
    assert_ends(&job, false, "#1 Dig: cancelled");
}
