//! The views, drawn with this session's plan, settings and theme.

use serde::de::DeserializeOwned;

use super::Session;
use crate::call::{Action, action_named};
use crate::journal::Card;
use crate::json::{self, JsonView};
use crate::memo;
use crate::plan::{Delta, Link, Plan, TaskId};
use crate::settings::Visibility;
use crate::text::Line;
use crate::view::row::{self, Row};
use crate::view::widget::{self, Recent, RunStatus};
use crate::view::{Canvas, Palette, record};

/// For a client whose width is unknown.
const PLAIN_WIDTH: usize = 120;

#[derive(Default)]
pub struct Screen {
    palette: Palette,
    is_folded: bool,
    is_agent_working: bool,
    recent: Option<Recent>,
    running_check: Option<(TaskId, Line)>,
    failed_checks: Vec<TaskId>,
}

#[derive(Clone, Copy)]
pub struct Viewport {
    pub width: usize,
    pub height: Option<usize>,
    pub margin: usize,
    /// Whether Pi's tool output is expanded.
    pub expanded: bool,
}

/// A tool row as Pi has it.
pub struct RowState<'a, Details> {
    pub action: &'a str,
    pub expand_key: &'a str,
    /// `None` while the call is still arriving.
    pub text: Option<&'a str>,
    pub is_error: bool,
    /// In Pi's HTML export a row with no lines shows as raw JSON, so none is hidden there.
    pub is_exported: bool,
    /// Read only if the row shows, since another extension's `details` hold its whole plan.
    pub details: Details,
}

impl Screen {
    pub fn forget_branch(&mut self) {
        self.recent = None;
        self.running_check = None;
        self.failed_checks.clear();
    }

    pub fn follow(&mut self, plan: &Plan, delta: &Delta) {
        if let Some(recent) = &mut self.recent {
            recent.follow(plan, delta);
        }
        if delta.replaced.is_some() {
            self.failed_checks.clear();
        }
        self.failed_checks.retain(|&id| plan.task(id).is_some_and(|task| task.status.is_open()));
    }

    pub fn is_agent_working(&self) -> bool {
        self.is_agent_working
    }

    pub fn set_agent_working(&mut self, is_working: bool) {
        self.is_agent_working = is_working;
    }

    pub fn check_started(&mut self, id: TaskId, command: &str) {
        self.running_check = Some((id, Line::new(command)));
    }

    /// `tasks` no longer count as failing, and `failing` does.
    pub fn check_ended(&mut self, tasks: &[TaskId], failing: Option<TaskId>) {
        self.running_check = None;
        self.failed_checks.retain(|&id| !tasks.contains(&id) && Some(id) != failing);
        self.failed_checks.extend(failing);
    }
}

impl Session {
    pub fn restyle(&mut self, palette: Palette) {
        self.screen.palette = palette;
    }

    pub fn toggle_fold(&mut self) {
        self.screen.is_folded = !self.screen.is_folded;
        self.effects.redraw = true;
    }

    /// Lets finished rows leave the widget.
    pub fn prompt_started(&mut self) {
        self.screen.recent = Some(Recent::default());
        self.agent_started();
    }

    pub fn widget(&self, viewport: Viewport) -> String {
        self.widget_on(self.canvas(viewport), viewport)
    }

    /// For a client whose width and colours are unknown.
    pub fn plain_widget(&self) -> String {
        let viewport = Viewport { width: PLAIN_WIDTH, height: None, margin: 0, expanded: false };
        self.widget_on(Canvas { palette: &Palette::default(), ..self.canvas(viewport) }, viewport)
    }

    fn widget_on(&self, canvas: Canvas, viewport: Viewport) -> String {
        let screen = &self.screen;
        let file_troubles = self.files_out_of_step();
        let options = widget::Options {
            height: viewport.height,
            expanded: viewport.expanded,
            max_tasks: self.settings.max_visible_tasks.map(|max| max.get() as usize),
            recent: screen.recent.as_ref(),
            is_idle: !screen.is_agent_working,
            run: self.runs.current().map(|run| RunStatus {
                scope: &run.options.what,
                tasks: run.tasks(),
                done: run.completed().len(),
                limit: run.options.max_tasks,
                retry: run.retry(),
            }),
            running_check: screen.running_check.as_ref().map(|(id, command)| (*id, &**command)),
            failed_checks: &screen.failed_checks,
            file_troubles: &file_troubles,
        };
        if screen.is_folded {
            return widget::draw_folded(self.plan(), canvas, &options, &self.settings.collapse_key);
        }
        widget::draw(self.plan(), canvas, &options)
    }

    /// The reason for each. A long path would leave no room for it, so the file's folder is left out.
    fn files_out_of_step(&self) -> Vec<String> {
        let reason = |link: &Link| {
            let name = link.file.rsplit('/').next()?;
            Some(self.watches.trouble_with(&link.file)?.replace(&*link.file, name))
        };
        self.plan().followed().filter_map(reason).collect()
    }

    pub fn row(&self, viewport: Viewport, state: &RowState<impl JsonView>) -> String {
        let canvas = self.canvas(viewport);
        let action = action_named(state.action);
        let name = action.map(Action::name).unwrap_or_default();
        let row = Row { action: &name, expanded: viewport.expanded, key: state.expand_key };
        let visibility = if state.is_exported { Visibility::All } else { self.settings.tool_visibility };
        let is_shown =
            |is_set: bool| visibility == Visibility::All || (is_set && visibility != Visibility::None);

        let Some(text) = state.text else {
            return if is_shown(action == Some(Action::Set)) { row.call(canvas) } else { String::new() };
        };
        // Other extensions report a failure in its text alone.
        if state.is_error || text.starts_with("Error:") {
            return row.error(canvas, text);
        }
        // A call with no action is a `set` too if it began an era, and `todos` is none whatever verb it came with.
        let has_card = state.details.get("n").is_some();
        let is_set = if has_card { state.details.get("era").is_some() } else { action == Some(Action::Set) };
        let details = || json::parse(&state.details.to_json());
        if is_shown(is_set) {
            let row = Row { action: if is_set { "set" } else { &name }, ..row };
            return row.result(canvas, text, &details(), self.plan());
        }
        // A card of format 1 does not say that its call only read.
        let only_reads = matches!(action, Some(Action::View | Action::List | Action::Get));
        if visibility == Visibility::Progress && has_card && !only_reads {
            return row::closed_tasks(canvas, &details());
        }
        String::new()
    }

    /// A finished list, from its entry's `record` or from what `pi-todo-agent` saved.
    pub fn record(&self, viewport: Viewport, saved: &str) -> String {
        match Card::read(&json::parse(saved), usize::MAX) {
            Some(card) if !card.is_taken_back(self.plan()) => {
                record::finished_list(self.canvas(viewport), &card)
            }
            _ => String::new(),
        }
    }

    pub fn check_row(&self, viewport: Viewport, saved: &str) -> String {
        self.entry_row(viewport, saved, record::check_run)
    }

    pub fn fresh_start_row(&self, viewport: Viewport, saved: &str) -> String {
        self.entry_row(viewport, saved, record::fresh_start)
    }

    pub fn report_row(&self, viewport: Viewport, saved: &str) -> String {
        self.entry_row(viewport, saved, record::report)
    }

    /// An entry that cannot be read has no row.
    fn entry_row<T: DeserializeOwned>(
        &self,
        viewport: Viewport,
        saved: &str,
        draw: fn(Canvas, &T) -> String,
    ) -> String {
        match serde_json::from_value(json::parse(saved)) {
            Ok(entry) => draw(self.canvas(viewport), &entry),
            Err(_) => String::new(),
        }
    }

    pub fn run_message_row(&self, viewport: Viewport, content: &str) -> String {
        record::run_message(self.canvas(viewport), memo::without_preamble(content), viewport.expanded)
    }

    pub(super) fn canvas(&self, viewport: Viewport) -> Canvas<'_> {
        let Viewport { width, margin, .. } = viewport;
        Canvas { width, margin, palette: &self.screen.palette, nerd_font: !self.settings.fallback_glyphs }
    }
}
