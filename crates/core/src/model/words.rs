//! Splits English and Chinese text into words.

const LONGEST_CHINESE_WORD: usize = 4;

/// Phrases whose words would mislead one by one.
const ONE_WORD: [(&str, &str); 3] =
    [("end-to-end", "e2e"), ("end to end", "e2e"), ("release notes", "changelog")];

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

/// In lower case, with `OrderService` as two words and "end to end" as one.
pub(crate) fn normalised(text: &str) -> String {
    let mut apart = String::with_capacity(text.len());
    let mut follows_lower_case = false;
    for character in text.chars() {
        if follows_lower_case && character.is_uppercase() {
            apart.push(' ');
        }
        follows_lower_case = character.is_lowercase();
        apart.extend(character.to_lowercase());
    }
    for (phrase, word) in ONE_WORD {
        if apart.contains(phrase) {
            apart = apart.replace(phrase, word);
        }
    }
    apart
}

/// A bracket that closes nothing, as in "a) Orders table", ends no remark.
pub(crate) fn without_remarks(name: &str) -> String {
    let mut depth = 0_usize;
    let outside = |character| {
        match character {
            '(' | '（' => depth += 1,
            ')' | '）' => depth = depth.saturating_sub(1),
            _ => return (depth == 0).then_some(character),
        }
        Some(' ')
    };
    name.chars().filter_map(outside).collect()
}
