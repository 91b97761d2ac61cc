//! Opens the files of an import, and never writes to one.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use workflow_base::{Home, text};

use crate::db::Store;
use crate::model::{Counted, Error, Invalid, NoPlan, NotFound, Result, limits};
use crate::project::{ProjectFiles, ProjectFolder, plain_path};

/// Holds a small file whole. A backlog has one for each task.
const FIRST_READ_BYTES: usize = 8 * 1024;

/// The files that one import may read, and how much it has read of them.
#[derive(Debug, Default)]
pub struct SourceFiles {
    root: Option<PathBuf>,
    bytes_read: Cell<u64>,
    /// Several readers look into the same folders.
    listed: RefCell<HashMap<PathBuf, Vec<PathBuf>>>,
}

fn failure(path: &Path, error: &io::Error) -> Error {
    let file = path.display().to_string();
    match error.kind() {
        io::ErrorKind::NotFound => NotFound::NoSuchFile { file }.into(),
        _ => Invalid::CannotRead { file, detail: error.to_string() }.into(),
    }
}

fn outside(path: &str) -> Error {
    Invalid::OutsideProject { path: path.to_owned() }.into()
}

impl SourceFiles {
    /// For the person, who may name any file.
    pub fn anywhere() -> Self {
        Self::default()
    }

    /// For an agent: those inside its project, and the one that it means by `written`.
    pub fn in_project(
        project: Option<&ProjectFolder>,
        written: &str,
        home: &Home,
    ) -> Result<(Self, PathBuf)> {
        let project = project.ok_or(Invalid::ImportWithoutProject)?;
        let expanded = home.expand(&plain_path(written), Some(project.root()))?;
        let (root, inside) = ProjectFiles::locate(project, &expanded.to_string_lossy())
            .ok_or_else(|| outside(written))?;
        Ok((Self { root: Some(root), ..Self::default() }, inside))
    }

    /// Where `path` leads, unless a link takes it out of bounds.
    pub fn resolve(&self, path: &Path) -> Result<PathBuf> {
        let real = dunce::canonicalize(path).map_err(|error| failure(path, &error))?;
        match &self.root {
            Some(root) if !real.starts_with(root) => Err(outside(&path.to_string_lossy())),
            _ => Ok(real),
        }
    }

    /// What a folder holds, by name, when first asked. Nothing, if it is none or is out of bounds.
    pub fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let mut listed = self.listed.borrow_mut();
        listed.entry(folder.to_owned()).or_insert_with(|| self.read_folder(folder)).clone()
    }

    fn read_folder(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = self.resolve(folder).ok().and_then(|_| fs::read_dir(folder).ok());
        let mut paths: Vec<_> = entries.into_iter().flatten().flatten().map(|e| e.path()).collect();
        // Within one folder this is the order of paths, at a fraction of its cost.
        paths.sort_unstable_by(|one, other| one.as_os_str().cmp(other.as_os_str()));
        paths
    }

    /// A regular file's text, in whatever encoding, with `\n` for every line break.
    pub fn text(&self, path: &Path) -> Result<String> {
        let real = self.resolve(path)?;
        let metadata = real.metadata().map_err(|error| failure(path, &error))?;
        if !metadata.is_file() {
            return Err(Invalid::SpecialFile { file: path.display().to_string() }.into());
        }
        // Closing a handle on a store would drop this process's locks on it.
        if real.file_name().is_some_and(|name| name.to_string_lossy().starts_with(Store::FILE_NAME))
        {
            return Err(NoPlan::Store.at(path));
        }
        limits::check(Counted::ImportBytes, (self.bytes_read.get() + metadata.len()) as usize)?;
        self.text_from(File::open(real).map_err(|error| failure(path, &error))?, path)
    }

    /// The same for a stream, which errors call `name`.
    pub fn text_from(&self, stream: impl Read, name: &Path) -> Result<String> {
        let mut bytes = Vec::with_capacity(FIRST_READ_BYTES);
        let read = stream.take(limits::IMPORT_BYTES + 1).read_to_end(&mut bytes);
        read.map_err(|error| failure(name, &error))?;
        self.bytes_read.update(|read| read + bytes.len() as u64);
        limits::check(Counted::ImportBytes, self.bytes_read.get() as usize)?;
        let decoded = text::decode(&bytes).ok_or_else(|| match &bytes[..] {
            [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => NoPlan::Workbook.at(name),
            [b'S', b'Q', b'L', b'i', b't', b'e', ..] => NoPlan::Database.at(name),
            _ => NoPlan::NotText.at(name),
        })?;
        Ok(text::with_unix_newlines(&decoded).into_owned())
    }
}
