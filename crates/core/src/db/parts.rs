//! The files that make up a store.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use workflow_base::platform;
use workflow_base::private::{self, create_data_folder, create_last_folder};

use crate::model::{Result, cannot_write};
use crate::project::host_of;

/// The write-ahead log, which alone holds the latest commits.
pub(crate) const LOG: &str = "-wal";

/// The log's index, through which processes take turns.
const LOG_INDEX: &str = "-shm";

/// Marks a store that something tampered with. It opens again only after a check of every page.
pub(crate) const DOUBT: &str = ".doubted";

/// The endings of a database's own file, and of all that SQLite may keep beside it.
pub(crate) const SQLITE_PARTS: [&str; 4] = ["", LOG, LOG_INDEX, "-journal"];

const OWN_FILES: &str = "/.gitignore\n/workflow.db*\n/damaged-*.db*\n";

pub(crate) fn part(file: &Path, ending: &str) -> PathBuf {
    let mut part = file.as_os_str().to_owned();
    part.push(ending);
    part.into()
}

pub(super) fn has_content(file: &Path) -> bool {
    fs::metadata(file).is_ok_and(|file| file.len() > 0)
}

/// The log and its index. SQLite keeps them beside the file that a link leads to.
pub(super) fn log_files(file: &Path) -> [PathBuf; 2] {
    let target = file.is_symlink().then(|| dunce::canonicalize(file).ok()).flatten();
    [LOG, LOG_INDEX].map(|ending| part(target.as_deref().unwrap_or(file), ending))
}

/// Whether the database is open somewhere, or was not closed.
pub(super) fn is_in_use(file: &Path) -> bool {
    let [log, index] = log_files(file);
    index.exists() || has_content(&log)
}

pub(crate) fn remove_database(file: &Path) {
    for ending in SQLITE_PARTS {
        let _ = fs::remove_file(part(file, ending));
    }
}

pub(crate) fn create_if_missing(folder: &Path, file: &Path) -> Result<()> {
    // Closing any handle on the file drops this process's POSIX locks on it, so no other
    // thread may connect until the handle that creates it is closed.
    static CREATING: Mutex<()> = Mutex::new(());
    let _creating = CREATING.lock();
    if file.exists() {
        return Ok(());
    }
    create_data_folder(folder).map_err(cannot_write(folder))?;
    if host_of(folder).is_some() {
        // The Go server left this folder in the repository. Its own files stay as they were.
        let ignore = fs::File::create_new(folder.join(".gitignore"));
        let _ = ignore.and_then(|mut ignore| ignore.write_all(OWN_FILES.as_bytes()));
    }
    match create_private_file(file) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => {
            Err(cannot_write(file)(error))
        }
        _ => Ok(()),
    }
}

/// SQLite gives its -wal and -shm files the permissions of this one.
pub(crate) fn create_private_file(file: &Path) -> io::Result<fs::File> {
    private::file_options().create_new(true).open(file)
}

/// Opens a file that is only there to be seen or locked.
pub(crate) fn touch(file: &Path) -> io::Result<fs::File> {
    private::file_options().open(file)
}

/// Waits for the lock `name` in `folder`, which lasts as long as the handle.
pub(super) fn lock(folder: &Path, name: &str) -> Result<fs::File> {
    let attempt = || {
        create_last_folder(folder)?;
        let file = touch(&folder.join(name))?;
        file.lock().map(|()| file)
    };
    attempt().map_err(cannot_write(folder))
}

/// A rename that outlasts a power cut.
pub(super) fn rename(from: &Path, to: &Path) -> Result<()> {
    fs::rename(from, to).map_err(cannot_write(to))?;
    platform::sync_folder_of(to);
    Ok(())
}
