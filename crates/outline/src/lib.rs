//! What a model needs of a file without reading it: the declarations of source code, and the
//! tables of SQL DDL. Nothing here touches the disk.

mod source;
mod text;

pub use source::{Outline, VERSION, can_outline, outline};
pub use text::decode;
