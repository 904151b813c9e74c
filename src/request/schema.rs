//! The call as the model is told to write it. The reader takes this and much more.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde::Serialize;

use crate::plan::Status;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Set,
    Add,
    Transition,
    View,
    List,
    Get,
    Create,
    Update,
    Delete,
    Clear,
}

impl Action {
    pub fn name(self) -> String {
        crate::json::stringify(&self).replace('"', "")
    }
}

#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
#[expect(dead_code, reason = "only its schema is used")]
struct Call {
    action: Action,
    phases: Option<Vec<Phase>>,
    transitions: Option<Vec<Transition>>,
    done: Option<Vec<u32>>,
    start: Option<Vec<u32>>,
    id: Option<u32>,
    subject: Option<String>,
    status: Option<Status>,
    description: Option<String>,
    active_form: Option<String>,
    phase: Option<String>,
    blocked_by: Option<Vec<u32>>,
    add_blocked_by: Option<Vec<u32>>,
    remove_blocked_by: Option<Vec<u32>>,
    include_deleted: Option<bool>,
    offset: Option<u32>,
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct Phase {
    name: String,
    tasks: Vec<String>,
}

#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
#[expect(dead_code, reason = "only its schema is used")]
struct Transition {
    id: Option<u32>,
    task: Option<String>,
    phase: Option<String>,
    status: Option<Status>,
    active_form: Option<String>,
    description: Option<String>,
    blocked_by: Option<Vec<u32>>,
}

/// The tool's parameters, in the part of JSON Schema that every provider and local grammar accepts.
pub fn schema() -> Schema {
    let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    let settings = settings.with_transform(RecursiveTransform(make_portable));
    settings.into_generator().into_root_schema_for::<Call>()
}

fn make_portable(schema: &mut Schema) {
    let Some(node) = schema.as_object_mut() else { return };
    node.retain(|keyword, _| matches!(&**keyword, "type" | "properties" | "required" | "items" | "enum"));
    // An optional field is one that `required` leaves out, not one that may be null.
    if let Some(plain) = node.get("type").and_then(|types| types.get(0)).cloned() {
        node["type"] = plain;
    }
    if let Some(values) = node.get_mut("enum").and_then(|values| values.as_array_mut()) {
        values.retain(|value| !value.is_null());
    }
}
