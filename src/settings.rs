//! `todo/settings.json`. A project is trusted without asking when this is its only Pi file, so no setting may
//! carry text to the model or run anything.

use std::io::ErrorKind;
use std::num::NonZeroU32;
use std::path::Path;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::files::read_text;
use crate::json::mend_surrogates;
use crate::text::{Line, clip, count, nearest, quoted};

const MAX_WARNINGS: usize = 10;

/// Settings of pi-todo-native.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    /// Where the widget is drawn.
    pub widget_placement: Placement,
    /// How many task rows the widget shows.
    pub max_visible_tasks: Option<NonZeroU32>,
    /// Glyphs that every font has. False takes them from a Nerd Font.
    pub fallback_glyphs: bool,
    /// Which todo calls the transcript shows. Errors and checks always show.
    pub tool_visibility: Visibility,
    /// Whether the model is reminded of a plan that it has stopped updating.
    pub dynamic_reminders: bool,
    /// The key that folds the widget, or "off". Read from the global file only.
    pub collapse_key: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Placement {
    AboveEditor,
    BelowEditor,
    Off,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Visibility {
    All,
    Progress,
    SetOnly,
    None,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            widget_placement: Placement::AboveEditor,
            max_visible_tasks: None,
            fallback_glyphs: true,
            tool_visibility: Visibility::Progress,
            dynamic_reminders: true,
            collapse_key: "alt+t".into(),
        }
    }
}

impl Settings {
    /// The file's JSON Schema. It is also what says which keys there are, and what each takes.
    pub fn schema() -> Schema {
        let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
        settings.into_generator().into_root_schema_for::<Self>()
    }

    /// The settings of these files, the project's over the global ones, and a warning for each fault in them.
    pub fn load(global: &Path, project: Option<&Path>) -> (Self, Vec<String>) {
        let mut settings = Self::default();
        let mut warnings = settings.take_file(global, Scope::Global);
        if let Some(project) = project {
            warnings.extend(settings.take_file(project, Scope::Project));
        }
        (settings, warnings)
    }

    fn take_file(&mut self, path: &Path, scope: Scope) -> Vec<String> {
        let mut faults = Vec::new();
        match read_keys(path) {
            Ok(keys) if keys.is_empty() => {}
            Ok(keys) => {
                let schema = Self::schema();
                for (key, value) in keys {
                    faults.extend(self.take_key(&key, &value, &schema.as_value()["properties"], scope).err());
                }
            }
            Err(fault) => faults.push(format!("{fault}. The file is ignored")),
        }
        if faults.len() > MAX_WARNINGS {
            let more = faults.split_off(MAX_WARNINGS).len();
            faults.push(count(more, "more fault"));
        }
        faults.iter().map(|fault| Line::new(&format!("{}: {fault}.", path.display())).to_string()).collect()
    }

    fn take_key(&mut self, key: &str, value: &Value, properties: &Value, scope: Scope) -> Result<(), String> {
        // `@pi9/todo` reads the same file.
        if key == "$schema" || key.starts_with("reminder") {
            return Ok(());
        }
        let Some(property) = properties.get(key) else { return Err(unknown_key(key, properties)) };
        let wrong =
            || format!("{key} cannot be {}; it takes {}", clip(&value.to_string(), 40), takes(property));
        let mut all = json!(self);
        all[key] = plainly(value, property);
        let mut settings = Self::deserialize(all).map_err(|_| wrong())?;
        if key == "collapseKey" {
            if scope == Scope::Project {
                return Err("collapseKey is read from the global file only".into());
            }
            settings.collapse_key = key_id(&settings.collapse_key).ok_or_else(wrong)?;
        }
        *self = settings;
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Global,
    Project,
}

fn unknown_key(key: &str, properties: &Value) -> String {
    let known = properties.as_object().into_iter().flat_map(Map::keys);
    let fault = format!("{} is not a setting", quoted(&clip(key, 40)));
    match nearest(key, known.map(|known| (known.as_str(), known)), 0.5).first() {
        Some(known) => format!("{fault}; the nearest is {known}"),
        None => fault,
    }
}

/// What a property of the schema takes, in words.
fn takes(property: &Value) -> String {
    if let Some([others @ .., last]) = property["enum"].as_array().map(Vec::as_slice) {
        let others: Vec<String> = others.iter().map(Value::to_string).collect();
        return format!("{} or {last}", others.join(", "));
    }
    let words = match property["type"].as_str() {
        Some("boolean") => "true or false",
        Some("string") => r#"a key that does not type, such as "alt+t" or "f2", or "off""#,
        _ => "a whole number from 1",
    };
    words.into()
}

/// The value that `"8"`, `8.0`, `"false"` or `"BelowEditor"` plainly stands for.
fn plainly(value: &Value, property: &Value) -> Value {
    let text = match value.as_str() {
        Some(text) => text.trim().to_lowercase(),
        None => value.to_string(),
    };
    let mut words = property["enum"].as_array().into_iter().flatten();
    match words.find(|word| word.as_str().is_some_and(|word| word.eq_ignore_ascii_case(&text))) {
        Some(word) => word.clone(),
        None => serde_json::from_str(text.trim_end_matches(".0")).unwrap_or_else(|_| value.clone()),
    }
}

fn read_keys(path: &Path) -> Result<Map<String, Value>, String> {
    let mut text = match read_text(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => String::new(),
        file => file.map_err(|error| error.to_string())?.text,
    };
    // Comments and trailing commas become spaces, so an error still names the right line.
    json_strip_comments::strip(&mut text).map_err(|error| format!("it has a broken comment: {error}"))?;
    if text.trim().is_empty() {
        return Ok(Map::new());
    }
    serde_json::from_str(&mend_surrogates(&text))
        .map_err(|error| format!("it is not a JSON object: {}", clip(&error.to_string(), 120)))
}

/// The key as Pi spells it. One that the editor needs for typing is none.
fn key_id(text: &str) -> Option<String> {
    const NAMED: &str = "escape esc enter return tab space backspace delete insert clear home end pageup pagedown \
                         up down left right";
    let text = text.to_lowercase().replace(' ', "");
    if text == "off" {
        return Some(text);
    }
    let mut modifiers: Vec<&str> = text.split('+').collect();
    let key = modifiers.pop()?;
    let is_function_key = (1..=12).any(|number| key == format!("f{number}"));
    let is_known = NAMED.split(' ').any(|name| name == key) || (key.len() == 1 && key.is_ascii());
    let types_nothing =
        is_function_key || (is_known && modifiers.iter().any(|&modifier| modifier != "shift"));
    let is_valid = modifiers.iter().all(|modifier| ["ctrl", "shift", "alt", "super"].contains(modifier));
    if !types_nothing || !is_valid {
        return None;
    }
    Some(text.replace("pageup", "pageUp").replace("pagedown", "pageDown"))
}
