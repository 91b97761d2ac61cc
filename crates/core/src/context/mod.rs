//! What agents have learned, kept so that nobody pays to read it twice: task outputs, file
//! summaries, database schemas and code standards.

mod briefing;
mod budget;
mod catalogue;
mod ddl;
mod digest;
mod document;
mod editor;
mod grid;
mod inheritance;
mod items;
mod joining;
mod knowledge;
mod lookup;
mod mentions;
mod outlining;
mod output;
mod portable;
mod relevance;
mod schema;
mod scopes;
mod selection;
mod sources;
mod summary;
mod tables;
mod views;

pub use briefing::{Briefing, DEFAULT_BRIEFING_TOKENS, LeftOut, ParentTask};
pub use catalogue::CatalogueEntry;
pub use ddl::DdlEffect;
pub use document::{Document, DocumentKind};
pub use editor::{OpenDocument, Revision};
pub use grid::{Grid, GridRow};
pub use inheritance::DependencyOutput;
pub use items::Standard;
pub use output::{TaskOutput, TaskRecord};
pub use sources::FileSummaryView;
pub use summary::FileSummary;
pub use views::{Context, References};

pub(crate) use briefing::{Known, brief, brief_agent};
pub(crate) use catalogue::texts_in;
pub(crate) use digest::{key_decisions, summary};
pub(crate) use items::{Body, Item, Kind, checked, matching_items};
pub(crate) use joining::hand_over;
pub(crate) use knowledge::Knowledge;
pub(crate) use outlining::{learn_outlines, outline_files};
pub(crate) use output::Output;
pub(crate) use portable::used_by;
pub(crate) use sources::Sources;
pub(crate) use summary::StoredSummary;
