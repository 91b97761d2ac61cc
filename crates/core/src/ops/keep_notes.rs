//! Saves the words of an agent's call that is refused, as a checkpoint on its task.

use crate::caller::Caller;
use crate::db::Writer;
use crate::model::{Action, Code, Error, NoteKind, Remark, Task};
use crate::rules::{Ownership, add_note};

/// For a write that has changed nothing yet. Returns the error that it is to fail with.
pub(super) fn keep_notes(
    writer: &mut Writer,
    caller: &Caller,
    ownership: Ownership,
    task: &Task,
    text: &str,
    refusal: Error,
) -> Error {
    if !matches!(refusal.code(), Code::Conflict | Code::CheckFailed) || text.trim().is_empty() {
        return refusal;
    }
    if let Ownership::Holder(agent) | Ownership::Displaced { caller: agent, .. } = ownership {
        writer.handle = Some(agent.handle);
    }
    (writer.action, writer.request) = (Action::UpdateProgress, None);
    match add_note(writer, caller, task.uuid, NoteKind::Checkpoint, text) {
        Ok(()) => writer.commit_despite(refusal.followed_by(Remark::NotesKept)),
        Err(error) => error,
    }
}
