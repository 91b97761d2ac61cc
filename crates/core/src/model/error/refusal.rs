//! What the plan's state does not allow.

use serde::Serialize;
use workflow_base::Timestamp;
use workflow_base::wording::{age, list, quote};

use crate::model::{AgentName, Status, TaskId};

#[rustfmt::skip]
#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Refusal {
    #[error("{workflow} is archived, so stop work on it.")]
    Archived { workflow: String },
    #[error("{workflow} is not archived. Archive it first.")]
    NotArchived { workflow: String },
    #[error("{} is in use. Choose another name.", quote(name))]
    NameTaken { name: String },
    /// What was edited is no longer what the editor started from.
    #[error("{subject} was changed meanwhile. Compare the two, then save again.")]
    ChangedMeanwhile { subject: String },
    /// Each task waits for the next, and the last for the first. `path` labels the first few.
    #[error("this makes a cycle, where each task waits for the next: {}. Remove one of these links. \
             A subtask waits for its parent's dependencies, and a parent for its subtasks.",
            round(path, tasks.len()))]
    Cycle { tasks: Vec<TaskId>, path: Vec<String> },

    /// The person may have ended it while its agent worked, so reopening is not the first advice.
    #[error("{task} is {status}, so stop work on it and claim another task. Reopen it, with status \
             pending, only if the user wants it done.")]
    Finished { task: TaskId, status: Status },
    #[error("{task} is {status}, and a finished task cannot be edited or deleted. Reopen it with a \
             progress update to pending, or add a new task.")]
    #[serde(rename = "finished")]
    FinishedIsFixed { task: TaskId, status: Status },
    #[error("{task} is {status}. Reopen it with status pending, or claim another.")]
    ClaimOfFinished { task: TaskId, status: Status },
    #[error("{task} is deferred, so leave it and claim another task. Bring it back, with status \
             pending, only if the user wants it done now.")]
    Deferred { task: TaskId },
    #[error("{task} is pending. Claim it to start it.")]
    Unclaimed { task: TaskId },
    #[error("{task} is not ready: it waits for {}. Finish that first, or leave task_id out.",
            list(blockers.iter().map(|(id, status)| format!("{id} ({status})"))))]
    NotReady { task: TaskId, blockers: Vec<(TaskId, Status)> },
    #[error("{task} is assigned to the teammate {}.", quote(assignee))]
    Assigned { task: TaskId, assignee: String },
    #[error("{task} has been in progress with {} for {}.", match holder {
                None => "no claim".to_owned(),
                Some(holder @ AgentName::Teammate { .. }) => format!("{holder},"),
                Some(holder) => holder.to_string(),
            }, age(*since, *now))]
    InProgress { task: TaskId, holder: Option<AgentName>, since: Timestamp, now: Timestamp },
    #[error("{task} {} by {holder}. Leave it and claim another task.",
            if *is_finished { "was finished" } else { "is held" })]
    LostTo { task: TaskId, holder: AgentName, is_finished: bool },
    #[error("The request was cancelled, so nothing was claimed.")]
    Cancelled,

    #[error("{task} is on hold, so stop work on it.")]
    OnHold { workflow_id: String, task: TaskId },
    #[error("{task} waits for the user's answer{}.",
            question.as_ref().map(|asked| format!(" to {}", quote(asked))).unwrap_or_default())]
    AwaitsAnswer { task: TaskId, question: Option<String> },
    #[error("{task} is {status} and has no open question, so this was not saved. Send it as a note.")]
    NoOpenQuestion { task: TaskId, status: Status },
    #[error("{task} is in review, and only the user can approve it or send it back.")]
    InReview { workflow_id: String, task: TaskId },
    #[error("{task} waits for the user's review. Claim another task.")]
    AwaitsReview { task: TaskId },
    #[error("only the user can waive a review. Leave needs_review as it is.")]
    ReviewWaived,
    #[error("The work on {task} is reviewed by its acceptance, so only the user can change that. \
             {ASK_THEM}")]
    AcceptanceUnderReview { task: TaskId },
    #[error("{task} needs the user's review, and has been begun or is waited for, so only the user \
             can cancel, delete or move it. {ASK_THEM}")]
    DropsReview { task: TaskId },
    #[error("{task} would no longer wait for {review}, which the user has yet to review, and only \
             the user can change that. {ASK_THEM}")]
    SkipsReview { task: TaskId, review: TaskId },
    #[error("{task} waits for {review}, which the user has yet to review. {ASK_THEM}")]
    BeforeReview { task: TaskId, review: TaskId },
    #[error("Only the user can decide this. Ask them to.")]
    NotThePerson,

    #[error("{task} is not done: {} failed{}.{}\n{output}\n", list(failed.iter().map(|name| format!("the check {}", quote(name)))),
            if *is_shared { ", in a checkout where other agents are at work. If the cause is theirs, \
                             try again later" } else { "" },
            match (is_shared, tries_left) {
                (true, _) => String::new(),
                (_, 0) => " That was the third time, so it now waits for the user's review. Go on with \
                           another task.".to_owned(),
                (_, 1) => " Fix that and try again. One more failure sends it to the user.".to_owned(),
                _ => " Fix that and try again.".to_owned(),
            })]
    CheckFailed { task: TaskId, failed: Vec<String>, output: String, is_shared: bool, tries_left: u32 },
    #[error("The checks of {task} are still running. Change nothing, and make the same call again to \
             wait for them.")]
    ChecksRunning { task: TaskId },
    #[error("You have no task now, so end your turn.")]
    WorkerHasNoTask,
    #[error("Nothing was handed in.")]
    NotHandedIn,
    #[error("{task} is {status}, and only a finished task can be reopened.")]
    NotFinished { task: TaskId, status: Status },

    /// It no longer waits for this answer or review.
    #[error("{task} is {status}, so it {}. Name a task whose status is {expected}.",
            if *expected == Status::Review { "cannot be approved or sent back" } else { "waits for no answer" })]
    MovedOn { task: TaskId, status: Status, expected: Status },
    #[error("{task} waits for {}. Finish that first, or remove the dependency.", list(blockers))]
    Waits { task: TaskId, blockers: Vec<TaskId> },
    #[error("{task} has nothing to wait for. Add a dependency.")]
    NothingToWaitFor { task: TaskId },
    #[error("{task} waits for your answer. Answer it first.")]
    NeedsAnswer { task: TaskId },
    #[error("{task} is in review. Send it back with a comment.")]
    NeedsComment { task: TaskId },
    #[error("{task} is finished. Reopen it first.")]
    #[serde(rename = "finished")]
    NeedsReopening { task: TaskId },
    #[error("Priority comes before order. Change the task's priority to put it there.")]
    Outranked,

    #[error("{subject} has changed since. Undo the later change first.")]
    Overtaken { subject: String },
    #[error("A teammate has changed {subject} since, and only they can undo that. Edit the plan \
             instead.")]
    OvertakenByTeammate { subject: String },
    #[error("That has been done already.")]
    AlreadyThatWay,

    #[error("The workflow is not shared. Share it first.")]
    NotShared,
    #[error("{workflow} has no project on this machine, and so no git remote. Link it to its \
             project's folder first.")]
    NoRepository { workflow: String },
    #[error("This copy of the shared workflow has no letter for its ids yet, which takes one push.")]
    NoLetterYet,
    #[error("Its losing side can no longer be applied. Copy what you need, and keep the plan.")]
    NothingToTake,
    #[error("The store was restored during the sync.")]
    RestoredDuringSync,
    #[error("The log changed during the repair.")]
    LogChanged,
    #[error("Another workflow here has the id {workflow_id}. Erase it first.")]
    IdTaken { workflow_id: String },
}

const ASK_THEM: &str = "Ask them, and go on with another task.";

fn round(path: &[String], length: usize) -> String {
    let rest = (length > path.len()).then(|| format!("… ({length} tasks in all)"));
    path.iter().chain(&rest).chain(path.first()).cloned().collect::<Vec<_>>().join(" → ")
}
