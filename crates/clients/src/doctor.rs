//! Tries each entry for real, and gives the fix for each fault.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::Serialize;
use workflow_base::Timestamp;

use crate::{ClientStatus, Machine, NotStarted, Problem, ServerCommand, ServerInfo, statuses};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Health {
    NotFound,
    /// The client is there, with no entry.
    NotInstalled,
    /// The entry works, but the client has not started it since the install.
    Waiting,
    Working,
    Broken,
}

/// It is not `Debug`, since environments hold keys.
#[derive(Serialize)]
pub struct Diagnosis {
    pub client: &'static str,
    pub name: &'static str,
    pub project: Option<PathBuf>,
    pub health: Health,
    /// An entry can work though its client is not on the machine.
    pub is_found: bool,
    pub has_hook: bool,
    pub greeting: Option<ServerInfo>,
    pub started_at: Option<String>,
    pub silence: Option<NotStarted>,
    pub problem: Option<String>,
    /// What to do about the problem or the want of an entry, or to bring an old server up to date.
    pub fix: Option<String>,
    /// The data folders that its entries name.
    #[serde(skip)]
    pub stores: Vec<PathBuf>,
    /// The whole environment that each of its entries gives the server.
    #[serde(skip)]
    pub environments: Vec<Vec<(OsString, OsString)>>,
}

/// `project` is the one whose own entries are looked for, beside those that were installed into.
pub fn diagnose(machine: &Machine, project: Option<&Path>) -> Vec<Diagnosis> {
    statuses(machine, project).into_iter().map(|status| Diagnosis::of(status, machine)).collect()
}

impl Diagnosis {
    fn of(status: ClientStatus, machine: &Machine) -> Self {
        let starts = status.starts(machine);
        let environments = starts.iter().flatten().map(|start| start.env.clone()).collect();
        let greetings: Result<Vec<_>, _> =
            starts.and_then(|all| all.iter().map(ServerCommand::probe).collect());
        let ClientStatus { target, is_found, entries, has_hook, started_at, silence, .. } = status;
        let install = format!("workflow-manager install {}", target.as_arguments());
        let is_old = |greeting: &ServerInfo| {
            let versions =
                [&greeting.version[..], env!("CARGO_PKG_VERSION")].map(semver::Version::parse);
            matches!(versions, [Ok(theirs), Ok(ours)] if theirs < ours)
        };
        let (health, fix) = match greetings.as_deref() {
            Ok([]) if is_found => {
                (Health::NotInstalled, Some(format!("To add it, run: {install}")))
            }
            Ok([]) => (Health::NotFound, None),
            Ok(all) => (
                if started_at.is_some() { Health::Working } else { Health::Waiting },
                all.iter().any(is_old).then(|| format!("To update it, run: {install}")),
            ),
            Err(problem) => (Health::Broken, Some(fix_for(problem, &install))),
        };
        Self {
            client: target.client.id,
            name: target.client.name,
            health,
            is_found,
            has_hook,
            problem: greetings.as_ref().err().map(Problem::to_string),
            greeting: greetings.ok().and_then(|mut all| all.pop()),
            fix,
            started_at: started_at.map(Timestamp::rfc3339),
            silence: silence.filter(|_| health == Health::Waiting),
            stores: entries.iter().filter_map(|entry| target.store_of(entry, machine)).collect(),
            environments,
            project: target.project,
        }
    }
}

fn fix_for(problem: &Problem, install: &str) -> String {
    match problem {
        _ if problem.outlasts_install() => {
            "Change that in the file, then restart the client.".into()
        }
        Problem::UnreadableConfig { .. } | Problem::FileAccess { .. } => {
            format!("Put the file right, then run: {install}")
        }
        Problem::UnusableStore { .. } => format!("Run: {install} --data-dir FOLDER"),
        Problem::StoreGone { .. } => {
            format!(
                "Reconnect its drive or move it back. To use another: {install} --data-dir FOLDER"
            )
        }
        Problem::NoHandshake { .. } => format!(
            "If the entry is at fault, run: {install}. It keeps the entry's --data-dir and \
             --project, unless you give others or uninstall first."
        ),
        _ => format!("Run: {install}"),
    }
}
