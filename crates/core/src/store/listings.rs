//! The folders of projects that one transaction has read, so that it reads none twice.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ignore::gitignore::Gitignore;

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
    pub(crate) fn get_or_read(
        &self,
        root: &Path,
        path: &str,
        read: impl FnOnce() -> Listing,
    ) -> Arc<Listing> {
        let key = (root.to_owned(), path.to_owned());
        self.by_path().entry(key).or_insert_with(|| Arc::new(read())).clone()
    }

    pub(super) fn clear(&self) {
        *self.by_path() = ByPath::new();
    }

    fn by_path(&self) -> MutexGuard<'_, ByPath> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
