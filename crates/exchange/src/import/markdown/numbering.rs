//! Tells a list's numbering from the numbers that names begin with, as in `2.0 release notes`.

use super::outline::{ListItem, Outline};
use super::pattern;
use super::tasks::numbered;

/// `2.1a` is `[2, 1]`. Empty for an item with no number.
fn parts(item: &ListItem) -> Vec<u32> {
    numbered(&item.text).map_or(Vec::new(), |(id, _)| split(id))
}

fn split(id: &str) -> Vec<u32> {
    id.trim_end_matches(char::is_alphabetic).split('.').filter_map(|n| n.parse().ok()).collect()
}

/// Whether `number` can come straight after `before`. Siblings may leave a gap.
fn follows(number: &[u32], before: &[u32]) -> bool {
    let shared = number.iter().zip(before).take_while(|(own, other)| own == other).count();
    let begin = |parts: &[u32]| parts.iter().all(|part| *part <= 1);
    match (&number[shared..], &before[shared..]) {
        (below, []) => shared > 0 && begin(below),
        ([], _) => false,
        ([own, below @ ..], [other, ..]) if shared > 0 => own > other && begin(below),
        ([own, below @ ..], [other, ..]) => before.len() > 1 && *own == other + 1 && begin(below),
    }
}

/// Whether each item's number is its id. None is, unless most of the list is numbered.
pub(super) fn of(outline: &Outline) -> Vec<bool> {
    let in_heading = pattern!(r"[0-9]+(\.[0-9]+)*");
    let headings = outline.sections.iter().map(|section| in_heading.find(section.heading));
    let headings: Vec<_> = headings.map(|found| split(found.map_or("", |n| n.as_str()))).collect();
    let numbers: Vec<_> = outline.items.iter().map(parts).collect();
    let mut are_ids = vec![false; numbers.len()];
    let mut before: &[u32] = &[];
    for (at, (item, number)) in outline.items.iter().zip(&numbers).enumerate() {
        let Some((last, above)) = number.split_last() else { continue };
        let is_under = |other: &[u32]| other == above || other.strip_suffix(&[0]) == Some(above);
        let next = || numbers[at + 1..].iter().find(|next| !next.is_empty());
        are_ids[at] = above.is_empty()
            || item.text.trim_start_matches('*').starts_with("Task ")
            || follows(number, before)
            || item.parent.is_some_and(|parent| is_under(&numbers[parent]))
            || outline.enclosing(item.section).any(|section| is_under(&headings[section]))
            || (*last <= 1 && next().is_some_and(|next| next.len() > 1 && follows(next, number)));
        if are_ids[at] {
            before = number;
        }
    }
    let outermost = outline.items.iter().zip(&are_ids).filter(|(item, _)| item.parent.is_none());
    let is_numbered = are_ids.iter().filter(|is_id| **is_id).count() > 1
        && outermost.filter(|(_, is_id)| **is_id).count() * 2 >= outline.outermost().count();
    are_ids.into_iter().map(|is_id| is_id && is_numbered).collect()
}
