//! What tasks really did: their changes, their checks, and where their code is.
//!
//! All of it runs with no lock on the store. What it has to remember between a claim and a hand-in
//! is this machine's alone, and lies in files beside the store: see `records.rs`.

mod account;
mod checks;
mod code;
mod gate;
mod hand_in;
mod kept;
mod ledger;
mod names;
mod plain;
mod records;
mod roles;
mod runs;
mod site;
mod task_log;
mod whereabouts;

pub use workflow_checks::{ProposedCheck, Variables, of_login_shell, of_process};

pub use self::{
    checks::*,
    gate::output_of_failed,
    kept::{FileDiff, Part},
    roles::is_build_file,
    whereabouts::*,
};
pub(crate) use self::{hand_in::*, kept::Kept, records::*, site::*, task_log::note_claim};
