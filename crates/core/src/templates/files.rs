//! The files of saved templates. Nothing outside their folder is ever named.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;
use workflow_base::text::decode;

use super::format::Template;
use super::names::{fold, stem_for, stem_of};
use crate::model::{At, Counted, Error, Invalid, Remark, Result, cannot_write, limits};
use crate::rules::name_taken;

/// A file as it was before it was deleted or replaced, to be put back byte for byte.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct TemplateFile {
    pub file_name: String,
    pub bytes: Vec<u8>,
}

/// A file that is in the folder.
pub(super) struct FolderEntry {
    pub name: String,
    pub path: PathBuf,
    pub file_name: String,
}

/// By name. A folder that is not there holds none.
pub(super) fn all_in(folder: &Path) -> Result<Vec<FolderEntry>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.map_err(cannot_read)?,
    };
    let saved = entries.flatten().filter_map(|entry| {
        let file_name = entry.file_name().into_string().ok()?;
        Some(FolderEntry { name: stem_of(&file_name)?.to_owned(), path: entry.path(), file_name })
    });
    let mut saved: Vec<FolderEntry> = saved.collect();
    saved.sort_by_cached_key(|saved| (saved.name.to_lowercase(), saved.file_name.clone()));
    Ok(saved)
}

/// The file of exactly that name, or else of that name in another spelling.
pub(super) fn named<'a>(saved: &'a [FolderEntry], written: &str) -> Option<&'a FolderEntry> {
    let spellings = [fold(written), fold(&stem_for(written).unwrap_or_default())];
    let exact = saved.iter().find(|saved| saved.name == written || saved.file_name == written);
    exact.or_else(|| saved.iter().find(|saved| spellings.contains(&fold(&saved.name))))
}

fn cannot_read(error: io::Error) -> Error {
    Invalid::UnreadableTemplate { detail: error.to_string() }.into()
}

impl FolderEntry {
    fn bytes(&self) -> Result<Vec<u8>> {
        let metadata = fs::metadata(&self.path).map_err(cannot_read)?;
        // Opening a pipe would wait for ever.
        if !metadata.is_file() {
            return Err(Invalid::IrregularTemplate.into());
        }
        limits::check(
            Counted::TemplateBytes,
            usize::try_from(metadata.len()).unwrap_or(usize::MAX),
        )?;
        fs::read(&self.path).map_err(cannot_read)
    }

    pub(super) fn copy(&self) -> Result<TemplateFile> {
        let advice = || Remark::RemoveByHand(self.path.display().to_string());
        let bytes = self.bytes().map_err(|error| error.followed_by(advice()))?;
        Ok(TemplateFile { file_name: self.file_name.clone(), bytes })
    }

    pub(super) fn template(&self) -> Result<Template> {
        let bytes = self.bytes()?;
        let Some(text) = decode(&bytes).filter(|text| !text.contains(char::REPLACEMENT_CHARACTER))
        else {
            return Err(Invalid::UnknownEncoding.into());
        };
        let mut template = Template::parse(&text)?;
        if template.title.trim().is_empty() {
            template.title = self.name.clone();
        }
        Ok(template)
    }
}

impl TemplateFile {
    /// Whole or not at all. Of two writers that may not replace, one is refused.
    pub(super) fn write(&self, folder: &Path, replace: bool) -> Result<()> {
        let Some(name) = stem_of(&self.file_name) else {
            return Err(Invalid::NotATemplateFile { name: self.file_name.clone() }).at("file_name");
        };
        limits::check(Counted::TemplateBytes, self.bytes.len())?;
        let path = folder.join(&self.file_name);
        let write = || {
            // A file in the folder's place must not pass for a name that is taken.
            fs::create_dir_all(folder).map_err(io::Error::other)?;
            let mut staged = NamedTempFile::new_in(folder)?;
            staged.write_all(&self.bytes)?;
            staged.as_file().sync_all()?;
            if replace { staged.persist(&path) } else { staged.persist_noclobber(&path) }?;
            Ok(())
        };
        write().map_err(|error: io::Error| match error.kind() {
            io::ErrorKind::AlreadyExists => name_taken(name).at("name"),
            _ => cannot_write(&path)(error),
        })
    }
}
