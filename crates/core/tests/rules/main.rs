//! The core's rules, by value, on real SQLite files in a scratch home folder.

#[macro_use]
mod support;

mod backups;
mod briefings;
mod by_hand;
mod claims;
mod client;
mod ddl;
mod documents;
mod erasing;
mod fixture;
mod following;
mod forecast;
mod gate;
mod handles;
mod history;
mod importing;
mod inference;
mod leases;
mod messages;
mod model;
mod moving;
mod naming;
mod outlines;
mod parking;
mod paths;
mod person;
mod planning;
mod refusals;
mod relinking;
mod reports;
mod restoring;
mod retries;
mod review;
mod round_trip;
mod scale;
mod scratch;
mod search;
mod searching;
mod staleness;
mod team;
mod templates;
mod undo;
mod words;
mod workflows;
