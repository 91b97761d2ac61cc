//! Holds a task's real changes against what its agent reported.

use workflow_checkout::Snapshot;
use workflow_checks::Check;

use super::kept::Changed;
use super::names::{Name, any_covers};
use super::roles::role_of;
use super::site::Site;
use crate::model::{ChangeCount, ChangedFile, Evidence, FileChangeKind, FileRole, Task, limits};

/// An output's lists of files.
#[derive(Debug, Clone, Default)]
pub(crate) struct FileLists {
    pub created: Vec<String>,
    pub modified: Vec<String>,
}

impl FileLists {
    pub(super) fn all(&self) -> Vec<String> {
        [&self.created[..], &self.modified].concat()
    }
}

pub(super) struct Account<'a> {
    pub site: &'a Site,
    pub task: &'a Task,
    /// In this call.
    pub reported: &'a FileLists,
    /// In this call and the task's earlier ones.
    pub ever_reported: &'a [String],
    pub own: &'a [Changed],
    pub unattributed: &'a [Changed],
    /// `None` outside git.
    pub files: Option<&'a Snapshot>,
}

pub(super) fn mark_roles(files: &mut [Changed], checks: &[Check]) {
    for Changed { change, text, .. } in files {
        let role = paths_of(change).find_map(|path| role_of(path, text, checks));
        change.role = role;
    }
}

fn paths_of(change: &ChangedFile) -> impl Iterator<Item = &String> {
    [&change.path].into_iter().chain(&change.from)
}

fn listed<T>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.take(limits::LISTED_CHANGES).collect()
}

impl Account<'_> {
    /// The evidence, and the lists that take the place of the agent's.
    pub(super) fn settle(&self) -> (Evidence, FileLists) {
        let own = || self.own.iter().map(|it| &it.change);
        let all = || own().chain(self.unattributed.iter().map(|it| &it.change));
        let (unchanged, mut lists) = self.doubted();
        let prefix = self.site.prefix();
        for change in own().take(limits::LISTED_CHANGES) {
            let is_new = matches!(change.kind, FileChangeKind::Added | FileChangeKind::Renamed);
            let list = if is_new { &mut lists.created } else { &mut lists.modified };
            list.extend(change.path.strip_prefix(&prefix).map(str::to_owned));
        }
        // The lists are optional. Without them, the plan says what to expect.
        let expected =
            if self.ever_reported.is_empty() { &self.task.files } else { self.ever_reported };
        let names = Name::all(self.site, expected);
        let unreported = own().filter(|it| {
            !expected.is_empty() && !paths_of(it).any(|path| any_covers(&names, path))
        });
        let is_dirty =
            |path: &String| self.files.is_some_and(|files| files.dirty.contains_key(path));
        let evidence = Evidence {
            outside_git: self.files.is_none(),
            in_worktree: self.site.is_worktree(),
            branch: self.files.and_then(|files| files.branch.clone()),
            commit: self.files.and_then(|files| files.head.clone()),
            uncommitted: own().flat_map(paths_of).any(is_dirty),
            changes: listed(own().cloned()),
            total: ChangeCount {
                files: self.own.len() as u32,
                added: own().map(|it| it.added).sum(),
                removed: own().map(|it| it.removed).sum(),
            },
            unreported: listed(unreported.map(|it| it.path.clone())),
            unchanged,
            unattributed: listed(self.unattributed.iter().map(|it| it.change.path.clone())),
            changed_tests: all().any(|it| it.role == Some(FileRole::Test)),
            changed_build: all().any(|it| it.role == Some(FileRole::Build)),
            ..Evidence::default()
        };
        (evidence, lists)
    }

    /// Of the reported files: those that did not change, and those that must be taken on trust,
    /// being ignored, outside the project or not the task's alone.
    fn doubted(&self) -> (Vec<String>, FileLists) {
        let (files, mut unchanged, mut trusted) =
            (self.site.files(), Vec::new(), FileLists::default());
        let is_among = |name: &Name, changes: &[Changed]| {
            changes.iter().flat_map(|it| paths_of(&it.change)).any(|path| name.covers(path))
        };
        for (written, trusted, may_be_deleted) in [
            (&self.reported.created, &mut trusted.created, false),
            (&self.reported.modified, &mut trusted.modified, self.files.is_none()),
        ] {
            let mut doubted = Vec::new();
            for written in
                written.iter().filter(|it| !it.trim().is_empty()).take(limits::LISTED_CHANGES)
            {
                match Name::of(self.site, &files, written) {
                    Some(name) if is_among(&name, self.own) => {}
                    Some(name) if !is_among(&name, self.unattributed) => {
                        doubted.push((name.path, written))
                    }
                    _ => trusted.push(files.to_keep(written)),
                }
            }
            let present =
                doubted.iter().filter(|(_, written)| files.has(&files.normalise(written)));
            let present = Vec::from_iter(present.map(|(path, _)| path.clone()));
            let checkout = self.site.checkout.as_ref().filter(|_| !present.is_empty());
            let ignored = checkout.map(|it| it.ignored(&present)).unwrap_or_default();
            for (path, written) in doubted {
                // Outside git, nothing tells a file that was deleted from one that never was.
                if ignored.contains(&path) || (may_be_deleted && !present.contains(&path)) {
                    trusted.push(files.to_keep(written));
                } else if !unchanged.contains(&path) {
                    unchanged.push(path);
                }
            }
        }
        (unchanged, trusted)
    }
}
