//! A task that the user, and no agent, has blocked. Its agent has not asked, and may not know.

use super::{NoteKind, Thread};
use crate::plan::{Status, Task};
use crate::store::Rows;
use crate::wording::excerpt;
use crate::{Actor, Result};

/// What its agent must be told, if the user moved the task there or took back their answer, and no
/// agent has asked since.
pub(super) fn users_hold(rows: Rows, task: &Task) -> Result<Option<String>> {
    if task.status != Status::Blocked {
        return Ok(None);
    }
    let blocking = rows.last_entry_blocking(task.workflow, task.uuid)?;
    let Some(blocking) = blocking.filter(|entry| entry.actor == Actor::Person) else {
        return Ok(None);
    };
    let question = rows.notes_of_kind(task.uuid, NoteKind::Question)?.pop();
    let asking = question.map(|note| rows.last_entry_naming(task.workflow, note.uuid));
    if asking.transpose()?.flatten().is_some_and(|asking| asking.position > blocking.position) {
        return Ok(None);
    }
    Ok(Some(match Thread::of(rows, task.uuid)?.question {
        Some(question) => format!(
            "The user has reopened the question on {}, so do not act on an earlier answer: {}",
            task.id,
            excerpt(&question)
        ),
        None => format!("The user has put {} on hold, so stop work on it.", task.id),
    }))
}
