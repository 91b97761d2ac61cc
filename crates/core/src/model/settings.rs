//! What a person can set for a whole store.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use uuid::Uuid;
use workflow_base::wording::{list, quote};

use super::error::{Cause, Code, Error, Result};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Setting {
    /// At most 16 bytes, which also make its UUID in the history.
    pub(crate) name: &'static str,
    pub(crate) default: u32,
    allowed: RangeInclusive<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredSetting {
    pub name: String,
    pub value: u32,
}

impl Setting {
    /// How long a claim lasts with no sign of life from its agent.
    pub const LEASE_MINUTES: Self =
        Self { name: "lease_minutes", default: 60, allowed: 1..=10_080 };

    /// How many automatic backups stay in the backups folder.
    pub const BACKUPS_KEPT: Self = Self { name: "backups_kept", default: 10, allowed: 1..=365 };

    /// How often the remotes of shared workflows are asked for news.
    pub const SYNC_SECONDS: Self = Self { name: "sync_seconds", default: 30, allowed: 1..=86_400 };

    pub const ALL: &[Self] = &[Self::LEASE_MINUTES, Self::BACKUPS_KEPT, Self::SYNC_SECONDS];

    pub fn named(written: &str) -> Result<Self> {
        let name = written.trim().to_lowercase().replace('-', "_");
        Self::ALL.iter().find(|setting| setting.name == name).cloned().ok_or_else(|| {
            let known = list(Self::ALL.iter().map(|setting| setting.name));
            Error::new(Code::NotFound, format!("No setting {}. Use: {known}.", quote(written)))
        })
    }

    pub fn name(&self) -> &'static str {
        self.name
    }

    pub(crate) fn name_in_history(uuid: Uuid) -> String {
        String::from_utf8_lossy(uuid.as_bytes()).trim_end_matches('\0').to_owned()
    }

    pub fn default_value(&self) -> u32 {
        self.default
    }

    pub(crate) fn parse(&self, written: &str) -> Result<u32> {
        written.trim().parse().ok().filter(|value| self.allowed.contains(value)).ok_or_else(|| {
            let (written, low, high) = (quote(written), self.allowed.start(), self.allowed.end());
            Error::invalid(format!(
                "{written} will not do. Give a whole number from {low} to {high}."
            ))
            .because(Cause::OutOfRange { low: *low, high: *high })
            .at(self.name)
        })
    }
}
