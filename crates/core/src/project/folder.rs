//! Decides whether a folder can be a project, and which folders are the same project.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use workflow_base::{Home, platform};

use super::worktrees::{main_checkout, submodule_folder, worktrees_of};
use crate::model::{Invalid, Result};

/// A folder that exists and may be a project's root.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ProjectFolder {
    root: PathBuf,
    /// The same place in the repository's main checkout, which all worktrees share.
    identity: PathBuf,
    /// Earlier releases knew a submodule's worktrees by its git folder. A store may so have a
    /// project under either name or both, and each checkout looks first for the one that it had.
    known_as: Vec<PathBuf>,
    repository: Option<PathBuf>,
    /// The top of the work tree that `root` lies in.
    checkout: Option<PathBuf>,
}

impl ProjectFolder {
    /// The folder that someone named, as a path or a `file:` URI.
    pub fn named(written: &str, home: &Home) -> Result<Self> {
        let path = home.expand(&plain_path(written), None)?;
        let written = written.to_owned();
        if !path.is_absolute() {
            return Err(Invalid::RelativeProject { written }.into());
        }
        let Some(root) = existing_folder(&path) else {
            return Err(Invalid::NotAFolder { written }.into());
        };
        if is_too_wide(&root, home) {
            return Err(Invalid::FolderTooWide { written }.into());
        }
        Ok(Self::at(root, home))
    }

    /// The project that an agent means by a folder. Agents pass their working directory, so
    /// any but their `own` project's stands for its repository, as it would at start-up.
    pub fn meant_by_agent(written: &str, own: Option<&Self>, home: &Home) -> Result<Self> {
        let named = Self::named(written, home)?;
        Ok(match checkout_containing(&named.root, home) {
            Some(checkout) if own != Some(&named) => Self::at(checkout.to_owned(), home),
            _ => named,
        })
    }

    /// The project around a folder that a client happens to start us in: its repository, or
    /// else the folder itself. `None` where that says nothing about the user's work.
    pub fn around(written: &str, home: &Home) -> Option<Self> {
        let start = Self::named(written, home).ok()?.root;
        match checkout_containing(&start, home) {
            Some(checkout) => Some(Self::at(checkout.to_owned(), home)),
            None => (!is_install_folder(&start)).then(|| Self::at(start, home)),
        }
    }

    /// The repository that holds a file or a folder, if one does.
    pub(crate) fn repository_of(path: &Path, home: &Home) -> Option<Self> {
        checkout_containing(path, home).map(|checkout| Self::at(checkout.to_owned(), home))
    }

    fn at(root: PathBuf, home: &Home) -> Self {
        let found = checkout_containing(&root, home);
        let checkout = found.unwrap_or(&root);
        let inside = root.strip_prefix(checkout).unwrap_or(Path::new(""));
        let same_place = |folder: &Path| folder.iter().chain(inside).collect::<PathBuf>();
        let main = main_checkout(checkout).unwrap_or_else(|| checkout.to_owned());
        let identity = same_place(&main);
        let mut known_as = vec![identity.clone()];
        known_as.extend(submodule_folder(&main).as_deref().map(same_place));
        if main != checkout {
            known_as.reverse();
        }
        let repository = found.map(|_| main);
        let checkout = found.map(Path::to_owned);
        Self { root, identity, known_as, repository, checkout }
    }

    /// `None` once it is gone.
    pub(crate) fn if_there(folder: &Path, home: &Home) -> Option<Self> {
        existing_folder(folder).map(|root| Self::at(root, home))
    }

    /// The top of each of its repository's work trees, the main one first.
    pub(crate) fn worktrees(&self) -> Vec<PathBuf> {
        self.repository
            .iter()
            .flat_map(|main| [vec![main.clone()], worktrees_of(main)].concat())
            .collect()
    }

    /// The same project in the work tree that holds `path`, if that is one of its repository's.
    pub(crate) fn in_worktree_at(&self, path: &Path, home: &Home) -> Option<Self> {
        let path = path.ancestors().find_map(existing_folder)?;
        let holders = self.worktrees().into_iter().filter(|top| path.starts_with(top));
        // A worktree can lie inside the main checkout, so the deepest wins.
        let top = holders.max_by_key(|top| top.as_os_str().len())?;
        Self::if_there(&top.join(self.root.strip_prefix(self.checkout()?).ok()?), home)
    }

    pub fn checkout(&self) -> Option<&Path> {
        self.checkout.as_deref()
    }

    /// It may have become a repository since.
    pub fn as_it_is_now(&self, home: &Home) -> Self {
        Self::at(self.root.clone(), home)
    }

    /// It has been renamed or deleted since. A removed worktree still has its main checkout.
    pub fn is_gone(&self) -> bool {
        !self.identity.is_dir() && !self.root.is_dir()
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The same place in the checkout that all of a repository's worktrees share.
    pub fn main_checkout(&self) -> &Path {
        &self.identity
    }

    /// The root of its main checkout, if it is in a git repository.
    pub fn repository(&self) -> Option<&Path> {
        self.repository.as_deref()
    }

    pub(crate) fn identity(&self) -> String {
        self.identity.to_string_lossy().into_owned()
    }

    /// The identity, and any other that its project may be stored under.
    pub(crate) fn known_as(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.known_as.iter().map(|folder| folder.to_string_lossy())
    }

    /// A bare repository is often kept as `.bare`, beside its worktrees in the project's folder.
    pub(crate) fn name(&self) -> String {
        let holder = self.identity.parent().filter(|_| self.identity.ends_with(".bare"));
        holder
            .unwrap_or(&self.identity)
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    }
}

/// Undoes the spellings that editors use: `file:///c%3A/x` and `/c:/x` are `C:/x`.
pub(crate) fn plain_path(written: &str) -> String {
    let written = written.trim();
    let uri_path = written.strip_prefix("file://").map(|rest| rest.trim_start_matches("localhost"));
    let escapes_drive = written.to_ascii_lowercase().find("%3a").is_some_and(|at| at <= 2);
    let path = match uri_path {
        Some(share) if !share.starts_with('/') && !starts_with_drive(share) => {
            format!("//{}", percent_decode_str(share).decode_utf8_lossy())
        }
        Some(path) => percent_decode_str(path).decode_utf8_lossy().into_owned(),
        None if escapes_drive => percent_decode_str(written).decode_utf8_lossy().into_owned(),
        None => written.to_owned(),
    };
    let path = platform::from_git_bash(&path).unwrap_or(path);
    match path.strip_prefix('/').unwrap_or(&path) {
        rest if starts_with_drive(rest) => rest[..1].to_uppercase() + &rest[1..],
        _ => path,
    }
}

pub(super) fn starts_with_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic())
}

pub(super) fn existing_folder(path: &Path) -> Option<PathBuf> {
    dunce::canonicalize(path).ok().filter(|folder| folder.is_dir())
}

fn is_too_wide(folder: &Path, home: &Home) -> bool {
    let home = existing_folder(home.folder()).unwrap_or_else(|| home.folder().to_owned());
    folder.parent().is_none() || home.starts_with(folder)
}

/// The search stops below the home folder, which some people keep in git.
fn checkout_containing<'a>(folder: &'a Path, home: &Home) -> Option<&'a Path> {
    folder
        .ancestors()
        .take_while(|ancestor| !is_too_wide(ancestor, home))
        .find(|ancestor| ancestor.join(".git").exists())
}

/// Clients start servers in their own program folder, or in the system's.
fn is_install_folder(folder: &Path) -> bool {
    let path = folder.to_string_lossy().replace('\\', "/").to_lowercase() + "/";
    let markers = [".app/contents/", "/windowsapps/", "/windows/system32/", "/anthropicclaude/"];
    let electron_files = ["resources/app.asar", "resources/app/product.json"];
    markers.iter().any(|marker| path.contains(marker))
        || electron_files.iter().any(|file| folder.join(file).exists())
}

#[cfg(test)]
mod tests {
    use super::plain_path;

    #[test]
    fn editors_spellings_of_a_folder_become_one_path() {
        for written in ["/m:/X y", "file:///m%3A/X%20y", "/m%3a/X y", "m:/X y", "file://m:/X y"] {
            assert_eq!(plain_path(written), "M:/X y", "{written}");
        }
        assert_eq!(plain_path("file://localhost/srv/%E9%A1%B9%E7%9B%AE"), "/srv/项目");
        assert_eq!(plain_path("file://server/share/app"), "//server/share/app");
        assert_eq!(plain_path("/srv/100%25"), "/srv/100%25");
    }
}
