//! Changes to a client's files: all are worked out first, and only then made.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};

use crate::config::ConfigFile;
use crate::receipt::{self, OriginalFile, Receipt};
use crate::{InstallTarget, InstallWarning, Machine, Problem, ServerEntry, files, hook, program};

/// What an install or an uninstall would do. Making it changed nothing.
pub struct InstallPlan {
    target: InstallTarget,
    edits: Vec<ConfigEdit>,
    /// Files whose receipts go without an edit, such as those that the client has left.
    pub(crate) dropped_receipts: Vec<PathBuf>,
    preview: Installation,
}

#[derive(Debug, Clone, Serialize)]
pub struct Installation {
    pub sidecar: PathBuf,
    pub files: Vec<ConfigChange>,
    #[serde(serialize_with = "as_sentences")]
    pub warnings: Vec<InstallWarning>,
}

fn as_sentences<S: Serializer>(
    warnings: &[InstallWarning],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(warnings.iter().map(ToString::to_string))
}

#[derive(Debug, Clone, Serialize)]
pub struct ConfigChange {
    pub file: PathBuf,
    /// False if the file already says this.
    pub changed: bool,
    /// What is written, or removed.
    pub entry: ServerEntry,
    pub backup: Option<PathBuf>,
    pub is_hook: bool,
    pub is_removal: bool,
    /// Our part of the file as the client writes it, with the values of any environment hidden.
    pub before: Option<String>,
    pub after: Option<String>,
}

pub(crate) struct ConfigEdit {
    pub config: ConfigFile,
    /// `None` removes the file.
    pub bytes: Option<Vec<u8>>,
    pub entry: ServerEntry,
    pub is_hook: bool,
    pub is_removal: bool,
}

impl ConfigEdit {
    fn part_of<'a>(&self, config: &'a ConfigFile) -> Option<&'a serde_json::Value> {
        match self.is_hook {
            true => hook::find(config),
            false => Some(config.written_entry()).filter(|entry| !entry.is_null()),
        }
    }

    /// Whether what it replaces is an install's or dead, and so nothing to bring back. Since an
    /// install, only the Go server or a remote one is anything else.
    fn is_repair(&self, target: &InstallTarget, was_installed: bool, machine: &Machine) -> bool {
        self.part_of(&self.config).map(ServerEntry::read).is_some_and(|old| {
            old.is_from_an_install()
                || target.is_dead(&old, was_installed, machine)
                || (was_installed && !old.is_predecessor() && !old.is_remote)
        })
    }
}

impl InstallPlan {
    pub(crate) fn new(target: &InstallTarget, machine: &Machine) -> Self {
        let (files, warnings) = Default::default();
        let preview = Installation { sidecar: machine.installed_sidecar(), files, warnings };
        Self { target: target.clone(), edits: Vec::new(), dropped_receipts: Vec::new(), preview }
    }

    pub(crate) fn warn(&mut self, warning: InstallWarning) {
        if !self.preview.warnings.contains(&warning) {
            self.preview.warnings.push(warning);
        }
    }

    /// The new text is read as the client would read it, before anything is written.
    pub(crate) fn add(&mut self, edit: ConfigEdit) -> Result<(), Problem> {
        let ConfigFile { file, format, bytes, .. } = &edit.config;
        let (changed, after) =
            (*bytes != edit.bytes, ConfigFile::of(file, *format, edit.bytes.clone())?);
        if changed {
            files::check_writable(file).map_err(Problem::with(file))?;
        }
        let show = |config| {
            let part = edit.part_of(config)?;
            Some(if edit.is_hook { hook::show(part) } else { format.show(part) })
        };
        self.preview.files.push(ConfigChange {
            file: file.clone(),
            changed,
            entry: edit.entry.clone(),
            backup: None,
            is_hook: edit.is_hook,
            is_removal: edit.is_removal,
            before: show(&edit.config),
            after: show(&after),
        });
        self.dropped_receipts.retain(|other| other != file);
        self.edits.push(edit);
        Ok(())
    }

    pub fn preview(&self) -> &Installation {
        &self.preview
    }

    /// Makes the changes, and for an install copies `sidecar` into place first. Running it again
    /// changes nothing.
    pub fn apply(mut self, machine: &Machine, sidecar: &Path) -> Result<Installation, Problem> {
        let client = self.target.client;
        if self.preview.files.iter().any(|change| change.changed) && client.must_quit_first(machine)
        {
            return Err(Problem::ClientRunning { client: client.name.to_owned() });
        }
        if self.edits.iter().any(|edit| !edit.is_removal)
            && let Some(version) = program::place(machine, sidecar)?
        {
            // It concerns every client, and so comes before what concerns this one.
            let warning = InstallWarning::NewerCopy { version: version.to_string() };
            self.preview.warnings.insert(0, warning);
        }
        for (edit, change) in self.edits.iter().zip(&mut self.preview.files) {
            let (file, earlier) = (&edit.config.file, Receipt::of(&edit.config.file, machine));
            let folders = files::missing_folders(file);
            if change.changed {
                if !edit.is_hook {
                    self.target.forget_start(machine);
                }
                change.backup = write(edit, earlier.as_ref(), &self.target, machine)?;
            }
            let noted = match edit.is_removal {
                true => {
                    if let (None, Some(OriginalFile::Absent { folders })) =
                        (&edit.bytes, earlier.map(|r| r.original))
                    {
                        // Only an empty one goes.
                        folders.iter().for_each(|folder| drop(fs::remove_dir(folder)));
                    }
                    Receipt::forget(file, machine)
                }
                false if !change.changed && earlier.is_some() => Ok(()),
                false => {
                    receipt_for(edit, change, earlier, folders, &self.target, machine).save(machine)
                }
            };
            noted.map_err(Problem::with(&receipt::place_of(file, machine)))?;
        }
        for file in &self.dropped_receipts {
            Receipt::forget(file, machine)
                .map_err(Problem::with(&receipt::place_of(file, machine)))?;
        }
        Ok(self.preview)
    }
}

/// Returns the backup.
fn write(
    edit: &ConfigEdit,
    earlier: Option<&Receipt>,
    target: &InstallTarget,
    machine: &Machine,
) -> Result<Option<PathBuf>, Problem> {
    let ConfigFile { file, format, bytes: old, .. } = &edit.config;
    let failed = Problem::with(file);
    let require =
        |expected: &Option<Vec<u8>>| match ConfigFile::read(file, *format)?.bytes == *expected {
            true => Ok(()),
            false => Err(Problem::Overwritten { file: file.display().to_string() }),
        };
    // A client saves its file as it quits, which may have been since the plan was made.
    require(old)?;
    // In a project, a copy would be committed along with its keys.
    let beside = match target.project {
        Some(_) => receipt::make_place_for(file, machine).map_err(&failed)?,
        None => file.clone(),
    };
    let is_all_ours =
        edit.is_removal && earlier.is_some_and(|receipt| receipt.is_untouched(old.as_deref()));
    let kept = old.as_ref().filter(|_| !is_all_ours);
    let backup = kept.map(|old| files::back_up(old, &beside)).transpose().map_err(&failed)?;
    match &edit.bytes {
        Some(bytes) => files::replace(file, bytes),
        None => files::remove(file),
    }
    .map_err(&failed)?;
    require(&edit.bytes).map(|()| backup)
}

fn receipt_for(
    edit: &ConfigEdit,
    change: &ConfigChange,
    earlier: Option<Receipt>,
    folders: Vec<PathBuf>,
    target: &InstallTarget,
    machine: &Machine,
) -> Receipt {
    let (file, written) = (&edit.config.file, edit.bytes.as_deref().map(receipt::hash));
    match (earlier, &change.backup) {
        (Some(earlier), _) if edit.is_repair(target, true, machine) => {
            let is_unbroken = earlier.is_untouched(edit.config.bytes.as_deref());
            Receipt { written: written.filter(|_| is_unbroken), ..earlier }
        }
        (None, _) if edit.is_repair(target, false, machine) => {
            Receipt::new(target, file, OriginalFile::Unknown)
        }
        (_, Some(backup)) => {
            Receipt { written, ..Receipt::new(target, file, OriginalFile::Backup(backup.clone())) }
        }
        (_, None) => {
            Receipt { written, ..Receipt::new(target, file, OriginalFile::Absent { folders }) }
        }
    }
}
