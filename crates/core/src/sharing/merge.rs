//! Merges one of this copy's edits into a record that the team has changed first.

use serde_json::Value;

use super::record::{set, shared_fields, value_of};
use crate::model::limits::TEXT_BYTES;
use crate::model::{Entity, Fields, Status};

/// They say together where a task stands, and are never mixed.
const STATE: [&str; 5] = ["status", "started_at", "finished_at", "holder", "claimed_at"];

/// Nobody would want to be asked about these.
const UNTOLD: [&str; 10] =
    ["id", "order", "position", "origin", "created_at", "task", "number", "kind", "agent", "at"];

pub(super) struct Merged {
    pub fields: Fields,
    /// Each field that the edit set, with whether it was overruled.
    pub outcomes: Vec<(&'static str, bool)>,
    pub was_finished_twice: bool,
}

/// The edit went from `before` to `after`, and the record is `now`. With `is_held` it is a task
/// whose state the edit may not move.
pub(super) fn merge(entity: Entity, [before, after, now]: [&Fields; 3], is_held: bool) -> Merged {
    let mut merged =
        Merged { fields: now.clone(), outcomes: Vec::new(), was_finished_twice: false };
    for &name in shared_fields(entity).iter().filter(|name| !STATE.contains(name)) {
        let [was, mine, theirs] = [before, after, now].map(|fields| value_of(fields, name));
        if was == mine {
            continue;
        }
        let value = if theirs == was || theirs == mine {
            Some(mine.clone())
        } else {
            merge_lists(was, mine, theirs)
        };
        merged.outcomes.push((name, value.is_none() && !UNTOLD.contains(&name)));
        value.into_iter().for_each(|value| set(&mut merged.fields, name, value));
    }
    if entity == Entity::Task && !has_same_state(before, after) {
        merged.merge_state(before, after, now, is_held);
    }
    merged
}

/// Item by item. `None` for other values, and for a list that would grow past its limit.
fn merge_lists(was: &Value, mine: &Value, theirs: &Value) -> Option<Value> {
    fn items(list: &Value) -> Option<&[Value]> {
        if list.is_null() { Some(&[]) } else { list.as_array().map(Vec::as_slice) }
    }
    let (was, mine, theirs) = (items(was)?, items(mine)?, items(theirs)?);
    let kept = theirs.iter().filter(|item| mine.contains(item) || !was.contains(item));
    let added = mine.iter().filter(|item| !was.contains(item) && !theirs.contains(item));
    let merged: Vec<Value> = kept.chain(added).cloned().collect();
    let bytes: usize = merged.iter().filter_map(Value::as_str).map(str::len).sum();
    (bytes <= TEXT_BYTES).then(|| if merged.is_empty() { Value::Null } else { merged.into() })
}

fn status_in(fields: &Fields) -> Status {
    value_of(fields, "status")
        .as_str()
        .and_then(|word| word.parse().ok())
        .unwrap_or(Status::Pending)
}

fn is_done(status: Status) -> bool {
    matches!(status, Status::Completed | Status::Review)
}

fn has_same_state(one: &Fields, other: &Fields) -> bool {
    status_in(one) == status_in(other)
        && STATE[1..].iter().all(|name| value_of(one, name) == value_of(other, name))
}

impl Merged {
    fn merge_state(&mut self, before: &Fields, after: &Fields, now: &Fields, is_held: bool) {
        let [was, mine, theirs] = [before, after, now].map(status_in);
        let has_finished = is_done(mine) && !is_done(was);
        // Work that is done counts for more than a claim on it, but buries no question or hold.
        let beats_claim = has_finished && matches!(theirs, Status::Pending | Status::InProgress);
        if (has_same_state(before, now) && !is_held) || beats_claim {
            STATE
                .iter()
                .for_each(|name| set(&mut self.fields, name, value_of(after, name).clone()));
            let is_review_new =
                now.contains_key("needs_review") && !before.contains_key("needs_review");
            if has_finished && is_review_new {
                set(&mut self.fields, "status", Status::Review.as_str().into());
                set(&mut self.fields, "finished_at", Value::Null);
            }
            self.outcomes.push(("status", false));
            return;
        }
        // With no `before`, both may well be the one completion.
        self.was_finished_twice = has_finished && is_done(theirs) && !before.is_empty();
        // A claim or a release that comes second simply does not happen.
        let is_decision = !matches!(mine, Status::Pending | Status::InProgress);
        self.outcomes.push(("status", is_decision && mine != theirs && !self.was_finished_twice));
    }
}

/// What `edited` says that `base` did not, as far as someone would miss it.
pub(super) fn worth_keeping(base: &Fields, edited: &Fields) -> Fields {
    let is_told = |name: &str| match name {
        "status" => is_done(status_in(edited)),
        "depends_on" => false,
        _ => !UNTOLD.contains(&name) && !STATE.contains(&name),
    };
    let new = edited.iter().filter(|(name, value)| is_told(name) && value_of(base, name) != *value);
    new.map(|(name, value)| (name.clone(), value.clone())).collect()
}
