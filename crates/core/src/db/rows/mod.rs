//! The queries and statements of each table.

mod agents;
mod columns;
mod conflicts;
mod context;
mod dependencies;
mod derived;
mod evidence;
mod groups;
mod history;
mod imports;
mod inbox;
mod local;
mod notes;
mod projects;
mod settings;
mod shares;
mod tasks;
mod timings;
mod workflows;

pub(crate) use self::{columns::*, derived::*, history::*};
