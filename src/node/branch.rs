//! A session's branch, which stays in JavaScript and is asked entry by entry.

use napi::bindgen_prelude::Function;
use napi_derive::napi;

use crate::journal::{Branch, Kind};

#[napi(object, object_to_js = false)]
pub struct BranchReader<'a> {
    pub count: u32,
    pub kind: Function<'a, u32, Option<String>>,
    pub payload: Function<'a, u32, String>,
}

impl Branch for BranchReader<'_> {
    fn count(&self) -> usize {
        self.count as usize
    }

    fn kind(&self, index: usize) -> Kind {
        match self.kind.call(index as u32).as_ref().map(Option::as_deref) {
            // An entry that throws when looked at may have been ours, so it is reported as damage.
            Ok(Some("plan")) | Err(_) => Kind::Plan,
            Ok(Some("note")) => Kind::Note,
            Ok(Some("result")) => Kind::Result,
            Ok(Some("snapshot")) => Kind::Snapshot,
            Ok(Some("answer")) => Kind::Answer,
            Ok(Some("compaction")) => Kind::Compaction,
            Ok(Some("branch_summary")) => Kind::BranchSummary,
            Ok(_) => Kind::Other,
        }
    }

    fn payload(&self, index: usize) -> String {
        self.payload.call(index as u32).unwrap_or_default()
    }
}
