use serde::{Deserialize, Serialize};

/// Milliseconds since the Unix epoch. Time is for display and housekeeping; history is
/// ordered by position.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(transparent)]
pub struct Timestamp(pub i64);

impl Timestamp {
    pub fn now() -> Self {
        Self(jiff::Timestamp::now().as_millisecond())
    }

    pub(crate) fn format(self, pattern: &str) -> String {
        let instant = jiff::Timestamp::from_millisecond(self.0).unwrap_or_default();
        instant.strftime(pattern).to_string()
    }

    pub(crate) fn rfc3339(self) -> String {
        self.format("%Y-%m-%dT%H:%M:%SZ")
    }
}
