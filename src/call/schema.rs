//! The call as the model is told to write it. The reader takes this and much more.

use schemars::generate::SchemaSettings;
use serde_json::{Map, Value};

use super::Call;

/// The tool's parameters, in the part of JSON Schema that every provider and local grammar accepts.
pub fn schema() -> Value {
    let settings =
        SchemaSettings::default().for_serialize().with(|settings| settings.inline_subschemas = true);
    portable(settings.into_generator().into_root_schema_for::<Call>().as_value(), "call")
}

/// Every request pays for the schema, so a field marked `x-listed` is listed only at that `level`.
fn portable(node: &Value, level: &str) -> Value {
    let mut portable = Map::new();
    // An optional field is one that `required` leaves out, not one that may be null.
    portable.insert("type".into(), node["type"].get(0).unwrap_or(&node["type"]).clone());
    if let Some(values) = node["enum"].as_array() {
        portable.insert("enum".into(), values.iter().filter(|value| !value.is_null()).cloned().collect());
    }
    if let Some(items) = node.get("items") {
        portable.insert("items".into(), self::portable(items, "items"));
    }
    if let Some(properties) = node["properties"].as_object() {
        let mut listed = Map::new();
        for (name, property) in properties {
            if property.get("x-listed").is_none_or(|only_at| only_at == level) {
                listed.insert(name.clone(), self::portable(property, level));
            }
        }
        portable.insert("properties".into(), listed.into());
    }
    if let Some(required) = node.get("required") {
        portable.insert("required".into(), required.clone());
    }
    portable.into()
}
