//! Everything that waits for the person, across a store's workflows.

use serde::Serialize;
use workflow_base::Timestamp;

use super::panel::NoteView;
use crate::db::{Rows, Store};
use crate::model::{
    Evidence, NoteKind, Output, Result, Status, Task, TaskId, TaskOutput, Workflow,
};
use crate::rules::{Block, Snapshot, pauses_in, read_in};

/// A question to answer, or a task to review.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Need {
    pub workflow_id: String,
    pub workflow_name: String,
    pub task_id: TaskId,
    pub task_name: String,
    /// `blocked` or `review`.
    pub status: Status,
    /// The question, or what the agent said of the work that is to be reviewed.
    pub text: Option<String>,
    pub acceptance: Vec<String>,
    /// The comment with which work that is in review again was last sent back.
    pub sent_back: Option<NoteView>,
    /// The agent that waits for the reply.
    pub asker: Option<String>,
    /// When the question or the note was written.
    pub asked_at: Option<Timestamp>,
    /// The same, or else when work on the task began. Needs are sorted by it.
    pub since: Timestamp,
    /// Nobody really waits for those of the sample.
    pub is_sample: bool,
    /// Of work in review: those that `text` does not hold already.
    pub decisions: Vec<String>,
    /// Those that it created or modified.
    pub files: Vec<String>,
    pub evidence: Option<Box<Evidence>>,
}

impl Need {
    fn of(rows: Rows, workflow: &Workflow, task: Task) -> Result<Self> {
        let is_question = task.status == Status::Blocked;
        let block = Block::of(rows, &task)?;
        let notes = NoteView::all_of(rows, task.uuid)?;
        let last = |kind| notes.iter().rfind(|note| note.kind == kind).cloned();
        let sent_back = last(NoteKind::SentBack).filter(|_| !is_question);
        let output = rows.output(task.uuid)?.filter(|_| !is_question);
        let files = output.iter().flat_map(Output::files).cloned().collect();
        let decisions = output.iter().flat_map(|output| {
            output.decisions.iter().filter(|decision| !output.notes.contains(*decision)).cloned()
        });
        let decisions = decisions.collect();
        let evidence = output.as_ref().and_then(|output| output.evidence.clone());
        // A task that was put up for review without a completion has said its piece in a note.
        let output = output.filter(|output| !output.notes.is_empty() || output.summary.is_some());
        let (text, note) = match (block, output) {
            (Some(block), _) => {
                let note = notes.iter().find(|note| Some(note.number) == block.last_note());
                (block.question(), note.cloned())
            }
            (_, Some(output)) => {
                let TaskOutput { summary, notes, .. } = TaskOutput::of(task.id, output);
                (Some(if notes.is_empty() { summary } else { notes }), None)
            }
            (None, None) => {
                let note = last(NoteKind::Checkpoint);
                (note.as_ref().map(|note| note.text.clone()), note)
            }
        };
        let holder = rows.holder_of(&task)?.and_then(|holder| holder.shown_name());
        let asked_at = note.as_ref().map(|note| note.at);
        Ok(Self {
            workflow_id: workflow.id(),
            workflow_name: workflow.name.clone(),
            task_id: task.id,
            status: task.status,
            text: text.filter(|text| !text.is_empty()),
            asker: note.and_then(|note| note.author).or(holder),
            asked_at,
            sent_back,
            since: asked_at.or(task.claimed_at).unwrap_or(task.created_at),
            is_sample: workflow.sample,
            decisions,
            files,
            evidence,
            task_name: task.name,
            acceptance: if is_question { Vec::new() } else { task.acceptance },
        })
    }
}

/// Those of archived workflows are left out. The one that has waited longest comes first.
pub fn needs(store: &Store) -> Result<Vec<Need>> {
    store.read(|rows| {
        let mut needs = Vec::new();
        for workflow in rows.all_workflows()?.iter().filter(|workflow| !workflow.archived) {
            for task in rows.tasks_waiting_for_person(workflow.uuid)? {
                needs.push(Need::of(rows, workflow, task)?);
            }
        }
        needs.sort_by_key(|need| (need.since, need.task_id));
        Ok(needs)
    })
}

/// When each task that needs the person began to wait. It scans the workflow's history, which is too
/// dear for `needs`.
pub fn waiting_since(store: &Store, workflow: &str) -> Result<Vec<(TaskId, Timestamp)>> {
    read_in(store, workflow, |rows, workflow| {
        let pauses = pauses_in(rows, &workflow, &Snapshot::in_brief(rows, &workflow)?)?;
        let since = |task: Task| {
            let last = pauses.get(&task.uuid)?.last()?;
            last.end.is_none().then_some((task.id, last.start))
        };
        Ok(rows.tasks_waiting_for_person(workflow.uuid)?.into_iter().filter_map(since).collect())
    })
}
