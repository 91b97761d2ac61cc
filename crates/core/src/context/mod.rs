//! What agents have learned, kept so that nobody pays to read it twice: task outputs, file
//! summaries, database schemas and code standards. Briefings are made of these.

mod briefing;
mod budget;
mod document;
mod editor;
mod globs;
mod grid;
mod inheritance;
mod items;
mod joining;
mod mentions;
mod outlining;
mod output;
mod portable;
mod relevance;
mod scopes;
mod selection;
mod sources;
mod summarised;
mod tables;
mod task;

pub use self::{
    briefing::*, document::*, editor::*, grid::*, inheritance::*, output::*, sources::*, tables::*,
    task::*,
};
pub(crate) use self::{items::*, joining::*, outlining::*, portable::*};
