//! What kind of work a task is, from its free-text type or else its name, in English or Chinese.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use workflow_base::Timestamp;

use super::{Granularity, normalised, split_words, without_remarks};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum WorkKind {
    Research,
    Setup,
    Database,
    Backend,
    Frontend,
    Test,
    Docs,
    Release,
    Fix,
    Refactor,
    Other,
}

/// After one of these, an English name says what the work is for rather than what it is.
const PHRASE_ENDS: [&str; 11] =
    ["for", "to", "with", "in", "on", "of", "from", "by", "into", "when", "using"];

const JOINERS: [&str; 4] = ["and", "和", "与", "及"];

#[derive(Default, Clone, Copy)]
struct Meaning {
    as_verb: Option<WorkKind>,
    as_noun: Option<WorkKind>,
    as_type: Option<WorkKind>,
    only_as_head: bool,
    alone: Option<WorkKind>,
    is_filler: bool,
}

static MEANINGS: LazyLock<HashMap<&str, Meaning>> = LazyLock::new(|| {
    let mut meanings: HashMap<&str, Meaning> = HashMap::new();
    for line in include_str!("work_kinds.txt").lines().filter(|line| !line.starts_with('#')) {
        let mut words = line.split_whitespace();
        let (Some(kind), Some(role)) = (words.next(), words.next()) else { continue };
        let kind = serde_json::from_value(kind.into()).ok();
        for word in words {
            let meaning = meanings.entry(word).or_default();
            meaning.as_type = kind.or(meaning.as_type);
            match role {
                "verb" => meaning.as_verb = kind,
                "noun" => meaning.as_noun = kind,
                "head" => (meaning.as_noun, meaning.only_as_head) = (kind, true),
                "alone" => meaning.alone = kind,
                "filler" => meaning.is_filler = true,
                _ => {}
            }
        }
    }
    meanings
});

fn words(text: &str) -> impl Iterator<Item = &str> {
    split_words(text, WorkKind::is_listed)
}

fn meaning(word: &str) -> Meaning {
    let singular = || match word.strip_suffix("ies") {
        Some(stem) => MEANINGS.get(format!("{stem}y").as_str()),
        None => MEANINGS.get(word.strip_suffix('s')?),
    };
    MEANINGS.get(word).or_else(singular).copied().unwrap_or_default()
}

impl WorkKind {
    /// A type that says nothing of the kind, such as `feature`, leaves it to the name.
    pub(crate) fn of(written_type: Option<&str>, name: &str) -> Self {
        written_type.and_then(Self::of_type).or_else(|| Self::of_name(name)).unwrap_or(Self::Other)
    }

    pub(crate) fn of_type(written: &str) -> Option<Self> {
        words(&written.to_lowercase()).filter_map(|word| meaning(word).as_type).last()
    }

    /// A telling verb comes first. Otherwise both languages end a phrase with its main noun.
    fn of_name(name: &str) -> Option<Self> {
        let name = normalised(name);
        if name.starts_with("set up ") {
            return Some(Self::Setup);
        }
        meaning(words(&name).next()?).as_verb.or_else(|| {
            let phrase = without_remarks(&name);
            let all: Vec<&str> = words(&phrase).collect();
            let end = all.iter().position(|word| Self::ends_phrase(word)).unwrap_or(all.len());
            let (phrase, rest) = all.split_at(end);
            Self::of_main_noun(phrase)
                .or_else(|| Self::of_lone_word(phrase))
                .or_else(|| Self::of_place(rest))
        })
    }

    fn of_main_noun(phrase: &[&str]) -> Option<Self> {
        (0..phrase.len()).rev().find_map(|at| {
            let meaning = meaning(phrase[at]);
            let is_head = phrase.get(at + 1).is_none_or(|next| Self::joins(next));
            meaning.as_noun.filter(|_| is_head || !meaning.only_as_head)
        })
    }

    /// "Release 2.4" is a release, and "Release the lock" is not.
    fn of_lone_word(phrase: &[&str]) -> Option<Self> {
        let is_version = |word: &str| word.trim_start_matches('v').starts_with(char::is_numeric);
        let before_target = phrase.iter().take_while(|word| !["到", "至"].contains(word));
        let mut telling =
            before_target.filter(|word| !meaning(word).is_filler && !is_version(word));
        meaning(telling.next()?).alone.filter(|_| telling.next().is_none())
    }

    /// Whatever is put "on the cart page" is frontend work.
    fn of_place(rest: &[&str]) -> Option<Self> {
        let ["on" | "in" | "to", .., last] = rest else { return None };
        meaning(last).as_noun.filter(|kind| *kind == Self::Frontend)
    }

    pub(crate) fn ends_phrase(word: &str) -> bool {
        PHRASE_ENDS.contains(&word)
    }

    pub(crate) fn joins(word: &str) -> bool {
        JOINERS.contains(&word)
    }

    pub(crate) fn is_listed(word: &str) -> bool {
        MEANINGS.contains_key(word)
    }

    /// Whether a word of a name, in lower case, says what kind of work is meant.
    pub(crate) fn is_told_by(word: &str) -> bool {
        let Meaning { as_verb, as_noun, .. } = meaning(word);
        as_verb.or(as_noun).is_some_and(|kind| kind != Self::Other)
    }
}

/// A completed task whose time from start to finish was all work.
pub(crate) struct Timing {
    pub kind: WorkKind,
    pub granularity: Granularity,
    pub estimated_minutes: Option<u32>,
    pub started_at: Timestamp,
    pub finished_at: Timestamp,
}

impl Timing {
    /// Anything shorter was claimed only to be marked as done.
    pub(crate) const SHORTEST_MILLISECONDS: i64 = 10_000;

    pub(crate) fn milliseconds(&self) -> f64 {
        (self.finished_at.0 - self.started_at.0) as f64
    }

    pub(crate) fn log_ratio_to(&self, minutes: f64) -> f64 {
        (self.milliseconds() / 60_000.0 / minutes).ln()
    }
}

#[cfg(test)]
mod tests {
    use super::WorkKind::{self, *};

    #[test]
    fn the_type_decides_and_then_the_verb_and_then_the_main_noun() {
        let cases = [
            (Some("Back-end"), "Login page", Backend),
            (Some("API tests"), "Login", Test),
            (Some("前端开发"), "登录", Frontend),
            (Some("feature"), "Login page", Frontend),
            (None, "Fix the login page", Fix),
            (None, "（旧）登录页面", Frontend),
            (None, "Login page (calls the API)", Frontend),
            (None, "Set up the database", Setup),
            (None, "Write API tests", Test),
            (None, "Add an endpoint for the test runner", Backend),
            (None, "Order entities", Database),
            (None, "Align model prices", Other),
            (None, "创建用户表", Database),
            (None, "用户列表", Other),
            (None, "实现用户Service", Backend),
            (None, "编写订单接口文档", Docs),
            (None, "修复登录页面", Fix),
            (None, "UserController", Backend),
            (None, "Coupon repository", Database),
            (None, "Coupon table component", Frontend),
            (None, "Coupon input on cart page", Frontend),
            (None, "End-to-end test of checkout", Test),
            (None, "Release v2.4 to production", Release),
            (None, "发布到生产环境", Release),
            (None, "Release notes", Docs),
            (None, "Release the lock", Other),
            (None, "发布文章", Other),
            (None, "System design", Research),
            (None, "Pack parcels", Other),
            (None, "?!", Other),
        ];
        for (written_type, name, kind) in cases {
            assert_eq!(WorkKind::of(written_type, name), kind, "{written_type:?} {name}");
        }
    }
}
