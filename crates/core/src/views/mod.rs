//! Every read. None waits for a writer, and none changes anything.

mod board;
mod changes;
mod context;
mod current;
mod diagram;
mod documents;
mod graph;
mod history;
mod in_flight;
mod needs;
mod panel;
mod search;
mod store;
mod unread;
mod workflows;

pub use self::{
    board::*, changes::*, context::*, current::*, diagram::*, documents::*, graph::*, history::*,
    in_flight::*, needs::*, panel::*, search::*, store::*, unread::*, workflows::*,
};
