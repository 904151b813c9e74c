//! Pi's agent loop around a session, with no one to ask: turns, stops and the report.

use pi_todo_native::run::Report;
use pi_todo_native::session::{AfterStop, Answer, Mode, Settling, TurnEnd};
use serde_json::json;

use crate::support::{Refused, Todo};

pub struct Job {
    pub todo: Todo,
    pub report: Option<Report>,
    /// Whether Pi would exit with 1.
    pub has_failed: bool,
    pub was_aborted: bool,
    /// What the run has sent the model, and what it has told the person.
    pub messages: Vec<String>,
    pub log: String,
}

impl Job {
    /// Follows `text` as `TODO.md`, and then gives the commands.
    pub fn on(text: &str, commands: &[&str]) -> Self {
        let todo = Todo::after(&[]);
        todo.write("TODO.md", text);
        Self::in_session(todo, &[&["import --checks"], commands].concat())
    }

    pub fn in_session(mut todo: Todo, commands: &[&str]) -> Self {
        todo.restart(Mode::Print);
        let mut job = Self {
            todo,
            report: None,
            has_failed: false,
            was_aborted: false,
            messages: Vec::new(),
            log: String::new(),
        };
        for line in commands {
            if let Answer::Run { message: Some(message) } =
                job.todo.session.command(line, true, &job.todo.log)
            {
                job.messages.push(message.content);
                job.todo.session.agent_started();
            }
            job.take_effects();
        }
        job
    }

    pub fn is_on(&self) -> bool {
        self.todo.session.is_run_on()
    }

    #[track_caller]
    pub fn report(&self) -> &Report {
        self.report.as_ref().unwrap_or_else(|| panic!("no run has ended:\n{}", self.log))
    }

    /// A turn with one call of the tool.
    pub fn call(&mut self, call: &str) -> Result<String, Refused> {
        self.begin_turn();
        let result = self.todo.call(call);
        self.end_turn(1, usize::from(result.is_err()));
        result
    }

    /// A turn in which the model saves the task file.
    pub fn edit(&mut self, from: &str, to: &str) {
        self.begin_turn();
        let text = self.todo.read("TODO.md").replacen(from, to, 1);
        self.todo.model_writes("TODO.md", &text);
        self.end_turn(1, 0);
    }

    /// A turn of work with another tool.
    pub fn work(&mut self) {
        self.edit("", "");
    }

    pub fn person_edits(&mut self, from: &str, to: &str) {
        self.todo.write("TODO.md", self.todo.read("TODO.md").replacen(from, to, 1));
    }

    /// A turn with no call, after which the agent stops.
    pub fn stop(&mut self) {
        self.begin_turn();
        self.end_turn(0, 0);
        self.settle(&Settling { outcome: "completed".into(), ..Settling::default() });
    }

    /// A request that fails. Returns how many seconds the run then waits.
    pub fn provider_fails(&mut self, error: &str, may_pass: bool) -> Option<u32> {
        self.settle(&Settling {
            outcome: "error".into(),
            error: error.into(),
            may_pass,
            ..Settling::default()
        });
        let wait = self.todo.session.turn_starting(&self.todo.log);
        self.pass_seconds(wait / 1_000);
        self.is_on().then_some(wait / 1_000)
    }

    pub fn pass_seconds(&self, seconds: u32) {
        self.todo.log.clock.update(|now| now + i64::from(seconds) * 1_000);
    }

    fn begin_turn(&mut self) {
        self.todo.session.turn_starting(&self.todo.log);
        self.todo.request();
    }

    /// Each turn costs a quarter of a dollar.
    fn end_turn(&mut self, calls: usize, errors: usize) {
        self.todo
            .log
            .push(json!({ "type": "message", "message": { "usage": { "cost": { "total": 0.25 } } } }));
        self.todo.session.turn_ended(&TurnEnd { outcome: "completed".into(), calls, errors }, &self.todo.log);
        self.take_effects();
    }

    fn settle(&mut self, settling: &Settling) {
        if let AfterStop::Send { message } = self.todo.session.agent_stopping(settling, &self.todo.log) {
            self.messages.push(message.content);
        }
        self.take_effects();
    }

    fn take_effects(&mut self) {
        let effects = self.todo.session.take_effects().unwrap_or_default();
        self.has_failed |= effects.failed;
        self.was_aborted |= effects.abort;
        self.log.extend(effects.notices.iter().map(|notice| format!("{}\n", notice.text)));
        self.report = effects.report.map(|report| *report).or(self.report.take());
    }
}

pub fn done(id: u64) -> String {
    json!({ "done": [id] }).to_string()
}
