//! Whether a client has itself started the server since the install. Its files cannot tell that:
//! it may have stopped reading them.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use serde::Serialize;
use serde_json::Value;
use workflow_base::Timestamp;

use crate::config::ConfigFile;
use crate::files::{date_of, is_same};
use crate::receipt::{self, Receipt};
use crate::{Client, InstallTarget, Machine, ServerEntry};

/// Enough to open a client.
const USUAL_WAIT: Duration = Duration::from_secs(120);

/// What helps to find out why a client has not started the server.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct NotStarted {
    /// It has had time to.
    pub is_long: bool,
    /// Those that hold the entry.
    pub files: Vec<String>,
    /// A path, a command or a menu.
    pub log: String,
    /// A whole file, to copy into the one that the client does read. It has no environment.
    pub entry: String,
}

impl Client {
    /// For a server that this client has started as `program`. Where nothing of ours is in the home
    /// folder yet, it leaves no trace.
    pub fn note_start(
        &self,
        program: &Path,
        project: Option<&Path>,
        machine: &Machine,
    ) -> io::Result<()> {
        if !machine.home.default_data_folder().is_dir() {
            return Ok(());
        }
        let is_installed_copy = is_same(program, &machine.installed_sidecar());
        let has_file = |target: &InstallTarget| {
            let mut files = target.files(machine).into_iter().chain(target.migrated_file(machine));
            files.any(|file| file.exists())
        };
        machine.create_own_folder(&receipt::folder(machine))?;
        let mut targets =
            self.targets_in(project).filter(|it| it.project.is_none() || has_file(it));
        targets.try_for_each(|it| fs::write(it.start_note(is_installed_copy, machine), self.id))
    }
}

impl InstallTarget {
    /// Its date is that of the latest start. An extension's server has a note apart from the
    /// installed copy's, since it shows nothing about our entry.
    pub(crate) fn start_note(&self, is_installed_copy: bool, machine: &Machine) -> PathBuf {
        let key = format!("{} {:?} {is_installed_copy}", self.client.id, self.project);
        receipt::folder(machine).join(format!("{}.started", &receipt::hash(key.as_bytes())[..16]))
    }

    pub(crate) fn last_start(&self, entry: &ServerEntry, machine: &Machine) -> Option<Timestamp> {
        let date = date_of(&self.start_note(entry.is_installed_copy(machine), machine))?;
        Some(Timestamp(jiff::Timestamp::try_from(date).ok()?.as_millisecond()))
    }

    /// For when the entry changes.
    pub(crate) fn forget_start(&self, machine: &Machine) {
        let _ = fs::remove_file(self.start_note(true, machine));
    }

    pub(crate) fn silence(
        &self,
        entry: &ServerEntry,
        configs: &[ConfigFile],
        receipts: &[Receipt],
        machine: &Machine,
    ) -> NotStarted {
        let installed =
            receipts.iter().filter_map(|it| date_of(&receipt::place_of(&it.file, machine)));
        let waited = installed.max().map(|date| date.elapsed().unwrap_or_default());
        let (command, args) = (entry.command.clone(), entry.args.clone());
        let mut plain =
            ServerEntry { command, args, cwd: entry.cwd.clone(), ..ServerEntry::default() };
        entry.store().inspect(|folder| plain.set_option("--data-dir", folder));
        let format = configs.first().map_or(self.client.format, |config| config.format);
        NotStarted {
            is_long: waited.is_none_or(|waited| waited > USUAL_WAIT),
            files: configs.iter().map(|config| config.file.display().to_string()).collect(),
            log: (self.client.log)(machine),
            entry: format.with_entry("", &Value::Null, &plain).unwrap_or_default(),
        }
    }
}
