//! A field before and after an edit, short enough for a line.

use serde::Serialize;
use uuid::Uuid;
use workflow_base::wording::{excerpt, list, plain};

use super::names::Names;
use crate::model::{Change, Entity, Entry, Fields, Result};

const PROSE_FIELDS: [&str; 2] = ["description", "acceptance"];

/// Texts that are alike for longer than this would look the same on a line.
const ALIKE_CHARACTERS: usize = 30;

/// What is shown before the first difference, at most.
const LEAD_CHARACTERS: usize = 16;

/// Values are the start of their text, and blank where the field is empty. Prose that starts alike
/// on both sides is shown from just before the difference.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct FieldEdit {
    pub field: String,
    pub before: String,
    pub after: String,
}

impl FieldEdit {
    pub(super) fn all_of(names: &mut Names, change: &Change) -> Result<Vec<Self>> {
        change.edited_fields().map(|field| Self::of(names, change, field)).collect()
    }

    /// For `dependencies` the sides are the ids of the tasks that were dropped and added.
    pub(super) fn of_links(names: &mut Names, entry: &Entry, task: Uuid) -> Result<Option<Self>> {
        let (mut dropped, mut added) = (Vec::new(), Vec::new());
        let is_link = |change: &&Change| (change.entity, change.uuid) == (Entity::Dependency, task);
        for link in entry.changes.iter().filter(is_link) {
            let Some(other) = link.refers_to("depends_on") else { continue };
            let side = if link.after.is_none() { &mut dropped } else { &mut added };
            side.push(names.of(Entity::Task, other)?.to_string());
        }
        let is_changed = !dropped.is_empty() || !added.is_empty();
        let (before, after) = (list(dropped), list(added));
        Ok(is_changed.then(|| Self { field: "dependencies".to_owned(), before, after }))
    }

    fn of(names: &mut Names, change: &Change, field: &str) -> Result<Self> {
        let mut text = |fields: &Option<Fields>| -> Result<String> {
            let value = fields.as_ref().and_then(|fields| fields.get(field));
            let uuid: Option<Uuid> = value.and_then(|value| value.as_str()?.parse().ok());
            Ok(match (field, uuid) {
                ("group", Some(group)) => names.of(Entity::Group, group)?.name,
                ("parent", Some(parent)) => names.of(Entity::Task, parent)?.name,
                _ => value.map(plain).unwrap_or_default(),
            })
        };
        let (before, after) = (text(&change.before)?, text(&change.after)?);
        let start =
            if PROSE_FIELDS.contains(&field) { near_difference(&before, &after) } else { 0 };
        let shown = |text: &str| match start {
            0 => excerpt(text),
            _ => format!("…{}", excerpt(&text[start..])),
        };
        Ok(Self { field: field.to_owned(), before: shown(&before), after: shown(&after) })
    }
}

/// The byte from which to show both: the start of a word, in a script that has spaces.
fn near_difference(one: &str, other: &str) -> usize {
    let alike = one.char_indices().zip(other.chars()).take_while(|((_, a), b)| a == b);
    let alike: Vec<(usize, char)> = alike.map(|(own, _)| own).collect();
    if alike.len() <= ALIKE_CHARACTERS {
        return 0;
    }
    let lead = &alike[alike.len() - LEAD_CHARACTERS..];
    let word = lead.windows(2).find(|pair| pair[0].1.is_whitespace()).map(|pair| pair[1].0);
    word.unwrap_or(lead[0].0)
}
