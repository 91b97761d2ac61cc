//! A run as the terminal and the window show it.

use serde::{Deserialize, Serialize};
use workflow_agents::{Act, AgentChoice, Usage};
use workflow_base::Timestamp;
use workflow_core::model::TaskId;

use crate::problem::Problem;

/// How often a task goes back to its agent before the person is asked.
pub const TRIES: u32 = 3;
pub const DEFAULT_AGENTS: u32 = 3;
pub const MOST_AGENTS: u32 = 16;
/// Longer than the ten minutes that Claude Code gives a command.
pub const DEFAULT_STALL_SECONDS: u32 = 15 * 60;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct RunOptions {
    pub agent: AgentChoice,
    /// How many work at once.
    pub agents: u32,
    /// For the whole run, with what it spent before it was taken up again.
    pub budget_usd: Option<f64>,
    /// How long an agent may give no sign of life.
    pub stall_seconds: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Run {
    pub workflow_id: String,
    pub branch: String,
    pub options: RunOptions,
    pub phase: Phase,
    /// Why it failed. While it is running, what keeps work from landing.
    pub problem: Option<Problem>,
    pub started_at: Timestamp,
    pub ended_at: Option<Timestamp>,
    /// At a usage limit.
    pub paused_until: Option<Timestamp>,
    /// Those that it has begun, in that order.
    pub tasks: Vec<RunTask>,
    pub held: Vec<HeldTask>,
    /// Of all its tasks.
    #[serde(flatten)]
    pub usage: Usage,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Running,
    /// No task is left.
    Finished,
    /// What is left waits for the person, and it was told not to wait, or is deferred.
    Waiting,
    Stopped,
    OverBudget,
    Failed,
    /// Its runner was killed, or the machine went down.
    CutOff,
    /// Its branch was merged and removed. The next run starts afresh.
    Merged,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct RunTask {
    pub task_id: TaskId,
    pub name: String,
    pub stage: Stage,
    pub started_at: Timestamp,
    /// When it reached its stage. The merge queue is in this order.
    pub since: Timestamp,
    /// Its agent's last sign of life.
    pub active_at: Timestamp,
    /// What its agent is doing, while it is working.
    pub act: Option<Act>,
    /// Its agent waits for the person to allow or deny this.
    pub permission: Option<Permission>,
    /// How often it has gone back to its agent since the person last had a say, and the last reason.
    pub tries: u32,
    pub setback: Option<Setback>,
    /// Where its work is, until that has landed.
    pub worktree: Option<String>,
    /// On the run's branch. A task that changed nothing has none.
    pub commit: Option<String>,
    #[serde(flatten)]
    pub usage: Usage,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// Its worktree is being made and set up.
    Preparing,
    Working,
    /// In the merge queue.
    Queued,
    /// It is being merged with the run's branch, and checked.
    Checking,
    /// For an answer or the end of a hold.
    Blocked,
    Review,
    /// It came back too often, and is blocked until the person answers.
    Failed,
    /// It goes on when an agent is free, the usage limit has ended or the run is taken up again.
    Interrupted,
    Landed,
    /// Someone cancelled, deferred, took or finished it. Its work is kept in its worktree.
    Dropped,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Permission {
    /// A decision names it, so that it cannot go to a later request.
    pub id: String,
    pub act: Act,
    pub since: Timestamp,
}

/// Why a task went back to its agent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Setback {
    /// `detail` is git's account.
    Conflict {
        paths: Vec<String>,
        detail: String,
    },
    CheckFailed {
        names: Vec<String>,
        output: String,
        /// The branch fails them without this work too, so the person is asked at once.
        was_failing: bool,
    },
    /// Its turn ended with no hand-in and no question.
    NoHandIn {
        last_words: String,
    },
    Stalled {
        seconds: u32,
    },
    AgentFailed {
        output: String,
    },
}

/// A ready task that cannot start, since the run's branch lacks the code of `lacks`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct HeldTask {
    pub task_id: TaskId,
    pub name: String,
    pub lacks: Vec<TaskId>,
    /// The person's own. Once the code is committed there, the run takes it in.
    pub branch: String,
    /// They bring it into the person's checkout, where it is not there yet and this machine has it.
    pub commands: Vec<String>,
}

/// One line of a task's transcript.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum TranscriptEntry {
    /// What the agent was sent to begin or go on, with its briefing.
    Prompt {
        text: String,
    },
    /// The person's words.
    Told {
        text: String,
    },
    Said {
        text: String,
    },
    Act {
        act: Act,
    },
    Output {
        text: String,
        failed: bool,
    },
    Decided {
        act: Act,
        decision: Decision,
    },
    Setback {
        setback: Setback,
    },
    /// Only `queued`, `landed` and the stages at which it waits.
    Reached {
        stage: Stage,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Once,
    /// The same request, from any agent, until the runner ends.
    ForRun,
    Denied,
}

/// What the person asks of a runner. A word to an agent is a note on its task, and stopping one
/// agent is putting its task on hold.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum RunRequest {
    Stop,
    /// Ends the pause at a usage limit.
    GoOn,
    Decide {
        permission: String,
        decision: Decision,
    },
}

impl Run {
    pub fn task(&self, id: TaskId) -> Option<&RunTask> {
        self.tasks.iter().find(|it| it.task_id == id)
    }
}

impl RunTask {
    /// The setback after which it is no use to try again unasked.
    pub(crate) fn failure(&self) -> Option<&Setback> {
        let is_last = |it: &&Setback| {
            self.tries > TRIES || matches!(it, Setback::CheckFailed { was_failing: true, .. })
        };
        self.setback.as_ref().filter(is_last)
    }
}

impl Stage {
    /// Whether the runner is at work on it.
    pub fn is_active(self) -> bool {
        matches!(self, Self::Preparing | Self::Working | Self::Queued | Self::Checking)
    }
}
