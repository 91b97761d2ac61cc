//! Names that mean nothing, or several things. Candidates are labels, such as `task-1 'Login'`.

use std::fmt;

use serde::Serialize;
use workflow_base::wording::{list, quote};

use crate::model::{NotMeasured, Progress, Status, TaskId, Trouble, TroubleKind};

#[rustfmt::skip]
#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum NotFound {
    #[error("no workflow {}. {choices}", quote(written))]
    Workflow { written: String, choices: Choices },
    #[error("left out, and no workflow is active{}. {choices}", in_project(project))]
    ActiveWorkflow { project: Option<String>, choices: Choices },
    #[error("left out, and the workflow of {handle} {IS_ERASED}")]
    ErasedWorkflow { handle: String },
    #[error("left out, and the workflow of your {task} {IS_ERASED}")]
    ErasedWorkflowOfTask { task: TaskId },
    #[error("no task {} in the workflow {}. {}", quote(written), quote(workflow),
            listed("Use a task's id, key or exact name. Nearest", nearest, "It has no tasks yet: add one first."))]
    Task { written: String, workflow: String, nearest: Vec<String> },
    #[error("{task} was deleted, or moved to another workflow. Go on without it.")]
    DeletedTask { task: TaskId },
    #[error("no group {}. {}", quote(written),
            listed("Its groups", groups, "This workflow has no groups yet."))]
    Group { written: String, groups: Vec<String> },
    #[error("{task} is {status} and has no output. Completing a task records one.")]
    Output { task: TaskId, status: Status },
    #[error("{}", match reason {
                Some(reason) => format!("The changes of {task} were not measured: {reason}."),
                None => format!("{task} has not been handed in yet. Its changes are measured then."),
            })]
    Changes { task: TaskId, reason: Option<NotMeasured> },
    #[error("The patch of {task} is not on this machine. Patches stay where the work was done.")]
    Patch { task: TaskId },
    #[error("no check {}. {}", quote(name), listed("The project has", known, "The project has none."))]
    Check { name: String, known: Vec<String> },
    #[error("no file summary, table, standard or group {}. {}", quote(written),
            listed("Nearest", nearest, "There is nothing to remove."))]
    ToRemove { written: String, nearest: Vec<String> },
    #[error("{} is gone already.", quote(name))]
    Document { name: String },

    #[error("no summary of {}. Read the file itself.", quote(path))]
    Summary { path: String },
    #[error("no summary of {}. The project has no such file.{}", quote(path),
            listed(" Nearest", nearest, ""))]
    File { path: String, nearest: Vec<String> },
    #[error("no summary of {}. The workflow has no project folder on this machine, so no file can \
             be outlined: edit the workflow to give it one as its project.{}", quote(path),
            listed(" Nearest", nearest, ""))]
    FileWithoutProject { path: String, nearest: Vec<String> },
    #[error("no summary of {}. It is a folder. Name a file in it.", quote(path))]
    FolderAsFile { path: String },
    #[error("no summary of {}. Only regular files inside the project are opened. Read it yourself.",
            quote(path))]
    UnopenedFile { path: String },
    #[error("{} is no file or folder of the project.", quote(path))]
    OutsideProject { path: String },
    #[error("It holds no file in a language that can be outlined. Pick the files instead.")]
    NoSourceFiles,
    #[error("{file} was not found. Check the path.")]
    NoSuchFile { file: String },

    #[error("no template {}. Built in: {}.{}", quote(name), list(built_in), listed(" Saved", saved, ""))]
    NoSuchTemplate { name: String, built_in: Vec<&'static str>, saved: Vec<String> },
    #[error("no saved template {}. {}", quote(name), listed("Saved", saved, "None is saved."))]
    #[serde(rename = "no_such_template")]
    SavedTemplate { name: String, saved: Vec<String> },
    #[error("no saved template {}. A built-in one cannot be deleted.", quote(name))]
    #[serde(rename = "no_such_template")]
    BuiltInTemplate { name: String },
    #[error("The history has no change {position}. Pick one from it.")]
    Change { position: i64 },
    #[error("No setting {}. Use: {}.", quote(written), list(known))]
    Setting { written: String, known: Vec<&'static str> },
    #[error("No backup {}. Choose one from the list.", quote(name))]
    Backup { name: String },
    #[error("{folder} is not one of this user's stores.")]
    Store { folder: String },

    #[error("No conflict {}. Someone may have settled it.", quote(id))]
    SettledAlready { id: String },
    #[error("{}", Trouble::new(TroubleKind::NoGit, detail))]
    NoGit { detail: String },
    #[error("Workflows are shared through a project's git remote, and git finds no repository in \
             {folder} ({detail}).")]
    NoRepository { folder: String, detail: String },
    #[error("The repository has no remote {}. {}", quote(name),
            listed("Give an address, or one of", known, "Add one with `git remote add origin ADDRESS`, or give an address."))]
    NoSuchRemote { name: String, known: Vec<String> },
}

#[rustfmt::skip]
#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Ambiguous {
    #[error("{} fits several tasks: {}. Name one by its id.", quote(written), list(candidates))]
    Tasks { written: String, candidates: Vec<String> },
    #[error("{} fits several workflows: {}. Name one by its id.", quote(written), list(candidates))]
    Workflows { written: String, candidates: Vec<String> },
    #[error("{} fits several files: {}. Give more of the path, or start a new file's with ./",
            quote(written), list(paths.iter().map(|path| quote(path))))]
    Files { written: String, paths: Vec<String> },
    #[error("{} fits several things. Write one of: {}.", quote(written), list(candidates))]
    Things { written: String, candidates: Vec<String> },
    #[error("left out, and {count} workflows are active{}. {choices}", in_project(project))]
    ActiveWorkflows { count: usize, project: Option<String>, choices: Choices },
    #[error("left out. You last claimed {task} in {finished}, where all is finished. Nothing was \
             saved: pass that id to add to it, or the id of the workflow that you mean: {}.",
            list(active))]
    FinishedWorkflow { task: TaskId, finished: String, active: Vec<String> },
}

/// The workflows that a caller could name.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum Choices {
    #[error("Pass the id or name of one of these: {}.", list(.0))]
    Among(Vec<WorkflowChoice>),
    #[error("Nearest: {}.", list(.0))]
    Nearest(Vec<String>),
    #[error("There is no plan yet. Create a workflow first.")]
    NoPlanYet,
    #[error("These are archived: {}. For new work, create a workflow.", list(.0))]
    Archived(Vec<String>),
    /// A new plan would be the wrong advice in a project whose folder has moved here.
    #[error("There is no plan in this folder, and these projects' folders are gone: {}.", list(.0))]
    MissingProjects(Vec<MissingProject>),
}

#[rustfmt::skip]
#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[error("{label} ({progress} done{})", match &in_flight[..] {
            [] => String::new(),
            [only] => format!("; in flight: {only}"),
            [first, rest @ ..] => format!("; in flight: {first} and {} more", rest.len()),
        })]
pub struct WorkflowChoice {
    pub label: String,
    pub progress: Progress,
    pub in_flight: Vec<String>,
}

/// A project whose folder is gone, with one of its workflows.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[error("{folder} (workflow {workflow_id} {})", quote(workflow_name))]
pub struct MissingProject {
    pub folder: String,
    pub workflow_id: String,
    pub workflow_name: String,
}

const IS_ERASED: &str = "has been erased, so stop work on it. To work on another, name it.";

fn in_project(folder: &Option<String>) -> String {
    folder.as_ref().map(|folder| format!(" in the project {folder}")).unwrap_or_default()
}

fn listed(heading: &str, items: &[impl fmt::Display], if_none: &str) -> String {
    if items.is_empty() { if_none.to_owned() } else { format!("{heading}: {}.", list(items)) }
}
