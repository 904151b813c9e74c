//! Reading and writing the files that people edit, and the paths that they type.

mod path;
mod text_file;

pub use path::{real_path, relative_name, typed_path};
pub use text_file::{Encoding, TextFile, read_text, write_atomically};
