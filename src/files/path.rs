//! Paths as people type them, and one name for each file.

use std::fs;
use std::path::{Path, PathBuf};

/// Enough for any real chain of links, and an end to one that loops.
const MAX_LINKS: usize = 16;

/// A path as people type it into Pi: perhaps quoted, from `@` completion, under `~`, or in Git Bash's form.
pub fn typed_path(typed: &str, cwd: &Path) -> PathBuf {
    let mut text = typed;
    if !cwd.join(text).exists() {
        text = text.strip_prefix('@').unwrap_or(text);
    }
    for quote in ['"', '\''] {
        if let Some(inside) = text.strip_prefix(quote).and_then(|rest| rest.strip_suffix(quote)) {
            text = inside;
        }
    }
    if cfg!(windows)
        && let Some(native) = from_shell_drive(text)
    {
        return native.into();
    }
    match (Path::new(text).strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => cwd.join(text),
    }
}

/// `C:\Users` for `/c/Users`, as Git Bash writes it, and for the forms of WSL and Cygwin.
fn from_shell_drive(path: &str) -> Option<String> {
    let rest = ["/mnt/", "/cygdrive/", "/"].iter().find_map(|prefix| path.strip_prefix(prefix))?;
    let (drive, rest) = rest.split_once('/').unwrap_or((rest, ""));
    if drive.len() != 1 || !drive.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return None;
    }
    Some(format!("{}:\\{}", drive.to_uppercase(), rest.replace('/', "\\")))
}

/// The path with every link followed. The file itself need not exist.
pub fn real_path(path: &Path) -> PathBuf {
    if let Ok(real) = dunce::canonicalize(path) {
        return real;
    }
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path.pop();
        path.push(target);
    }
    match (path.parent().map(dunce::canonicalize), path.file_name()) {
        (Some(Ok(folder)), Some(name)) => folder.join(name),
        _ => path,
    }
}

/// The file's name from `cwd`, the same however the path was spelled.
pub fn relative_name(path: &Path, cwd: &Path) -> String {
    let real = real_path(path);
    let name = match real.strip_prefix(real_path(cwd)) {
        Ok(relative) if !relative.as_os_str().is_empty() => relative,
        _ => &real,
    };
    name.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_shell_path_names_its_drive() {
        for (typed, native) in [
            ("/c/Users/me/TODO.md", Some(r"C:\Users\me\TODO.md")),
            ("/mnt/d/a", Some(r"D:\a")),
            ("/cygdrive/e", Some(r"E:\")),
            ("/tmp/a", None),
            ("//c/a", None),
            ("c/a", None),
        ] {
            assert_eq!(super::from_shell_drive(typed).as_deref(), native);
        }
    }
}
