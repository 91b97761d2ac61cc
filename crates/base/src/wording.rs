//! Pieces of error and warning messages, each of bounded length whatever the input.

use serde_json::Value;

use crate::Timestamp;

const QUOTED_CHARACTERS: usize = 80;
const EXCERPT_CHARACTERS: usize = 400;
const LISTED_ITEMS: usize = 8;
const SUGGESTIONS: usize = 3;

/// A caller's text in quotes, shortened with its full length when it is long.
pub fn quote(text: &str) -> String {
    let shown: String = text
        .chars()
        .take(QUOTED_CHARACTERS)
        .map(|c| if c.is_control() { ' ' } else { c })
        .collect();
    match text.chars().count() {
        length if length > QUOTED_CHARACTERS => format!("'{shown}…' ({length} characters)"),
        _ => format!("'{shown}'"),
    }
}

/// The start of a long text, with its full length.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(EXCERPT_CHARACTERS) {
        Some((end, _)) => format!("{}… ({} characters)", &text[..end], text.chars().count()),
        None => text.to_owned(),
    }
}

/// A JSON value as a person would type it: a text without quotes, and a list with commas.
pub fn plain(value: &Value) -> String {
    let is_simple = |item: &Value| item.as_str().is_some_and(|text| !text.contains([',', '，']));
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) if items.iter().all(is_simple) => {
            items.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", ")
        }
        other => other.to_string(),
    }
}

/// A rough span of time: `40 s`, `12 min`, `3 h` or `2 days`.
pub fn age(since: Timestamp, now: Timestamp) -> String {
    match (now.0 - since.0).max(0) / 1000 {
        seconds @ ..60 => format!("{seconds} s"),
        seconds @ ..7_200 => format!("{} min", seconds / 60),
        seconds @ ..172_800 => format!("{} h", seconds / 3_600),
        seconds => format!("{} days", seconds / 86_400),
    }
}

/// At most `limit` characters, and `…` if there were more.
pub fn one_line(text: &str, limit: usize) -> String {
    let words = text.split(|c: char| c.is_control() || c.is_whitespace()).filter(|w| !w.is_empty());
    let line = words.collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}

/// Its last `limit` characters, after `…` if there were more.
pub fn end_of(text: &str, limit: usize) -> String {
    match text.char_indices().nth_back(limit) {
        Some((at, cut)) => format!("…{}", &text[at + cut.len_utf8()..]),
        None => text.to_owned(),
    }
}

/// "1 task", "2 tasks".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Items separated by commas; a long list is shortened with its full count.
pub fn list(items: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> =
        items.by_ref().take(LISTED_ITEMS).map(|item| item.to_string()).collect();
    match items.count() {
        0 => shown.join(", "),
        rest => format!("{}, … ({} in all)", shown.join(", "), LISTED_ITEMS + rest),
    }
}

/// One slip of the keys apart. Short words are that close by chance.
pub fn is_typo(typed: &str, word: &str) -> bool {
    word.len() > 4 && typed.len().abs_diff(word.len()) < 2 && strsim::osa_distance(typed, word) == 1
}

/// The few candidates whose text is most like `wanted`, best first.
pub fn nearest<T>(
    wanted: &str,
    candidates: impl IntoIterator<Item = T>,
    text_of: impl Fn(&T) -> &str,
) -> Vec<T> {
    let folded = |text: &str| -> String {
        text.chars().take(QUOTED_CHARACTERS).flat_map(char::to_lowercase).collect()
    };
    let wanted = folded(wanted);
    // The measure favours a common start, and would miss a word from further on.
    let likeness = |text: String| {
        let has_word = text.split(|c: char| !c.is_alphanumeric()).any(|word| word == wanted);
        strsim::jaro_winkler(&wanted, &text) + f64::from(has_word)
    };
    let mut scored: Vec<(f64, T)> = candidates
        .into_iter()
        .map(|candidate| (likeness(folded(text_of(&candidate))), candidate))
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().take(SUGGESTIONS).map(|(_, candidate)| candidate).collect()
}
