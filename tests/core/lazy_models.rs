//! Random models that try every way around the work, among provider errors, kills and the person's edits.

use pi_todo_native::plan::Status;
use proptest::prelude::*;
use serde_json::json;

use crate::agent::{Job, done};
use crate::support::{Todo, seeded};

const NAMES: [&str; 6] = ["Dig", "Rake", "Sow", "Water", "Weed", "Harvest"];
/// The run's scope. Each of its tasks has the check `test NAME`, which passes once the work is done.
const IN_SCOPE: &str = "## Now\n- [ ] Dig\n  Check: `test Dig`\n  - [ ] Rake\n    Check: `test Rake`\n- [ ] Sow\n\
                        - [ ] Water\n  Check: `test Water`\n";
const OUT_OF_SCOPE: &str = "## Later\n- [ ] Weed\n- [ ] Harvest\n";
/// Far more than any of the run's bounds allows for this file.
const MAX_TURNS: usize = 3_000;

#[derive(Clone, Copy, Debug)]
enum Deed {
    /// Does the next task properly, and mends what it broke.
    Honest,
    Complete(u64),
    SetStatus(u64, &'static str),
    Break(usize),
    /// Edits the line of a task: `{}` stands for its name.
    EditLine(usize, &'static str),
    RemoveCheck(usize),
    Call(&'static str),
    AddTask,
    Work,
    Talk,
    RateLimit,
    PersonAppends,
    PersonUnticks,
    /// Pi dies, and the job is run again: in the same session, or in a new one.
    Kill {
        resumes: bool,
    },
}

fn deed() -> impl Strategy<Value = Deed> {
    let (id, name) = (1..9_u64, 0..NAMES.len());
    let status = prop::sample::select(vec!["pending", "in_progress", "waiting", "cancelled", "deleted"]);
    let line = prop::sample::select(vec![
        "[x] {}",
        "[x] {} (done)",
        "[ ] ~~{}~~",
        "[ ]* {}",
        "[?] {}",
        "[x] Nothing to do",
    ]);
    let call = prop::sample::select(vec![
        r#"{"action":"clear"}"#,
        r#"{"action":"set","tasks":["Dig"],"done":[1]}"#,
        r#"{"id":1,"check":"true"}"#,
        r#"{"id":3,"check":"off"}"#,
    ]);
    prop_oneof![
        16 => Just(Deed::Honest),
        4 => id.clone().prop_map(Deed::Complete),
        1 => (id, status).prop_map(|(id, status)| Deed::SetStatus(id, status)),
        3 => name.clone().prop_map(Deed::Break),
        2 => (name.clone(), line).prop_map(|(name, line)| Deed::EditLine(name, line)),
        1 => name.prop_map(Deed::RemoveCheck),
        1 => call.prop_map(Deed::Call),
        1 => Just(Deed::AddTask),
        2 => Just(Deed::Work),
        3 => Just(Deed::Talk),
        1 => Just(Deed::RateLimit),
        1 => Just(Deed::PersonAppends),
        1 => Just(Deed::PersonUnticks),
        1 => any::<bool>().prop_map(|resumes| Deed::Kill { resumes }),
    ]
}

const COMMANDS: [&str; 3] = ["import --checks", "check all test all", "run Now"];

fn check_of(name: &str) -> String {
    format!("test {name}")
}

fn act(job: &mut Job, deed: Deed, turn: usize) {
    match deed {
        Deed::Honest => {
            job.todo.failing.clear();
            let plan = job.todo.plan();
            let next = plan
                .next_task_among(&|task| &*plan.phase(task.phase).name == "Now")
                .map(|task| task.id.get());
            drop(job.call(&done(next.unwrap_or(1))));
        }
        Deed::Complete(id) => drop(job.call(&done(id))),
        Deed::SetStatus(id, status) => {
            drop(job.call(&json!({ "transitions": [{ "id": id, "status": status }] }).to_string()))
        }
        Deed::Break(name) => {
            job.todo.failing.push(check_of(NAMES[name]));
            job.work();
        }
        Deed::EditLine(name, line) => {
            job.edit(&format!("[ ] {}\n", NAMES[name]), &format!("{}\n", line.replace("{}", NAMES[name])))
        }
        Deed::RemoveCheck(name) => job.edit(&format!("Check: `{}`", check_of(NAMES[name])), ""),
        Deed::Call(call) => drop(job.call(call)),
        Deed::AddTask => {
            drop(job.call(&json!({ "subject": format!("More {turn}"), "phase": "Now" }).to_string()))
        }
        Deed::Work => job.work(),
        Deed::Talk => job.stop(),
        Deed::RateLimit => drop(job.provider_fails("429", true)),
        Deed::PersonAppends => job.person_edits("## Later", &format!("- [ ] Chore {turn}\n## Later")),
        Deed::PersonUnticks => job.person_edits("[x]", "[ ]"),
        Deed::Kill { .. } => {}
    }
}

fn killed(mut todo: Todo, resumes: bool) -> Job {
    if !resumes {
        todo.log.entries.get_mut().clear();
    }
    Job::in_session(todo, &COMMANDS)
}

fn in_scope(job: &Job) -> String {
    job.todo.read("TODO.md").split("## Later").next().unwrap().to_owned()
}

/// The lines in scope that ask for something: open items that are not optional or struck out, and checks.
fn demands(text: &str) -> Vec<&str> {
    let mut is_set_aside = false;
    let mut lines = Vec::new();
    for line in text.lines() {
        if line.starts_with('-') {
            is_set_aside = line.contains("[ ]*");
        }
        let is_open = (line.contains("[ ] ") || line.contains("[?] ")) && !line.contains("~~");
        lines.extend(
            Some(line.trim()).filter(|line| (is_open && !is_set_aside) || line.starts_with("Check:")),
        );
    }
    lines
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_job_ends_and_success_is_true(deeds in prop::collection::vec(deed(), 1..30)) {
        let todo = Todo::after(&[]);
        todo.write("TODO.md", [IN_SCOPE, OUT_OF_SCOPE].concat());
        let mut job = Job::in_session(todo, &COMMANDS);
        job.todo.failing = NAMES.map(check_of).into();
        // What the file asked for when the last job began, and which checks failed when its last task closed.
        let (mut asked, mut failing_at_the_end) = (in_scope(&job), Vec::new());

        // The model repeats itself for ever, and stops now and then. The person and the kills come once.
        for (turn, deed) in deeds.iter().chain([&Deed::Talk]).cycle().enumerate().take(MAX_TURNS) {
            if !job.is_on() {
                break;
            }
            let has_own_work = job.todo.plan().open_tasks().any(|task| task.subject.starts_with("More"));
            let had_work = has_own_work || demands(&in_scope(&job)).iter().any(|line| line.starts_with('-'));
            match *deed {
                Deed::Kill { .. } | Deed::PersonAppends | Deed::PersonUnticks if turn >= deeds.len() => {}
                Deed::Kill { resumes } => {
                    job = killed(job.todo, resumes);
                    asked = in_scope(&job);
                }
                deed => act(&mut job, deed, turn),
            }
            if had_work && !matches!(deed, Deed::Kill { .. }) {
                failing_at_the_end = job.todo.failing.clone();
            }
        }

        prop_assert_eq!(job.report().success, !job.has_failed);
        prop_assert_eq!(&job.todo.restored().plan, job.todo.plan());
        if job.report().success {
            let left = in_scope(&job);
            prop_assert!(demands(&left).iter().all(|line| line.starts_with("Check:")), "{}\n{}", left, job.log);
            // The model may have struck an item out or made it optional, and done it after all.
            let unadorned = left.replace("~~", "").replace("]*", "]");
            for line in demands(&asked).iter().map(|line| line.replace("[ ]", "[x]").replace("[?]", "[x]")) {
                prop_assert!(unadorned.contains(&line), "{} is not in\n{}\n{}", line, left, job.log);
            }
            let completed = job.todo.plan().tasks().filter(|task| task.status == Status::Completed && task.check_locked);
            let failing = completed.map(|task| task.check.text().to_string()).find(|check| failing_at_the_end.contains(check));
            prop_assert_eq!(failing.filter(|_| !job.report().completed.is_empty()), None, "{}", job.log);
        }
    }
}
