//! The built binary, over stdio, on real SQLite files in a scratch home folder.

mod bad_input;
mod commands;
mod context;
mod forgiving;
mod go_server;
mod launch;
mod listing;
mod paging;
mod planning;
mod processes;
mod protocol;
mod retries;
mod support;
