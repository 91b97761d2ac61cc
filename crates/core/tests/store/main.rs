//! The core on a real SQLite file.

#[macro_use]
#[path = "../common/mod.rs"]
mod common;

mod backups;
mod by_hand;
mod ddl;
mod documents;
mod erasing;
mod following;
mod forecast;
mod gate;
mod history;
mod importing;
mod in_plan;
mod inference;
mod leases;
mod model;
mod moving;
mod naming;
mod parking;
mod reports;
mod restoring;
mod review;
mod round_trip;
mod scale;
mod searching;
mod support;
mod team;
mod templates;
mod undo;
mod words;
