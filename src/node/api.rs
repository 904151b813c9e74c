//! The plan behind `restore`, `apply` and `render`.

use std::cell::RefCell;
use std::rc::Rc;

use napi::bindgen_prelude::{ClassInstance, JavaScriptClassExt};
use napi::{Env, Error, JsValue, Result};
use napi_derive::napi;

use super::branch::BranchReader;
use super::{exclusive, or_refusal, reclaim};
use crate::journal::{self, Flaw, Restored};
use crate::json::stringify;
use crate::ledger::Ledger;
use crate::reply::PlanData;
use crate::request;
use crate::view::{Look, Palette, widget};

#[napi]
pub struct PlanHandle {
    ledger: Rc<RefCell<Ledger>>,
    warnings: Vec<String>,
}

#[napi(object, object_to_js = false)]
pub struct RenderOptions {
    pub width: u32,
    pub height: Option<u32>,
    pub expanded: bool,
    pub max_visible_tasks: Option<u32>,
    pub fallback_glyphs: bool,
    pub palette: Option<String>,
}

#[napi(catch_unwind)]
pub fn restore<'a>(env: &'a Env, branch: BranchReader) -> Result<ClassInstance<'a, PlanHandle>> {
    let Restored { plan, journal, flaws } = journal::restore(&branch);
    let ledger = Rc::new(RefCell::new(Ledger { plan, journal }));
    let warnings = flaws.into_iter().map(Flaw::text).collect();
    let handle = PlanHandle { ledger: ledger.clone(), warnings }.into_instance(env)?;
    reclaim::track(env, handle.raw(), &ledger)?;
    Ok(handle)
}

#[napi]
impl PlanHandle {
    /// `{ text, data }`, where `data` is the entry's, or a refusal.
    #[napi(catch_unwind)]
    pub fn apply(&self, call: String) -> Result<String> {
        let mut ledger = exclusive(&self.ledger)?;
        let mut saved = Vec::new();
        let outcome = request::read(&call).and_then(|(_, request)| ledger.run(request, &mut saved));
        Ok(or_refusal(outcome.map(|outcome| {
            let text = stringify(&outcome.text(&ledger.plan));
            format!(r#"{{"text":{text},"data":{}}}"#, saved.first().map_or("null", String::as_str))
        })))
    }

    #[napi(catch_unwind)]
    pub fn render(&self, options: RenderOptions) -> Result<String> {
        let palette = options.palette.as_deref().map(palette).transpose()?.unwrap_or_default();
        let look = Look {
            width: options.width as usize,
            margin: 0,
            palette: &palette,
            nerd_font: !options.fallback_glyphs,
        };
        let options = widget::Options {
            height: options.height.map(|rows| rows as usize),
            expanded: options.expanded,
            max_tasks: options.max_visible_tasks.map(|rows| rows as usize),
            recent: None,
        };
        Ok(widget::draw(&exclusive(&self.ledger)?.plan, look, &options).join("\n"))
    }

    #[napi(catch_unwind)]
    pub fn json(&self) -> Result<String> {
        Ok(stringify(&PlanData::from(&exclusive(&self.ledger)?.plan)))
    }

    #[napi(catch_unwind)]
    pub fn warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }
}

pub fn palette(json: &str) -> Result<Palette> {
    serde_json::from_str(json).map_err(|error| Error::from_reason(format!("Bad styles: {error}")))
}
