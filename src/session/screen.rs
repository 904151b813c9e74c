//! The views, drawn with this session's plan, settings and theme.

use super::Session;
use crate::json;
use crate::request::{self, Action};
use crate::settings::Visibility;
use crate::view::row::{self, Row};
use crate::view::widget::{self, Recent};
use crate::view::{Look, Palette, panel};

const PLAIN_WIDTH: usize = 120;

#[derive(Default)]
pub struct Screen {
    palette: Palette,
    folded: bool,
    pub recent: Option<Recent>,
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
pub struct RowState<'a> {
    pub action: &'a str,
    pub expand_key: &'a str,
    /// `None` while the call is still arriving.
    pub text: Option<&'a str>,
    pub is_error: bool,
    /// Asked for only if the row shows, since another extension's `details` hold its whole plan.
    pub details: &'a dyn Fn() -> String,
}

impl Session {
    pub fn restyle(&mut self, palette: Palette) {
        self.screen.palette = palette;
    }

    pub fn toggle_fold(&mut self) {
        self.screen.folded ^= true;
    }

    /// Lets finished rows leave the widget.
    pub fn prompt_started(&mut self) {
        self.screen.recent = Some(Recent::default());
    }

    pub fn widget(&self, viewport: Viewport) -> Vec<String> {
        self.widget_in(self.look(viewport), viewport)
    }

    /// For a client whose width and colours are unknown.
    pub fn plain_widget(&self) -> Vec<String> {
        let viewport = Viewport { width: PLAIN_WIDTH, height: None, margin: 0, expanded: false };
        self.widget_in(Look { palette: &Palette::default(), ..self.look(viewport) }, viewport)
    }

    fn widget_in(&self, look: Look, viewport: Viewport) -> Vec<String> {
        if self.screen.folded {
            return widget::draw_folded(self.plan(), look, &self.settings.collapse_key);
        }
        let options = widget::Options {
            height: viewport.height,
            expanded: viewport.expanded,
            max_tasks: self.settings.max_visible_tasks.map(|max| max.get() as usize),
            recent: self.screen.recent.as_ref(),
        };
        widget::draw(self.plan(), look, &options)
    }

    pub fn row(&self, viewport: Viewport, state: &RowState) -> Vec<String> {
        let action = request::action(state.action);
        let name = action.map(Action::name).unwrap_or_default();
        let (row, look) =
            (Row { action: &name, expanded: viewport.expanded, key: state.expand_key }, self.look(viewport));
        let shown = match self.settings.tool_visibility {
            Visibility::All => true,
            Visibility::SetOnly => action == Some(Action::Set),
            Visibility::None => false,
        };
        match state.text {
            // Other extensions report a failure in its text alone.
            Some(text) if state.is_error || text.starts_with("Error:") => row.error(look, text),
            _ if !shown => Vec::new(),
            Some(text) => row.result(look, text, &json::parse(&(state.details)()), self.plan()),
            None => row.call(look),
        }
    }

    pub fn record(&self, viewport: Viewport, saved: &str) -> Vec<String> {
        row::record(self.look(viewport), &json::parse(saved))
    }

    /// The whole plan as plain text.
    pub(super) fn printed(&self) -> String {
        if self.plan().overall().all.live() == 0 {
            return "No tasks yet. /todos add TEXT adds one.".into();
        }
        let look = Look { width: usize::MAX / 2, margin: 0, palette: &Palette::default(), nerd_font: false };
        panel::print(self.plan(), look).join("\n")
    }

    pub(super) fn look(&self, viewport: Viewport) -> Look<'_> {
        let Viewport { width, margin, .. } = viewport;
        Look { width, margin, palette: &self.screen.palette, nerd_font: !self.settings.fallback_glyphs }
    }
}
