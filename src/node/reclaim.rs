//! Frees the plans of collected handles at once.
//!
//! Node runs finalizers only between turns of the event loop, so a synchronous loop of `restore`s would otherwise
//! keep every plan that it made. A weak reference, though, is cleared as soon as its object is collected.

#![expect(unsafe_code, reason = "napi-rs has no weak reference that is cleared ahead of the finalizer")]

use std::cell::RefCell;
use std::ptr;
use std::rc::{Rc, Weak};

use napi::{Env, Result, check_status, sys};

use crate::ledger::Ledger;

/// About what a task, and an empty plan, take with their indexes.
const TASK_BYTES: i64 = 700;
const PLAN_BYTES: i64 = 4_000;
const MIN_BYTES_BETWEEN_SWEEPS: i64 = 1 << 20;

struct Tracked {
    handle: sys::napi_ref,
    ledger: Weak<RefCell<Ledger>>,
    bytes: i64,
}

/// One for each Node environment, so nothing is shared between workers.
#[derive(Default)]
struct Registry {
    plans: Vec<Tracked>,
    bytes: i64,
    sweep_at: i64,
}

pub fn track(env: &Env, handle: sys::napi_value, ledger: &Rc<RefCell<Ledger>>) -> Result<()> {
    if env.get_instance_data::<Registry>()?.is_none() {
        env.set_instance_data(Registry::default(), (), |_| {})?;
    }
    let Some(registry) = env.get_instance_data::<Registry>()? else { return Ok(()) };
    let before = registry.bytes;
    if registry.bytes >= registry.sweep_at {
        registry.sweep(env);
    }

    let mut weak = ptr::null_mut();
    // SAFETY: `handle` is a live object of `env`, and a count of 0 makes the reference weak.
    check_status!(unsafe { sys::napi_create_reference(env.raw(), handle, 0, &mut weak) })?;
    let bytes = PLAN_BYTES + TASK_BYTES * ledger.borrow().plan().overall().live() as i64;
    registry.plans.push(Tracked { handle: weak, ledger: Rc::downgrade(ledger), bytes });
    registry.bytes += bytes;
    // The handle is tiny, so the collector has to be told what hangs on it.
    env.adjust_external_memory(registry.bytes - before).map(drop)
}

impl Registry {
    fn sweep(&mut self, env: &Env) {
        self.plans.retain(|plan| {
            let mut handle = ptr::null_mut();
            // SAFETY: the reference was made in `env` by `track`, and is deleted only below, as it leaves the list.
            let status = unsafe { sys::napi_get_reference_value(env.raw(), plan.handle, &mut handle) };
            if status != sys::Status::napi_ok || !handle.is_null() {
                return true;
            }
            // SAFETY: as above.
            unsafe { sys::napi_delete_reference(env.raw(), plan.handle) };
            drop(plan.ledger.upgrade().map(|ledger| ledger.take()));
            false
        });
        self.bytes = self.plans.iter().map(|plan| plan.bytes).sum();
        self.sweep_at = self.bytes + (self.bytes / 8).max(MIN_BYTES_BETWEEN_SWEEPS);
    }
}
