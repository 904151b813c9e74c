//! Reads an entry so that damage costs only the field, or the task, that it hit.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::Flaw;
use super::entry::{Entry, StoredMove, StoredPhase, VERSION};
use super::links::StoredLink;
use super::upgrade::fits_its_version;
use crate::json;
use crate::plan::{Patch, TaskId};

pub struct Salvaged {
    pub entry: Entry,
    pub is_damaged: bool,
}

pub fn read_entry(data: &str) -> Result<Salvaged, Flaw> {
    let (entry, was_pruned) = match serde_json::from_str::<Entry>(data) {
        Ok(entry) => (entry, false),
        Err(_) => {
            let value = json::parse(data);
            let kept = prune_entry(&value);
            (serde_json::from_value(kept.clone()).map_err(|_| Flaw::Damaged)?, kept != value)
        }
    };
    if entry.v > VERSION {
        return Err(Flaw::Newer(entry.v));
    }
    let lacks_head = entry.v == 0 || entry.era.is_none();
    if lacks_head && entry.says_nothing() {
        return Err(Flaw::Damaged);
    }
    let is_empty_plan = entry.checkpoint && entry.next_id == Some(1);
    let is_well_formed = fits_its_version(&entry) && (is_empty_plan || !entry.says_nothing());
    Ok(Salvaged { is_damaged: was_pruned || lacks_head || !is_well_formed, entry })
}

fn prune_entry(entry: &Value) -> Value {
    let mut entry = entry.clone();
    prune_items(&mut entry, "add", prune_phase);
    prune_items(&mut entry, "edit", prune_patch);
    prune_items(&mut entry, "done", if_valid::<TaskId>);
    prune_items(&mut entry, "start", if_valid::<TaskId>);
    prune_items(&mut entry, "move", if_valid::<StoredMove>);
    prune_items(&mut entry, "links", if_valid::<StoredLink>);
    valid_keys::<Entry>(&entry, &json!({}))
}

fn prune_phase(phase: &Value) -> Option<Value> {
    let mut phase = phase.clone();
    phase.get("tasks")?.as_array()?;
    prune_items(&mut phase, "tasks", prune_patch);
    Some(valid_keys::<StoredPhase>(&phase, &json!({ "tasks": [] })))
}

/// The fields of a task that can be read. `None` if its id cannot.
fn prune_patch(patch: &Value) -> Option<Value> {
    let least = json!({ "id": patch.get("id")? });
    is_valid::<Patch>(&least).then(|| valid_keys::<Patch>(patch, &least))
}

fn prune_items(object: &mut Value, key: &str, prune: impl Fn(&Value) -> Option<Value>) {
    if let Some(Value::Array(items)) = object.get_mut(key) {
        *items = items.iter().filter_map(prune).collect();
    }
}

/// The keys of `object` that a `T` can have, each tried on top of `least`, the least that makes a `T`.
fn valid_keys<T: DeserializeOwned>(object: &Value, least: &Value) -> Value {
    if is_valid::<T>(object) {
        return object.clone();
    }
    let mut kept = Map::new();
    for (key, value) in object.as_object().into_iter().flatten() {
        let mut trial = least.clone();
        trial[key] = value.clone();
        if is_valid::<T>(&trial) {
            kept.insert(key.clone(), value.clone());
        }
    }
    kept.into()
}

fn if_valid<T: DeserializeOwned>(value: &Value) -> Option<Value> {
    if is_valid::<T>(value) { Some(value.clone()) } else { None }
}

fn is_valid<T: DeserializeOwned>(value: &Value) -> bool {
    T::deserialize(value).is_ok()
}
