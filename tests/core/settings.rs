use pi_todo_native::settings::{Placement, Settings};
use serde_json::json;

use crate::support::{Todo, assert_says};

fn load(global: &[u8], project: &str) -> (Settings, Vec<String>) {
    let folder = Todo::after(&[]);
    Settings::load(&folder.write("global.json", global), Some(&folder.write("project.json", project)))
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let text = "\u{feff}{\r\n\t\"widgetPlacement\": \"off\",\r\n\t\"reminderMinTurns\": 4\r\n}\r\n";
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        let (settings, warnings) = load(bytes, "");
        assert_eq!((settings.widget_placement, warnings), (Placement::Off, vec![]));
    }
}

#[test]
fn comments_and_loosely_typed_values_are_understood() {
    let text = br#"{ /* mine */ "widgetPlacement": " BelowEditor", "maxVisibleTasks": "8", "fallbackGlyphs": "false", }"#;
    let (settings, warnings) = load(text, "// Nothing yet.\n");
    assert_eq!((settings.widget_placement, settings.fallback_glyphs), (Placement::BelowEditor, false));
    assert_eq!((settings.max_visible_tasks.unwrap().get(), warnings), (8, vec![]));
}

#[test]
fn a_fault_gives_one_warning_and_the_rest_holds() {
    for (key, value, says) in [
        ("maxVisibleTasks", json!(0), "maxVisibleTasks cannot be 0"),
        ("toolVisibility", json!("some"), r#""all", "progress", "set-only" or "none""#),
        ("dynamicReminders", json!("no"), "true or false"),
        ("fallbackGlyph", json!(true), "the nearest is fallbackGlyphs"),
        ("collapseKey", json!("t"), "collapseKey cannot be"),
        ("collapseKey", json!("hyper+t"), "collapseKey cannot be"),
    ] {
        let (settings, warnings) =
            load(json!({ key: value, "widgetPlacement": "off" }).to_string().as_bytes(), "");
        assert_eq!((settings.widget_placement, warnings.len()), (Placement::Off, 1));
        assert_says(&warnings[0], "global.json");
        assert_says(&warnings[0], says);
    }
    assert_says(&load(b"{\n\"a\": 1\n\"b\": 2}", "").1[0], "line 3");
}

#[test]
fn the_project_wins_except_for_the_key() {
    let global = br#"{"widgetPlacement":"off","fallbackGlyphs":false,"collapseKey":"Ctrl+PageUp"}"#;
    let (settings, warnings) = load(global, r#"{"widgetPlacement":"belowEditor","collapseKey":"ctrl+c"}"#);
    assert_eq!((settings.widget_placement, settings.fallback_glyphs), (Placement::BelowEditor, false));
    assert_eq!(settings.collapse_key, "ctrl+pageUp");
    assert_says(&warnings[0], "project.json: collapseKey");
}
