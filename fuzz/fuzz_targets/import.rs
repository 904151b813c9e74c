//! Any file imports or is refused. What was imported survives a fresh export, and can be written back in place.
#![no_main]

mod support;

use support::Job;

fn outline(job: &Job) -> Vec<String> {
    let tasks = job.plan().live_tasks();
    let line = |task| (job.plan().depth(task), &task.subject, task.status, task.optional, &task.description);
    tasks.map(|task| format!("{:?}", line(task))).collect()
}

fn check_update_in_place(job: &mut Job, text: &str) {
    job.command("export FILE").unwrap();
    assert_eq!(job.read(), text);
    for line in ["done #1", "cancel #2", "add New"] {
        job.command(line);
    }
    // It may refuse, as where a new line would fall into a code block that is never closed.
    if job.command("export FILE").is_some() {
        let written = job.read();
        job.command("export FILE").unwrap();
        assert_eq!(job.read(), written);
    }
}

libfuzzer_sys::fuzz_target!(|input: &str| {
    let mut job = Job::for_input(input);
    job.write(input);
    if job.command("import --copy --no-checks FILE").is_none() {
        return;
    }
    assert!(job.command("import --copy --no-checks FILE").unwrap().starts_with("No change"));

    let mut copy = Job::for_input(input);
    job.write("");
    job.command("export FILE").unwrap();
    copy.write(&job.read());
    copy.command("import --no-checks FILE").unwrap();
    assert_eq!(outline(&copy), outline(&job), "{}", job.read());

    let mut job = Job::for_input(input);
    job.write(input);
    job.command("import --copy --no-checks FILE").unwrap();
    check_update_in_place(&mut job, input);
});
