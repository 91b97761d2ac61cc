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

pub use self::capture::{NewTemplate, SavedTemplate, VariableWord, save_template};
pub use self::files::TemplateFile;
pub(crate) use self::fill::{Filled, plan_for};
pub(crate) use self::format::Template;
pub use self::format::Variable;
pub use self::library::{BrokenTemplate, Library, TemplateList, TemplateSummary};
