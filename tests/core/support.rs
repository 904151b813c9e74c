use std::cell::{Cell, RefCell};
use std::fs;
use std::path::PathBuf;

use pi_todo_native::journal::{Branch, ENTRY_TYPE, Kind};
use pi_todo_native::plan::{ANY_PHASE, Plan, Task, TaskId};
use pi_todo_native::reply::Audience;
use pi_todo_native::session::{Answer, Author, Circumstances, Host, Session, Turn, Viewport};
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

/// Two phases, tasks 1 to 3 and 4.
pub const GARDEN: &str = r#"{"action":"set","phases":[
    {"name":"Prep","tasks":["Wash pots","Check soil pH","Check soil depth"]},{"name":"Plant","tasks":["Sow seeds"]}]}"#;
pub const FLAT: &str = r#"{"action":"set","tasks":["Dig","Plant","Water"]}"#;

#[derive(Default)]
pub struct Log {
    pub entries: RefCell<Vec<(Kind, String)>>,
    pub full: Cell<bool>,
}

impl Host for Log {
    fn append(&self, custom_type: &str, data: &str) -> Result<(), String> {
        if self.full.get() {
            return Err("disk full".into());
        }
        self.entries
            .borrow_mut()
            .push((if custom_type == ENTRY_TYPE { Kind::Plan } else { Kind::Note }, data.into()));
        Ok(())
    }

    fn with_branch(&self, read: &mut dyn FnMut(&dyn Branch)) {
        read(&*self.entries.borrow());
    }
}

#[derive(Debug)]
pub struct Refused {
    pub code: &'static str,
    pub text: String,
}

impl Refused {
    /// The call that the refusal ends with.
    pub fn offer(&self) -> Option<&str> {
        self.text.find(r#": {"action""#).map(|at| &self.text[at + 2..])
    }
}

/// A session, its log and a folder of its own.
pub struct Todo {
    pub session: Session,
    pub log: Log,
    pub dir: tempfile::TempDir,
    turns: u32,
}

impl Todo {
    pub fn after(calls: &[&str]) -> Self {
        let mut todo = Self {
            session: Session::default(),
            log: Log::default(),
            dir: tempfile::tempdir().unwrap(),
            turns: 0,
        };
        for call in calls {
            todo.ok(call);
        }
        todo
    }

    pub fn opening(entries: Vec<(Kind, String)>) -> Self {
        let mut todo = Self::after(&[]);
        todo.session.open(&entries);
        todo.log.entries.replace(entries);
        todo
    }

    pub fn call(&mut self, call: &str) -> Result<String, Refused> {
        let reply =
            self.session.prepare(call).and_then(|_| self.session.call(call, Author::Model, &self.log));
        let reply =
            reply.map_err(|refusal| Refused { code: refusal.code(), text: refusal.text(Audience::Model) })?;
        self.log.entries.borrow_mut().push((Kind::Result, String::new()));
        Ok(serde_json::from_str::<Value>(&reply).unwrap()["text"].as_str().unwrap().into())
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

    pub fn answer(&mut self, line: &str, confirmed: bool) -> Answer {
        let how = Circumstances { cwd: self.dir.path(), has_panel: false, saved: true, confirmed };
        self.session.command(line, &how, &self.log)
    }

    #[track_caller]
    pub fn command(&mut self, line: &str) -> String {
        match self.answer(line, false) {
            Answer::Info(text) => text,
            other => panic!("/todos {line}: {other:?}"),
        }
    }

    #[track_caller]
    pub fn failure(&mut self, line: &str) -> String {
        let before = self.plan().clone();
        let Answer::Error(text) = self.answer(line, false) else { panic!("/todos {line} did not fail") };
        assert_eq!(*self.plan(), before);
        text
    }

    /// Builds the request after a turn that used tools, and gives the note that it gains.
    pub fn request(&mut self) -> Option<String> {
        self.turns += 1;
        let summary = self.log.entries.borrow().iter().filter(|entry| entry.0 == Kind::Compaction).count();
        let turn = Turn {
            after: self.turns.into(),
            summary: summary as f64,
            used_tools: true,
            tool_is_active: true,
        };
        let notes = serde_json::to_value(self.session.begin_request(&turn, &self.log)).unwrap();
        let newest = notes.as_array()?.last().filter(|note| note["after"] == turn.after)?;
        newest["text"].as_str().map(Into::into)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.dir.path().join(name);
        fs::write(&path, content).unwrap();
        path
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
                format!("{}/{} {}", self.plan().phases()[task.phase], task.subject, task.status.name());
            line.trim_start_matches('/').trim_end_matches(" pending").to_owned()
        };
        self.plan().tasks(ANY_PHASE).map(line).collect::<Vec<_>>().join(", ")
    }

    pub fn saved(&self) -> Vec<(Kind, String)> {
        self.log.entries.borrow().iter().filter(|entry| entry.0 == Kind::Plan).cloned().collect()
    }

    pub fn widget(&self, height: usize, expanded: bool) -> Vec<String> {
        self.session.widget(Viewport { width: 80, height: Some(height), margin: 0, expanded })
    }
}

/// A `set` of `phases` phases with `tasks` tasks each.
pub fn grid(phases: usize, tasks: usize) -> String {
    let phase = |phase| {
        let tasks: Vec<_> = (1..=tasks).map(|task| format!("Task {phase}.{task}")).collect();
        serde_json::json!({ "name": if phases == 1 { String::new() } else { format!("P{phase}") }, "tasks": tasks })
    };
    serde_json::json!({ "action": "set", "phases": (1..=phases).map(phase).collect::<Value>() }).to_string()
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
