//! The files of a checkout at one moment, ignored ones aside.

use std::collections::HashSet;
use std::fs::{File, Metadata};
use std::path::{Component, Path};
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::checkout::fields;
use crate::delta::{REGULAR, SUBMODULE};
use crate::{Change, Checkout, Delta, Entry, Error, LARGEST_FILE, Result};

/// Each is read at every snapshot. More than this is a folder that should be ignored.
const MOST_FILES: usize = 10_000;
const MOST_BYTES: u64 = 256 * 1024 * 1024;

const LFS_POINTER: &str = "version https://git-lfs.github.com/spec/v1\n";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    /// `None` before the first commit.
    pub head: Option<String>,
    pub branch: Option<String>,
    /// From `head` to the work tree.
    pub dirty: Delta,
    /// The newest entry of the reflog.
    pub(crate) last_move: String,
}

/// A file that differs from the index, and so has yet to be read.
struct Unread {
    path: String,
    indexed: Option<Entry>,
}

impl Snapshot {
    /// A commit's files.
    pub fn at(commit: Option<&str>) -> Self {
        Self { head: commit.map(str::to_owned), ..Self::default() }
    }
}

impl Checkout {
    pub fn snapshot(&self) -> Result<Snapshot> {
        let (last_move, files) = std::thread::scope(|scope| {
            let last_move = scope.spawn(|| self.moves(1).pop().unwrap_or_default());
            let files = self.files_now();
            (last_move.join().unwrap_or_default(), files)
        });
        Ok(Snapshot { last_move, ..files? })
    }

    fn files_now(&self) -> Result<Snapshot> {
        let (mut snapshot, unread) = self.status()?;
        if snapshot.dirty.len() > MOST_FILES {
            return Err(Error::TooManyFiles);
        }
        for (path, after) in self.read(unread)? {
            snapshot.dirty.entry(path).or_default().after = after;
        }
        for path in self.submodules() {
            let inner =
                Self::new(&self.root.join(&path), &self.objects, &self.skipped).files_now()?;
            let commit = Entry::new(SUBMODULE, inner.head.as_deref().unwrap_or_default());
            let change = snapshot
                .dirty
                .entry(path)
                .or_insert(Change { before: commit.clone(), after: None });
            // With a digest of what is uncommitted in it.
            let digest = format!("+{:x}", Sha256::digest(format!("{:?}", inner.dirty)));
            change.after = commit.map(|it| Entry {
                id: if inner.dirty.is_empty() { it.id } else { it.id + &digest },
                ..it
            });
        }
        snapshot.dirty.retain(|_, change| change.before != change.after);
        Ok(snapshot)
    }

    fn status(&self) -> Result<(Snapshot, Vec<Unread>)> {
        let printed = self.ask_of_files(&[
            "status",
            "--porcelain=v2",
            "-z",
            "--branch",
            "--no-ahead-behind",
            "--no-renames",
            "--untracked-files=all",
            // Or git would look into each with that one's filters on.
            "--ignore-submodules=dirty",
        ])?;
        let (mut snapshot, mut unread) = (Snapshot::default(), Vec::new());
        for line in fields(&printed) {
            let count = match line.as_bytes()[0] {
                b'1' => 9,
                b'u' => 11,
                b'?' => 2,
                _ => 3,
            };
            let known = |value: &str| (!value.starts_with('(')).then(|| value.to_owned());
            let (path, before, indexed, differs) = match Vec::from_iter(line.splitn(count, ' '))[..]
            {
                ["#", "branch.oid", head] => {
                    snapshot.head = known(head);
                    continue;
                }
                ["#", "branch.head", branch] => {
                    snapshot.branch = known(branch);
                    continue;
                }
                ["1", state, _, head_mode, mode, _, head_id, id, path] => (
                    path,
                    Entry::new(head_mode, head_id),
                    Entry::new(mode, id),
                    !state.ends_with('.'),
                ),
                ["u", _, _, _, mode, _, _, _, id, _, path] => {
                    (path, Entry::new(mode, id), Entry::new(mode, id), true)
                }
                // A folder is another repository, such as a worktree inside this one.
                ["?", path] if !path.ends_with('/') => (path, None, None, true),
                _ => continue,
            };
            if self.root.join(path).starts_with(&self.skipped) {
                continue;
            }
            snapshot
                .dirty
                .entry(path.to_owned())
                .or_insert(Change { before, after: indexed.clone() });
            if differs {
                unread.push(Unread { path: path.to_owned(), indexed });
            }
        }
        Ok((snapshot, unread))
    }

    /// What each file holds now.
    fn read(&self, unread: Vec<Unread>) -> Result<Vec<(String, Option<Entry>)>> {
        let in_lfs = self.in_lfs(&unread)?;
        let (mut found, mut ordinary, mut pointers, mut bytes) =
            (Vec::new(), Vec::new(), Vec::new(), 0);
        for file in unread {
            let mode = file.indexed.as_ref().map_or(REGULAR, |it| &it.mode).to_owned();
            let entry = match self.root.join(&file.path).symlink_metadata() {
                Ok(facts) if facts.is_dir() && mode == SUBMODULE => file.indexed,
                Ok(facts) if facts.is_file() && in_lfs.contains(&file.path) => {
                    pointers.push(((file.path.clone(), mode), self.lfs_pointer(&file.path)?));
                    continue;
                }
                Ok(facts) if facts.len() > LARGEST_FILE && facts.is_file() => {
                    Some(Entry { mode, id: stamp(&facts) })
                }
                Ok(facts) if facts.is_file() || facts.is_symlink() => {
                    bytes += facts.len();
                    ordinary.push(file);
                    continue;
                }
                // Its name is not UTF-8, so it is known only to differ.
                Err(_) if file.path.contains(char::REPLACEMENT_CHARACTER) => {
                    Some(Entry { mode, id: "unread".to_owned() })
                }
                _ => None,
            };
            found.push((file.path, entry));
        }
        if bytes > MOST_BYTES {
            return Err(Error::TooManyFiles);
        }
        let (files, pointers): (Vec<_>, Vec<_>) = pointers.into_iter().unzip();
        let stored = files.into_iter().zip(self.store(&pointers)?);
        found.extend(stored.map(|((path, mode), id)| (path, Some(Entry { mode, id }))));
        found.extend(self.add(&ordinary)?);
        Ok(found)
    }

    /// As `git add` would, to an index that holds only these. Their old entries decide modes and
    /// line ends.
    fn add(&self, files: &[Unread]) -> Result<Vec<(String, Option<Entry>)>> {
        if files.is_empty() {
            return Ok(Vec::new());
        }
        let folder = tempfile::tempdir()?;
        let index = folder.path().join("index");
        let git = |arguments: &[&str], input: String| {
            self.with_objects(Some(&index), arguments, input.as_bytes())
        };
        let old: String = files
            .iter()
            .filter_map(|it| Some(index_line(it.indexed.as_ref()?, &it.path)))
            .collect();
        if !old.is_empty() {
            git(&["update-index", "-z", "--index-info"], old)?;
        }
        let paths = files.iter().flat_map(|file| [&file.path, "\0"]).collect();
        git(&["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], paths)?;
        let entry = |line: String| {
            let (facts, path) = line.split_once('\t')?;
            let mut facts = facts.split(' ');
            Some((path.to_owned(), Entry::new(facts.next()?, facts.next()?)))
        };
        // One that has gone meanwhile is not listed.
        let gone = files.iter().map(|file| (file.path.clone(), None));
        let listed = git(&["ls-files", "--stage", "-z"], String::new())?;
        Ok(gone.chain(fields(&listed).filter_map(entry)).collect())
    }

    /// A large file that has only been committed has a new id, and its old size and time.
    pub(crate) fn is_change(&self, path: &str, Change { before, after }: &Change) -> bool {
        let is_as_stamped = |before: &Entry| {
            !before.is_blob()
                && self.root.join(path).metadata().is_ok_and(|now| stamp(&now) == before.id)
        };
        before != after && !(after.is_some() && before.as_ref().is_some_and(is_as_stamped))
    }

    /// Those of `paths` that no snapshot sees.
    pub fn ignored(&self, paths: &[String]) -> Vec<String> {
        let input: String = paths.iter().flat_map(|path| [path, "\0"]).collect();
        // It fails where none is.
        let printed = self.ask(&["check-ignore", "-z", "--stdin"], input.as_bytes());
        fields(&printed.unwrap_or_default()).collect()
    }

    /// Those that are checked out.
    fn submodules(&self) -> Vec<String> {
        if !self.root.join(".gitmodules").is_file() {
            return Vec::new();
        }
        let arguments =
            ["config", "-z", "--file", ".gitmodules", "--get-regexp", r"^submodule\..*\.path$"];
        let is_within = |path: &String| {
            let folder = self.root.join(path);
            Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
                && !path.is_empty()
                && !folder.is_symlink()
                && folder.join(".git").exists()
        };
        let printed = self.ask(&arguments, &[]).unwrap_or_default();
        fields(&printed)
            .filter_map(|it| Some(it.split_once('\n')?.1.to_owned()))
            .filter(is_within)
            .collect()
    }

    fn in_lfs(&self, files: &[Unread]) -> Result<HashSet<String>> {
        if files.is_empty() || !self.filters().iter().any(|name| name == "lfs") {
            return Ok(HashSet::new());
        }
        let paths: String = files.iter().flat_map(|file| [&file.path, "\0"]).collect();
        let printed = self.ask(&["check-attr", "-z", "--stdin", "filter"], paths.as_bytes())?;
        let answers = Vec::from_iter(fields(&printed));
        let in_lfs = answers.chunks_exact(3).filter(|answer| answer[2] == "lfs");
        Ok(in_lfs.map(|answer| answer[0].clone()).collect())
    }

    /// What LFS would commit, worked out here since LFS would also copy the file into the repository.
    fn lfs_pointer(&self, path: &str) -> Result<Vec<u8>> {
        let (file, mut hash) = (self.root.join(path), Sha256::new());
        let size = std::io::copy(&mut File::open(&file)?, &mut hash)?;
        // An empty file, or one that was never downloaded, stands for itself.
        let own = (size < 1024).then(|| std::fs::read(&file)).transpose()?;
        let own = own.filter(|own| own.is_empty() || own.starts_with(LFS_POINTER.as_bytes()));
        let pointer = format!("{LFS_POINTER}oid sha256:{:x}\nsize {size}\n", hash.finalize());
        Ok(own.unwrap_or(pointer.into_bytes()))
    }
}

pub(crate) fn index_line(entry: &Entry, path: &str) -> String {
    format!("{} {}\t{path}\0", entry.mode, entry.id)
}

fn stamp(file: &Metadata) -> String {
    let modified = file.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    format!("{}@{}", file.len(), modified.unwrap_or_default().as_nanos())
}
