//! The SQLite store. All SQL lives here, and every change passes through one write path.

mod backup;
mod connection;
mod erase;
mod failure;
mod guard;
mod header;
mod integrity;
mod migrations;
mod outfile;
mod parts;
mod restore;
mod rows;
mod scrub;
mod search;
mod store;
mod stores;
mod transaction;
mod writer;

pub use self::{backup::*, integrity::*, outfile::*, restore::*, search::*, store::*, stores::*};
pub(crate) use self::{erase::*, rows::*, writer::*};
