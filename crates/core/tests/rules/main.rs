//! The core's rules, by value, on real SQLite files in a scratch home folder.

#[macro_use]
#[path = "../common/mod.rs"]
mod common;
#[macro_use]
mod support;

mod backups;
mod briefings;
mod claims;
mod ddl;
mod handles;
mod messages;
mod outlines;
mod paths;
mod person;
mod planning;
mod refusals;
mod relinking;
mod retries;
mod review;
mod scratch;
mod search;
mod staleness;
mod templates;
mod workflows;
