//! The part of a text that shows why it was found.

use std::ops::Range;

use serde::Serialize;

use super::query::Query;

const BYTES_BEFORE: usize = 40;

const BYTES_IN_ALL: usize = 160;

/// A run of text that either matches the query or does not.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct Piece {
    pub text: String,
    pub is_match: bool,
}

pub(super) fn plain(pieces: &[Piece]) -> String {
    pieces.iter().map(|piece| piece.text.as_str()).collect()
}

/// All of `text`, on one line.
pub(super) fn marked(text: &str, query: &Query) -> Vec<Piece> {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let (mut pieces, mut done) = (Vec::new(), 0);
    for span in query.find_in(&line).0.into_iter().chain(std::iter::once(line.len()..line.len())) {
        for (text, is_match) in [(&line[done..span.start], false), (&line[span.clone()], true)] {
            pieces.extend((!text.is_empty()).then(|| Piece { text: text.to_owned(), is_match }));
        }
        done = span.end;
    }
    pieces
}

/// The stretch of `text` in which its matches lie thickest, or else its start.
pub(super) fn around(text: &str, matches: &[Range<usize>]) -> String {
    let reach = |at: usize| {
        matches[at..]
            .iter()
            .take_while(|m| m.end <= matches[at].start + BYTES_IN_ALL - BYTES_BEFORE)
            .count()
    };
    let best = (0..matches.len()).min_by_key(|at| std::cmp::Reverse(reach(*at)));
    let first = best.map_or(0..0, |at| matches[at].clone());

    let earliest = text.ceil_char_boundary(first.start.saturating_sub(BYTES_BEFORE));
    let before = &text[earliest..first.start];
    let (start, opening) = match before.rfind('\n') {
        Some(line_end) => (earliest + line_end + 1, ""),
        None if earliest == 0 => (0, ""),
        None => (earliest + before.find(' ').map_or(0, |space| space + 1), "…"),
    };
    let latest = text.floor_char_boundary(start + BYTES_IN_ALL);
    let after = text.get(first.end..latest).unwrap_or_default();
    let (end, closing) = match after.rfind(char::is_whitespace) {
        _ if latest == text.len() => (latest, ""),
        Some(space) if after.len() - space < BYTES_BEFORE => (first.end + space, "…"),
        _ => (latest, "…"),
    };
    [opening, &text[start..end].trim().replace('\n', " · "), closing].concat()
}
