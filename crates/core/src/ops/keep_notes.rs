//! Saves the words of an agent's call that is refused, as a checkpoint on its task.

use workflow_base::wording::list;

use crate::caller::Caller;
use crate::db::Writer;
use crate::model::{
    Action, Cause, Code, Error, NoteKind, Refusal, Remark, Task, append_paragraph, limits,
};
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
    let mut text = text.to_owned();
    // Or whoever reads "all tests pass" there would believe it.
    if let Cause::Refusal(Refusal::CheckFailed { failed, .. }) = refusal.cause() {
        let verdict = format!("(Not accepted. Failed: {}.)", list(failed));
        text.truncate(text.floor_char_boundary(limits::TEXT_BYTES - verdict.len() - 2));
        append_paragraph(&mut text, &verdict);
    }
    if !matches!(refusal.code(), Code::Conflict | Code::CheckFailed) || text.trim().is_empty() {
        return refusal;
    }
    if let Ownership::Holder(agent) | Ownership::Displaced { caller: agent, .. } = ownership {
        writer.handle = Some(agent.handle);
    }
    (writer.action, writer.request) = (Action::UpdateProgress, None);
    match add_note(writer, caller, task.uuid, NoteKind::Checkpoint, &text) {
        Ok(()) => writer.commit_despite(refusal.followed_by(Remark::NotesKept)),
        Err(error) => error,
    }
}
