//! Tells a client's own files from those that an install made in its absence.

use std::fs;
use std::path::{Path, PathBuf};

use crate::receipt::{OriginalFile, Receipt};
use crate::{Machine, files};

/// Whether a configuration file, or its folder, shows that the client has been here.
pub(crate) fn shows_client(file: &Path, machine: &Machine) -> bool {
    let is_theirs = |path: &Path| path.exists() && !was_made_by_install(path, machine);
    // Antigravity keeps its folders in Gemini CLI's.
    let is_shared = |folder: &Path| folder == machine.home.folder() || folder.ends_with(".gemini");
    let folder = file.parent().filter(|folder| folder.is_dir() && !is_shared(folder));
    let Some(folder) = folder else { return is_theirs(file) };
    let inside = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let inside: Vec<PathBuf> = inside.filter(|path| !files::is_backup(path)).collect();
    !inside.iter().any(|path| was_made_for(folder, path, machine))
        || inside.iter().any(|path| is_theirs(path))
}

fn was_made_by_install(file: &Path, machine: &Machine) -> bool {
    Receipt::of(file, machine).is_some_and(|receipt| {
        matches!(receipt.original, OriginalFile::Absent { .. })
            && receipt.is_untouched(fs::read(file).ok().as_deref())
    })
}

fn was_made_for(folder: &Path, file: &Path, machine: &Machine) -> bool {
    Receipt::of(file, machine).is_some_and(|receipt| match receipt.original {
        OriginalFile::Absent { folders } => folders.iter().any(|made| made == folder),
        OriginalFile::Backup(_) | OriginalFile::Unknown => false,
    })
}
