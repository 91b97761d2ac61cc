//! Saves the words of an agent's call that was refused, as a checkpoint on its task.

use crate::caller::Caller;
use crate::db::Store;
use crate::model::{Action, Error, NoteKind, Remark};
use crate::rules::{Ownership, Purpose, Target, add_note, find_task, open_target};
/// `call` is the workflow, the task and the agent as the refused call named them. Returns the
/// refusal, which then says whether the words are safe.
pub(super) fn keep_notes(
    store: &mut Store,
    caller: &Caller,
    (workflow, task, agent): (Option<&str>, &str, Option<&str>),
    text: &str,
    refusal: Error,
) -> Error {
    if text.trim().is_empty() {
        return refusal;
    }
    let kept = store.write(caller, Action::UpdateProgress, |writer| {
        let Target { workflow, identity } =
            open_target(writer, caller, workflow, agent, Purpose::Report(task))?;
        let task = find_task(writer.rows(), &workflow, task)?;
        if let Ownership::Holder(author) | Ownership::Displaced { caller: author, .. } =
            Ownership::of(writer.rows(), caller, &identity, &task)?
        {
            writer.handle = Some(author.handle);
        }
        add_note(writer, caller, task.uuid, NoteKind::Checkpoint, text)
    });
    refusal.followed_by(if kept.is_ok() { Remark::NotesKept } else { Remark::NotesNotSaved })
}
