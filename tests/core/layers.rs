use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

/// A module may use only those before it. `docs/architecture.md` lists them in the same order.
const LAYERS: &str = "json time text limits files settings shell plan align marks summary call refusal change journal \
                      ledger run reply memo checklist sync view archive api cli session node";

fn source_of(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| source_of(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}

#[test]
fn modules_depend_one_way() {
    let layer = |name: &str| LAYERS.split_whitespace().position(|layer| layer == name).expect(name);
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        for usage in source_of(&path).split("crate::").skip(1) {
            let used = usage.split(|c: char| !c.is_ascii_lowercase()).next().unwrap();
            assert!(layer(used) <= layer(module), "{module} uses {used}");
        }
    }
}

#[test]
fn no_files_of_a_folder_import_each_other_in_a_circle() {
    assert_no_circle(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src")));
}

fn assert_no_circle(folder: &Path) {
    let mut sources = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            assert_no_circle(&path);
        } else {
            sources.insert(path.file_stem().unwrap().to_str().unwrap().to_owned(), source_of(&path));
        }
    }
    // Files that import none of the others are taken away, until only a circle can be left.
    while !sources.is_empty() {
        let imports_any =
            |source: &str| sources.keys().any(|name| source.contains(&format!("super::{name}::")));
        let free = sources.iter().find(|(_, source)| !imports_any(source)).map(|(name, _)| name.clone());
        let Some(free) = free else { panic!("{folder:?} has a circle among {:?}", sources.keys()) };
        sources.remove(&free);
    }
}
