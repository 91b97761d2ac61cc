//! What an agent is told beside a task, or in place of one.

use std::fmt;

use workflow_base::wording::{list, quote};

use super::{AgentName, Author, Error, GroupId, Message, NoteKind, Priority, TaskId};

#[rustfmt::skip]
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Notice {
    // Why a task is next.
    #[error("It was started, and its agent has stopped. Claim it to carry on.")]
    Lapsed,
    #[error("The only ready task.")]
    OnlyReady,
    #[error("Highest priority among the ready tasks: {priority}{}.",
            if *is_inherited { ", inherited from a task that waits for it" } else { "" })]
    HighestPriority { priority: Priority, is_inherited: bool },
    #[error("Lowest order among the ready tasks of {0} priority.")]
    LowestOrder(Priority),
    #[error("Oldest of the ready tasks of {0} priority.")]
    Oldest(Priority),

    // What a claimed task has been through.
    #[error("Its subtasks are finished. Check the whole, then complete it.")]
    SubtasksFinished,
    #[error("{} started this task. Look for that work before you redo it.",
            .0.as_ref().map_or("Someone".to_owned(), AgentName::to_string))]
    StartedBy(Option<AgentName>),
    #[error("The user sent this back: see answers. When you complete it again, give a summary and \
             decisions for the whole task: they replace the earlier ones.")]
    SentBack,

    // Why there is no task.
    #[error("This workflow is archived.")]
    Archived,
    #[error("This workflow has no tasks yet. Add some.")]
    NoTasks,
    #[error("All tasks are finished.")]
    AllFinished,
    /// Each task with how to bring it in.
    #[error("Tell the user that these are not in the main checkout yet: {}.",
            list(.0.iter().map(|(task, fix)| format!("{task} ({fix})"))))]
    Unmerged(Vec<(TaskId, String)>),
    #[error("The ready tasks are all assigned to teammates.")]
    AllAssigned,
    #[error("No task is ready: what is left is {}deferred, or waits for that.",
            if *is_any_in_flight { "in flight or " } else { "" })]
    RestDeferred { is_any_in_flight: bool },
    #[error("No task is ready: all that is left is in flight.")]
    RestInFlight,
    #[error("No task is ready: the pending tasks wait for those in flight.")]
    RestWaiting,
    #[error("All tasks of {0} are finished.")]
    GroupFinished(GroupId),
    #[error("No task of {0} is ready.")]
    GroupNotReady(GroupId),
    /// The task that was named cannot start.
    #[error(transparent)]
    Refused(Error),
    #[error("The user has {}.", match (questions, reviews) {
                (_, 0) => format!("{questions} to answer"),
                (0, _) => format!("{reviews} to review"),
                _ => format!("{questions} to answer and {reviews} to review"),
            })]
    NeedsUser { questions: u32, reviews: u32 },
    #[error("Teammates have long held {}, and their claims never lapse here.", list(.0))]
    ClaimedByTeammates(Vec<TaskId>),
    #[error("In progress with no claim: {}.", list(.0))]
    Unclaimed(Vec<TaskId>),
    #[error("The user has replied on {task}, which {handle} holds. If that is you, claim again with \
             agent {handle}.")]
    RepliedToOther { task: TaskId, handle: String },
    #[error("The remote did not confirm in time, so nothing was claimed. Claim again.")]
    NotConfirmedInTime,

    // What was written, in words, so that a link that was written backwards is noticed.
    #[error("{task} waits for {}", list(dependencies))]
    Waits { task: TaskId, dependencies: Vec<TaskId> },
    #[error("and so on for the {0} tasks added")]
    AndSoOn(usize),
}

/// A [`Message`] as its agent is told it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Delivery {
    pub message: Message,
    pub author: Author,
    /// The reply may go to another agent of the connection, so it says whose this is.
    pub is_addressed: bool,
    /// Only the start of the text fitted.
    pub is_cut: bool,
}

impl fmt::Display for Delivery {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { message, author, .. } = self;
        let task = format!("{} of {}", message.task.id, quote(&message.workflow_name));
        let who = match (&author.name, author.is_person) {
            (None, _) => "The user".to_owned(),
            (Some(name), true) => format!("The teammate {}", quote(name)),
            (Some(name), false) => format!("The agent {}", quote(name)),
        };
        let event = match (message.kind, message.stands) {
            (NoteKind::Hold, true) => format!("{who} has put {task} on hold, so stop work on it."),
            (NoteKind::Hold, false) => format!("The hold on {task} was undone."),
            (NoteKind::Released, true) => format!("{who} has lifted the hold on {task}."),
            (NoteKind::Released, false) => format!("{task} is on hold again, so stop work on it."),
            (NoteKind::Withdrawn, true) => format!("{who} has closed, unanswered, on {task}:"),
            (NoteKind::Withdrawn, false) => format!("This waits for an answer again, on {task}:"),
            (_, false) => format!("This was taken back on {task}, so do not act on it:"),
            (NoteKind::Answer, _) if author.is_person => format!("{who} has answered on {task}:"),
            (NoteKind::Answer, _) => format!("{who} has passed on the user's answer on {task}:"),
            (NoteKind::SentBack, _) => format!("{who} has sent back {task}:"),
            (NoteKind::Approved, _) => format!("{who} has approved {task}, and added:"),
            _ => format!("{who} has left a note on {task}:"),
        };
        if self.is_addressed {
            write!(f, "For {}: ", message.agent)?;
        }
        f.write_str(format!("{event} {}", message.text).trim_end())?;
        f.write_str(if self.is_cut { " The task's output has it whole." } else { "" })
    }
}
