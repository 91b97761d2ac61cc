//! Finds the dependencies that a description states: "Depends on the rate limiter".

use std::collections::HashMap;

use super::lexicon::{WordClass, words};
use super::profile::{MOST_NAME_WORDS, Profile, Profiles};
use super::results::Reason;
use super::suggestions::Candidate;
use crate::model::{TaskId, normalised};

const SPEAKERS: [&str; 5] = ["this task ", "this ", "it ", "本任务", "此任务"];

const BEFORE_NAME_OR_ID: [&str; 6] =
    ["depends on", "blocked by", "is blocked by", "依赖于", "依赖", "前置任务"];

/// Before a name, these often tell what the finished program does: "Requires login".
const BEFORE_ID: [&str; 6] = ["after", "needs", "requires", "waits for", "需要", "等待"];

/// By the stems of a name. One that several tasks have names none of them.
type TasksByName<'a> = HashMap<Vec<String>, Option<&'a Profile<'a>>>;

pub(super) fn by_statement(profiles: &Profiles) -> Vec<Candidate> {
    let mut names = TasksByName::new();
    for task in &profiles.all {
        let stems = task.phrase.iter().map(|word| word.stem.clone()).collect();
        names.entry(stems).and_modify(|only| *only = None).or_insert(Some(task));
    }
    let mut candidates = Vec::new();
    for task in profiles.pending() {
        for sentence in sentences(&normalised(task.description())) {
            let list = after_any(sentence, &BEFORE_NAME_OR_ID);
            let ids = list.or_else(|| after_any(sentence, &BEFORE_ID)).into_iter().flat_map(ids);
            let named = list.into_iter().flat_map(|list| named(list, &names));
            let others = ids.filter_map(|id| profiles.with_id(id)).chain(named);
            candidates.extend(others.map(|other| Candidate::new(task, other, Reason::Named)));
        }
    }
    candidates
}

/// Each from its verb on, if it is about the task itself.
fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.split(['\n', ';', '(', '。', '；', '，', '（']);
    lines.flat_map(|line| line.split(". ")).map(|sentence| {
        let sentence = sentence.trim_start_matches(|c: char| !c.is_alphanumeric());
        after_any(sentence, &SPEAKERS).unwrap_or(sentence)
    })
}

fn after_any<'a>(text: &'a str, openings: &[&str]) -> Option<&'a str> {
    openings.iter().find_map(|opening| text.strip_prefix(opening))
}

/// Those that `list` starts with, in our own spelling: "Task 12" may be another tool's number.
fn ids(list: &str) -> impl Iterator<Item = TaskId> {
    let tokens = list.split(|c: char| !c.is_alphanumeric() && c != '-' || "和与及".contains(c));
    let tokens = tokens.filter(|token| !token.is_empty() && *token != "and");
    tokens.map_while(|token| {
        let id = token.trim_end_matches(|c: char| !c.is_ascii());
        TaskId::parse(id).filter(|_| id.starts_with("task-"))
    })
}

/// The tasks whose names `list` starts with, taking the longest name each time.
fn named<'a>(list: &str, names: &TasksByName<'a>) -> Vec<&'a Profile<'a>> {
    let kept = words(list).into_iter().filter(|word| word.class != WordClass::Filler);
    let stems: Vec<String> = kept.map(|word| word.stem).collect();
    let (mut rest, mut named) = (&stems[..], Vec::new());
    while let Some((length, task)) = (1..=rest.len().min(MOST_NAME_WORDS))
        .rev()
        .find_map(|length| Some((length, *names.get(&rest[..length])?)))
    {
        named.extend(task);
        rest = &rest[length..];
    }
    named
}
