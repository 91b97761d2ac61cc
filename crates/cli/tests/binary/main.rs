//! The built binary, over stdio, on real SQLite files in a scratch home folder.

mod bad_input;
mod claims;
mod commands;
mod context;
mod crowd;
mod forgiving;
mod go_server;
mod handles;
mod launch;
mod lean;
mod listing;
mod paging;
mod person;
mod planning;
mod processes;
mod protocol;
mod resuming;
mod retries;
mod review;
mod support;
mod token_costs;
mod upgrade;
mod waiting;
