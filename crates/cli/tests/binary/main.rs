//! The built binary, over stdio, on real SQLite files in a scratch home folder.

mod backups;
mod bad_input;
mod baseline;
mod by_hand;
mod claims;
mod clients;
mod commands;
mod context;
mod crowd;
mod erasing;
mod escapes;
#[cfg(unix)]
mod evidence;
mod exporting;
mod faults;
mod forgiving;
mod go_server;
mod guesses;
mod importing;
mod isolation;
mod launch;
mod lean;
mod limits;
mod listing;
mod logs;
mod mistakes;
mod moving;
mod output;
mod paging;
mod person;
mod planning;
mod processes;
mod prompts;
mod protocol;
mod reports;
mod resources;
mod resuming;
mod review;
#[cfg(unix)]
mod runs;
mod search;
mod served;
mod shell;
mod staleness;
mod stall;
mod support;
mod team;
mod templates;
mod token_costs;
#[cfg(unix)]
mod tree;
mod upgrade;
mod waiting;
#[cfg(windows)]
mod windows;
