//! Reading and writing the files that people edit, and the paths that they type.

mod lock;
mod path;
mod stamp;
mod text_file;

pub use lock::WriteLock;
pub use path::{real_path, relative_name, typed_path};
pub use stamp::Stamp;
pub use text_file::{Encoding, TextFile, read_text, replace_if_unchanged, write_atomically};
