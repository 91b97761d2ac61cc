//! Records, ids, statuses, history entries, limits, errors and warnings. It touches no disk.

mod agent;
mod conflict;
mod digest;
mod error;
mod finding;
mod history;
mod ids;
mod item;
mod knowledge;
mod language;
pub mod limits;
mod minutes;
mod no_plan;
mod note;
mod origin;
mod output;
mod schema;
mod settings;
mod share;
mod summary;
mod task;
mod trouble;
mod usage;
mod vocabulary;
mod words;
mod work_kind;
mod workflow;

pub use self::{
    agent::*, conflict::*, error::*, finding::*, history::*, ids::*, item::*, language::*,
    minutes::*, no_plan::*, note::*, origin::*, output::*, settings::*, share::*, summary::*,
    task::*, trouble::*, usage::*, vocabulary::*, work_kind::*, workflow::*,
};
pub(crate) use self::{digest::*, knowledge::*, schema::*, words::*};
