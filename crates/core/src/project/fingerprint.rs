//! What tells a project's repository from others, wherever its folder lies.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::disk::Disk;
use super::folder::ProjectFolder;
use super::worktrees::configuration_of;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fingerprint {
    /// The project's folder when this was taken.
    pub(crate) folder: String,
    /// How many folders below the checkout that is.
    depth: usize,
    first_commit: String,
    /// Digests, since an address may hold a token.
    remotes: BTreeSet<String>,
    /// When the repository's configuration was last written. A rename keeps that; a clone does not.
    configured_at: SystemTime,
}

impl Fingerprint {
    /// It runs git. `None` outside a repository, and before its first commit.
    pub(crate) fn take(
        disk: &Disk,
        folder: &ProjectFolder,
        earlier: Option<&Self>,
    ) -> Option<Self> {
        Self::unless(disk, folder, earlier, |_| false)
    }

    /// The first commit takes a walk through the whole history, which is spared where the remotes
    /// are those of `earlier`, or make it `pointless`.
    pub(crate) fn unless(
        _: &Disk,
        folder: &ProjectFolder,
        earlier: Option<&Self>,
        pointless: impl Fn(&BTreeSet<String>) -> bool,
    ) -> Option<Self> {
        let checkout = folder.repository().filter(|_| folder.root().is_dir())?;
        let configured_at = configured_at(folder)?;
        let listed = workflow_git::query(
            checkout,
            &["config", "--local", "--get-regexp", r"^remote\..*\.url$"],
        )
        .ok();
        let addresses = listed.iter().flat_map(|listed| listed.lines());
        let remotes = addresses.filter_map(|line| Some(digest(line.split_once(' ')?.1))).collect();
        if pointless(&remotes) {
            return None;
        }
        let first_commit = match earlier.filter(|it| it.remotes == remotes && !remotes.is_empty()) {
            Some(earlier) => earlier.first_commit.clone(),
            None => workflow_git::query(
                checkout,
                &["rev-list", "--first-parent", "--max-parents=0", "HEAD", "--"],
            )
            .ok()?,
        };
        let depth = folder.main_checkout().strip_prefix(checkout).ok()?.iter().count();
        Some(Self { folder: folder.identity(), depth, first_commit, remotes, configured_at })
    }

    /// It runs no git.
    pub(crate) fn is_current(&self, folder: &ProjectFolder) -> bool {
        self.folder == folder.identity() && Some(self.configured_at) == configured_at(folder)
    }

    pub(crate) fn has_remotes(&self, remotes: &BTreeSet<String>) -> bool {
        self.remotes == *remotes
    }

    /// Sure enough to act on unasked. Projects that began as copies of one template have the same
    /// first commit, so with no remote to go by, only the very same repository counts.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        self.place().eq(other.place())
            && (&self.first_commit, &self.remotes) == (&other.first_commit, &other.remotes)
            && (!self.remotes.is_empty() || self.configured_at == other.configured_at)
    }

    /// Enough where someone says so. A shallow clone has another first commit, and a fork other
    /// remotes.
    pub(crate) fn is_akin_to(&self, other: &Self) -> bool {
        self.place().eq(other.place())
            && (self.first_commit == other.first_commit
                || !self.remotes.is_disjoint(&other.remotes))
    }

    /// If the folder above is missing too, the checkout may be on a drive that is unplugged.
    pub(crate) fn is_gone(&self) -> bool {
        let Some(checkout) = Path::new(&self.folder).ancestors().nth(self.depth) else {
            return false;
        };
        matches!(checkout.try_exists(), Ok(false)) && checkout.parent().is_some_and(Path::is_dir)
    }

    fn place(&self) -> impl Iterator<Item = &std::ffi::OsStr> {
        Path::new(&self.folder).iter().rev().take(self.depth)
    }
}

fn configured_at(folder: &ProjectFolder) -> Option<SystemTime> {
    configuration_of(folder.repository()?)?.metadata().ok()?.modified().ok()
}

/// The same over ssh and https, and for any account.
fn digest(address: &str) -> String {
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
    let host = host.rsplit('@').next().unwrap_or(host).replace(':', "/");
    let place = format!("{host}/{path}");
    format!("{:x}", Sha256::digest(place.trim_end_matches('/').trim_end_matches(".git")))
}

#[cfg(test)]
mod tests {
    use super::digest;

    #[test]
    fn an_address_is_the_same_in_any_spelling() {
        let plain = digest("https://example.com/team/shop");
        for address in [
            "git@example.com:team/shop.git",
            "ssh://git@example.com/team/shop.git",
            "https://ann:token@example.com/team/shop/",
        ] {
            assert_eq!(digest(address), plain, "{address}");
        }
        for address in ["https://example.com/ann/shop", "https://example.org/team/shop"] {
            assert_ne!(digest(address), plain, "{address}");
        }
    }
}
