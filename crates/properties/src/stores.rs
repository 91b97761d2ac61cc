//! A real store for each input, copied from one that is made once.

use std::fs;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde_json::{Value, json};
use tempfile::TempDir;
use workflow_core::{Caller, Store, Timestamp, transfer};

const NOW: Timestamp = Timestamp(1_893_499_200_000);

pub(crate) static EMPTY: LazyLock<Original> = LazyLock::new(|| Original::of(|_| {}));

/// An agent with no project, so that no input leads to a file.
pub(crate) fn agent() -> Caller {
    Caller::agent("tests", None)
}

/// The files of a data folder.
pub(crate) struct Original(Vec<(PathBuf, Vec<u8>)>);

pub(crate) struct Scratch {
    store: Store,
    folder: TempDir,
}

impl Original {
    pub(crate) fn of(fill: impl FnOnce(&mut Store)) -> Self {
        let mut scratch = Self(Vec::new()).open();
        fill(&mut scratch);
        let Scratch { store, folder } = scratch;
        drop(store);
        let (mut files, mut folders) = (Vec::new(), vec![folder.path().to_owned()]);
        while let Some(next) = folders.pop() {
            for path in fs::read_dir(next).unwrap().map(|entry| entry.unwrap().path()) {
                match fs::read(&path) {
                    Ok(bytes) => files.push((path.strip_prefix(&folder).unwrap().into(), bytes)),
                    Err(_) => folders.push(path),
                }
            }
        }
        Self(files)
    }

    pub(crate) fn open(&self) -> Scratch {
        let folder = tempfile::tempdir().unwrap();
        self.0.iter().for_each(|(name, bytes)| write(&folder.path().join(name), bytes));
        Scratch { store: Store::open(folder.path()).unwrap().with_clock(|| NOW), folder }
    }
}

pub(crate) fn write(file: &Path, bytes: &[u8]) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, bytes).unwrap();
}

pub(crate) fn exported(store: &Store, workflow: &str) -> Value {
    json!(transfer::export(store, &agent(), Some(workflow)).unwrap())
}

impl Deref for Scratch {
    type Target = Store;

    fn deref(&self) -> &Store {
        &self.store
    }
}

impl DerefMut for Scratch {
    fn deref_mut(&mut self) -> &mut Store {
        &mut self.store
    }
}
