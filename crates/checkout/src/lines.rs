//! A merge of two edits to a text that never conflicts.

use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

/// After it the diff is coarser, and still right.
pub(crate) const LONGEST_DIFF: Duration = Duration::from_millis(200);

/// Whether a line of the base is kept, and what is put before it.
#[derive(Clone, Default)]
struct Edit<'a> {
    inserted: &'a [&'a [u8]],
    is_removed: bool,
}

fn edits<'a>(base: &[&[u8]], edited: &'a [&'a [u8]]) -> Vec<Edit<'a>> {
    let (mut edits, deadline) =
        (vec![Edit::default(); base.len() + 1], Instant::now() + LONGEST_DIFF);
    let mut at = 0;
    for step in capture_diff_slices_deadline(Algorithm::Myers, base, edited, Some(deadline)) {
        let (tag, old, new) = step.as_tag_tuple();
        if tag != DiffTag::Equal {
            edits[at..at + old.len()].iter_mut().for_each(|edit| edit.is_removed = true);
            if !new.is_empty() {
                edits[at].inserted = &edited[new];
            }
        }
        at += old.len();
    }
    edits
}

/// A line goes if either side removed it, and comes if either added it. Git's merge would give up
/// where two edits merely touch, as when one function was appended after another.
pub(crate) fn merge(base: &[u8], ours: &[u8], theirs: &[u8]) -> Vec<u8> {
    let [base, ours, theirs] = [base, ours, theirs]
        .map(|text| Vec::from_iter(text.split_inclusive(|byte| *byte == b'\n')));
    let mut merged: Vec<&[u8]> = Vec::new();
    for (at, (own, other)) in edits(&base, &ours).into_iter().zip(edits(&base, &theirs)).enumerate()
    {
        merged.extend(own.inserted);
        if own.inserted != other.inserted {
            merged.extend(other.inserted);
        }
        merged.extend(base.get(at).filter(|_| !own.is_removed && !other.is_removed));
    }
    merged.concat()
}

#[cfg(test)]
mod tests {
    use super::merge;

    #[test]
    fn edits_that_touch_are_both_made_and_one_that_both_made_is_made_once() {
        assert_eq!(merge(b"a\nown\n", b"a\n", b"a\nown\nother\n"), b"a\nother\n");
        assert_eq!(merge(b"a\nb\n", b"a\nx\nb\n", b"a\nx\nb\nc\n"), b"a\nx\nb\nc\n");
        assert_eq!(merge(b"a\nnew\nz\n", b"a\nold\nz\n", b"top\na\nnew\n"), b"top\na\nold\n");
    }
}
