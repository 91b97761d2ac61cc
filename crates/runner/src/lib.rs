//! Has agents work a plan in parallel, and lands their checked work on one branch. Code schedules and
//! merges, and no model supervises.
//!
//! `scheduler.rs` starts a thread for each task, which `job/` takes from a worktree to the branch.
//! Other processes see a run, and speak to it, through the files of `runs.rs`.

mod finish;
mod git;
mod guard;
mod job;
mod machine;
mod pool;
mod preview;
mod problem;
mod prompts;
mod record;
mod runner;
mod runs;
mod scheduler;
mod state;
mod transcript;
mod work;

pub use workflow_agents::{Act, ActKind, AgentChoice, AgentStatus, Unready, Usage};

pub use self::{
    finish::{Merged, RunChanges},
    guard::guard,
    machine::{Machine, agent_statuses},
    preview::RunPreview,
    problem::Problem,
    runs::{Runs, live_runs, run_stamps},
    state::*,
    transcript::Transcript,
    work::Outcome,
};
