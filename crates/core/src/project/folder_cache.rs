//! What each folder held when this process last read it. Asking whether a folder has changed
//! costs a fraction of reading it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::files::settled_time;

/// Past this many folders the cache starts over, which sheds those that are gone.
const MOST_FOLDERS: usize = 100_000;

/// FAT keeps times no finer than this, and may leave a folder's as it is when a file is added.
const COARSE_NANOSECONDS: u64 = 10_000_000;

/// The sorted names in one folder. Links are left out.
#[derive(Default)]
pub(super) struct Entries {
    pub files: Vec<Box<str>>,
    pub folders: Vec<Box<str>>,
    modified_ns: u64,
    /// A `.gitignore` as it was last read, and its rules.
    ignore_file: Mutex<Option<(Vec<u8>, Arc<Gitignore>)>>,
}

impl Entries {
    pub(super) fn of(folder: &Path) -> Arc<Self> {
        static KNOWN: Mutex<BTreeMap<OsString, Arc<Entries>>> = Mutex::new(BTreeMap::new());
        let known = || KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        let modified_ns = folder.metadata().map_or(0, |metadata| settled_time(&metadata));
        if modified_ns.is_multiple_of(COARSE_NANOSECONDS) {
            return Arc::new(Self::read(folder));
        }
        if let Some(same) =
            known().get(folder.as_os_str()).filter(|it| it.modified_ns == modified_ns)
        {
            return same.clone();
        }
        let entries = Arc::new(Self { modified_ns, ..Self::read(folder) });
        let mut known = known();
        if known.len() >= MOST_FOLDERS {
            known.clear();
        }
        known.insert(folder.into(), entries.clone());
        entries
    }

    fn read(folder: &Path) -> Self {
        let mut entries = Self::default();
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            match (entry.file_name().into_string(), entry.file_type()) {
                (Ok(name), Ok(kind)) if kind.is_file() => entries.files.push(name.into()),
                (Ok(name), Ok(kind)) if kind.is_dir() => entries.folders.push(name.into()),
                _ => {}
            }
        }
        entries.files.sort_unstable();
        entries.folders.sort_unstable();
        entries
    }

    pub(super) fn has_file(&self, name: &str) -> bool {
        self.files.binary_search_by(|other| (**other).cmp(name)).is_ok()
    }

    /// `content` is that of the folder's `.gitignore`. Compiling it costs far more than reading it.
    pub(super) fn ignore_rules(&self, content: Vec<u8>) -> Option<Arc<Gitignore>> {
        let mut known = self.ignore_file.lock().unwrap_or_else(PoisonError::into_inner);
        if known.as_ref().is_none_or(|(then, _)| *then != content) {
            let mut builder = GitignoreBuilder::new(".");
            for line in String::from_utf8_lossy(&content).trim_start_matches('\u{feff}').lines() {
                // Git too passes over a line that it cannot read.
                let _ = builder.add_line(None, line);
            }
            *known = Some((content, Arc::new(builder.build().ok()?)));
        }
        known.as_ref().map(|(_, rules)| rules.clone())
    }
}
