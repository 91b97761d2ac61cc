//! What an agent of a run can do to the plan. It reports on its own task, and completes nothing:
//! its hand-in waits in a file until the run has landed the work.

use std::fmt;
use std::path::PathBuf;

use super::plan::RunPlan;
use crate::caller::Caller;
use crate::context::Completion;
use crate::db::{Outcome, Store};
use crate::evidence::{read, write};
use crate::model::{
    At, Counted, Error, RUN_CLIENT, Refusal, Result, Status, Task, TaskId, Warning, cannot_write,
    limits,
};
use crate::ops::{self, ProgressUpdate, Updated};
use crate::rules::{read_in, refuse_to_hand_in};

#[derive(Debug, Clone, PartialEq)]
pub struct Worker {
    pub workflow_id: String,
    pub handle: String,
}

/// The value of [`Worker::VARIABLE`].
impl fmt::Display for Worker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.workflow_id, self.handle)
    }
}

impl Worker {
    /// Set for an agent, and so for any server or command that it starts.
    pub const VARIABLE: &str = "WORKFLOW_WORKER";

    pub fn of_process() -> Option<Self> {
        let value = std::env::var(Self::VARIABLE).ok()?;
        let (workflow_id, handle) = value.split_once(' ')?;
        Some(Self { workflow_id: workflow_id.to_owned(), handle: handle.to_owned() })
    }

    pub fn caller(&self, through: Caller) -> Caller {
        let Caller { actor, .. } = Caller::agent(RUN_CLIENT, None);
        Caller { actor, handle: Some(self.handle.clone()), is_worker: true, ..through }
    }

    fn task(&self, store: &Store) -> Result<Task> {
        read_in(store, &self.workflow_id, |rows, workflow| {
            let in_flight = rows.tasks_in_flight(workflow.uuid)?.into_iter();
            let mut own = in_flight.map(|link| rows.task(link.uuid)).collect::<Result<Vec<_>>>()?;
            own.retain(|task| task.is_claimed_by(&self.handle) && task.status != Status::Review);
            // An undo may have given it an earlier task back.
            Ok(own
                .into_iter()
                .max_by_key(|task| task.claimed_at)
                .ok_or(Refusal::WorkerHasNoTask)?)
        })
    }

    /// A checkpoint, or a question. It has no user beside it whose answer it could pass on.
    pub fn report(
        &self,
        store: &mut Store,
        caller: &Caller,
        note: &str,
        is_question: bool,
    ) -> Result<Outcome<Updated>> {
        let update = ProgressUpdate {
            note: note.to_owned(),
            status: is_question.then_some(Status::Blocked),
            agent: Some(self.handle.clone()),
            ..ProgressUpdate::default()
        };
        let task = self.task(store)?.id.to_string();
        ops::update_progress(store, caller, Some(&self.workflow_id), &task, &update)
    }

    /// It is refused once if the task was reworded while the agent worked.
    pub fn hand_in(&self, store: &mut Store, caller: &Caller, said: Completion) -> Result<TaskId> {
        let task = self.task(store)?;
        let warnings = self.report(store, caller, "", false)?.warnings;
        if let Some(reworded) =
            warnings.into_iter().find(|it| matches!(it, Warning::Reworded { .. }))
        {
            return Err(Error::from(Refusal::NotHandedIn).followed_by(reworded));
        }
        store.read(|rows| refuse_to_hand_in(rows, caller, &task, task.status_when_done()))?;
        // Whatever the completion would refuse is refused now, while its agent can mend it.
        limits::check(Counted::TextBytes, said.notes.len()).at("notes")?;
        said.summary.as_deref().map(limits::text).transpose().at("summary")?;
        limits::texts(&said.decisions).at("decisions")?;
        let plan = RunPlan::of(store, caller, &self.workflow_id)?;
        let (file, mut all) =
            (plan.hand_in_file(task.id), plan.hand_in(task.id).unwrap_or_default());
        all.add(said);
        write(&file, &all).map_err(cannot_write(&file))?;
        Ok(task.id)
    }
}

impl RunPlan {
    fn hand_in_file(&self, task: TaskId) -> PathBuf {
        self.records.join("hand-ins").join(task.to_string())
    }

    pub fn hand_in(&self, task: TaskId) -> Option<Completion> {
        read(&self.hand_in_file(task))
    }

    pub fn forget_hand_in(&self, task: TaskId) {
        let _ = std::fs::remove_file(self.hand_in_file(task));
    }
}
