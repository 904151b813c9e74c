use std::cell::{Cell, RefCell};
use std::fs;
use std::path::PathBuf;

use pi_todo_native::journal::{PLAN_ENTRY, Restored, Stored, restore, stored_in};
use pi_todo_native::json::JsonView;
use pi_todo_native::plan::{Plan, Task, TaskId};
use pi_todo_native::session::{
    Answer, Caller, CheckOutcome, Host, HostInfo, Level, Mode, Session, ShellCall, Step, ToolSource, Viewport,
};
use pi_todo_native::time::Moment;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

/// Two phases, tasks 1 to 3 and 4.
pub const GARDEN: &str = r#"{"action":"set","phases":[
    {"name":"Prep","tasks":["Wash pots","Check soil pH","Check soil depth"]},{"name":"Plant","tasks":["Sow seeds"]}]}"#;
pub const FLAT: &str = r#"{"action":"set","tasks":["Dig","Plant","Water"]}"#;

/// A branch as Pi keeps it. Entries are leaked, so that they can be read while others are added.
#[derive(Default)]
pub struct Log {
    pub entries: RefCell<Vec<&'static Value>>,
    pub full: Cell<bool>,
    /// The time, in milliseconds.
    pub clock: Cell<i64>,
}

impl Log {
    pub fn push(&self, mut entry: Value) {
        let mut entries = self.entries.borrow_mut();
        entry["id"] = entries.len().to_string().into();
        entries.push(Box::leak(Box::new(entry)));
    }
}

impl Host for Log {
    fn append(&self, custom_type: &str, data: &str) -> Result<(), String> {
        if self.full.get() {
            return Err("disk full".into());
        }
        self.push(custom(custom_type, serde_json::from_str(data).unwrap()));
        Ok(())
    }

    fn branch(&self) -> impl Iterator<Item = impl JsonView> {
        let count = self.entries.borrow().len();
        (0..count).rev().map(|at| self.entries.borrow()[at])
    }

    fn tool(&self, name: &str) -> Option<ToolSource> {
        (name == "bash").then_some(ToolSource::Pi)
    }

    fn now(&self) -> Moment {
        Moment(self.clock.get())
    }
}

pub fn custom(custom_type: &str, data: Value) -> Value {
    json!({ "type": "custom", "customType": custom_type, "data": data })
}

#[derive(Debug)]
pub struct Refused {
    pub code: String,
    pub text: String,
}

impl Refused {
    /// The call that the refusal ends with.
    pub fn offer(&self) -> Option<&str> {
        self.text.split_once("This works: ").map(|(_, call)| call)
    }
}

/// A session, its branch and a folder of its own.
pub struct Todo {
    pub session: Session,
    pub log: Log,
    pub dir: tempfile::TempDir,
    /// The commands that ran as checks. One passes unless it starts with `false` or is among `failing`.
    pub ran: Vec<String>,
    pub failing: Vec<String>,
    turns: i64,
}

impl Todo {
    pub fn after(calls: &[&str]) -> Self {
        let mut todo = Self::opening(Vec::new());
        for call in calls {
            todo.ok(call);
        }
        todo
    }

    pub fn opening(entries: Vec<Value>) -> Self {
        let dir = tempfile::tempdir().unwrap();
        let mut todo = Self {
            session: Session::default(),
            log: Log::default(),
            dir,
            ran: Vec::new(),
            failing: Vec::new(),
            turns: 0,
        };
        for entry in entries {
            todo.log.push(entry);
        }
        todo.restart(Mode::Rpc);
        todo
    }

    /// Opens the same branch in a new session.
    pub fn restart(&mut self, mode: Mode) {
        self.session = Session::default();
        let cwd = self.dir.path().to_owned();
        self.session
            .open(HostInfo { mode, agent_dir: cwd.join("agent"), cwd, ..Default::default() }, &self.log);
    }

    pub fn call(&mut self, call: &str) -> Result<String, Refused> {
        let mut step = match self.session.prepare(call) {
            Ok(json) => self.session.call(&json, Caller::Tool("call".into()), &self.log),
            Err(refusal) => refusal.into(),
        };
        while let Step::Check(ShellCall { ticket, script: command, .. }) = step {
            let is_error = command.starts_with("false") || self.failing.contains(&command);
            let (exit_code, text) = (Some(is_error.into()), "the output".into());
            let outcome = CheckOutcome { is_error, exit_code, text, aborted: false, terminate: false };
            self.ran.push(command.to_string());
            step = self.session.check_finished(ticket, &outcome, &self.log);
        }
        let reply = json!(self.session.describe(&step));
        let text = reply["text"].as_str().unwrap().to_owned();
        if let Some(code) = reply["code"].as_str() {
            return Err(Refused { code: code.into(), text });
        }
        let id = self.log.entries.borrow().len().to_string();
        let message = json!({
            "role": "toolResult", "toolName": "todo", "toolCallId": id,
            "content": [{ "text": text }], "details": reply["details"],
        });
        self.log.push(json!({ "type": "message", "message": message }));
        Ok(text)
    }

    #[track_caller]
    pub fn ok(&mut self, call: &str) -> String {
        self.call(call).unwrap_or_else(|refused| panic!("{call}\n{refused:?}"))
    }

    /// Also checks that the refusal left the plan alone.
    #[track_caller]
    pub fn refused(&mut self, call: &str) -> Refused {
        let before = self.plan().clone();
        let refused = self.call(call).expect_err(call);
        assert_eq!(*self.plan(), before);
        assert!(refused.text.starts_with("Error: "));
        refused
    }

    /// All that the person has been told since this was last asked. `Err` if any of it is an error.
    pub fn told(&mut self) -> Result<String, String> {
        let notices = self.session.take_effects().unwrap_or_default().notices;
        let text = Vec::from_iter(notices.iter().map(|notice| notice.text.as_str())).join("\n");
        if notices.iter().any(|notice| notice.level == Level::Error) { Err(text) } else { Ok(text) }
    }

    pub fn ask(&mut self, line: &str) -> Answer {
        self.session.take_effects();
        self.session.command(line, true, &self.log)
    }

    /// Replies to the dialog of `answer`: for a choice, with the option that holds `reply`.
    #[track_caller]
    pub fn reply(&mut self, answer: Answer, reply: Option<&str>) -> Answer {
        match answer {
            Answer::Select { ticket, options, .. } => {
                let option = reply.map(|reply| options.iter().find(|option| option.contains(reply)).unwrap());
                self.session.answer(ticket, option.map(String::as_str), &self.log)
            }
            Answer::Confirm { ticket, .. } | Answer::Editor { ticket, .. } => {
                self.session.answer(ticket, reply, &self.log)
            }
            other => panic!("{other:?} is no dialog: {:?}", self.told()),
        }
    }

    #[track_caller]
    pub fn command(&mut self, line: &str) -> String {
        assert_eq!(self.ask(line), Answer::Done, "/todos {line}");
        self.told().unwrap_or_else(|reason| panic!("/todos {line}: {reason}"))
    }

    #[track_caller]
    pub fn failure(&mut self, line: &str) -> String {
        let before = self.plan().clone();
        self.ask(line);
        assert_eq!(*self.plan(), before);
        self.told().expect_err(line)
    }

    /// Builds the request after a turn that used tools, and gives the memo that it gains.
    pub fn request(&mut self) -> Option<String> {
        self.turns += 1;
        let entries = self.log.entries.borrow().clone();
        let kept = entries.rsplit(|entry| entry["type"] == "compaction").next().unwrap();
        let mut messages: Vec<Value> =
            kept.iter().filter_map(|entry| entry.get("message")).cloned().collect();
        messages.extend([
            json!({ "role": "assistant", "timestamp": self.turns }),
            json!({ "role": "toolResult" }),
        ]);
        let memos = self.session.begin_request(&&json!(messages), true, &self.log);
        memos.into_iter().rfind(|memo| memo.timestamp == self.turns).map(|memo| memo.text)
    }

    pub fn compact(&self) {
        self.log.push(json!({ "type": "compaction" }));
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.dir.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    /// Saves a file during one of the model's tool calls.
    pub fn model_writes(&mut self, name: &str, content: &str) {
        self.session.tool_starting("edit", &self.log);
        self.write(name, content);
        self.session.tool_ran("edit", false, None, &self.log);
    }

    /// Saves `TODO.md` as the person, and has it synced.
    pub fn save(&mut self, content: &str) {
        self.write("TODO.md", content);
        self.request();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.dir.path().join(name)).unwrap()
    }

    pub fn plan(&self) -> &Plan {
        self.session.plan()
    }

    pub fn task(&self, id: u64) -> &Task {
        self.plan().task(TaskId::new(id).unwrap()).unwrap()
    }

    /// Every task as `phase/subject status`, with the defaults left out.
    pub fn outline(&self) -> String {
        let line = |task: &Task| {
            let line =
                format!("{}/{} {}", self.plan().phase(task.phase).name, task.subject, task.status.name());
            line.trim_start_matches('/').trim_end_matches(" pending").to_owned()
        };
        self.plan().tasks().map(line).collect::<Vec<_>>().join(", ")
    }

    /// Every live task as `id`, with a dot in front for each level, and its status unless that is pending.
    pub fn tree(&self) -> String {
        let line = |task: &Task| {
            let line =
                format!("{}{} {}", ".".repeat(self.plan().depth(task)), task.id.get(), task.status.name());
            line.trim_end_matches(" pending").to_owned()
        };
        self.plan().live_tasks().map(line).collect::<Vec<_>>().join(", ")
    }

    /// The `data` of each entry of the plan.
    pub fn saved(&self) -> Vec<String> {
        let entries = self.log.entries.borrow();
        let ours = entries.iter().filter(|entry| entry["customType"] == PLAN_ENTRY);
        ours.map(|entry| entry["data"].to_string()).collect()
    }

    pub fn restored(&self) -> Restored {
        restore(self.log.branch().filter_map(|entry| stored_in(&entry)))
    }

    /// The widget while the agent works.
    pub fn widget(&mut self, height: usize, expanded: bool) -> Vec<String> {
        self.session.agent_started();
        let lines = self.session.widget(Viewport { width: 80, height: Some(height), margin: 0, expanded });
        lines.lines().map(String::from).collect()
    }
}

pub fn restore_from(saved: &[String]) -> Restored {
    restore(saved.iter().rev().cloned().map(Stored::Entry))
}

/// A `set` of `phases` phases with `tasks` tasks each.
pub fn grid(phases: usize, tasks: usize) -> String {
    let phase = |phase| {
        let tasks: Vec<_> = (1..=tasks).map(|task| format!("Task {phase}.{task}")).collect();
        json!({ "name": if phases == 1 { String::new() } else { format!("P{phase}") }, "tasks": tasks })
    };
    json!({ "action": "set", "phases": (1..=phases).map(phase).collect::<Value>() }).to_string()
}

/// A fixed seed, unless `PROPTEST_RNG_SEED` gives another.
pub fn seeded() -> Config {
    let config = Config { failure_persistence: None, ..Config::default() };
    if config.rng_seed == RngSeed::Random { Config { rng_seed: RngSeed::Fixed(1), ..config } } else { config }
}

#[track_caller]
pub fn assert_says(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}
