//! The input is the versions of a followed file, with `%%` between them. After each, the plan has the open tasks that a
//! first import would give, and a tick changes nothing but a box.
#![no_main]

mod support;

use support::Job;

/// Phases are left out of it, since headings that differ only in their case share one.
fn open_tasks(job: &Job) -> Vec<String> {
    let plan = job.plan();
    let open = plan.tasks().filter(|task| task.status.is_open());
    let line = |task| (plan.depth(task), &task.subject, task.optional, &task.description);
    let mut lines: Vec<String> = open.map(|task| format!("{:?}", line(task))).collect();
    lines.sort();
    lines
}

fn check_tick(job: &mut Job, before: &str) {
    let Some(id) = job.plan().next_ready().map(|task| task.id) else { return };
    if job.command(&format!("done {id}")).is_none() {
        return;
    }
    let after = job.read();
    let same_start = before.chars().zip(after.chars()).take_while(|(old, new)| old == new).count();
    let mut changed = after.chars().skip(same_start);
    assert!(matches!(changed.next(), Some('x' | '☑')), "{after}");
    assert!(before.ends_with(&String::from_iter(changed)), "{after}");
}

libfuzzer_sys::fuzz_target!(|input: &str| {
    let mut job = Job::for_input(input);
    job.write("- [ ] First");
    job.command("import FILE").unwrap();
    for version in input.split("%%").take(6) {
        job.write(version);
        job.command("help");
        assert_eq!(job.read(), version);

        let mut fresh = Job::for_input(input);
        fresh.write(version);
        if fresh.command("import --no-checks FILE").is_some() && fresh.plan().followed().next().is_some() {
            assert_eq!(open_tasks(&job), open_tasks(&fresh), "{version}");
            check_tick(&mut job, version);
        }
    }
});
