//! The session behind the Pi extension. `binding.d.ts` describes each method.

use std::cell::{RefCell, RefMut};
use std::path::Path;

use napi::Result;
use napi::bindgen_prelude::{FnArgs, Function};
use napi_derive::napi;

use super::api::palette;
use super::branch::BranchReader;
use super::{exclusive, or_refusal};
use crate::journal::Branch;
use crate::json::stringify;
use crate::session::{Author, Circumstances, Host, RowState, Session, Turn, Viewport};

#[napi(object, object_to_js = false)]
pub struct PiHost<'a> {
    /// Returns the reason if it fails.
    pub append: Function<'a, FnArgs<(String, String)>, Option<String>>,
    pub branch: Function<'a, (), BranchReader<'a>>,
}

impl Host for PiHost<'_> {
    fn append(&self, custom_type: &str, data: &str) -> std::result::Result<(), String> {
        let failure = self.append.call((custom_type.to_owned(), data.to_owned()).into());
        failure.unwrap_or_else(|error| Some(error.reason.clone())).map_or(Ok(()), Err)
    }

    fn with_branch(&self, read: &mut dyn FnMut(&dyn Branch)) {
        if let Ok(branch) = self.branch.call(()) {
            read(&branch);
        }
    }
}

#[napi(object, object_to_js = false)]
pub struct Area {
    pub width: u32,
    pub height: Option<u32>,
    pub margin: u32,
    pub expanded: bool,
}

impl From<Area> for Viewport {
    fn from(Area { width, height, margin, expanded }: Area) -> Self {
        Self {
            width: width as usize,
            height: height.map(|rows| rows as usize),
            margin: margin as usize,
            expanded,
        }
    }
}

#[napi(object, object_to_js = false)]
pub struct ToolRow<'a> {
    pub action: String,
    pub expand_key: String,
    pub text: Option<String>,
    pub is_error: bool,
    pub details: Function<'a, (), String>,
}

#[napi(object, object_to_js = false)]
pub struct CommandContext {
    pub cwd: String,
    pub has_panel: bool,
    pub saved: bool,
    pub confirmed: bool,
}

#[napi(object, object_to_js = false)]
pub struct ModelRequest {
    pub after: f64,
    pub summary: f64,
    pub used_tools: bool,
    pub tool_is_active: bool,
}

#[napi]
#[derive(Default)]
pub struct SessionHandle(RefCell<Session>);

#[napi]
impl SessionHandle {
    #[napi(constructor, catch_unwind)]
    pub fn new() -> Self {
        Self::default()
    }

    fn session(&self) -> Result<RefMut<'_, Session>> {
        exclusive(&self.0)
    }

    #[napi(catch_unwind)]
    pub fn configure(&self, global: String, project: Option<String>) -> Result<String> {
        Ok(stringify(self.session()?.configure(Path::new(&global), project.as_deref().map(Path::new))))
    }

    #[napi(catch_unwind)]
    pub fn open(&self, branch: BranchReader) -> Result<()> {
        self.session().map(|mut session| session.open(&branch))
    }

    #[napi(catch_unwind)]
    pub fn news(&self) -> Result<String> {
        Ok(stringify(&self.session()?.take_news()))
    }

    #[napi(catch_unwind)]
    pub fn prepare(&self, call: String) -> Result<String> {
        Ok(or_refusal(
            self.session()?.prepare(&call).map(|action| format!(r#"{{"action":{}}}"#, stringify(&action))),
        ))
    }

    #[napi(catch_unwind)]
    pub fn call(&self, call: String, by_model: bool, host: PiHost) -> Result<String> {
        let author = if by_model { Author::Model } else { Author::Extension };
        Ok(or_refusal(self.session()?.call(&call, author, &host)))
    }

    #[napi(catch_unwind)]
    pub fn begin_request(&self, request: ModelRequest, host: PiHost) -> Result<String> {
        let ModelRequest { after, summary, used_tools, tool_is_active } = request;
        Ok(stringify(
            &self.session()?.begin_request(&Turn { after, summary, used_tools, tool_is_active }, &host),
        ))
    }

    #[napi(catch_unwind)]
    pub fn prompt_started(&self) -> Result<()> {
        self.session().map(|mut session| session.prompt_started())
    }

    #[napi(catch_unwind)]
    pub fn command(&self, line: String, context: CommandContext, host: PiHost) -> Result<String> {
        let CommandContext { cwd, has_panel, saved, confirmed } = context;
        let how = Circumstances { cwd: Path::new(&cwd), has_panel, saved, confirmed };
        Ok(stringify(&self.session()?.command(&line, &how, &host)))
    }

    #[napi(catch_unwind)]
    pub fn complete(&self, typed: String) -> Result<String> {
        Ok(stringify(&self.session()?.complete(&typed)))
    }

    #[napi(catch_unwind)]
    pub fn restyle(&self, codes: String) -> Result<()> {
        self.session()?.restyle(palette(&codes)?);
        Ok(())
    }

    #[napi(catch_unwind)]
    pub fn toggle_fold(&self) -> Result<()> {
        self.session().map(|mut session| session.toggle_fold())
    }

    #[napi(catch_unwind)]
    pub fn widget(&self, area: Area) -> Result<String> {
        Ok(self.session()?.widget(area.into()).join("\n"))
    }

    #[napi(catch_unwind)]
    pub fn plain_widget(&self) -> Result<String> {
        Ok(self.session()?.plain_widget().join("\n"))
    }

    #[napi(catch_unwind)]
    pub fn row(&self, area: Area, row: ToolRow) -> Result<String> {
        let state = RowState {
            action: &row.action,
            expand_key: &row.expand_key,
            text: row.text.as_deref(),
            is_error: row.is_error,
            details: &|| row.details.call(()).unwrap_or_default(),
        };
        Ok(self.session()?.row(area.into(), &state).join("\n"))
    }

    #[napi(catch_unwind)]
    pub fn record(&self, area: Area, saved: String) -> Result<String> {
        Ok(self.session()?.record(area.into(), &saved).join("\n"))
    }

    #[napi(catch_unwind)]
    pub fn panel(&self, area: Area, confirm: String, cancel: String) -> Result<String> {
        Ok(self.session()?.panel(area.into(), &confirm, &cancel).join("\n"))
    }

    #[napi(catch_unwind)]
    pub fn panel_key(&self, key: String, area: Area, host: PiHost) -> Result<String> {
        Ok(stringify(&self.session()?.panel_key(&key, area.into(), &host)))
    }

    #[napi(catch_unwind)]
    pub fn panel_answer(&self, text: Option<String>, host: PiHost) -> Result<String> {
        Ok(stringify(&self.session()?.panel_answer(text.as_deref(), &host)))
    }
}
