//! A task file that the person has named.

use std::path::{Path, PathBuf};

use crate::checklist::Dialect;
use crate::files::{real_path, relative_name, typed_path};
use crate::text::Line;

const DEFAULT_FILE: &str = "TODO.md";

#[derive(Clone)]
pub struct TaskFile {
    pub path: PathBuf,
    /// The same however it was typed. The plan remembers the file by it.
    pub name: Line,
    pub dialect: Dialect,
}

impl TaskFile {
    pub fn at(path: PathBuf, cwd: &Path) -> Self {
        let dialect = Dialect::of_file(&real_path(&path));
        Self { name: Line::new(&relative_name(&path, cwd)), dialect, path }
    }

    pub fn typed(text: &str, cwd: &Path) -> Self {
        Self::at(typed_path(if text.is_empty() { DEFAULT_FILE } else { text }, cwd), cwd)
    }
}
