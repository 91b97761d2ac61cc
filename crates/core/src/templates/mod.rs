//! Plans with variables: the built-in ones, and files in the data folder's `templates`.
//!
//! A workflow is made from one by [`crate::rules::NewWorkflow::template`].

mod built_in;
mod capture;
mod files;
mod fill;
mod format;
mod library;
mod names;
mod placeholders;

pub(crate) use self::fill::*;
pub use self::{capture::*, files::*, format::*, library::*};
