//! The short ids that callers see. Identity is a UUID; these only name it.

use std::fmt;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

macro_rules! numbered_id {
    ($(#[$doc:meta])* $name:ident, $prefix:literal) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl $name {
            pub(crate) fn new(number: u32) -> Self {
                Self(number)
            }

            pub(crate) fn number(self) -> u32 {
                self.0
            }

            /// Reads the id in any spelling: with or without its word, a dash or a `#`.
            pub fn parse(written: &str) -> Option<Self> {
                number_in(written, $prefix).map(Self)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}-{}", $prefix, self.0)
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

/// A workflow's id: the first 8 hex digits of its UUID.
pub(crate) fn short_id(workflow: Uuid) -> String {
    format!("{:08x}", workflow.as_fields().0)
}
