//! A delta as a patch that `git apply` takes.

use similar::TextDiff;

use crate::checkout::fields;
use crate::delta::SUBMODULE;
use crate::lines::LONGEST_DIFF;
use crate::snapshot::index_line;
use crate::{Change, Checkout, Delta, Entry, LARGEST_FILE, Result};

/// Of all the files of one diff. Further ones count as large.
const MOST_BYTES: u64 = 64 * 1024 * 1024;

const HEADER: &[u8] = b"diff --git ";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Text,
    Binary,
    Large,
    Submodule,
}

#[derive(Debug, Clone)]
pub struct FilePatch {
    pub path: String,
    /// The path before a rename.
    pub from: Option<String>,
    pub change: Change,
    pub content: Content,
    /// Empty for a large file and a submodule.
    pub text: Vec<u8>,
}

impl FilePatch {
    /// For a file outside git. `None` is no file.
    pub fn text_between(path: &str, before: Option<&str>, after: Option<&str>) -> Vec<u8> {
        let side = |prefix, text: Option<&str>| {
            text.map_or("/dev/null".into(), |_| format!("{prefix}/{path}"))
        };
        let mode = match (before, after) {
            (None, _) => "new file mode 100644\n",
            (_, None) => "deleted file mode 100644\n",
            _ => "",
        };
        let mut config = TextDiff::configure();
        let [old, new] =
            [before, after].map(|it| Vec::from_iter(it.unwrap_or_default().split_inclusive('\n')));
        let diff = config.timeout(LONGEST_DIFF).newline_terminated(true).diff_slices(&old, &new);
        let hunks = diff.unified_diff().header(&side("a", before), &side("b", after)).to_string();
        format!("diff --git a/{path} b/{path}\n{mode}{hunks}").into_bytes()
    }

    /// The lines of a patch that were added or removed, each with its sign.
    pub fn changed_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
        let mut is_in_hunk = false;
        text.split(|byte| *byte == b'\n').filter(move |line| {
            is_in_hunk = line.starts_with(b"@@") || (is_in_hunk && !line.starts_with(HEADER));
            is_in_hunk && matches!(line.first(), Some(b'+' | b'-'))
        })
    }
}

impl Checkout {
    /// In order of path, with renames found.
    pub fn patch(&self, delta: &Delta) -> Result<Vec<FilePatch>> {
        let blobs = delta.values().flat_map(sides).filter(|entry| entry.is_blob());
        let sizes = self.sizes(blobs.map(|entry| entry.id.as_str()))?;
        let (mut files, mut entries, mut bytes) = (Vec::new(), String::new(), 0);
        for (path, change) in delta {
            let size = |entry: &Entry| sizes.get(&entry.id).filter(|size| **size <= LARGEST_FILE);
            let content = match sides(change).map(size).sum::<Option<u64>>() {
                _ if sides(change).any(|entry| entry.mode == SUBMODULE) => Content::Submodule,
                // Where git has lost the content, it is for the diff to fail.
                None if sides(change).all(|it| it.is_blob() && !sizes.contains_key(&it.id)) => {
                    return Err(workflow_git::Error::Failed(format!("{path} is gone")).into());
                }
                Some(size) if bytes + size <= MOST_BYTES => {
                    bytes += size;
                    for (side, entry) in [("a", &change.before), ("b", &change.after)] {
                        entries.extend(
                            entry.iter().map(|it| index_line(it, &format!("{side}/{path}"))),
                        );
                    }
                    continue;
                }
                _ => Content::Large,
            };
            let (path, change) = (path.clone(), change.clone());
            files.push(FilePatch { path, from: None, change, content, text: Vec::new() });
        }
        if let Some(id) = sizes.keys().next().filter(|_| !entries.is_empty()) {
            // The same on both sides, so that neither is missing for want of files.
            entries.extend(["a", "b"].map(|side| format!("{SUBMODULE} {id}\t{side}/\u{1}\0")));
            files.extend(split(&self.diff(&entries)?, delta));
        }
        files.sort_by(|one, other| one.path.cmp(&other.path));
        Ok(files)
    }

    /// Both sides go into one tree, as its folders `a` and `b`.
    fn diff(&self, entries: &str) -> Result<Vec<u8>> {
        let folder = tempfile::tempdir()?;
        let index = folder.path().join("index");
        let git = |arguments: &[&str], input: &str| {
            self.with_objects(Some(&index), arguments, input.as_bytes())
        };
        git(&["update-index", "-z", "--index-info"], entries)?;
        let tree = git(&["write-tree"], "")?;
        let [a, b] =
            ["a", "b"].map(|side| format!("{}:{side}", String::from_utf8_lossy(&tree).trim()));
        let format = ["-r", "-z", "-M", "--raw", "--patch", "-U3", "--binary", "--full-index"];
        git(
            &[&["diff-tree", "--no-ext-diff", "--no-textconv"], &format[..], &[&a, &b]].concat(),
            "",
        )
    }
}

fn sides(change: &Change) -> impl Iterator<Item = &Entry> {
    change.before.iter().chain(&change.after)
}

/// Git prints the list of files, an empty field, and then their patches in the same order.
fn split(printed: &[u8], delta: &Delta) -> Vec<FilePatch> {
    let end = printed.windows(2).position(|pair| pair == [0, 0]).unwrap_or(printed.len());
    let mut texts: Vec<(&[u8], Vec<u8>)> = Vec::new();
    for line in printed.get(end + 2..).unwrap_or_default().split_inclusive(|byte| *byte == b'\n') {
        match texts.last_mut() {
            // A file that became a link has two patches, under the same header.
            Some((header, text)) if !line.starts_with(HEADER) || *header == line => {
                text.extend(line)
            }
            _ => texts.push((line, line.to_vec())),
        }
    }
    let (mut listed, mut files) = (fields(&printed[..end]), Vec::new());
    for (_, text) in texts {
        let is_rename = listed.next().is_some_and(|facts| facts.contains(" R"));
        let from = is_rename.then(|| listed.next()).flatten();
        let path = listed.next().unwrap_or_default();
        let before = delta.get(from.as_ref().unwrap_or(&path)).and_then(|it| it.before.clone());
        let change = Change { before, after: delta.get(&path).and_then(|it| it.after.clone()) };
        let is_binary = text.split(|byte| *byte == b'\n').any(|line| line == b"GIT binary patch");
        let content = if is_binary { Content::Binary } else { Content::Text };
        files.push(FilePatch { path, from, change, content, text });
    }
    files
}
