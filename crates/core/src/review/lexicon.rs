//! Reads English and Chinese text into words that can be compared.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::model::{WorkKind, is_chinese, normalised, split_words};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum WordClass {
    Filler,
    Generic,
    /// Tells the kind of work, as `table` and `page` do.
    Kind,
    Subject,
}

/// What a word says beyond its class. `cues.txt` explains each.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Cue {
    Table,
    Entity,
    Repository,
    Service,
    Endpoint,
    Opening,
    Review,
    Action,
    Rework,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct NameWord {
    /// What it is compared by.
    pub stem: String,
    /// As written, in lower case.
    pub written: String,
    pub class: WordClass,
}

static CLASSES: LazyLock<HashMap<String, WordClass>> = LazyLock::new(|| {
    let mut classes = HashMap::new();
    for line in include_str!("lexicon.txt").lines() {
        let mut words = line.split_whitespace();
        let class = match words.next() {
            Some("filler") => WordClass::Filler,
            Some("generic") => WordClass::Generic,
            _ => continue,
        };
        classes.extend(words.map(|word| (stem(word), class)));
    }
    classes
});

static CUES: LazyLock<HashMap<String, Cue>> = LazyLock::new(|| {
    let mut cues = HashMap::new();
    for (cue, words) in include_str!("cues.txt").lines().filter_map(|line| line.split_once(' ')) {
        if let Ok(cue) = serde_json::from_value::<Cue>(cue.into()) {
            cues.extend(words.split_whitespace().map(|word| (stem(word), cue)));
        }
    }
    cues
});

static ENGLISH: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let lines = include_str!("lexicon.txt").lines().filter_map(|l| l.strip_prefix("same "));
    lines.flat_map(str::split_whitespace).filter_map(|pair| pair.split_once('=')).collect()
});

/// Chinese that no list knows comes one character at a time.
pub(super) fn words(text: &str) -> Vec<NameWord> {
    let text = normalised(text);
    let is_listed = |word: &str| {
        CLASSES.contains_key(word)
            || CUES.contains_key(word)
            || ENGLISH.contains_key(word)
            || WorkKind::is_listed(word)
    };
    let word = |written: &str| {
        let stem = stem(written);
        let class = match CLASSES.get(&stem) {
            _ if WorkKind::is_told_by(written) => WordClass::Kind,
            Some(class) => *class,
            None => WordClass::Subject,
        };
        NameWord { stem, written: written.to_owned(), class }
    };
    split_words(&text, is_listed).map(word).collect()
}

/// Takes off the commonest English endings, so that `scan`, `scans` and `scanned` meet.
fn stem(word: &str) -> String {
    let word = ENGLISH.get(word).copied().unwrap_or(word);
    if !word.is_ascii() || word.len() <= 3 {
        return word.to_owned();
    }
    if let Some(stem) = word.strip_suffix("ies") {
        return format!("{stem}y");
    }
    let is_singular = word.ends_with("ss") || word.ends_with("us");
    let mut stem = word.strip_suffix('s').filter(|_| !is_singular).unwrap_or(word);
    if let Some(verb) = stem.strip_suffix("ing").or(stem.strip_suffix("ed")).filter(|v| v.len() > 2)
    {
        let is_doubled =
            matches!(verb.as_bytes(), [.., one, two] if one == two && !b"lsd".contains(two));
        stem = &verb[..verb.len() - usize::from(is_doubled)];
    }
    stem.strip_suffix('e').filter(|rest| rest.len() > 2).unwrap_or(stem).to_owned()
}

impl NameWord {
    pub(super) fn cue(&self) -> Option<Cue> {
        CUES.get(&self.stem).copied()
    }

    fn is_unknown_character(&self) -> bool {
        let mut characters = self.stem.chars();
        self.class == WordClass::Subject
            && characters.next().is_some_and(is_chinese)
            && characters.next().is_none()
    }
}

/// What `words` are about, each once. Most Chinese words have two characters, so an even run is
/// cut into pairs, and an odd one gives every pair that it might hold.
pub(super) fn subjects(words: &[NameWord]) -> Vec<NameWord> {
    let mut subjects: Vec<NameWord> = Vec::new();
    for run in words.chunk_by(|a, b| a.is_unknown_character() && b.is_unknown_character()) {
        let pairs = run.windows(2).step_by(if run.len() % 2 == 0 { 2 } else { 1 }).map(|pair| {
            let stem = [pair[0].stem.as_str(), &pair[1].stem].concat();
            NameWord { written: stem.clone(), stem, class: WordClass::Subject }
        });
        let alone = Some(&run[0]).filter(|word| run.len() == 1 && word.class == WordClass::Subject);
        for word in pairs.chain(alone.cloned()) {
            if !subjects.iter().any(|known| known.stem == word.stem) {
                subjects.push(word);
            }
        }
    }
    subjects
}

/// Subjects as one text. Pairs of Chinese characters that overlap are one word again.
pub(super) fn spelled_out<'a>(subjects: impl Iterator<Item = &'a NameWord>) -> String {
    let mut text = String::new();
    for word in subjects {
        let last_chinese = text.chars().last().filter(|last| is_chinese(*last));
        let rest = last_chinese.and_then(|last| word.written.strip_prefix(last));
        if !text.is_empty() && last_chinese.is_none() {
            text.push(' ');
        }
        text.push_str(rest.unwrap_or(&word.written));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::{subjects, words};

    #[test]
    fn subjects_are_what_is_left_of_a_name_in_either_language() {
        let cases = [
            ("Implement the OrderService", "order"),
            ("Scanning of scanned deliveries", "scan delivery"),
            ("Write unit tests", ""),
            ("实现用户登录接口", "user login"),
            ("创建停车场与订单表", "停车 车场 order"),
            ("订单列表页面", "order"),
            ("设计数据库表结构", ""),
            ("İß 🙂", "i ß"),
        ];
        for (name, expected) in cases {
            let stems: Vec<_> = subjects(&words(name)).into_iter().map(|word| word.stem).collect();
            assert_eq!(stems.join(" "), expected, "{name}");
        }
    }
}
