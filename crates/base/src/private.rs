//! Files and folders that only their owner can read, for all that is kept beside a store. The data
//! folder itself may be the user's own, and open to others.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

use crate::platform;

/// With any folders above it that are missing. One that is there stays as it is.
pub fn create_folder(folder: &Path) -> io::Result<()> {
    platform::private_folder_builder().recursive(true).create(folder)
}

/// A data folder often sits inside a repository, so one that we create ignores itself.
pub fn create_data_folder(folder: &Path) -> io::Result<()> {
    if folder.is_dir() {
        return Ok(());
    }
    folder.parent().map_or(Ok(()), create_folder)?;
    create_last_folder(folder)
}

/// Fails if the folder above is gone, so that late work does not make a moved data folder anew.
pub fn create_last_folder(folder: &Path) -> io::Result<()> {
    if let Err(error) = platform::private_folder_builder().create(folder) {
        return if folder.is_dir() { Ok(()) } else { Err(error) };
    }
    platform::sync_folder_of(folder);
    fs::write(folder.join(".gitignore"), "*\n")
}

/// They open for writing, and create the file if it is missing.
pub fn file_options() -> OpenOptions {
    let mut options = platform::private_file_options();
    options.write(true).create(true);
    options
}

/// By rename, so that another process never reads half of it.
pub fn replace(file: &Path, text: &str) -> io::Result<()> {
    replace_with(file, |partial| partial.write_all(text.as_bytes()))
}

/// Whole after a power cut, too.
pub fn replace_durably(file: &Path, text: &str) -> io::Result<()> {
    replace_with(file, |partial| {
        partial.write_all(text.as_bytes()).and_then(|()| partial.sync_data())
    })
}

fn replace_with(file: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let partial = file.with_extension(format!("{}.partial", std::process::id()));
    write(&mut file_options().truncate(true).open(&partial)?)?;
    fs::rename(partial, file)
}
