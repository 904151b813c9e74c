//! A session with a folder of its own, as `pi -p` would have.

use std::cell::RefCell;
use std::fs;

use pi_todo_native::journal::{PLAN_ENTRY, Stored, restore};
use pi_todo_native::json::JsonView;
use pi_todo_native::plan::Plan;
use pi_todo_native::session::{Host, HostInfo, Level, Mode, Session, ToolSource};

/// The plan's entries.
#[derive(Default)]
struct Log(RefCell<Vec<Stored>>);

impl Host for Log {
    fn append(&self, custom_type: &str, data: &str) -> Result<(), String> {
        self.0.borrow_mut().extend((custom_type == PLAN_ENTRY).then(|| Stored::Entry(data.into())));
        Ok(())
    }

    fn branch(&self) -> impl Iterator<Item = impl JsonView> {
        std::iter::empty::<&serde_json::Value>()
    }

    fn tool(&self, _: &str) -> Option<ToolSource> {
        Some(ToolSource::Pi)
    }
}

pub struct Job {
    session: Session,
    log: Log,
    folder: tempfile::TempDir,
    /// The task file's name.
    pub file: &'static str,
}

impl Job {
    /// The input's length chooses the dialect.
    pub fn for_input(input: &str) -> Self {
        let file = if input.len().is_multiple_of(4) { ".kiro/tasks.md" } else { "tasks.md" };
        let (mut session, log, folder) = (Session::default(), Log::default(), tempfile::tempdir().unwrap());
        fs::create_dir(folder.path().join(".kiro")).unwrap();
        let cwd = folder.path().to_owned();
        session
            .open(HostInfo { mode: Mode::Print, agent_dir: cwd.clone(), cwd, ..HostInfo::default() }, &log);
        Self { session, log, folder, file }
    }

    pub fn plan(&self) -> &Plan {
        self.session.plan()
    }

    pub fn write(&self, text: &str) {
        fs::write(self.folder.path().join(self.file), text).unwrap();
    }

    pub fn read(&self) -> String {
        fs::read_to_string(self.folder.path().join(self.file)).unwrap()
    }

    /// What `/todos` answers, or `None` if it gives a warning or fails. The entries must give the plan back.
    pub fn command(&mut self, line: &str) -> Option<String> {
        self.session.command(&line.replace("FILE", self.file), true, &self.log);
        let restored = restore(self.log.0.borrow().iter().rev().cloned());
        assert_eq!((&restored.plan, restored.flaws.len()), (self.plan(), 0));
        assert!(self.plan().is_well_nested());
        let notices = self.session.take_effects().unwrap_or_default().notices;
        notices.into_iter().map(|notice| (notice.level == Level::Info).then_some(notice.text)).collect()
    }
}
