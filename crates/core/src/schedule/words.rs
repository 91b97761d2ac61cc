//! Splits English and Chinese text into words.

const LONGEST_CHINESE_WORD: usize = 4;

pub(crate) fn is_chinese(character: char) -> bool {
    matches!(character, '\u{3400}'..='\u{9fff}')
}

/// Chinese has no spaces: it gives the longest listed word at each place, or else one character.
pub(crate) fn split_words(
    mut text: &str,
    is_listed: impl Fn(&str) -> bool,
) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
        let first = text.chars().next()?;
        let end = if is_chinese(first) {
            let ends = text.char_indices().map(|(at, c)| at + c.len_utf8());
            let listed = ends.take(LONGEST_CHINESE_WORD).filter(|&end| is_listed(&text[..end]));
            listed.last().unwrap_or(first.len_utf8())
        } else {
            text.find(|c: char| !c.is_alphanumeric() || is_chinese(c)).unwrap_or(text.len())
        };
        let (word, rest) = text.split_at(end);
        text = rest;
        Some(word)
    })
}
