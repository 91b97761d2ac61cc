//! What a model needs of a file without reading it: the declarations of source code, and the
//! tables of SQL DDL. Nothing here touches the disk.

mod ddl;
mod parsers;
mod source;

pub use ddl::read_ddl;
pub use parsers::Parsers;
pub use source::{Outline, can_outline, outline};
