//! The core on a real SQLite file.

mod backups;
mod history;
mod leases;
mod model;
mod scale;
mod support;
mod tokens;
