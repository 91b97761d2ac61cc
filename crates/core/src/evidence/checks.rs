//! The person's side of a project's checks. Nothing that an agent can call leads here.

use std::io;
use std::path::Path;

use serde::Serialize;
use workflow_base::Home;
use workflow_checkout::Checkout;
use workflow_checks::{Check, CheckList, ProposedCheck, Variables, proposals};

use super::records::Records;
use super::runs::{Job, run_each};
use super::site::Site;
use crate::caller::Caller;
use crate::db::Store;
use crate::model::{At, CheckRun, Counted, Error, Invalid, NotFound, Result, Storage, limits};
use crate::project::{Disk, ProjectFolder};
use crate::rules::read_in;

pub const DEFAULT_CHECK_SECONDS: u32 = 600;
const LONGEST_CHECK_SECONDS: u32 = 4 * 60 * 60;

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct CheckView {
    pub name: String,
    pub command: String,
    pub timeout_seconds: u32,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct ProjectChecks {
    pub folder: String,
    pub checks: Vec<CheckView>,
    /// What its build files suggest, and it does not have.
    pub proposed: Vec<ProposedCheck>,
}

/// The checks of the project in a folder. All its worktrees have the same.
pub struct Checks {
    folder: ProjectFolder,
    list: CheckList,
}

impl Checks {
    pub fn of(folder: Option<ProjectFolder>, home: &Home) -> Result<Self> {
        let folder = folder.ok_or(Invalid::NoProjectFolder)?;
        Ok(Self { list: CheckList::of(home, folder.main_checkout()), folder })
    }

    /// `None` if it has no project on this machine.
    pub fn of_workflow(store: &Store, workflow: &str) -> Result<Option<Self>> {
        let site = read_in(store, workflow, |rows, workflow| {
            Site::of(rows, &Disk::beside(store), &Caller::person(None), &workflow)
        })?;
        site.map(|site| Self::of(Some(site.folder), &site.home)).transpose()
    }

    pub fn folder(&self) -> &ProjectFolder {
        &self.folder
    }

    /// The same project's command for a new worktree, which is kept and run like a check.
    pub fn for_set_up(self) -> Self {
        Self { list: self.list.for_set_up(), ..self }
    }

    pub fn commands(&self) -> Result<Vec<String>> {
        let checks = self.list.read().map_err(self.unreadable())?;
        Ok(checks.into_iter().map(|check| check.command).collect())
    }

    /// Runs them in one of a run's worktrees, with the variable `marker` set.
    pub fn run_in(
        &self,
        folder: &Path,
        marker: &str,
        is_abandoned: &dyn Fn() -> bool,
    ) -> Result<Vec<CheckRun>> {
        let mut checks = self.list.read().map_err(self.unreadable())?;
        for check in &mut checks {
            check.environment.insert(marker.to_owned(), "1".to_owned());
        }
        Ok(run_each(&checks, folder, is_abandoned))
    }

    fn unreadable(&self) -> impl Fn(io::Error) -> Error {
        |error| unreadable(&self.list, &error).into()
    }

    pub fn view(&self) -> Result<ProjectChecks> {
        let checks = self.list.read().map_err(self.unreadable())?;
        let mut proposed = proposals(self.folder.root());
        proposed
            .retain(|it| checks.iter().all(|own| own.command != it.command && own.name != it.name));
        let view = |Check { name, command, timeout_seconds, .. }| CheckView {
            name,
            command,
            timeout_seconds,
        };
        let folder = self.folder.main_checkout().display().to_string();
        Ok(ProjectChecks { folder, checks: checks.into_iter().map(view).collect(), proposed })
    }

    /// It replaces one of the same name.
    pub fn add(
        &self,
        name: &str,
        command: &str,
        seconds: Option<u32>,
        environment: Variables,
    ) -> Result<()> {
        let (name, command) = (limits::name(name).at("name")?, command.trim().to_owned());
        limits::check(Counted::TextBytes, command.len()).at("command")?;
        if command.is_empty() || command.contains(['\n', '\r', '\0']) {
            return Err(Invalid::BadCommand).at("command");
        }
        let timeout_seconds = seconds.unwrap_or(DEFAULT_CHECK_SECONDS);
        if !(1..=LONGEST_CHECK_SECONDS).contains(&timeout_seconds) {
            let written = timeout_seconds.to_string();
            return Err(Invalid::OutOfRange { written, low: 1, high: LONGEST_CHECK_SECONDS })
                .at("timeout");
        }
        let check = Check { name, command, timeout_seconds, environment };
        let add = |checks: &mut Vec<Check>| match checks.iter_mut().find(|it| it.name == check.name)
        {
            Some(namesake) => *namesake = check,
            None => checks.push(check),
        };
        self.list.edit(add).map_err(self.unreadable())
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        let remove = |checks: &mut Vec<Check>| {
            let known = Vec::from_iter(checks.iter().map(|it| it.name.clone()));
            checks.retain(|it| it.name != name.trim());
            (checks.len() == known.len()).then_some(known)
        };
        match self.list.edit(remove).map_err(self.unreadable())? {
            Some(known) => Err(NotFound::Check { name: name.to_owned(), known }.into()),
            None => Ok(()),
        }
    }

    /// Runs them afresh. An agent's hand-in of the same files then has their result.
    pub fn run(self, data_folder: &Path) -> Result<Vec<CheckRun>> {
        let checks = self.list.read().map_err(self.unreadable())?;
        let records = Records::beside(data_folder);
        let top = self.folder.checkout().filter(|_| !checks.is_empty() && data_folder.is_dir());
        let checkout = top.map(|top| Checkout::new(top, &records.objects(), records.data_folder()));
        let files = checkout.as_ref().and_then(|it| it.snapshot().ok());
        let job = Job { list: self.list, checks, folder: self.folder.root().to_owned(), files };
        Ok(job.run(None, &|| false))
    }
}

pub(super) fn unreadable(list: &CheckList, error: &io::Error) -> Storage {
    Storage::ChecksUnreadable { file: list.file.display().to_string(), detail: error.to_string() }
}
