//! `todo/settings.json`. A project is trusted without asking when this is its only Pi file, so no setting may
//! carry text to the model or run anything.

use std::io::ErrorKind;
use std::num::NonZeroU32;
use std::path::Path;

use schemars::{JsonSchema, Schema, schema_for};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::files::read_text;
use crate::json::mend_surrogates;
use crate::plan::Line;
use crate::reply::{clip, count};
use crate::request::nearest;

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
    /// Which todo calls the transcript shows. Errors always show.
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
    SetOnly,
    None,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            widget_placement: Placement::AboveEditor,
            max_visible_tasks: None,
            fallback_glyphs: true,
            tool_visibility: Visibility::SetOnly,
            dynamic_reminders: true,
            collapse_key: "alt+t".into(),
        }
    }
}

impl Settings {
    pub fn schema() -> Schema {
        schema_for!(Self)
    }

    /// The settings of these files, the project's over the global ones, and a warning for each fault in them.
    pub fn load(global: &Path, project: Option<&Path>) -> (Self, Vec<String>) {
        let (mut settings, mut warnings) = (Self::default(), Vec::new());
        for (path, is_global) in [(global, true)].into_iter().chain(project.map(|path| (path, false))) {
            let mut faults = match read_keys(path) {
                Ok(keys) => keys
                    .into_iter()
                    .filter_map(|(key, value)| settings.set(&key, value, is_global).err())
                    .collect(),
                Err(fault) => vec![format!("{fault}. The file is ignored")],
            };
            if faults.len() > MAX_WARNINGS {
                let more = faults.drain(MAX_WARNINGS..).count();
                faults.push(count(more, "more fault"));
            }
            warnings.extend(
                faults.iter().map(|fault| Line::new(&format!("{}: {fault}.", path.display())).to_string()),
            );
        }
        (settings, warnings)
    }

    fn set(&mut self, key: &str, mut value: Value, is_global: bool) -> Result<(), String> {
        // `@pi9/todo` reads the same file.
        if key == "$schema" || key.starts_with("reminder") {
            return Ok(());
        }
        let wrong = format!("{key} cannot be {}", clip(&value.to_string(), 40));
        let Some(&(_, valid)) = KEYS.iter().find(|(known, _)| *known == key) else {
            let near = nearest(key, KEYS.iter().map(|&(known, _)| (known, known)), 0.5);
            let hint = near.first().map(|known| format!("; the nearest is {known}")).unwrap_or_default();
            return Err(format!("{} is not a setting{hint}", json!(clip(key, 40))));
        };
        let wrong = format!("{wrong}; it takes {valid}");
        if key == "collapseKey" {
            if !is_global {
                return Err("collapseKey is read from the global file only".into());
            }
            value = value.as_str().and_then(key_id).ok_or(&wrong)?.into();
        }
        let mut all = json!(self);
        all[key] = plainly(value, valid);
        *self = Self::deserialize(all).map_err(|_| wrong)?;
        Ok(())
    }
}

const KEYS: [(&str, &str); 6] = [
    ("widgetPlacement", r#""aboveEditor", "belowEditor" or "off""#),
    ("maxVisibleTasks", "a whole number from 1"),
    ("fallbackGlyphs", "true or false"),
    ("toolVisibility", r#""all", "set-only" or "none""#),
    ("dynamicReminders", "true or false"),
    ("collapseKey", r#"a key that does not type, such as "alt+t" or "f2", or "off""#),
];

/// The value that `"8"`, `8.0`, `"false"` or `"BelowEditor"` plainly stands for. `valid` has the words in quotes.
fn plainly(value: Value, valid: &str) -> Value {
    let text = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_lowercase());
    let word = valid.split('"').skip(1).step_by(2).find(|word| word.eq_ignore_ascii_case(&text));
    word.map(Value::from).or_else(|| serde_json::from_str(text.trim_end_matches(".0")).ok()).unwrap_or(value)
}

fn read_keys(path: &Path) -> Result<Map<String, Value>, String> {
    let mut text = match read_text(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => String::new(),
        text => text.map_err(|error| error.to_string())?,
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
    let (modifiers, key) =
        text.rsplit_once('+').map_or((None, &*text), |(modifiers, key)| (Some(modifiers), key));
    let modifiers = || modifiers.into_iter().flat_map(|modifiers| modifiers.split('+'));
    let function_key = (1..=12).any(|number| key == format!("f{number}"));
    let known =
        NAMED.split(' ').any(|name| name == key) || (key.len() == 1 && key.as_bytes()[0].is_ascii_graphic());
    let usable = function_key || (known && modifiers().any(|modifier| modifier != "shift"));
    let valid = usable && modifiers().all(|modifier| matches!(modifier, "ctrl" | "shift" | "alt" | "super"));
    (valid || text == "off").then(|| text.replace("pageup", "pageUp").replace("pagedown", "pageDown"))
}
