//! What stays on this machine of a hand-in: its patches, its checks' output and its worktree. It
//! outlasts a rebase and the worktree itself.

use std::io::{self, Write};
use std::ops::Range;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use uuid::Uuid;
use workflow_base::private;
use workflow_base::text::decode;
use workflow_checkout::{Content, Delta, FilePatch};

use super::records::{Records, read, write};
use crate::model::{ChangedFile, CheckRun, Evidence, FileChangeKind, FileContent};

/// Of one patch. The files that do not fit keep their counts.
const PATCH_BYTES: usize = 8 * 1024 * 1024;

const BLOB_DIGITS: usize = 6;

/// A file's change with its part of the patch.
pub(super) struct Changed {
    pub change: ChangedFile,
    pub text: Vec<u8>,
    old_blob: Option<String>,
}

impl Changed {
    pub(super) fn new(change: ChangedFile, text: Vec<u8>, old_blob: Option<String>) -> Self {
        let count =
            |sign| FilePatch::changed_lines(&text).filter(|line| line[0] == sign).count() as u32;
        Self {
            change: ChangedFile { added: count(b'+'), removed: count(b'-'), ..change },
            text,
            old_blob,
        }
    }
}

impl From<FilePatch> for Changed {
    fn from(FilePatch { path, from, change, content, text }: FilePatch) -> Self {
        let kind = match (&from, &change.before, &change.after) {
            (Some(_), ..) => FileChangeKind::Renamed,
            (_, None, _) => FileChangeKind::Added,
            (_, _, None) => FileChangeKind::Deleted,
            _ => FileChangeKind::Modified,
        };
        let content = match content {
            Content::Text => FileContent::Text,
            Content::Binary => FileContent::Binary,
            Content::Large => FileContent::Large,
            Content::Submodule => FileContent::Submodule,
        };
        let blob = change.after.iter().flat_map(|it| it.id.chars().take(BLOB_DIGITS)).collect();
        let facts = ChangedFile { path, kind, from, content, blob, ..ChangedFile::default() };
        Self::new(facts, text, change.before.map(|it| it.id))
    }
}

/// One file of a diff, as a person reads it.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct FileDiff {
    #[serde(flatten)]
    pub change: ChangedFile,
    /// Its part of the patch. `None` for what is not text, or was too long to keep.
    pub patch: Option<String>,
    /// Names the file as it was before, for as long as git has it.
    pub old_blob: Option<String>,
}

impl FileDiff {
    fn of(change: &ChangedFile, text: &[u8], old_blob: &Option<String>) -> Self {
        let patch = decode(text).filter(|it| change.content == FileContent::Text && !it.is_empty());
        Self { change: change.clone(), patch: patch.map(String::from), old_blob: old_blob.clone() }
    }

    /// The files that do not fit in one patch keep their counts.
    pub(super) fn all_of(files: &[Changed]) -> Vec<Self> {
        let mut bytes = 0;
        let diff = |Changed { change, text, old_blob }: &Changed| {
            let text = if bytes + text.len() <= PATCH_BYTES { &text[..] } else { &[] };
            bytes += text.len();
            Self::of(change, text, old_blob)
        };
        files.iter().map(diff).collect()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// From the task's first claim.
    Whole,
    /// From its previous hand-in.
    Since,
    Unattributed,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct KeptFile {
    change: ChangedFile,
    /// Within its part's patch.
    bytes: Range<usize>,
    old_blob: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Kept {
    #[serde(skip)]
    folder: PathBuf,
    /// The top of the checkout, or the project's folder outside git.
    pub worktree: PathBuf,
    pub checks: Vec<CheckRun>,
    /// What the patches of the whole and of the rework are made from.
    pub(super) delta: Delta,
    pub(super) rework: Delta,
    /// By [`Part`].
    parts: [Option<Vec<KeptFile>>; 3],
}

impl Kept {
    pub(super) fn of(records: &Records, evidence: Uuid) -> Option<Self> {
        let folder = records.hand_in(evidence);
        Some(Self { folder: folder.clone(), ..read(&folder.join("facts.json"))? })
    }

    /// Nothing is kept of a hand-in with no change and no check.
    pub(crate) fn for_review(records: &Records, evidence: &Evidence) -> Option<Self> {
        let is_empty = evidence.changes.is_empty()
            && evidence.unattributed.is_empty()
            && evidence.checks.is_empty();
        Self::of(records, evidence.id).or(is_empty.then(Self::default))
    }

    pub(super) fn has_rework(records: &Records, evidence: Uuid) -> bool {
        Self::new(records, evidence, PathBuf::new()).patch_file(Part::Since).exists()
    }

    pub(super) fn new(records: &Records, evidence: Uuid, worktree: PathBuf) -> Self {
        Self { folder: records.hand_in(evidence), worktree, ..Self::default() }
    }

    pub(super) fn patch_file(&self, part: Part) -> PathBuf {
        self.folder.join(["changes.patch", "since.patch", "unattributed.patch"][part as usize])
    }

    pub(super) fn add(&mut self, part: Part, files: &[Changed]) -> io::Result<()> {
        let (mut patch, mut listed) = (Vec::new(), Vec::new());
        for Changed { change, text, old_blob } in files {
            let start = patch.len();
            patch.extend(text.iter().filter(|_| start + text.len() <= PATCH_BYTES));
            listed.push(KeptFile {
                change: change.clone(),
                bytes: start..patch.len(),
                old_blob: old_blob.clone(),
            });
        }
        self.parts[part as usize] = Some(listed);
        if patch.is_empty() {
            return Ok(());
        }
        private::create_folder(&self.folder)?;
        private::file_options().truncate(true).open(self.patch_file(part))?.write_all(&patch)
    }

    pub(super) fn save(&self) -> io::Result<()> {
        if self.checks.is_empty()
            && self.parts.iter().flatten().all(Vec::is_empty)
            && !self.has(Part::Since)
        {
            return Ok(());
        }
        write(&self.folder.join("facts.json"), self)
    }

    /// For a hand-in that was refused after all.
    pub(super) fn discard(&self) {
        let _ = std::fs::remove_dir_all(&self.folder);
    }

    pub(crate) fn has(&self, part: Part) -> bool {
        self.parts[part as usize].is_some()
    }

    pub(crate) fn patch(&self, part: Part) -> Vec<u8> {
        std::fs::read(self.patch_file(part)).unwrap_or_default()
    }

    fn listed(&self, part: Part) -> &[KeptFile] {
        self.parts[part as usize].as_deref().unwrap_or_default()
    }

    /// Each file, with its piece of `patch`. That is empty where the patch leaves it out.
    pub(crate) fn files<'a>(
        &'a self,
        part: Part,
        patch: &'a [u8],
    ) -> impl Iterator<Item = (&'a ChangedFile, &'a [u8])> {
        self.listed(part)
            .iter()
            .map(|file| (&file.change, patch.get(file.bytes.clone()).unwrap_or_default()))
    }

    pub(crate) fn diffs(&self, part: Part) -> Vec<FileDiff> {
        let patch = self.patch(part);
        let diff = |((change, text), file): ((&ChangedFile, &[u8]), &KeptFile)| {
            FileDiff::of(change, text, &file.old_blob)
        };
        self.files(part, &patch).zip(self.listed(part)).map(diff).collect()
    }
}
