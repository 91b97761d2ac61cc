//! What a person can set for a whole store.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{Error, Invalid, NotFound, Result};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Setting {
    /// At most 16 bytes, which also make its UUID in the history.
    pub name: &'static str,
    pub default: u32,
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
            let known = Self::ALL.iter().map(|setting| setting.name).collect();
            NotFound::Setting { written: written.to_owned(), known }.into()
        })
    }

    pub(crate) fn name_in_history(uuid: Uuid) -> String {
        String::from_utf8_lossy(uuid.as_bytes()).trim_end_matches('\0').to_owned()
    }

    pub(crate) fn parse(&self, written: &str) -> Result<u32> {
        written.trim().parse().ok().filter(|value| self.allowed.contains(value)).ok_or_else(|| {
            let (low, high) = self.allowed.clone().into_inner();
            Error::from(Invalid::OutOfRange { written: written.to_owned(), low, high })
                .at(self.name)
        })
    }
}
