//! Plans with variables: the built-in ones, and files in the data folder's `templates`.
//!
//! A workflow is made from one by [`crate::plan::NewWorkflow::template`].

mod built_in;
mod capture;
mod files;
mod fill;
mod format;
mod library;
mod names;
mod placeholders;

pub use capture::{NewTemplate, SavedTemplate, Word};
pub use files::TemplateFile;
pub use format::Variable;
pub use library::{BrokenTemplate, Library, TemplateList, TemplateSummary};

pub(crate) use fill::plan_for;
pub(crate) use format::Template;
