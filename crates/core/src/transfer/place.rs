//! Where an imported plan goes, and what its paths mean there.

use std::path::Path;

use uuid::Uuid;
use workflow_base::Home;

use super::fit;
use super::import::Import;
use super::plan::{Plan, PlanProject};
use crate::caller::Caller;
use crate::db::{Rows, Store};
use crate::model::{Actor, Result};
use crate::project::{Disk, KeptPaths, ProjectFiles, ProjectFolder};
use crate::rules::{files_of, stored_at};

#[derive(Clone)]
pub(super) enum Destination {
    NoProject,
    Folder(ProjectFolder),
    /// A project whose folder is not on this machine. The person can relink it.
    Elsewhere(PlanProject),
}

impl Destination {
    pub(super) fn folder(&self) -> Option<String> {
        match self {
            Self::NoProject => None,
            Self::Folder(folder) => Some(folder.identity()),
            Self::Elsewhere(project) => Some(project.folder.clone()),
        }
    }

    pub(super) fn stored(&self, rows: Rows) -> Result<Option<Uuid>> {
        match self {
            Self::NoProject => Ok(None),
            Self::Folder(folder) => stored_at(rows, folder),
            Self::Elsewhere(project) => rows.project_at(&project.folder),
        }
    }
}

/// All that an import needs from the disk for one plan.
pub(super) struct Place {
    pub destination: Destination,
    pub paths: KeptPaths,
}

impl Place {
    pub(super) fn of_each(store: &Store, caller: &Caller, import: &Import) -> Result<Vec<Self>> {
        let disk = Disk::beside(store);
        let place = |plan: &Plan| {
            let destination = destination(caller, import, plan);
            let paths = KeptPaths::gather(paths_in(plan), || {
                store.read(|rows| {
                    let earlier = plan.uuid.filter(|_| !import.as_new).map(|it| rows.workflow(it));
                    match (earlier.transpose()?.flatten(), &destination) {
                        (Some(stored), _) => files_of(rows, &disk, caller, &stored),
                        (None, Destination::Folder(folder)) => Ok(ProjectFiles::of(&disk, folder)),
                        (None, _) => Ok(ProjectFiles::default()),
                    }
                })
            })?;
            Ok(Self { destination, paths })
        };
        import.plans.iter().map(place).collect()
    }
}

fn paths_in(plan: &Plan) -> impl Iterator<Item = &String> {
    let outputs = plan.tasks.iter().filter_map(|task| task.output.as_ref());
    let listed = plan.tasks.iter().flat_map(|task| &task.files);
    listed
        .chain(outputs.flat_map(|output| output.created_files.iter().chain(&output.modified_files)))
        .chain(plan.context.iter().map(|item| &item.name))
}

/// A lone workflow goes where the caller is. Those of a whole store go back to their own
/// projects, but only for the person: a file must not lead an agent to another folder.
fn destination(caller: &Caller, import: &Import, plan: &Plan) -> Destination {
    let is_person = caller.actor == Actor::Person;
    let here =
        caller.project.clone().filter(|_| import.plans.len() == 1 || !plan.is_own() || !is_person);
    if let Some(folder) = import.project.clone().or(here) {
        return Destination::Folder(folder);
    }
    let Some(own) = plan.project.as_ref().filter(|_| is_person) else {
        return Destination::NoProject;
    };
    if ProjectFiles::is_absolute(&own.folder) && !is_on_this_machine(&own.folder) {
        let (name, folder) = (fit::name(&own.name), own.folder.clone());
        return Destination::Elsewhere(PlanProject { name, folder });
    }
    let folder = Home::of_user()
        .map_err(Into::into)
        .and_then(|home| ProjectFolder::named(&own.folder, &home));
    folder.map_or(Destination::NoProject, Destination::Folder)
}

/// A network path is not asked after, which would contact its server.
fn is_on_this_machine(folder: &str) -> bool {
    folder.starts_with("//") || Path::new(folder).exists()
}
