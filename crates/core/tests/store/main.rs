//! The core on a real SQLite file.

mod backups;
mod by_hand;
mod documents;
mod erasing;
mod forecast;
mod gate;
mod history;
mod importing;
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
mod tokens;
mod undo;
mod words;
