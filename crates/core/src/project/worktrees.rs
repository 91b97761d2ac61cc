//! Reads the files by which git ties the checkouts of one repository together.

use std::fs;
use std::path::{Path, PathBuf};

use super::folder::existing_folder;

/// The checkout that a linked worktree was made from. A bare repository stands for itself.
pub(super) fn main_checkout(worktree: &Path) -> Option<PathBuf> {
    let own = linked_folder(worktree)?;
    let common = fs::read_to_string(own.join("commondir")).ok()?;
    let common = existing_folder(&own.join(common.trim()))?;
    if common.ends_with(".git") {
        return common.parent().map(Path::to_owned);
    }
    Some(submodule_checkout(&common).unwrap_or(common))
}

/// The linked worktrees of a main checkout or a bare repository.
pub(super) fn worktrees_of(main: &Path) -> Vec<PathBuf> {
    let lists = git_folders(main).map(|folder| fs::read_dir(folder.join("worktrees")));
    let worktree = |entry: fs::DirEntry| {
        let link = fs::read_to_string(entry.path().join("gitdir")).ok()?;
        existing_folder(entry.path().join(link.trim()).parent()?)
    };
    lists.into_iter().flatten().flatten().flatten().filter_map(worktree).collect()
}

/// The file that holds the remotes of a main checkout or a bare repository, once it has a branch.
pub(super) fn configuration_of(main: &Path) -> Option<PathBuf> {
    let folder = git_folders(main).into_iter().find(|folder| folder.join("HEAD").is_file())?;
    let has_loose = fs::read_dir(folder.join("refs/heads")).is_ok_and(|mut it| it.next().is_some());
    let has_packed = || ["packed-refs", "reftable"].iter().any(|name| folder.join(name).exists());
    (has_loose || has_packed()).then(|| folder.join("config"))
}

fn git_folders(main: &Path) -> [PathBuf; 2] {
    [linked_folder(main).unwrap_or_else(|| main.join(".git")), main.to_owned()]
}

/// Where git keeps a submodule's repository, given its own checkout.
pub(super) fn submodule_folder(checkout: &Path) -> Option<PathBuf> {
    linked_folder(checkout).filter(|folder| submodule_checkout(folder).is_some())
}

/// The reverse. It is the setting `core.worktree`, which a sparse checkout moves to another file.
pub(super) fn submodule_checkout(git_folder: &Path) -> Option<PathBuf> {
    git_folder.join("HEAD").is_file().then_some(())?;
    let named_in = |line: &str| {
        let value = line.trim().strip_prefix("worktree")?.trim_start().strip_prefix('=')?;
        let checkout = existing_folder(&git_folder.join(unquoted(value.trim())))?;
        (linked_folder(&checkout)? == git_folder).then_some(checkout)
    };
    ["config", "config.worktree"]
        .into_iter()
        .find_map(|file| fs::read_to_string(git_folder.join(file)).ok()?.lines().find_map(named_in))
}

/// In a linked worktree and in a submodule, `.git` is a file that names the real folder.
fn linked_folder(checkout: &Path) -> Option<PathBuf> {
    let link = fs::read_to_string(checkout.join(".git")).ok()?;
    existing_folder(&checkout.join(link.strip_prefix("gitdir:")?.trim()))
}

fn unquoted(value: &str) -> String {
    let (mut plain, mut characters) = (String::new(), value.chars());
    while let Some(character) = characters.next() {
        match character {
            '"' => {}
            '\\' => plain.extend(characters.next()),
            other => plain.push(other),
        }
    }
    plain
}
