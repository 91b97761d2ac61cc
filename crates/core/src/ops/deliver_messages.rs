//! Tells an agent what the person has written to it, in its next reply, whatever that is about.

use workflow_base::tokens::worst_case_json;
use workflow_base::wording::excerpt;

use crate::caller::Caller;
use crate::db::{Rows, Store};
use crate::model::{Author, Delivery, Message, Result};
use crate::rules::Identity;

/// What the caller is due, oldest first, in about `tokens`. The rest stays due.
///
/// A call with a handle gets that agent's messages. One without may come from any agent of its
/// connection, so where there are several it is shown theirs once, and each still gets its own.
pub fn deliver_messages(
    store: &mut Store,
    caller: &Caller,
    tokens: usize,
) -> Result<Vec<Delivery>> {
    let session = caller.session().filter(|session| session.has_any_agent());
    if session.is_none() && caller.handle.is_none() {
        return Ok(Vec::new());
    }
    let (mut deliveries, mut told, mut room) = (Vec::new(), Vec::new(), tokens);
    store.read(|rows| {
        let identity = Identity::of(rows, caller.handle.as_deref())?;
        let unsure = session.filter(|it| identity.agent().is_none() && it.has_several_agents());
        for message in due(rows, caller, &identity)? {
            if unsure.is_some_and(|session| session.has_shown(&message)) {
                continue;
            }
            let (author, is_addressed) =
                (Author::of(rows, message.author.as_deref())?, unsure.is_some());
            let mut delivery =
                Delivery { message: message.clone(), author, is_addressed, is_cut: false };
            let cost = |delivery: &Delivery| worst_case_json(&delivery.to_string());
            if cost(&delivery) > room {
                if !deliveries.is_empty() {
                    break;
                }
                (delivery.message.text, delivery.is_cut) = (excerpt(&message.text), true);
            }
            room = room.saturating_sub(cost(&delivery));
            deliveries.push(delivery);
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
    Ok(deliveries)
}

fn due(rows: Rows, caller: &Caller, identity: &Identity) -> Result<Vec<Message>> {
    if let Some(agent) = identity.agent() {
        return rows.messages_for(&agent.handle);
    }
    let mut messages = Vec::new();
    for handle in rows.agents_with_messages()? {
        if rows.agent(&handle)?.is_some_and(|agent| identity.may_be(caller, &agent)) {
            messages.extend(rows.messages_for(&handle)?);
        }
    }
    messages.sort_by_key(|message| message.number);
    Ok(messages)
}
