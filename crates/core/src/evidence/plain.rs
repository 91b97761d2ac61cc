//! Evidence outside git, where only the files that a task lists or reports are compared. It starts
//! no git, which the person may not have.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use workflow_base::platform::last_change;
use workflow_base::text::decode;
use workflow_checkout::FilePatch;

use super::kept::Changed;
use super::site::Site;
use crate::model::{ChangedFile, FileChangeKind, FileContent, Task, limits};
use crate::project::{ProjectFiles, is_glob};

/// File times lag the clock by up to a tick.
const CLOCK_TICK: Duration = Duration::from_millis(20);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Baseline {
    at: SystemTime,
    /// `None` for a file that was not there.
    files: BTreeMap<String, Option<Version>>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Version {
    hash: String,
    is_large: bool,
    text: Option<String>,
}

fn version(files: &ProjectFiles, path: &str) -> Option<Version> {
    let (stamp, content) = files.read(path)?;
    let text = content.as_deref().and_then(decode).map(String::from);
    Some(Version { hash: stamp.sha256, is_large: content.is_none(), text })
}

fn paths<'a>(files: &'a ProjectFiles, written: &'a [String]) -> impl Iterator<Item = String> + 'a {
    let plain = written.iter().take(limits::COMPARED_FILES).filter(|path| !is_glob(path));
    plain
        .flat_map(|path| files.resolve(path, &[]))
        .filter(|path| files.has(path) || files.lacks(path))
}

fn has_changed_since(site: &Site, path: &str, time: SystemTime) -> bool {
    site.folder.root().join(path).metadata().is_ok_and(|file| last_change(&file) >= Some(time))
}

pub(super) fn any_changed_since(site: &Site, written: &[String], time: SystemTime) -> bool {
    paths(&site.files(), written).any(|path| has_changed_since(site, &path, time))
}

impl Baseline {
    pub(super) fn of(site: &Site, task: &Task) -> Self {
        let (at, files) = (SystemTime::now(), site.files());
        let listed = paths(&files, &task.files).take_while(|_| !files.has_read_enough());
        Self { at, files: listed.map(|path| (path.clone(), version(&files, &path))).collect() }
    }

    /// A file that was not listed has no earlier content, so only its time can tell.
    pub(super) fn changes(
        &self,
        site: &Site,
        created: &[String],
        reported: &[String],
    ) -> Vec<Changed> {
        let (files, mut changes) = (site.files(), BTreeMap::new());
        let created = Vec::from_iter(paths(&files, created));
        for path in paths(&files, reported).filter(|path| !self.files.contains_key(path)) {
            if has_changed_since(site, &path, self.at - CLOCK_TICK) {
                let kind = if created.contains(&path) {
                    FileChangeKind::Added
                } else {
                    FileChangeKind::Modified
                };
                let change = ChangedFile {
                    path: path.clone(),
                    kind,
                    content: FileContent::Unread,
                    ..ChangedFile::default()
                };
                changes.insert(path, Changed::new(change, Vec::new(), None));
            }
        }
        for (path, before) in &self.files {
            let after = version(&files, path);
            let sides = || before.iter().chain(&after);
            let kind = match (before, &after) {
                (None, Some(_)) => FileChangeKind::Added,
                (Some(_), None) => FileChangeKind::Deleted,
                (Some(before), Some(after)) if before.hash != after.hash => {
                    FileChangeKind::Modified
                }
                _ => continue,
            };
            let (content, text) =
                match (sides().any(|it| it.is_large), sides().all(|it| it.text.is_some())) {
                    (true, _) => (FileContent::Large, Vec::new()),
                    (_, false) => (FileContent::Binary, Vec::new()),
                    _ => {
                        let [old, new] = [before, &after].map(|it| it.as_ref()?.text.as_deref());
                        (FileContent::Text, FilePatch::text_between(path, old, new))
                    }
                };
            let change =
                ChangedFile { path: path.clone(), kind, content, ..ChangedFile::default() };
            changes.insert(path.clone(), Changed::new(change, text, None));
        }
        changes.into_values().collect()
    }
}
