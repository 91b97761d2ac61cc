//! What a model needs of a file without reading it: the declarations of source code, and the
//! tables of SQL DDL. Nothing here touches the disk.

mod ddl;
mod source;

pub use ddl::{
    Ddl, DdlLimit, Schema, Script, Scripts, SkipReason, SkippedStatement, TableMatch, TableTrace,
    is_script, read_ddl,
};
pub use source::{Outline, can_outline, outline};
