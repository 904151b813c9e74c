//! Counts over a whole call, which bound its memory however it is nested.

use std::cell::Cell;

use crate::call::Fields;
use crate::json::stringify;
use crate::limits::{MAX_INPUT_BYTES, MAX_TASKS, OverLimit};

const MAX_REFERENCES: usize = 200_000;

#[derive(Default)]
pub struct Budget {
    tasks: Cell<usize>,
    references: Cell<usize>,
}

impl Budget {
    pub fn spend_on_task(&self) -> Result<(), OverLimit> {
        spend(&self.tasks, 1, MAX_TASKS, "tasks in one call")
    }

    pub fn spend_on_references(&self, count: usize) -> Result<(), OverLimit> {
        spend(&self.references, count, MAX_REFERENCES, "ids and names in one call")
    }

    /// Fields that go to many tasks count as if they were written out for each.
    pub fn spend_on_copies(&self, fields: &Fields, copies: usize) -> Result<(), OverLimit> {
        if copies < 2 {
            return Ok(());
        }
        let references = fields.by_id.all().count() + fields.by_name.all().count();
        self.spend_on_references(references * (copies - 1))?;
        if stringify(fields).len() * copies > MAX_INPUT_BYTES {
            return Err(OverLimit::Bytes);
        }
        Ok(())
    }
}

fn spend(spent: &Cell<usize>, count: usize, limit: usize, unit: &'static str) -> Result<(), OverLimit> {
    spent.set(spent.get() + count);
    if spent.get() > limit { Err(OverLimit::Count(limit, unit)) } else { Ok(()) }
}
