//! What the tasks that a task waits for have left for it.

use std::collections::{HashSet, VecDeque};

use serde::Serialize;
use uuid::Uuid;
use workflow_base::wording::excerpt;

use super::briefing::LeftOut;
use crate::db::Rows;
use crate::model::{Author, NoteKind, Output, Result, Status, Task, TaskId, TaskOutput};
use crate::rules::awaited_by;

const CANCELLED_NAMED: usize = 8;
/// With more, a sweeping change would not fit in any briefing.
const FILES_NAMED: usize = 40;

#[derive(Debug, Clone, Serialize)]
pub struct DependencyOutput {
    pub id: TaskId,
    pub summary: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub decisions: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    /// Where `files` names only the first.
    #[serde(rename = "files_count", skip_serializing_if = "Option::is_none")]
    pub file_count: Option<usize>,
    /// The summary is only a part of the task's notes.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub notes_continue: bool,
    /// The user's last comment in review.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reworked_for: Option<String>,
    /// The start of the task's last note, if the user wrote it, as with an approval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from_user: Option<String>,
}

/// What a task gets from those that it waits for.
#[derive(Default)]
pub(super) struct Inheritance {
    pub outputs: Vec<DependencyOutput>,
    pub cancelled: Vec<TaskId>,
    /// Those that they touched, or were to.
    pub files: Vec<String>,
    pub left_out: LeftOut,
}

impl Inheritance {
    /// From what it waits for, then from their subtasks, where the work of a task that was split
    /// is told. No more than `most` outputs are read.
    pub(super) fn of(rows: Rows, task: &Task, most: usize) -> Result<Self> {
        let mut found = Self::default();
        let mut sources = VecDeque::from(awaited_by(rows, task.uuid)?);
        let cancelled = sources.iter().filter(|source| source.status == Status::Cancelled);
        found.cancelled = cancelled.map(|source| source.id).take(CANCELLED_NAMED).collect();
        let mut seen: HashSet<TaskId> = sources.iter().map(|source| source.id).collect();
        while let Some(source) = sources.pop_front() {
            if found.outputs.len() > most {
                let id = source.status.is_finished().then(|| source.id.to_string());
                found.left_out.task_outputs.extend(id);
                continue;
            }
            let output = rows.output(source.uuid)?.and_then(|o| DependencyOutput::of(source.id, o));
            match output.as_ref().map(|output| &output.files[..]) {
                None | Some([]) => found.files.extend(rows.files_of_task(source.uuid)?),
                Some(touched) => found.files.extend_from_slice(touched),
            }
            found
                .outputs
                .extend(output.map(|it| it.with_users_words(rows, source.uuid)).transpose()?);
            if seen.len() <= most {
                let subtasks = rows.some_subtasks(source.uuid)?;
                sources.extend(subtasks.into_iter().filter(|subtask| seen.insert(subtask.id)));
            }
        }
        Ok(found)
    }
}

impl DependencyOutput {
    /// `None` for an output that says nothing.
    pub(crate) fn of(id: TaskId, output: Output) -> Option<Self> {
        if output.says_nothing() {
            return None;
        }
        let output = TaskOutput::of(id, output);
        let notes = output.notes.trim();
        let mut files = [output.created_files, output.modified_files].concat();
        let mut seen = HashSet::new();
        files.retain(|path| seen.insert(path.clone()));
        let file_count = Some(files.len()).filter(|count| *count > FILES_NAMED);
        files.truncate(FILES_NAMED);
        Some(Self {
            id,
            notes_continue: notes != output.summary && notes.contains(&output.summary),
            summary: output.summary,
            decisions: output.key_decisions,
            files,
            file_count,
            reworked_for: None,
            from_user: None,
        })
    }

    fn with_users_words(self, rows: Rows, task: Uuid) -> Result<Self> {
        let Some(last) = rows.last_note_with_text(task)? else { return Ok(self) };
        let comment = rows.notes_of_kind(task, NoteKind::SentBack)?.pop();
        let is_users = matches!(last.kind, NoteKind::Checkpoint | NoteKind::Approved)
            && Author::of(rows, last.agent.as_deref())?.is_person;
        Ok(Self {
            reworked_for: comment.map(|comment| excerpt(&comment.whole_text())),
            from_user: is_users.then(|| excerpt(&last.text)),
            ..self
        })
    }
}
