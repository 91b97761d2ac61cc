//! What agents have learned, kept so that nobody pays to read it twice: task outputs, file
//! summaries, database schemas and code standards.

mod briefing;
mod budget;
mod catalogue;
mod digest;
mod document;
mod editor;
mod grid;
mod items;
mod knowledge;
mod output;
mod relevance;
mod views;

pub use briefing::{Briefing, DEFAULT_BRIEFING_TOKENS, DependencyOutput, LeftOut, ParentTask};
pub use catalogue::CatalogueEntry;
pub use document::{Document, DocumentKind};
pub use editor::{OpenDocument, Revision};
pub use grid::{Grid, GridRow};
pub use items::{FileSummary, Standard};
pub use output::{TaskOutput, TaskRecord};
pub use views::{Context, FileSummaryView, References};

pub(crate) use briefing::{Known, brief, brief_agent};
pub(crate) use digest::{key_decisions, summary};
pub(crate) use items::{Item, Kind, hand_over, matching_items};
pub(crate) use knowledge::Knowledge;
pub(crate) use output::Output;
