//! Writes a file that the person asked for: an export, a picture or a backup.

use std::path::{Path, PathBuf};
use std::{fs, io};

use workflow_base::Home;

use crate::db::is_own_file;
use crate::model::{Error, Invalid, Result, Storage};

/// `file` appears whole or not at all, readable by its owner alone. Returns its absolute path.
/// The files of the user's stores are refused, and those of the one in `data_folder`.
pub fn write_file(home: &Home, data_folder: &Path, file: &Path, text: &str) -> Result<PathBuf> {
    fill_file(home, data_folder, file, |empty| fs::write(empty, text).map_err(failed(file)))
}

/// The same, where `fill` writes an empty file that then takes the place of `file`.
pub fn fill_file(
    home: &Home,
    data_folder: &Path,
    file: &Path,
    fill: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let shown = || file.display().to_string();
    // A link stays, and what it leads to is replaced.
    let target = dunce::canonicalize(file).or_else(|_| std::path::absolute(file));
    let target = target.map_err(failed(file))?;
    let mut stores = home.stores().into_iter().chain([data_folder.into()]);
    if stores.any(|folder| is_own_file(&folder, &target)) {
        return Err(Invalid::WouldOverwriteStore { file: shown() }.into());
    }
    if file == Path::new("-") || fs::metadata(&target).is_ok_and(|found| !found.is_file()) {
        return Err(Invalid::NotARegularFile { file: shown() }.into());
    }

    let partial = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(&target));
    let partial = partial.map_err(failed(file))?;
    fill(partial.path())?;
    partial.as_file().sync_all().map_err(failed(file))?;
    partial.persist(&target).map_err(|error| failed(file)(error.error))?;
    Ok(target)
}

/// The error's own text may name the temporary file.
fn failed(file: &Path) -> impl Fn(io::Error) -> Error {
    move |error| {
        let file = file.display().to_string();
        match error.kind() {
            io::ErrorKind::NotFound => Storage::NoFolderToSaveIn { file }.into(),
            kind => Storage::CannotSave { file, detail: kind.to_string() }.into(),
        }
    }
}
