//! The files in a project's folder, less those that are not its own work. No link is followed.

use std::collections::{HashMap, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::files::ProjectFiles;

/// Passed over even where no `.gitignore` says so, as hidden folders are.
const FOREIGN: [&str; 3] = ["node_modules", "__pycache__", "site-packages"];

impl ProjectFiles {
    /// The paths of the files below `folder`, which is empty for the root. Shallow ones come first.
    pub(crate) fn list(&self, folder: &str) -> impl Iterator<Item = String> + use<'_> {
        self.walk(folder).flat_map(|folder| {
            (0..folder.files.len()).map(move |at| format!("{}{}", folder.path, folder.files[at]))
        })
    }

    /// The paths of the files that have this name.
    pub(super) fn named(&self, name: &str) -> Vec<String> {
        let all = self.every_folder.get_or_init(|| self.walk("").collect());
        let with_it =
            all.iter().filter(|it| it.files.binary_search_by(|f| (**f).cmp(name)).is_ok());
        with_it.map(|folder| format!("{}{name}", folder.path)).collect()
    }

    fn walk(&self, folder: &str) -> impl Iterator<Item = Arc<Listing>> + use<'_> {
        let mut unread = VecDeque::new();
        if self.has_folder(folder) {
            let start = if folder.is_empty() { String::new() } else { format!("{folder}/") };
            let above = std::iter::once(0).chain(start.match_indices('/').map(|(at, _)| at + 1));
            let above = above.filter(|end| *end < start.len());
            let rules: IgnoreRules = above.filter_map(|end| self.rules_in(&start[..end])).collect();
            unread.push_back((start, rules));
        }
        std::iter::from_fn(move || {
            let (path, rules) = unread.pop_front()?;
            let root = self.root()?;
            let open = || self.open(root.join(&path), &path, rules);
            let folder = self.listings.get_or_read(root, &path, open);
            unread.extend(folder.folders.iter().map(|path| (path.clone(), folder.rules.clone())));
            Some(folder)
        })
    }

    fn open(&self, on_disk: PathBuf, path: &str, mut rules: IgnoreRules) -> Listing {
        let named = |entry: fs::DirEntry| {
            Some((entry.file_name().into_string().ok()?, entry.file_type().ok()?))
        };
        let entries = fs::read_dir(on_disk).into_iter().flatten().flatten();
        let mut entries: Vec<_> = entries.filter_map(named).collect();
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        if entries.iter().any(|(name, _)| name == ".gitignore") {
            rules.extend(self.rules_in(path));
        }
        let (mut files, mut folders) = (Vec::new(), Vec::new());
        for (name, kind) in entries {
            let whole = format!("{path}{name}");
            if is_ignored(&rules, &whole, kind.is_dir()) {
                continue;
            }
            if kind.is_file() {
                files.push(name);
            } else if kind.is_dir() && !name.starts_with('.') && !FOREIGN.contains(&name.as_str()) {
                folders.push(whole + "/");
            }
        }
        Listing { path: path.to_owned(), rules, files, folders }
    }

    /// Read here and not by the library, which would open a link or a pipe of that name.
    fn rules_in(&self, folder: &str) -> Option<Arc<(String, Gitignore)>> {
        let content = self.content(&format!("{folder}.gitignore"))?;
        let mut builder = GitignoreBuilder::new(".");
        for line in String::from_utf8_lossy(&content).trim_start_matches('\u{feff}').lines() {
            // Git too passes over a line that it cannot read.
            let _ = builder.add_line(None, line);
        }
        Some(Arc::new((folder.to_owned(), builder.build().ok()?)))
    }
}

/// The innermost file that says anything decides.
fn is_ignored(rules: &IgnoreRules, path: &str, is_folder: bool) -> bool {
    let verdict =
        |rule: &Arc<(String, Gitignore)>| match rule.1.matched(&path[rule.0.len()..], is_folder) {
            Match::None => None,
            verdict => Some(verdict.is_ignore()),
        };
    rules.iter().rev().find_map(verdict).unwrap_or(false)
}

/// The `.gitignore` files above a folder, outermost first, each with the folder that it lies in.
pub(crate) type IgnoreRules = Vec<Arc<(String, Gitignore)>>;

pub(crate) struct Listing {
    /// From the project's root. It is empty or ends with `/`, as `folders` do.
    pub path: String,
    pub rules: IgnoreRules,
    /// Sorted names.
    pub files: Vec<String>,
    pub folders: Vec<String>,
}

/// By a project's root and the path within it.
type ByPath = HashMap<(PathBuf, String), Arc<Listing>>;

#[derive(Clone, Default)]
pub(crate) struct Listings(Arc<Mutex<ByPath>>);

impl Listings {
    fn get_or_read(&self, root: &Path, path: &str, read: impl FnOnce() -> Listing) -> Arc<Listing> {
        let key = (root.to_owned(), path.to_owned());
        self.by_path().entry(key).or_insert_with(|| Arc::new(read())).clone()
    }

    pub(crate) fn clear(&self) {
        *self.by_path() = ByPath::new();
    }

    fn by_path(&self) -> MutexGuard<'_, ByPath> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
