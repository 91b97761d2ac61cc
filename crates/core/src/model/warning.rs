//! What a caller should know about a change that was made. As with an error, the sentence names no
//! tool and no command.

use serde::{Deserialize, Serialize};
use workflow_base::wording::{excerpt, list, quote};
use workflow_outline::{SkipReason, SkippedStatement};

use super::{AgentName, NotMeasured, Status, TaskId};

const LISTED_STATEMENTS: usize = 8;

#[rustfmt::skip]
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Warning {
    #[error("The same call was made moments ago, so nothing was added: these are its ids, in \
             workflow {workflow_id}. To add a second copy, change a name.")]
    Retried { workflow_id: String },
    #[error("With no workflow_id, this call went to {workflow_id}, where your handle last worked and \
             all is finished. For another workflow, pass its id: {}.", list(active))]
    FinishedWorkflow { workflow_id: String, active: Vec<String> },
    #[error("{other} has the same name, and is still active. Tell the two apart by id.")]
    SameWorkflowName { other: String },
    #[error("Ignored unknown variables: {}. The template has {}.", quoted(names),
            if known.is_empty() { "none".to_owned() } else { quoted(known) })]
    UnknownVariables { names: Vec<String>, known: Vec<String> },

    /// Each pair is the older task's label and the new task.
    #[error("Same name: {}. If that is one task twice, cancel the new one.",
            list(pairs.iter().map(|(old, new)| format!("{old} and {new}"))))]
    SameTaskName { pairs: Vec<(String, TaskId)> },
    #[error("{} will wait for the rest of the group {}, but not for {}. If it should, edit its \
             dependencies.", list(waiting), quote(group), list(joined))]
    GroupGrew { group: String, waiting: Vec<TaskId>, joined: Vec<TaskId> },
    #[error("{parent} is already {status}, so nothing waits for its subtask {task}.")]
    ParentFinished { parent: TaskId, status: Status, task: TaskId },
    #[error("Dropped the dependency of {task} on {depends_on}: one is a subtask of the other, and a \
             parent already waits for its subtasks.")]
    DependencyDropped { task: TaskId, depends_on: TaskId },
    #[error("Its subtasks are {status} too: {}.", list(subtasks))]
    SubtasksWentAlong { status: Status, subtasks: Vec<TaskId> },
    #[error("Its subtasks were kept and moved up a level: {}.", list(subtasks))]
    SubtasksKept { subtasks: Vec<TaskId> },
    #[error("These wait for {task} but were already started, and keep their status: {}.",
            list(started))]
    StartedDependents { task: TaskId, started: Vec<TaskId> },
    #[error("Cut: {}.", links.iter().map(CutLink::to_string).collect::<Vec<_>>().join("; "))]
    LinksCut { links: Vec<CutLink> },
    #[error("{task} was in progress. It is pending now, with its checkpoints.")]
    ClaimEnded { task: TaskId },
    #[error("{task} has no key now, since another task there has its old one.")]
    KeyDropped { task: TaskId },
    #[error("{task} needs the user's review, so it is in review.")]
    SentToReview { task: TaskId },
    #[error("assignee: the workflow is not shared, so it was added to the description.")]
    AssigneeNotShared,
    #[error("assignee: nobody with the git name {} had joined at the last sync. The task will wait \
             for them. Known: {}.", quote(name), quoted(known))]
    UnknownAssignee { name: String, known: Vec<String> },

    #[error("agent: {} is no handle in this store, so you go on as a new agent, {handle}.",
            quote(written))]
    UnknownHandle { written: String, handle: String },
    #[error("{task} was claimed by {holder}, which may still be at work on it.")]
    AgentAtWork { task: TaskId, holder: AgentName },
    #[error("{task} has changed hands, and was last claimed by {holder}. If that is not you, it may \
             still be at work.")]
    ChangedHands { task: TaskId, holder: AgentName },
    /// `workflow` is the name of the other task's, if that is another.
    #[error("{other}{} is in progress and also touches {}. Read such a file again before each edit.",
            workflow.as_ref().map(|name| format!(" of {}", quote(name))).unwrap_or_default(),
            quote(path))]
    SharedFile { other: TaskId, workflow: Option<String>, path: String },
    #[error("{task} now waits for {}. Claim that by its task_id to do it first.", list(blockers))]
    NowWaits { task: TaskId, blockers: Vec<TaskId> },
    #[error("You also hold {}. Finish it, or give it back with status pending.", list(tasks))]
    AlsoClaimed { tasks: Vec<TaskId> },
    #[error("The claim on {task} has lapsed. To keep other agents off it, claim it.")]
    ClaimLapsed { task: TaskId },
    #[error("{task} is {status}, so you do not hold it. Claim a task before you work on it.")]
    NotClaimed { task: TaskId, status: Status },
    #[error("{task} {} was reworded since your briefing. {}", quote(name), if *is_done {
                "Read it again, and reopen it with status pending if your work falls short."
            } else {
                "Read it again before you go on."
            })]
    Reworded { task: TaskId, name: String, is_done: bool },
    #[error("That has just been answered: {}", excerpt(answer))]
    JustAnswered { answer: String },
    #[error("The user sent this back, so it is still in progress: {}", excerpt(comment))]
    SentBack { comment: String },
    #[error("{task} was completed out of order: it waits for {}. If that was a mistake, reopen it \
             with status pending.", list(unfinished))]
    OutOfOrder { task: TaskId, unfinished: Vec<TaskId> },
    #[error("{task} {} of the workflow {} was completed already, and your notes were added to its \
             own. If you meant another task, complete that one, with its workflow_id.",
            quote(name), quote(workflow))]
    CompletedAlready { task: TaskId, name: String, workflow: String },
    #[error("created_files: recorded, but not found in the project: {}.", quoted(paths))]
    CreatedFilesAbsent { paths: Vec<String> },
    #[error("Reported, but not changed by this task since its claim: {}.", quoted(paths))]
    ReportedUnchanged { paths: Vec<String> },
    #[error("{task} was handed in without {}. If you have changed more since, reopen it with status \
             pending, claim it and complete it again.", quoted(paths))]
    ReportedLate { task: TaskId, paths: Vec<String> },
    #[error("It was done without the code of {}, which is not in its checkout.", list(tasks))]
    MissingCode { tasks: Vec<TaskId> },
    #[error("Commits of this task are on the branch {}, which the checkout has left. They were \
             neither measured nor checked.", quote(branch))]
    LeftOnBranch { branch: String },
    #[error("{task} is approved, and is completed once its run has landed it.")]
    LandsNext { task: TaskId },
    #[error("A run was at work on {task}, and what is in its worktree will not land. Reopen it to \
             have the run go on.")]
    NotLanded { task: TaskId },
    #[error("Saved, but its changes were not measured: {reason}.")]
    NotMeasured { reason: NotMeasured },

    #[error("file_path: saved as {}, the one file that ends so. Start a new file's path with ./",
            quote(path))]
    PathCompleted { path: String },
    #[error("file_path: saved, but {} was not found in the project.", quote(path))]
    FileNotFound { path: String },
    #[error("file_path: saved as written. {} is no regular file of the project, so it is never \
             opened.", quote(path))]
    FileNeverOpened { path: String },
    #[error("applies_to: saved, but no task here has the type {}, and no folder that name. For \
             files, give a glob such as *.py.", quoted(scopes))]
    IdleScopes { scopes: Vec<String> },
    #[error("{} is saved here, but stays private.", quote(name))]
    StaysPrivate { name: String },
    #[error("File summaries, schemas and standards stay with the project {}.", quote(project))]
    ContextStays { project: String },
    #[error("The project's earlier {} was replaced by what came with the workflow.", quoted(names))]
    ContextReplaced { names: Vec<String> },
    #[error("Skipped line {}, {}: {}.", skipped.line, quote(&skipped.statement), why(skipped.reason))]
    StatementSkipped { skipped: SkippedStatement },
    /// A dump is full of statements that are harmless to pass over, so those share one warning.
    #[error("Skipped {} that shape no table, or take a migration back: {}.", skipped.len(),
            tally(skipped))]
    HarmlessSkipped { skipped: Vec<SkippedStatement> },
}

/// A link to a task that stayed behind in a move, by the ids before it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum CutLink {
    #[error("{0} was a subtask of {1}")]
    Parent(TaskId, TaskId),
    #[error("{0} waited for {1}")]
    Dependency(TaskId, TaskId),
}

fn quoted(texts: &[String]) -> String {
    list(texts.iter().map(|text| quote(text)))
}

fn why(reason: SkipReason) -> &'static str {
    match reason {
        SkipReason::Unparsed => "it could not be parsed, or only running it would show its effect",
        SkipReason::ColumnsFromQuery => "its columns come from a query. List them",
        SkipReason::UnknownTable => "its table is not known. Send the CREATE TABLE first",
        SkipReason::UnknownPart => "the column, index or constraint that it names is not known",
        SkipReason::AlreadyExists => "what it makes is there already",
        SkipReason::UnfamiliarSchema => {
            "it does not fit the saved schema. Send the whole CREATE TABLE"
        }
        SkipReason::OverLimit(limit) => limit.text(),
        SkipReason::NotAboutShape | SkipReason::Rollback | SkipReason::Absent => {
            "it shapes no table"
        }
    }
}

fn tally(skipped: &[SkippedStatement]) -> String {
    let mut kinds: Vec<(&SkippedStatement, usize)> = Vec::new();
    let mut others = "";
    for next in skipped {
        match kinds.iter().position(|(first, _)| first.statement == next.statement) {
            Some(at) => kinds[at].1 += 1,
            None if kinds.len() < LISTED_STATEMENTS => kinds.push((next, 1)),
            None => others = ", and others",
        }
    }
    let kind = |(first, count): (&SkippedStatement, usize)| match count {
        1 => format!("{} (line {})", quote(&first.statement), first.line),
        _ => format!("{} ×{count} (from line {})", quote(&first.statement), first.line),
    };
    list(kinds.into_iter().map(kind)) + others
}
