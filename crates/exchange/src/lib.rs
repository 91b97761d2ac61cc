//! Plans in other formats, one file for each.

pub mod export;
pub mod graph;
pub mod import;
pub mod json;
pub mod list;
mod marks;
pub mod report;
