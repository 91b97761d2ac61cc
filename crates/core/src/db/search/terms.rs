//! Cuts text into the terms that are indexed, the same way for an entry and for a query.
//!
//! Names split into their words, so `userId`, `user_id` and `user-id` are one phrase. Chinese has
//! no spaces, so it is cut into overlapping pairs of characters.

use std::ops::Range;

/// No one types a longer word, and a blob of encoded data would swell the index.
const LONGEST_TERM: usize = 64;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Term {
    pub text: String,
    /// Its bytes in the text that it was cut from.
    pub span: Range<usize>,
}

/// Of a script that is written without spaces.
pub(crate) fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}'
        | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
        && c.is_alphanumeric()
}

/// Chinese input methods type Latin letters and signs at full width.
fn narrow(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(c as u32 - 0xfee0).unwrap_or(c),
        _ => c,
    }
}

pub(crate) fn terms(text: &str) -> Vec<Term> {
    let characters: Vec<(usize, char)> =
        text.char_indices().map(|(at, c)| (at, narrow(c))).collect();
    let char_at = |at: usize| characters.get(at).map_or(' ', |(_, c)| *c);
    let byte_at = |at: usize| characters.get(at).map_or(text.len(), |(byte, _)| *byte);
    let (mut found, mut start) = (Vec::new(), 0);
    while start < characters.len() {
        let (end, next) = match char_at(start) {
            c if is_unspaced(c) => {
                (start + 1 + usize::from(is_unspaced(char_at(start + 1))), start + 1)
            }
            c if c.is_alphanumeric() => {
                let end = end_of_word(start, char_at);
                (end, end)
            }
            _ => {
                start += 1;
                continue;
            }
        };
        let letters = characters[start..end].iter().take(LONGEST_TERM);
        let text = letters.flat_map(|(_, c)| c.to_lowercase()).collect();
        found.push(Term { text, span: byte_at(start)..byte_at(end) });
        start = next;
    }
    found
}

/// `HTTPServer` is two words. The signs of `C++` and `C#` belong to it, and that of `a+b` does not.
fn end_of_word(start: usize, char_at: impl Fn(usize) -> char) -> usize {
    let is_letter = |at: usize| char_at(at).is_alphanumeric() && !is_unspaced(char_at(at));
    let is_plural = |at: usize| char_at(at) == 's' && !char_at(at + 1).is_lowercase();
    let starts_word = |at: usize| {
        char_at(at).is_uppercase()
            && (!char_at(at - 1).is_uppercase()
                || (char_at(at + 1).is_lowercase() && !is_plural(at + 1)))
    };
    // The `v` of a version stands apart, so that its number is found alone.
    if matches!(char_at(start), 'v' | 'V') && char_at(start + 1).is_ascii_digit() {
        return start + 1;
    }
    let end = (start + 1..).find(|at| !is_letter(*at) || starts_word(*at)).unwrap_or(start);
    match (char_at(end), char_at(end + 1)) {
        ('+', '+') if end == start + 1 => end + 2,
        ('#', _) if end == start + 1 && !is_letter(end + 1) => end + 1,
        _ => end,
    }
}

/// The words of each name run together, as in `userid`, for those who type it so.
pub(crate) fn compounds(terms: &[Term]) -> impl Iterator<Item = Term> {
    let is_latin = |term: &Term| !term.text.starts_with(is_unspaced);
    let names =
        terms.chunk_by(move |a, b| a.span.end == b.span.start && is_latin(a) && is_latin(b));
    names.filter(|words| words.len() > 1).map(|words| Term {
        text: words.iter().flat_map(|word| word.text.chars()).take(LONGEST_TERM).collect(),
        span: words[0].span.start..words[words.len() - 1].span.end,
    })
}

/// A text as the index takes it.
pub(crate) fn indexed(text: &str) -> String {
    let terms = terms(text);
    let mut all = String::with_capacity(text.len() * 2);
    let mut add = |term: &Term| all.extend([term.text.as_str(), " "]);
    terms.iter().for_each(&mut add);
    compounds(&terms).for_each(|compound| add(&compound));
    all
}

#[cfg(test)]
mod tests {
    use super::indexed;

    #[test]
    fn text_is_cut_into_words_and_pairs() {
        for (text, expected) in [
            ("user-id user_id", "user id user id"),
            ("parseHTTPHeader IDs", "parse http header ids parsehttpheader"),
            ("C++17, C# and a+b #7", "c++ 17 c# and a b 7 c++17"),
            ("v1.2 utf8", "v 1 2 utf8 v1"),
            ("用户表用JWT", "用户 户表 表用 用 jwt"),
            ("ＡＰＩ　“it's”", "api it s"),
        ] {
            assert_eq!(indexed(text).trim_end(), expected);
        }
    }
}
