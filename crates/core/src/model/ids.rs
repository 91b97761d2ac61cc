//! The short ids that callers see. Identity is a UUID; these only name it.

use std::fmt;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

/// Marks the ids that one copy of a shared workflow gives out: `b`, … `z`, `aa`, …. The copy that
/// shared it first has none.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(transparent)]
pub(crate) struct Letter(pub u16);

impl Letter {
    pub(crate) const NONE: Self = Self(0);

    /// `zzz`.
    pub(crate) const LAST: Self = Self(18_277);

    pub(crate) fn next(self) -> Option<Self> {
        (self < Self::LAST).then(|| Self(self.0 + 1))
    }

    fn parse(written: &str) -> Option<Self> {
        let place = |sum: u16, letter: u8| sum * 26 + u16::from(letter - b'a') + 1;
        let is_letter = (1..=3).contains(&written.len()) && written != "a";
        is_letter.then(|| Self(written.bytes().fold(0, place) - 1))
    }
}

impl fmt::Display for Letter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut rest, mut letters) = (if *self == Self::NONE { 0 } else { self.0 + 1 }, vec![]);
        while rest > 0 {
            letters.push(char::from(b'a' + ((rest - 1) % 26) as u8));
            rest = (rest - 1) / 26;
        }
        letters.iter().rev().try_for_each(|letter| letter.fmt(f))
    }
}

macro_rules! numbered_id {
    ($(#[$doc:meta])* $name:ident, $prefix:literal) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(Letter, u32);

        impl $name {
            pub(crate) fn new(number: u32) -> Self {
                Self(Letter::NONE, number)
            }

            pub(crate) fn lettered(letter: Letter, number: u32) -> Self {
                Self(letter, number)
            }

            pub(crate) fn letter(self) -> Letter {
                self.0
            }

            pub(crate) fn number(self) -> u32 {
                self.1
            }

            /// Reads the id in any spelling: with or without its word, a dash or a `#`. One with a
            /// letter needs its word and dash.
            pub fn parse(written: &str) -> Option<Self> {
                let lettered = || letter_and_number_in(written, $prefix);
                Self::parse_plain(written).or_else(|| lettered().map(|(l, n)| Self(l, n)))
            }

            /// Only these are kept from being keys and names: `task-v2` may well be one.
            pub(crate) fn parse_plain(written: &str) -> Option<Self> {
                number_in(written, $prefix).map(Self::new)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}-{}{}", $prefix, self.0, self.1)
            }
        }

        impl Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Self::parse(&String::deserialize(deserializer)?)
                    .ok_or_else(|| serde::de::Error::custom(concat!("not a ", $prefix, " id")))
            }
        }

        #[cfg(feature = "bindings")]
        impl specta::Type for $name {
            fn definition(types: &mut specta::Types) -> specta::datatype::DataType {
                String::definition(types)
            }
        }
    };
}

numbered_id!(
    /// `task-1`, `task-2`, … within a workflow. Never given out twice.
    TaskId,
    "task"
);

numbered_id!(
    /// `group-1`, `group-2`, … within a workflow. Never given out twice.
    GroupId,
    "group"
);

fn number_in(written: &str, prefix: &str) -> Option<u32> {
    let written = written.trim().to_ascii_lowercase();
    let rest = written.trim_start_matches('#');
    let rest =
        rest.strip_prefix(prefix).map_or(rest, |r| r.trim_start_matches(['-', '_', ' ', '#']));
    let digits = rest.strip_suffix(".0").unwrap_or(rest);
    digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| digits.parse().ok())?
}

fn letter_and_number_in(written: &str, prefix: &str) -> Option<(Letter, u32)> {
    let written = written.trim().to_ascii_lowercase();
    let rest = written.strip_prefix(prefix)?.strip_prefix('-')?;
    let digits = rest.trim_start_matches(|c: char| c.is_ascii_lowercase());
    let letter = Letter::parse(&rest[..rest.len() - digits.len()])?;
    Some((letter, digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| digits.parse().ok())??))
}

/// A workflow's id: the first 8 hex digits of its UUID.
pub fn short_id(workflow: Uuid) -> String {
    format!("{:08x}", workflow.as_fields().0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_letter_reads_back() {
        for index in 0..=Letter::LAST.0 {
            let id = TaskId::lettered(Letter(index), 7);
            assert_eq!(TaskId::parse(&id.to_string()), Some(id));
        }
        let spelled = [0, 1, 25, 26, 18_277].map(|at| TaskId::lettered(Letter(at), 1).to_string());
        assert_eq!(spelled, ["task-1", "task-b1", "task-z1", "task-aa1", "task-zzz1"]);
        for other in ["b1", "task-a1", "task-b", "task-abcd1", "task-b+1", "tasks1"] {
            assert_eq!(TaskId::parse(other), None, "{other}");
        }
    }
}
