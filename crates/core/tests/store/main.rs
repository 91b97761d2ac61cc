//! The core on a real SQLite file.

mod backups;
mod by_hand;
mod documents;
mod erasing;
mod forecast;
mod history;
mod importing;
mod inference;
mod leases;
mod model;
mod naming;
mod reports;
mod restoring;
mod review;
mod round_trip;
mod scale;
mod searching;
mod support;
mod team;
mod templates;
mod tokens;
mod undo;
