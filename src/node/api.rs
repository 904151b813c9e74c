//! The plan behind `restore`, `fromMarkdown`, `apply` and `render`.

use std::cell::RefCell;
use std::rc::Rc;

use napi::bindgen_prelude::{ClassInstance, Either, JavaScriptClassExt, Unknown};
use napi::{Env, JsValue, Result};
use napi_derive::napi;

use super::host::{JsView, Stringify};
use super::json::{Json, Parsed};
use super::{Refused, exclusive, reclaim};
use crate::api::{self, Applied, MarkdownPlan};
use crate::checklist::{Dialect, checklist_text};
use crate::journal::{self, Restored, stored_in};
use crate::json::JsonView;
use crate::ledger::Ledger;
use crate::reply::{PlanData, Progress};
use crate::view::{Canvas, Palette, widget};

#[napi]
pub struct PlanHandle {
    ledger: Rc<RefCell<Ledger>>,
    dialect: Dialect,
    warnings: Vec<String>,
}

#[napi(object, object_to_js = false)]
pub struct WidgetOptions {
    pub width: u32,
    pub height: Option<u32>,
    pub expanded: bool,
    pub max_visible_tasks: Option<u32>,
    pub fallback_glyphs: bool,
}

/// `entries` is a branch, root first.
#[napi(catch_unwind)]
pub fn restore<'a>(
    env: &'a Env,
    entries: Unknown<'a>,
    #[napi(ts_arg_type = "(value: unknown) => string | undefined")] stringify: Stringify<'a>,
) -> Result<ClassInstance<'a, PlanHandle>> {
    let entries = JsView { value: entries, stringify: &stringify }.items();
    let restored = journal::restore(entries.iter().rev().filter_map(stored_in));
    let warnings = restored.flaws.iter().map(|flaw| flaw.text()).collect();
    new_handle(env, restored.into(), Dialect::Common, warnings)
}

/// The plan of a task file's text, or why it has none.
#[napi(catch_unwind)]
pub fn from_markdown<'a>(
    env: &'a Env,
    text: String,
    path: Option<String>,
) -> Result<Either<ClassInstance<'a, PlanHandle>, String>> {
    match MarkdownPlan::read(&text, path.as_deref()) {
        Ok(MarkdownPlan { plan, dialect, warnings }) => {
            let ledger = Restored::from(plan).into();
            new_handle(env, ledger, dialect, warnings).map(Either::A)
        }
        Err(reason) => Ok(Either::B(reason)),
    }
}

fn new_handle(
    env: &Env,
    ledger: Ledger,
    dialect: Dialect,
    warnings: Vec<String>,
) -> Result<ClassInstance<'_, PlanHandle>> {
    let ledger = Rc::new(RefCell::new(ledger));
    let handle = PlanHandle { ledger: ledger.clone(), dialect, warnings }.into_instance(env)?;
    reclaim::track(env, handle.raw(), &ledger)?;
    Ok(handle)
}

#[napi]
impl PlanHandle {
    #[napi(catch_unwind)]
    pub fn apply(&self, call: String) -> Result<Either<Json<Applied>, Refused>> {
        Ok(match api::apply(&mut *exclusive(&self.ledger)?, &call) {
            Ok(applied) => Either::A(Json::of(&applied)),
            Err(refusal) => Either::B(refusal.into()),
        })
    }

    #[napi(catch_unwind)]
    pub fn render(&self, options: WidgetOptions, palette: Parsed<Palette>) -> Result<String> {
        let canvas = Canvas {
            width: options.width as usize,
            margin: 0,
            palette: &palette.0,
            nerd_font: !options.fallback_glyphs,
        };
        let options = widget::Options {
            height: options.height.map(|rows| rows as usize),
            expanded: options.expanded,
            max_tasks: options.max_visible_tasks.map(|rows| rows as usize),
            ..widget::Options::default()
        };
        Ok(widget::draw(exclusive(&self.ledger)?.plan(), canvas, &options))
    }

    #[napi(catch_unwind)]
    pub fn data(&self) -> Result<Json<PlanData<'static>>> {
        Ok(Json::of(&PlanData::from(exclusive(&self.ledger)?.plan())))
    }

    #[napi(catch_unwind)]
    pub fn markdown(&self) -> Result<String> {
        Ok(checklist_text(exclusive(&self.ledger)?.plan(), self.dialect))
    }

    #[napi(catch_unwind)]
    pub fn progress(&self) -> Result<Json<Progress>> {
        Ok(Json::of(&Progress::from(exclusive(&self.ledger)?.plan())))
    }

    #[napi(catch_unwind)]
    pub fn warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }
}
