//! Tells an agent what the person has written to it, in its next reply, whatever that is about.

use workflow_base::tokens::worst_case_json;
use workflow_base::wording::{excerpt, quote};

use crate::caller::Caller;
use crate::db::{Rows, Store};
use crate::model::{Message, NoteKind, Result};
use crate::rules::{Author, Identity};

impl Message {
    pub(super) fn sentence(&self, rows: Rows, text: &str) -> Result<String> {
        let task = format!("{} of {}", self.task.id, quote(&self.workflow_name));
        let author = Author::of(rows, self.author.as_deref())?;
        let who = match (&author.name, author.is_person) {
            (None, _) => "The user".to_owned(),
            (Some(name), true) => format!("The teammate {}", quote(name)),
            (Some(name), false) => format!("The agent {}", quote(name)),
        };
        let kind = match (self.kind, self.stands) {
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
        Ok(format!("{kind} {text}").trim_end().to_owned())
    }
}

/// What the caller is due, oldest first, in about `tokens`. The rest stays due.
///
/// A call with a handle gets that agent's messages. One without may come from any agent of its
/// connection, so where there are several it is shown theirs once, and each still gets its own.
pub fn deliver_messages(store: &mut Store, caller: &Caller, tokens: usize) -> Result<Vec<String>> {
    let session = caller.session().filter(|session| session.agent_count() > 0);
    if session.is_none() && caller.handle.is_none() {
        return Ok(Vec::new());
    }
    let (mut sentences, mut told, mut room) = (Vec::new(), Vec::new(), tokens);
    store.read(|rows| {
        let identity = Identity::of(rows, caller.handle.as_deref())?;
        let unsure = session.filter(|it| identity.agent().is_none() && it.agent_count() > 1);
        for message in due(rows, caller, &identity)? {
            if unsure.is_some_and(|session| session.has_shown(&message)) {
                continue;
            }
            let address = unsure.map(|_| format!("For {}: ", message.agent));
            let said = |text: &str| -> Result<String> {
                Ok(address.clone().unwrap_or_default() + &message.sentence(rows, text)?)
            };
            let mut sentence = said(&message.text)?;
            if worst_case_json(&sentence) > room {
                if !sentences.is_empty() {
                    break;
                }
                sentence = said(&excerpt(&message.text))? + " The task's output has it whole.";
            }
            room = room.saturating_sub(worst_case_json(&sentence));
            sentences.push(sentence);
            match unsure {
                Some(session) => session.note_shown(&message),
                None => told.push(message),
            }
        }
        Ok(())
    })?;
    // A read never waits for the lock. What cannot be marked now is told once more.
    if !told.is_empty() {
        let mark = |rows: Rows| told.iter().try_for_each(|message| rows.mark_told(message));
        if let Some(Err(error)) = store.if_unlocked(|store| store.write_without_history(mark)) {
            tracing::debug!("A message stays due. {error}");
        }
    }
    Ok(sentences)
}

fn due(rows: Rows, caller: &Caller, identity: &Identity) -> Result<Vec<Message>> {
    if let Some(agent) = identity.agent() {
        return rows.messages_for(&agent.handle);
    }
    let mut messages = Vec::new();
    for handle in rows.agents_with_messages()? {
        if caller.session().is_some_and(|session| session.has_agent(&handle))
            && rows.agent(&handle)?.is_some_and(|agent| identity.may_be(caller, &agent))
        {
            messages.extend(rows.messages_for(&handle)?);
        }
    }
    messages.sort_by_key(|message| message.number);
    Ok(messages)
}
