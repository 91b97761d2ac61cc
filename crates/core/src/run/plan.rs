//! A workflow as something to run.

use std::path::{Path, PathBuf};

use workflow_base::Home;

use super::claims::is_approved;
use crate::caller::Caller;
use crate::db::{Rows, Store};
use crate::evidence::{FileDiff, Records, Site, Unmerged, missing_code};
use crate::model::{Counts, Invalid, Result, Status, Task, TaskId, Workflow};
use crate::project::{Disk, ProjectFolder};
use crate::rules::{find_task, read_in};

/// What stays the same while it is run.
#[derive(Debug, Clone)]
pub struct RunPlan {
    pub workflow_id: String,
    /// The person's own checkout of its project.
    pub folder: Option<ProjectFolder>,
    pub home: Home,
    pub data_folder: PathBuf,
    /// For the run's state and transcripts, which are erased with the workflow.
    pub records: PathBuf,
}

/// What is left of it, and whose words it holds.
#[derive(Debug, Clone)]
pub struct Remainder {
    pub name: String,
    pub is_archived: bool,
    /// Unfinished and not deferred.
    pub tasks: Vec<TaskId>,
    pub reviews: u32,
    pub is_imported: bool,
    pub is_shared: bool,
}

/// The folder that holds one for each workflow of a store that has been run.
pub fn runs_folder(data_folder: &Path, home: &Home) -> PathBuf {
    Records::beside(data_folder).runs(home)
}

impl RunPlan {
    pub fn of(store: &Store, caller: &Caller, workflow: &str) -> Result<Self> {
        let home = Home::of_user()?;
        read_in(store, workflow, |rows, workflow| {
            let site = Site::of(rows, &Disk::beside(store), caller, &workflow)?;
            let records = Records::beside(store.folder());
            Ok(Self {
                workflow_id: workflow.id(),
                folder: site.map(|site| site.folder),
                data_folder: records.data_folder().to_owned(),
                records: records.run(&home, &workflow.id()),
                home,
            })
        })
    }

    pub(super) fn read<T>(
        &self,
        store: &Store,
        query: impl FnOnce(Rows, Workflow) -> Result<T>,
    ) -> Result<T> {
        read_in(store, &self.workflow_id, query)
    }

    pub(super) fn read_task<T>(
        &self,
        store: &Store,
        task: TaskId,
        query: impl FnOnce(Rows, Workflow, Task) -> Result<T>,
    ) -> Result<T> {
        self.read(store, |rows, workflow| {
            let task = find_task(rows, &workflow, &task.to_string())?;
            query(rows, workflow, task)
        })
    }

    pub fn remainder(&self, store: &Store) -> Result<Remainder> {
        self.read(store, |rows, workflow| {
            let all = rows.all_scheduled_in_brief(workflow.uuid)?.into_iter().map(|it| it.task);
            let is_left = |it: &Task| !it.status.is_finished() && it.status != Status::Deferred;
            let left = Vec::from_iter(all.filter(is_left));
            let mut reviews = 0;
            for task in left.iter().filter(|task| task.needs_review) {
                reviews += u32::from(!is_approved(rows, task)?);
            }
            Ok(Remainder {
                tasks: left.iter().map(|task| task.id).collect(),
                reviews,
                is_imported: workflow.origin.is_some() || !rows.origins(workflow.uuid)?.is_empty(),
                is_shared: rows.share(workflow.uuid)?.is_some(),
                is_archived: workflow.archived,
                name: workflow.name,
            })
        })
    }

    pub fn counts(&self, store: &Store) -> Result<Counts> {
        self.read(store, |rows, workflow| rows.counts(workflow.uuid))
    }

    pub fn is_shared(&self, store: &Store) -> Result<bool> {
        self.read(store, |rows, workflow| rows.is_shared(workflow.uuid))
    }

    fn site(&self, store: &Store, rows: Rows, workflow: &Workflow) -> Result<Site> {
        let person = Caller::person(self.folder.clone());
        let site = Site::of(rows, &Disk::beside(store), &person, workflow)?;
        Ok(site.ok_or(Invalid::NoProjectFolder)?)
    }

    /// What `task` waits for whose code `worktree` lacks, or else the person's own checkout.
    pub fn missing_code(
        &self,
        store: &Store,
        task: TaskId,
        worktree: Option<&Path>,
    ) -> Result<Vec<Unmerged>> {
        self.read_task(store, task, |rows, workflow, task| {
            let own = self.site(store, rows, &workflow)?;
            let named = worktree.map(|it| Site::named(Some(&own), &it.to_string_lossy()));
            let mut missing = missing_code(rows, &named.transpose()?.unwrap_or(own), &task)?;
            missing.retain(|it| it.task_id != task.id);
            Ok(missing)
        })
    }

    /// Between two commits of its project. `None` if git cannot tell.
    pub fn diff(&self, store: &Store, from: &str, to: &str) -> Result<Option<Vec<FileDiff>>> {
        let site = self.read(store, |rows, workflow| self.site(store, rows, &workflow))?;
        Ok(site.diff(from, to).ok())
    }
}
