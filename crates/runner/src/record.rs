//! All that a runner needs to take up a run. Each step is saved before it is taken, and can be taken
//! twice.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use workflow_agents::Usage;
use workflow_base::Timestamp;
use workflow_core::context::Completion;
use workflow_core::model::{GroupId, Landing, TaskId};
use workflow_core::run::Tenure;

use crate::state::{Run, RunTask, Stage};

/// A conversation goes on to another task while it is less full than this.
const ROOMY: f64 = 0.5;
/// Or, where the agent does not say, for this many tasks.
const TASKS_PER_CONVERSATION: u32 = 3;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Record {
    pub run: Run,
    /// On every process that its last runner started.
    pub marker: String,
    /// The person's branch when it began, or else their commit.
    pub base: String,
    /// The tasks that have been begun and have not landed.
    pub jobs: BTreeMap<TaskId, Job>,
    /// By their folders' names. One that no job has is free.
    pub worktrees: BTreeMap<u32, Slot>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Job {
    pub name: String,
    pub group: Option<GroupId>,
    pub worktree: u32,
    /// It has been claimed, so its worktree may hold work.
    pub has_begun: bool,
    /// For the person, whose word gives it its tries back.
    pub has_waited: bool,
    /// The worktree's files are not to be trusted until they are this commit's again.
    pub restore: Option<String>,
    pub step: Step,
    pub agent: Agent,
    /// What its agent is to be told: why the task came back, and the person's words.
    pub setback: Option<String>,
    pub words: Vec<String>,
    /// How many of those words its last prompt had. `None` before its first.
    pub told: Option<usize>,
    /// What its agent has said in handing it in, and the plan does not have yet.
    pub said: Completion,
    /// Of its first hand-in, for the commit's message.
    pub summary: String,
    /// The files in which git has left conflict markers.
    pub conflicted: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Step {
    #[default]
    Work,
    Land {
        is_approved: bool,
    },
    /// It lands if the person approves the commit that was `shown`, and is worked on again if they
    /// send it back.
    Review {
        shown: String,
    },
    /// If `commit` is on the branch, only the plan has yet to hear of it.
    Complete {
        commit: String,
        is_empty: bool,
        landing: Landing,
    },
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Agent {
    pub handle: Option<String>,
    pub conversation: Option<String>,
    /// The share of its context that is in use.
    pub filled: Option<f64>,
    pub tasks_landed: u32,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Slot {
    /// The commit whose build files it was set up for, and the command.
    pub set_up: Option<(String, Vec<String>)>,
    /// The ignored files that were copied in.
    pub included: Vec<String>,
    /// The last to work here, which may go on with another task of that group.
    pub idle: Option<(GroupId, Agent)>,
}

impl Job {
    /// For a turn that has shown that its prompt was read.
    pub(crate) fn forget_what_was_told(&mut self) {
        self.words.drain(..self.told.replace(0).unwrap_or_default());
        self.setback = None;
    }
}

impl Step {
    /// With the person's verdict on a review.
    pub(crate) fn given(&self, tenure: Tenure) -> Self {
        match (self, tenure) {
            (Self::Review { .. }, Tenure::Own { is_approved: true, .. }) => {
                Self::Land { is_approved: true }
            }
            (Self::Review { .. }, _) => Self::Work,
            _ => self.clone(),
        }
    }
}

impl Agent {
    pub(crate) fn has_room(&self) -> bool {
        self.conversation.is_some()
            && self.filled.map_or(self.tasks_landed < TASKS_PER_CONVERSATION, |it| it < ROOMY)
    }
}

impl Record {
    pub(crate) fn free_worktrees(&self) -> impl Iterator<Item = (u32, &Slot)> {
        let is_free =
            |(number, _): &(u32, _)| self.jobs.values().all(|job| job.worktree != *number);
        self.worktrees.iter().map(|(number, slot)| (*number, slot)).filter(is_free)
    }

    /// Frees its worktree. A task that never began is not shown.
    pub(crate) fn forget(&mut self, task: TaskId) {
        self.jobs.remove(&task);
        self.run.tasks.retain_mut(|it| {
            it.worktree.take_if(|_| it.task_id == task);
            it.task_id != task || matches!(it.stage, Stage::Landed | Stage::Dropped)
        });
    }

    pub(crate) fn job(&mut self, task: TaskId) -> &mut Job {
        self.jobs.entry(task).or_default()
    }

    pub(crate) fn task(&mut self, task_id: TaskId) -> &mut RunTask {
        let (tasks, now) = (&mut self.run.tasks, Timestamp::now());
        let at = tasks.iter().position(|it| it.task_id == task_id).unwrap_or(tasks.len());
        if at == tasks.len() {
            tasks.push(RunTask {
                task_id,
                name: self.jobs.get(&task_id).map(|job| job.name.clone()).unwrap_or_default(),
                stage: Stage::Preparing,
                started_at: now,
                since: now,
                active_at: now,
                act: None,
                permission: None,
                tries: 0,
                setback: None,
                worktree: None,
                commit: None,
                usage: Usage::default(),
            });
        }
        &mut tasks[at]
    }
}

impl RunTask {
    pub(crate) fn stage_while_idle(&self, tenure: Tenure) -> Stage {
        match tenure {
            Tenure::Asking if self.failure().is_some() => Stage::Failed,
            Tenure::Asking | Tenure::OnHold => Stage::Blocked,
            Tenure::InReview => Stage::Review,
            Tenure::Completed | Tenure::Lost => Stage::Dropped,
            Tenure::Own { .. } | Tenure::Free | Tenure::Waiting => Stage::Interrupted,
        }
    }

    /// Returns whether it was not there already.
    pub(crate) fn reach(&mut self, stage: Stage) -> bool {
        let is_new = self.stage != stage;
        if is_new {
            (self.stage, self.since, self.active_at) = (stage, Timestamp::now(), Timestamp::now());
            (self.act, self.permission) = (None, None);
        }
        is_new
    }
}
