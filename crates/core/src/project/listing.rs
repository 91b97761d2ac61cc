//! The files in a project's folder, less those that are not its own work. No link is followed.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, VecDeque};
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use ignore::Match;
use ignore::gitignore::Gitignore;

use super::files::ProjectFiles;
use super::folder_cache::Entries;

/// Passed over even where no `.gitignore` says so, as hidden folders are.
const FOREIGN: [&str; 3] = ["node_modules", "__pycache__", "site-packages"];

/// The `.gitignore` files above a folder, outermost first, each with the length of its folder's path.
type IgnoreRules = Rc<[(usize, Arc<Gitignore>)]>;

/// As much of one checkout as a call has looked at.
#[derive(Default)]
pub(super) struct Tree {
    /// The folders at which a walk has started.
    starts: RefCell<HashMap<String, Rc<Listing>>>,
    /// The folder of every file, in the order of the hash of the file's name.
    by_name: OnceCell<Vec<(u64, Rc<Listing>)>>,
    hasher: RandomState,
}

struct Listing {
    /// From the project's root. It is empty or ends with `/`.
    path: String,
    rules: IgnoreRules,
    entries: Arc<Entries>,
    /// One for each of `entries.folders`, opened when it is first needed.
    subfolders: Vec<OnceCell<Rc<Listing>>>,
}

impl Listing {
    /// The innermost file that says anything decides.
    fn ignores(&self, path: &str, is_folder: bool) -> bool {
        let verdict = |(start, rules): &(usize, Arc<Gitignore>)| match rules
            .matched(&path[*start..], is_folder)
        {
            Match::None => None,
            verdict => Some(verdict.is_ignore()),
        };
        self.rules.iter().rev().find_map(verdict).unwrap_or(false)
    }
}

impl ProjectFiles {
    /// The paths of the files below `folder`, which is empty for the root. Shallow ones come first.
    pub(crate) fn list(&self, folder: &str) -> impl Iterator<Item = String> + use<'_> {
        self.list_where(folder, |_| true)
    }

    /// The same for the few that are wanted, at little cost for the others.
    pub(crate) fn list_where<F: FnMut(&str) -> bool>(
        &self,
        folder: &str,
        mut is_wanted: F,
    ) -> impl Iterator<Item = String> + use<'_, F> {
        let mut path = String::new();
        self.walk(folder).flat_map(move |folder| {
            let wanted = folder.entries.files.iter().filter_map(|name| {
                path.clone_from(&folder.path);
                path += name;
                (is_wanted(&path) && !folder.ignores(&path, false)).then(|| path.clone())
            });
            wanted.collect::<Vec<_>>()
        })
    }

    /// The paths of the files that have this name.
    pub(super) fn named(&self, name: &str) -> Vec<String> {
        let Some((_, tree)) = self.tree() else { return Vec::new() };
        let all = tree.by_name.get_or_init(|| {
            let mut all = Vec::new();
            for folder in self.walk("") {
                let names = folder.entries.files.iter();
                all.extend(names.map(|name| (tree.hasher.hash_one(name), folder.clone())));
            }
            all.sort_unstable_by_key(|(hash, _)| *hash);
            all
        });
        let hash = tree.hasher.hash_one(name);
        let alike =
            all[all.partition_point(|it| it.0 < hash)..].iter().take_while(|it| it.0 == hash);
        let path_in = |(_, folder): &(u64, Rc<Listing>)| {
            let path = format!("{}{name}", folder.path);
            (folder.entries.has_file(name) && !folder.ignores(&path, false)).then_some(path)
        };
        alike.filter_map(path_in).collect()
    }

    fn walk(&self, folder: &str) -> impl Iterator<Item = Rc<Listing>> + use<'_> {
        let mut start = self.has_folder(folder).then(|| self.listing_of(folder)).flatten();
        let mut unread = VecDeque::<(Rc<Listing>, usize)>::new();
        std::iter::from_fn(move || {
            let folder = match start.take() {
                Some(start) => start,
                None => unread.pop_front().and_then(|(above, at)| self.subfolder(&above, at))?,
            };
            for (at, name) in folder.entries.folders.iter().enumerate() {
                let is_own = !name.starts_with('.')
                    && !FOREIGN.contains(&&**name)
                    && !folder.ignores(&format!("{}{name}", folder.path), true);
                unread.extend(is_own.then(|| (folder.clone(), at)));
            }
            Some(folder)
        })
    }

    /// A folder that is named is listed, even if it is ignored or reached through a link.
    fn listing_of(&self, folder: &str) -> Option<Rc<Listing>> {
        let (root, tree) = self.tree()?;
        let start = |path: String, rules: IgnoreRules| {
            let mut starts = tree.starts.borrow_mut();
            starts.entry(path.clone()).or_insert_with(|| self.open(root, path, rules)).clone()
        };
        let mut listing = start(String::new(), IgnoreRules::default());
        for name in folder.split('/').filter(|name| !name.is_empty()) {
            listing = match listing.entries.folders.binary_search_by(|it| (**it).cmp(name)) {
                Ok(at) => self.subfolder(&listing, at)?,
                Err(_) => start(format!("{}{name}/", listing.path), listing.rules.clone()),
            };
        }
        Some(listing)
    }

    fn subfolder(&self, above: &Listing, at: usize) -> Option<Rc<Listing>> {
        let root = self.root()?;
        let open = || {
            let path = format!("{}{}/", above.path, above.entries.folders[at]);
            self.open(root, path, above.rules.clone())
        };
        Some(above.subfolders[at].get_or_init(open).clone())
    }

    fn open(&self, root: &Path, path: String, mut rules: IgnoreRules) -> Rc<Listing> {
        let entries = Entries::of(&root.join(&path));
        // Read here and not by the library, which would open a link or a pipe of that name.
        if entries.has_file(".gitignore")
            && let Some(content) = self.content(&format!("{path}.gitignore"))
            && let Some(own) = entries.ignore_rules(content)
        {
            rules = rules.iter().cloned().chain([(path.len(), own)]).collect();
        }
        let subfolders = vec![OnceCell::new(); entries.folders.len()];
        Rc::new(Listing { path, rules, entries, subfolders })
    }
}
