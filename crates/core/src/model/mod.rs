//! Records, ids, statuses, history entries, limits, errors and warnings. It touches no disk.

mod agent;
mod conflict;
mod digest;
mod error;
mod evidence;
mod finding;
mod history;
mod ids;
mod item;
mod language;
pub mod limits;
mod minutes;
mod note;
mod notice;
mod origin;
mod output;
mod schema;
mod settings;
mod share;
mod summary;
mod task;
mod trouble;
mod vocabulary;
mod warning;
mod words;
mod work_kind;
mod workflow;

pub use self::{
    agent::*, conflict::*, error::*, evidence::*, finding::*, history::*, ids::*, item::*,
    language::*, minutes::*, note::*, notice::*, origin::*, output::*, settings::*, share::*,
    summary::*, task::*, trouble::*, vocabulary::*, warning::*, work_kind::*, workflow::*,
};
pub(crate) use self::{digest::*, schema::*, words::*};
