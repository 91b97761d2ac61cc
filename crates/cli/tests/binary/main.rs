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
mod ddl;
#[cfg(unix)]
mod erasing;
mod escapes;
mod exporting;
#[cfg(unix)]
mod faults;
mod forgiving;
mod go_server;
mod guesses;
mod handles;
mod importing;
mod isolation;
mod launch;
mod lean;
mod limits;
mod listing;
mod logs;
mod mistakes;
#[cfg(unix)]
mod moving;
mod news;
mod outlines;
mod output;
mod paging;
mod paths;
mod person;
mod planning;
mod processes;
mod prompts;
mod protocol;
mod relevance;
mod reports;
mod resources;
mod resuming;
mod retries;
mod review;
mod search;
mod served;
mod shell;
mod staleness;
mod support;
mod team;
mod templates;
mod token_costs;
mod upgrade;
mod waiting;
