//! What agents have learned, kept so that nobody pays to read it twice: task outputs, file
//! summaries, database schemas and code standards. Briefings are made of these.

mod briefing;
mod budget;
mod ddl;
mod document;
mod editor;
mod grid;
mod inheritance;
mod items;
mod joining;
mod lookup;
mod mentions;
mod outlining;
mod output;
mod portable;
mod relevance;
mod scopes;
mod selection;
mod sources;
mod tables;
mod task;
mod team;

pub use self::{
    briefing::*, ddl::*, document::*, editor::*, grid::*, inheritance::*, output::*, sources::*,
    task::*,
};
pub(crate) use self::{
    items::*, joining::*, lookup::*, outlining::*, portable::*, tables::*, team::*,
};
