//! The session behind the Pi extension.

use std::cell::{RefCell, RefMut};
use std::path::Path;

use napi::Result;
use napi::bindgen_prelude::{Either, Unknown};
use napi_derive::napi;
use serde::Serialize;

use super::host::{JsView, PiHost, Stringify};
use super::json::{Json, Parsed};
use super::{Refused, exclusive};
use crate::call::Call;
use crate::session::{
    AfterStop, AfterTurn, Answer, Caller, CheckOutcome, Completion, Effects, HostInfo, MemoPlacement,
    MessageEdit, OldMessages, PanelAction, PanelInput, RemovedWork, RowState, RunMessage, Session, Settling,
    Step, StepData, TurnEnd, Viewport,
};
use crate::settings::Settings;
use crate::view::{Palette, Terminal};

/// A result, and what Pi is to do because of the call that gave it. So one crossing does for both.
#[derive(Serialize)]
pub struct WithEffects<T> {
    value: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    effects: Option<Effects>,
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
    /// Absent while the call is still arriving.
    pub text: Option<String>,
    pub is_error: bool,
    pub is_exported: bool,
    pub details: Unknown<'a>,
    #[napi(ts_type = "(value: unknown) => string | undefined")]
    pub stringify: Stringify<'a>,
}

#[napi]
#[derive(Default)]
pub struct SessionHandle(RefCell<Session>);

impl SessionHandle {
    fn session(&self) -> Result<RefMut<'_, Session>> {
        exclusive(&self.0)
    }

    fn with_effects<T: Serialize>(
        &self,
        work: impl FnOnce(&mut Session) -> T,
    ) -> Result<Json<WithEffects<T>>> {
        let mut session = self.session()?;
        let value = work(&mut session);
        Ok(Json::of(&WithEffects { value, effects: session.take_effects() }))
    }

    fn step(&self, work: impl FnOnce(&mut Session) -> Step) -> Result<Json<WithEffects<StepData<'static>>>> {
        let mut session = self.session()?;
        let step = work(&mut session);
        let effects = session.take_effects();
        Ok(Json::of(&WithEffects { value: session.describe(&step), effects }))
    }
}

#[napi]
impl SessionHandle {
    #[napi(constructor, catch_unwind)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads the settings files. Their warnings come with the next effects.
    #[napi(catch_unwind)]
    pub fn configure(&self, global: String, project: Option<String>) -> Result<Json<Settings>> {
        Ok(Json::of(self.session()?.configure(Path::new(&global), project.as_deref().map(Path::new))))
    }

    /// Takes up the plan of the active branch.
    #[napi(catch_unwind)]
    pub fn open(&self, host_info: Parsed<HostInfo>, host: PiHost) -> Result<Json<WithEffects<()>>> {
        self.with_effects(|session| session.open(host_info.0, &host))
    }

    #[napi(catch_unwind)]
    pub fn point_to_previous(&self, session_file: String) -> Result<Json<WithEffects<()>>> {
        self.with_effects(|session| session.point_to_previous(Path::new(&session_file)))
    }

    #[napi(catch_unwind)]
    pub fn close(&self, host: PiHost) -> Result<Json<WithEffects<()>>> {
        self.with_effects(|session| session.close(&host))
    }

    /// Reads a call's raw arguments.
    #[napi(catch_unwind)]
    pub fn prepare(&self, args: String) -> Result<Either<Json<Call>, Refused>> {
        Ok(match self.session()?.prepare(&args) {
            Ok(json) => Either::A(Json::written(json)),
            Err(refusal) => Either::B(refusal.into()),
        })
    }

    /// Runs a call of the tool.
    #[napi(catch_unwind)]
    pub fn call(
        &self,
        call: String,
        id: String,
        host: PiHost,
    ) -> Result<Json<WithEffects<StepData<'static>>>> {
        self.step(|session| session.call(&call, Caller::Tool(id), &host))
    }

    /// Runs the call of a `todo:request`.
    #[napi(catch_unwind)]
    pub fn request(&self, call: String, host: PiHost) -> Result<Json<WithEffects<StepData<'static>>>> {
        self.step(|session| session.call(&call, Caller::Extension, &host))
    }

    #[napi(catch_unwind)]
    pub fn check_finished(
        &self,
        ticket: u32,
        outcome: Parsed<CheckOutcome>,
        host: PiHost,
    ) -> Result<Json<WithEffects<StepData<'static>>>> {
        self.step(|session| session.check_finished(ticket, &outcome.0, &host))
    }

    /// The memos that belong among the messages of a request.
    #[napi(catch_unwind)]
    pub fn begin_request<'a>(
        &self,
        messages: Unknown<'a>,
        is_tool_active: bool,
        host: PiHost<'a>,
    ) -> Result<Json<WithEffects<Vec<MemoPlacement>>>> {
        let messages = JsView { value: messages, stringify: &host.stringify };
        self.with_effects(|session| session.begin_request(&messages, is_tool_active, &host))
    }

    #[napi(catch_unwind)]
    pub fn memo_for_summary(&self) -> Result<Option<String>> {
        Ok(self.session()?.memo_for_summary())
    }

    #[napi(catch_unwind)]
    pub fn message_sent(&self, source: String, host: PiHost) -> Result<Json<WithEffects<()>>> {
        self.with_effects(|session| session.message_sent(&source, &host))
    }

    /// The model is about to use a tool other than this one.
    #[napi(catch_unwind)]
    pub fn tool_starting(&self, id: String, host: PiHost) -> Result<Json<WithEffects<()>>> {
        self.with_effects(|session| session.tool_starting(&id, &host))
    }

    #[napi(catch_unwind)]
    pub fn tool_ran(
        &self,
        id: String,
        is_error: bool,
        exit_code: Option<i64>,
        host: PiHost,
    ) -> Result<Json<WithEffects<()>>> {
        self.with_effects(|session| session.tool_ran(&id, is_error, exit_code, &host))
    }

    #[napi(catch_unwind)]
    pub fn tool_ended(&self, id: String, host: PiHost) -> Result<Json<WithEffects<()>>> {
        self.with_effects(|session| session.tool_ended(&id, &host))
    }

    /// Returns how many milliseconds to wait first.
    #[napi(catch_unwind)]
    pub fn turn_starting(&self, host: PiHost) -> Result<u32> {
        Ok(self.session()?.turn_starting(&host))
    }

    #[napi(catch_unwind)]
    pub fn wait_ended(&self) -> Result<Json<WithEffects<()>>> {
        self.with_effects(Session::wait_ended)
    }

    #[napi(catch_unwind)]
    pub fn turn_ended(&self, end: Parsed<TurnEnd>, host: PiHost) -> Result<Json<WithEffects<AfterTurn>>> {
        self.with_effects(|session| session.turn_ended(&end.0, &host))
    }

    /// Makes a fresh start if enough of these messages can go, and returns the edits to them.
    #[napi(catch_unwind)]
    pub fn start_fresh<'a>(&self, messages: Unknown<'a>, host: PiHost<'a>) -> Result<Json<Vec<MessageEdit>>> {
        let messages = JsView { value: messages, stringify: &host.stringify };
        Ok(Json::of(&self.session()?.start_fresh(&messages, &host)))
    }

    /// Those of a request's messages that are from before the latest fresh start.
    #[napi(catch_unwind)]
    pub fn old_messages<'a>(
        &self,
        messages: Unknown<'a>,
        host: PiHost<'a>,
    ) -> Result<Json<Option<OldMessages>>> {
        let messages = JsView { value: messages, stringify: &host.stringify };
        Ok(Json::of(&self.session()?.old_messages(&messages, &host)))
    }

    /// What fresh starts have taken out of the context, for a compaction.
    #[napi(catch_unwind)]
    pub fn removed_work(&self, host: PiHost) -> Result<Json<Option<RemovedWork>>> {
        Ok(Json::of(&self.session()?.removed_work(&host)))
    }

    #[napi(catch_unwind)]
    pub fn closing_message(&self, host: PiHost) -> Result<Json<Option<RunMessage>>> {
        Ok(Json::of(&self.session()?.closing_message(&host)))
    }

    #[napi(catch_unwind)]
    pub fn compaction_ended(&self, reason: String) -> Result<()> {
        self.session()?.compaction_ended(&reason);
        Ok(())
    }

    #[napi(catch_unwind)]
    pub fn is_run_on(&self) -> Result<bool> {
        Ok(self.session()?.is_run_on())
    }

    /// Returns the message that sends the agent on, if a run is on and was not interrupted.
    #[napi(catch_unwind)]
    pub fn agent_idle(&self, host: PiHost) -> Result<Json<WithEffects<Option<RunMessage>>>> {
        self.with_effects(|session| session.agent_idle(&host))
    }

    #[napi(catch_unwind)]
    pub fn prompt_started(&self) -> Result<Json<WithEffects<()>>> {
        self.with_effects(Session::prompt_started)
    }

    #[napi(catch_unwind)]
    pub fn agent_started(&self) -> Result<Json<WithEffects<()>>> {
        self.with_effects(Session::agent_started)
    }

    #[napi(catch_unwind)]
    pub fn agent_stopping(
        &self,
        settling: Parsed<Settling>,
        host: PiHost,
    ) -> Result<Json<WithEffects<AfterStop>>> {
        self.with_effects(|session| session.agent_stopping(&settling.0, &host))
    }

    #[napi(catch_unwind)]
    pub fn agent_settled(&self) -> Result<Json<WithEffects<()>>> {
        self.with_effects(Session::agent_settled)
    }

    #[napi(catch_unwind)]
    pub fn command(
        &self,
        line: String,
        is_tool_active: bool,
        host: PiHost,
    ) -> Result<Json<WithEffects<Answer>>> {
        self.with_effects(|session| session.command(&line, is_tool_active, &host))
    }

    #[napi(catch_unwind)]
    pub fn set_terminal(&self, columns: u32, rows: u32) -> Result<()> {
        self.session()?.set_terminal(Terminal { columns: columns as usize, rows: rows as usize });
        Ok(())
    }

    /// Takes the reply to a dialog: its text, anything for a yes, or nothing for a no.
    #[napi(catch_unwind)]
    pub fn answer(
        &self,
        ticket: u32,
        reply: Option<String>,
        host: PiHost,
    ) -> Result<Json<WithEffects<Answer>>> {
        self.with_effects(|session| session.answer(ticket, reply.as_deref(), &host))
    }

    #[napi(catch_unwind)]
    pub fn complete(&self, typed: String) -> Result<Json<Vec<Completion>>> {
        Ok(Json::of(&self.session()?.complete(&typed)))
    }

    #[napi(catch_unwind)]
    pub fn panel_input(
        &self,
        input: Parsed<PanelInput>,
        host: PiHost,
    ) -> Result<Json<WithEffects<PanelAction>>> {
        self.with_effects(|session| session.panel_input(input.0, &host))
    }

    #[napi(catch_unwind)]
    pub fn toggle_fold(&self) -> Result<Json<WithEffects<()>>> {
        self.with_effects(Session::toggle_fold)
    }

    #[napi(catch_unwind)]
    pub fn restyle(&self, palette: Parsed<Palette>) -> Result<()> {
        self.session()?.restyle(palette.0);
        Ok(())
    }

    /// It is drawn after every change, so it takes plain numbers, which cross faster than an `Area`.
    #[napi(catch_unwind)]
    pub fn widget(&self, width: u32, height: u32, margin: u32, expanded: bool) -> Result<String> {
        Ok(self.session()?.widget(Area { width, height: Some(height), margin, expanded }.into()))
    }

    /// For a client whose width and colours are unknown.
    #[napi(catch_unwind)]
    pub fn plain_widget(&self) -> Result<String> {
        Ok(self.session()?.plain_widget())
    }

    #[napi(catch_unwind)]
    pub fn row(&self, area: Area, row: ToolRow) -> Result<String> {
        let state = RowState {
            action: &row.action,
            expand_key: &row.expand_key,
            text: row.text.as_deref(),
            is_error: row.is_error,
            is_exported: row.is_exported,
            details: JsView { value: row.details, stringify: &row.stringify },
        };
        Ok(self.session()?.row(area.into(), &state))
    }

    #[napi(catch_unwind)]
    pub fn record(&self, area: Area, saved: String) -> Result<String> {
        Ok(self.session()?.record(area.into(), &saved))
    }

    #[napi(catch_unwind)]
    pub fn check_row(&self, area: Area, saved: String) -> Result<String> {
        Ok(self.session()?.check_row(area.into(), &saved))
    }

    #[napi(catch_unwind)]
    pub fn fresh_start_row(&self, area: Area, saved: String) -> Result<String> {
        Ok(self.session()?.fresh_start_row(area.into(), &saved))
    }

    #[napi(catch_unwind)]
    pub fn report_row(&self, area: Area, saved: String) -> Result<String> {
        Ok(self.session()?.report_row(area.into(), &saved))
    }

    #[napi(catch_unwind)]
    pub fn run_message_row(&self, area: Area, content: String) -> Result<String> {
        Ok(self.session()?.run_message_row(area.into(), &content))
    }

    #[napi(catch_unwind)]
    pub fn panel(&self, area: Area, confirm_key: String, cancel_key: String) -> Result<String> {
        Ok(self.session()?.panel(area.into(), &confirm_key, &cancel_key))
    }
}
