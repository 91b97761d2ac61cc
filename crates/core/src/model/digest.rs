//! The summary and key decisions of a task's notes, in Chinese and English.

use unicode_segmentation::UnicodeSegmentation;

const SUMMARY_CHARACTERS: usize = 200;

const CHINESE_MARKERS: [&str; 4] = ["决策", "决定", "关键", "重要"];

const ENGLISH_MARKERS: [&str; 9] = [
    "decided",
    "decide",
    "decision",
    "decisions",
    "important",
    "importantly",
    "crucial",
    "chose",
    "opted",
];

const ABBREVIATIONS: [&str; 4] = ["e.g", "i.e", "vs", "cf"];

/// The first 200 characters, without splitting an accented letter or a joined emoji.
pub(crate) fn summary_of(notes: &str) -> String {
    if notes.chars().count() <= SUMMARY_CHARACTERS {
        return notes.trim().to_owned();
    }
    let mut characters = 0;
    let fits = |grapheme: &&str| {
        characters += grapheme.chars().count();
        characters <= SUMMARY_CHARACTERS
    };
    notes.trim().graphemes(true).take_while(fits).collect()
}

/// The sentences that mark a decision or something important.
pub(crate) fn key_decisions(notes: &str) -> Vec<String> {
    let mut decisions = Vec::new();
    // A heading such as "Key decisions:" marks the items listed under it.
    let mut under_heading = false;
    for line in notes.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let item = list_item(line);
        if let Some(item) = item.filter(|_| under_heading) {
            decisions.push(item.to_owned());
            continue;
        }
        let text = item.unwrap_or(line);
        let sentences = sentences(text);
        let is_heading =
            text.starts_with("##") || text.trim_end_matches('*').ends_with([':', '：']);
        under_heading = is_heading && sentences.last().is_some_and(|last| is_marked(last));
        let statements = &sentences[..sentences.len() - usize::from(under_heading)];
        decisions.extend(statements.iter().filter(|s| is_marked(s)).map(|s| (*s).to_owned()));
    }
    // A heading with no list under it may introduce plain lines, which must not go unmarked.
    if decisions.is_empty() && is_marked(notes) {
        let joined = notes.split_whitespace().collect::<Vec<_>>().join(" ");
        return sentences(&joined)
            .into_iter()
            .filter(|s| is_marked(s))
            .map(str::to_owned)
            .collect();
    }
    decisions
}

fn list_item(line: &str) -> Option<&str> {
    let numbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let markers: &[&str] =
        if numbered.len() < line.len() { &[". ", ") ", "、"] } else { &["- ", "* ", "• "] };
    markers.iter().find_map(|marker| numbered.strip_prefix(marker)).map(str::trim)
}

fn is_marked(sentence: &str) -> bool {
    let mut words = sentence.split(|c: char| !c.is_ascii_alphanumeric());
    CHINESE_MARKERS.iter().any(|marker| sentence.contains(marker))
        || words.any(|word| ENGLISH_MARKERS.iter().any(|marker| word.eq_ignore_ascii_case(marker)))
}

/// A full stop ends a sentence only before a space, so `User.java` and `v1.2` stay whole.
fn sentences(line: &str) -> Vec<&str> {
    let mut sentences = Vec::new();
    let mut start = 0;
    for (at, c) in line.char_indices() {
        let end = at + c.len_utf8();
        let ends_here = match c {
            '。' | '！' | '？' | '；' => true,
            '.' | '!' | '?' => {
                line[end..].starts_with(char::is_whitespace)
                    && !ABBREVIATIONS.iter().any(|short| line[start..at].ends_with(short))
            }
            _ => false,
        };
        if ends_here {
            sentences.push(line[start..end].trim());
            start = end;
        }
    }
    sentences.push(line[start..].trim());
    sentences.retain(|sentence| !sentence.is_empty());
    sentences
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_summary_is_200_characters_of_any_script() {
        assert_eq!(summary_of(&"汉".repeat(300)), "汉".repeat(200));
        assert_eq!(summary_of("  short \n"), "short");
    }

    #[test]
    fn a_summary_never_splits_a_joined_character() {
        let start = "a".repeat(198);
        assert_eq!(summary_of(&format!("{start}👨‍👩‍👧 and more")), start);
        assert_eq!(summary_of(&format!("{start}be\u{301}")), format!("{start}b"));
    }

    #[test]
    fn decisions_are_whole_marked_sentences() {
        let cases: [(&str, &[&str]); 8] = [
            (
                "建好了表。关键决策：用 UUID 做主键。其余照旧！这很重要",
                &["关键决策：用 UUID 做主键。", "这很重要"],
            ),
            (
                "Added User.java. We DECIDED on v1.2, e.g. for speed. Done.",
                &["We DECIDED on v1.2, e.g. for speed."],
            ),
            ("An unimportant fix. Still undecided.", &[]),
            (
                "- added tests\r\n- Important: run migrations first",
                &["Important: run migrations first"],
            ),
            (
                "Done. Key decisions:\n- JWT\n2. no cookies\nTests pass.\n- 12 of them",
                &["JWT", "no cookies"],
            ),
            ("## 关键决策\n1、使用 JWT", &["使用 JWT"]),
            ("Decision:\nuse JWT.", &["Decision: use JWT."]),
            ("", &[]),
        ];
        for (notes, expected) in cases {
            assert_eq!(key_decisions(notes), expected, "{notes}");
        }
    }
}
