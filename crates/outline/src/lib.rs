//! What a model needs of a file without reading it: the declarations of source code, and the
//! tables of SQL DDL. Nothing here touches the disk.

mod ddl;
mod parsers;
mod source;
mod text;

pub use ddl::{Ddl, SkipReason, Skipped, read_ddl};
pub use parsers::Parsers;
pub use source::{Outline, VERSION, can_outline, outline};
pub use text::decode;
