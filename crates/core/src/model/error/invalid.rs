//! Arguments that are wrong whatever the plan's state.

use std::path::Path;

use serde::Serialize;
use workflow_base::home::{self, STORE_FILE};
use workflow_base::wording::{excerpt, list, quote};

use super::{Choices, Code, Error, LogRule};
use crate::model::{Finding, LONGEST_ESTIMATE_MINUTES, TaskId, Warning};

#[rustfmt::skip]
#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Invalid {
    #[error("must not be empty. {wanted}")]
    Empty { wanted: Wanted },
    #[error("{} is not {} {what}. Use one of: {}.", quote(written),
            if what.starts_with(['a', 'e', 'i', 'o']) { "an" } else { "a" }, words.join(", "))]
    UnknownWord { written: String, what: &'static str, words: &'static [&'static str] },
    #[error("{} is not a language here. Use en or zh.", quote(written))]
    UnknownLanguage { written: String },
    #[error("{} is not an estimate. Give minutes from 0 to {LONGEST_ESTIMATE_MINUTES}, such as 45, \
             or a time such as \"2h\".", quote(written))]
    NotAnEstimate { written: String },
    #[error("{} is not a whole number. Give one, such as 3.", quote(written))]
    NotAWholeNumber { written: String },
    #[error("{} is out of range. Give a whole number from {low} to {high}.", quote(written))]
    OutOfRange { written: String, low: u32, high: u32 },
    #[error("{} would be taken for an id. Choose another name.", quote(name))]
    ReservedName { name: String },

    #[error("required for a change when no project is known. {choices}")]
    WorkflowRequired { choices: Choices },
    #[error("Nothing to change. Pass feature_name, description, project, unarchive or remove.")]
    NoWorkflowEdit,
    #[error("{workflow} is in another project. Name a workflow of this one.")]
    OtherProject { workflow: String },
    #[error("nothing to add. Pass task: {{\"name\": \"…\"}}, or tasks: a list of them.")]
    NoTasksToAdd,
    #[error("holds no task. Write one a line.")]
    NoTasksInList,
    #[error("nothing to change. Pass the new fields, such as {{\"priority\": \"high\"}}, or name \
             fields to empty in clear.")]
    NoTaskEdit,
    #[error("cannot be edited here. Add them as tasks with parent: \"{task}\".")]
    SubtasksInEdit { task: TaskId },
    #[error("{} cannot be emptied. Name one of: description, type, priority, order, \
             estimated_minutes, dependencies, files, acceptance, group, parent, key, assignee.",
            quote(field))]
    CannotClear { field: String },
    #[error("{} is already the key of {other}. Give each task its own.", quote(key))]
    KeyTaken { key: String, other: String },
    #[error("the group {} has no task to wait for. Add its tasks first.", quote(name))]
    EmptyGroup { name: String },
    #[error("{}", Warning::DependencyDropped { task: *task, depends_on: *depends_on })]
    Related { task: TaskId, depends_on: TaskId },
    #[error("needs task_id. Name the task to take over, or leave takeover out.")]
    TakeoverWithoutTask,
    #[error("{} is not a worktree of the workflow's project. {}", quote(written),
            if known.is_empty() { "Leave worktree out.".to_owned() } else { format!("Its worktrees: {}.", list(known)) })]
    NotAWorktree { written: String, known: Vec<String> },
    #[error("Checks belong to a project, and there is none here. Go to its folder, or name it.")]
    NoProjectFolder,
    #[error("must be one line for the shell, such as npm test. Join several with &&.")]
    BadCommand,
    #[error("completed is not set here.")]
    CompletedAsProgress,
    #[error("is required with blocked. Write your question for the user.")]
    NoQuestion,
    #[error("This entry cannot be reversed.")]
    Irreversible,

    #[error("is empty. Give its columns, indexes or relations.")]
    EmptySchema,
    #[error("makes or alters no table. Send CREATE TABLE or ALTER TABLE statements.")]
    NoTables,
    #[error("is not SQL. It looks like {framework}.")]
    #[serde(rename = "no_tables")]
    NotSql { framework: Framework },
    #[error("This workflow has no project folder to take files from. Set one first.")]
    NoProject,

    #[error("{}", home::Error::Unknown)]
    NoHome,
    #[error("{}", home::Error::Unexpanded(written.clone()))]
    UnexpandedVariable { written: String },
    #[error("{detail}. Give an absolute path.")]
    BadPath { detail: String },
    #[error("{} is not an absolute path. {NAME_A_PROJECT}", quote(written))]
    #[serde(rename = "not_a_folder")]
    RelativeProject { written: String },
    #[error("{} is not a folder on this machine. {NAME_A_PROJECT}", quote(written))]
    NotAFolder { written: String },
    #[error("{} holds the whole home folder or disk, so it cannot be a project. {NAME_A_PROJECT}",
            quote(written))]
    FolderTooWide { written: String },
    #[error("{} is not a folder. Give its absolute path.", quote(written))]
    #[serde(rename = "not_a_folder")]
    NotADataFolder { written: String },
    #[error("{} holds no {STORE_FILE}. Choose a data folder.", quote(written))]
    NoStoreInFolder { written: String },
    #[error("{file} is part of the store itself. Choose a backup.")]
    RestoreFromStore { file: String },
    #[error("{file} is part of a store, which would be lost. Name another file.")]
    #[serde(rename = "cannot_write")]
    WouldOverwriteStore { file: String },
    #[error("{file} is not a regular file. Name another file.")]
    #[serde(rename = "cannot_write")]
    NotARegularFile { file: String },

    #[error("{file} is broken. Correct it and try again: {}", excerpt(&problem.to_string()))]
    BrokenTemplate { file: String, #[cfg_attr(feature = "bindings", specta(type = String))] problem: Error, code: Code },
    #[error("It cannot be read: {detail}.")]
    UnreadableTemplate { detail: String },
    #[error("It is not a regular file.")]
    IrregularTemplate,
    #[error("Its encoding is not recognised. Save it as UTF-8.")]
    UnknownEncoding,
    #[error("{detail}.")]
    BadJson { detail: String },
    #[error("{} is not a template's file. Give a bare name.json.", quote(name))]
    NotATemplateFile { name: String },
    #[error("are for a template, and none is named. Pass template, or leave them out.")]
    VariablesWithoutTemplate,
    #[error("the template needs {}. Pass each as \"name=value\".",
            list(names.iter().zip(labels).map(|(n, l)| format!("{} ({})", quote(n), quote(l)))))]
    MissingVariables { names: Vec<String>, labels: Vec<String> },
    #[error("{} is not among its variables. Add it there, or begin it with '{{{{{{{{' to keep it as \
             text.", quote(placeholder))]
    UndeclaredVariable { placeholder: String },
    #[error("{} cannot name a variable. Use letters, digits and _.", quote(name))]
    NotAVariableName { name: String },
    #[error("{} is a variable already. Choose another name.", quote(name))]
    #[serde(rename = "name_taken")]
    VariableTaken { name: String },
    #[error("uses {}, but may use only feature_name.", quote(name))]
    VariableInDefault { name: String },
    #[error("{} is nowhere in the workflow, or only within its name or another word to replace. \
             Write it as the tasks do, capitals included.", quote(word))]
    WordNotFound { word: String },
    #[error("{workflow} has no task to save. Add its tasks first.")]
    NoTasksToSave { workflow: String },

    #[error("{} is outside the project.", quote(path))]
    OutsideProject { path: String },
    #[error("no project is known, and only its files are read. Pass project too.")]
    #[serde(rename = "no_project")]
    ImportWithoutProject,
    #[error("{file} cannot be read: {detail}. Check its permissions.")]
    CannotRead { file: String, detail: String },
    #[error("{file} is not a regular file. Save the plan to one.")]
    SpecialFile { file: String },
    #[error("{file} is not valid JSON: {detail}. Repair it, or save it again.")]
    NotJson { file: String, detail: String },
    #[error("{file} is a damaged export: {detail}. Export it again.")]
    DamagedExport { file: String, detail: String },
    #[error("{file} is not a table: {detail}.")]
    NotATable { file: String, detail: String },
    #[error("{file} opens a quote on line {line} and never closes it. Close or double it.")]
    OpenQuote { file: String, line: u32 },
    #[error("No tasks were found: {file} {found}")]
    NoPlanFound { file: String, found: NoPlan },
    /// It was read, and every record was passed over, if it had any.
    #[error("No tasks were found: {file} {}", why_no_tasks(passed_over))]
    NoTasksInPlan { file: String, passed_over: Vec<Finding> },
    #[error("This export has version {version}, and this release reads up to {known}. Update \
             Workflow Manager.")]
    ExportTooNew { version: u32, known: u32 },

    #[error("The address would be stored, with the name or password before its '@'. Leave that part \
             out, or run `git remote add NAME ADDRESS` and give that name.")]
    CredentialsInAddress,
    #[error("It breaks a rule: {rule}.")]
    BrokenRule { rule: LogRule },
    #[error("The shared plan has a cycle of its own.")]
    SharedCycle,
    #[error("Line {line} cannot be read.")]
    UnreadableCommit { line: usize },
    #[error("It is in format {format}, and this release reads {known}.")]
    CommitTooNew { format: u64, known: u64 },
    #[error("It changes a kind of record that is never shared.")]
    UnsharedRecord,
    #[error("It changes a record of another workflow in this store.")]
    ForeignRecord,
    #[error("A record lacks a field, or has one of the wrong type.")]
    MalformedRecord,
}

const NAME_A_PROJECT: &str = "Give the absolute path of the project's folder, or leave it out.";

fn why_no_tasks(passed_over: &[Finding]) -> String {
    let told = passed_over.iter().map(|it| it.to_string().trim_end_matches('.').to_owned());
    match passed_over {
        [] => "has an empty list of them. Check that it is the right file.".to_owned(),
        _ => format!("has only records that are passed over: {}.", list(told)),
    }
}

/// What an empty argument was to hold.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum Wanted {
    #[error("Give a short name.")]
    Name,
    #[error("Give a name with a letter or a digit in it.")]
    FileName,
    #[error("Write your answer.")]
    Answer,
    #[error("Say what has to change.")]
    Comment,
    #[error("Write your note.")]
    Note,
    #[error("Write out the rule.")]
    Rule,
    #[error("Give a word to look for.")]
    Query,
    #[error("Give a word of the workflow.")]
    Word,
    #[error("A template needs a task.")]
    Tasks,
}

/// One that has a schema language of its own, with where it keeps its SQL.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum Framework {
    #[error("Rails: send db/structure.sql")]
    Rails,
    #[error("Prisma: send each migration.sql in prisma/migrations")]
    Prisma,
    #[error("Django: send what manage.py sqlmigrate prints")]
    Django,
    #[error("Alembic: send what alembic upgrade head --sql prints")]
    Alembic,
    #[error("Laravel: send the file that artisan schema:dump writes")]
    Laravel,
}

// What a source turned out to be, where it holds no plan.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, thiserror::Error)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum NoPlan {
    #[error("is empty. Save the plan to it first.")]
    EmptyFile,
    #[error("is empty. With beads, run `bd export` first.")]
    EmptyBeads,
    /// A folder of beads, whose issues are in its database alone.
    #[error("has beads but no issues.jsonl. Run `bd export -o issues.jsonl`, and import that.")]
    UnexportedBeads,
    #[error("holds none of the files in which the known tools keep a plan. Name the file itself.")]
    OtherFolder,
    #[error(
        "has no checklist item such as `- [ ] Write tests`, no table header such as Name, \
             Title, Task or 任务, and is not JSON. Give it one of these."
    )]
    OtherText,
    #[error("is JSON, but lists no tasks or issues to be done. Pick the file that holds the plan.")]
    OtherJson,
    /// A table whose first row is a task already.
    #[error(
        "has rows, but no header that names the tasks. Add a header row, such as \
             `Name,Status` or `任务,状态`."
    )]
    NoHeader,
    /// One of our own, in Markdown or HTML.
    #[error(
        "is a report, which leaves out dependencies and more. Export the workflow as JSON, \
             and import that."
    )]
    Report,
    /// Or an archive, which a workbook is too.
    #[error("is a workbook or an archive. Save the sheet as CSV, or unpack it.")]
    Workbook,
    #[error("is a database. Export it first: with beads, run `bd export`.")]
    Database,
    /// One of our own.
    #[error("is a store. Export its workflows as JSON, and import that.")]
    Store,
    #[error("is not text: it holds a NUL. Save it as JSON, Markdown or CSV, in UTF-8.")]
    NotText,
}

impl NoPlan {
    pub fn at(self, file: &Path) -> Error {
        Invalid::NoPlanFound { file: file.display().to_string(), found: self }.into()
    }
}
