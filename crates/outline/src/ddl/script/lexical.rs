//! Where words, quotes and statements start and end in raw text.

use super::is_among;
use crate::ddl::limits::work;

pub(crate) fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub(super) fn dollar_tag(text: &str) -> Option<&str> {
    let end = text[1..].find(|c| !is_in_word(c))? + 1;
    text[end..].starts_with('$').then(|| &text[..=end])
}

/// The length of the name at the start of `text`, if it holds a placeholder: `${prefix}users`.
pub(super) fn name_with_placeholder(text: &str) -> Option<usize> {
    let mut rest = text.trim_start_matches(is_in_word);
    let mut length = None;
    work::spend(3 * (text.len() - rest.len()));
    while let Some(inside) = rest.strip_prefix("${") {
        let end = inside.trim_start_matches(|c| is_in_word(c) || ":.-".contains(c));
        rest = end.strip_prefix('}')?.trim_start_matches(is_in_word);
        work::spend(20 + 3 * (inside.len() - rest.len()));
        length = Some(text.len() - rest.len());
    }
    length
}

/// The offset just past the quote that closes the one at the start of `text`.
pub(super) fn closing(text: &str, quote: &str, has_escapes: bool) -> Option<usize> {
    let mut at = quote.len();
    loop {
        let rest = text.as_bytes().get(at..).filter(|rest| !rest.is_empty())?;
        let is_doubled = quote.len() == 1 && rest.get(1) == rest.first();
        match rest.starts_with(quote.as_bytes()) {
            true if is_doubled => at += 2,
            true => return Some(at + quote.len()),
            false => at += if has_escapes && rest[0] == b'\\' { 2 } else { 1 },
        }
    }
}

pub(super) fn starts_statement(text: &str) -> bool {
    let head = &text[..text.floor_char_boundary(40)];
    let mut words = head.split_whitespace();
    match (words.next(), words.next()) {
        (Some(verb), Some(noun)) if is_among(verb, "create") => {
            is_among(noun, "table index unique")
        }
        (Some(verb), Some(noun)) => is_among(verb, "alter drop") && is_among(noun, "table"),
        _ => false,
    }
}

/// The offset of the line break before the first line that starts a statement.
pub(super) fn next_statement(text: &str) -> Option<usize> {
    text.match_indices('\n').map(|(at, _)| at).find(|at| starts_statement(&text[at + 1..]))
}
