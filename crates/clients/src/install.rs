//! Registers the sidecar with a client: plan every change, then make them.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::config::Config;
use crate::{Entry, Machine, Problem, claude_desktop, files};

/// One row of the table of clients.
#[derive(Debug, Clone, Copy)]
pub struct Client {
    pub id: &'static str,
    pub name: &'static str,
    config_files: fn(&Machine) -> Vec<PathBuf>,
    /// Whether the client is running and so would write its file back from memory.
    would_overwrite: fn(&Machine) -> bool,
}

/// What an install would do. Making it changed nothing.
pub struct Plan {
    client: Client,
    edits: Vec<(Config, String)>,
    outline: Installation,
}

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Installation {
    pub sidecar: PathBuf,
    pub files: Vec<Change>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Change {
    pub file: PathBuf,
    /// False if the file already says this.
    pub changed: bool,
    pub entry: Entry,
    pub backup: Option<PathBuf>,
}

impl Client {
    pub const CLAUDE_DESKTOP: Self = Self {
        id: "claude-desktop",
        name: "Claude Desktop",
        config_files: claude_desktop::config_files,
        would_overwrite: claude_desktop::is_running,
    };
    pub const ALL: &[Self] = &[Self::CLAUDE_DESKTOP];

    pub fn config_files(&self, machine: &Machine) -> Vec<PathBuf> {
        (self.config_files)(machine)
    }

    pub fn must_quit_first(&self, machine: &Machine) -> bool {
        (self.would_overwrite)(machine)
    }

    /// The entry that starts the installed sidecar, if every file that the client may read
    /// has one. An entry of the Go server does not count.
    pub fn registered(&self, machine: &Machine) -> Result<Option<Entry>, Problem> {
        let is_ours = |entry: &Entry| Path::new(&entry.command) == machine.installed_sidecar();
        let entries =
            self.read(machine)?.into_iter().map(|config| config.our_entry().filter(is_ours));
        Ok(entries.collect::<Option<Vec<_>>>().and_then(|entries| entries.into_iter().next()))
    }

    fn read(&self, machine: &Machine) -> Result<Vec<Config>, Problem> {
        self.config_files(machine).iter().map(|file| Config::read(file)).collect()
    }

    /// `settings` are folder options for the sidecar, which replace those of an old entry.
    pub fn plan(&self, machine: &Machine, settings: &[(&str, &Path)]) -> Result<Plan, Problem> {
        let configs = self.read(machine)?;
        let mut outline = Installation {
            sidecar: machine.installed_sidecar(),
            files: Vec::new(),
            warnings: Vec::new(),
        };
        // With two files, the one that lacks an entry must reach the same store as the other.
        let inherited = configs.iter().find_map(Config::our_entry).or_else(|| {
            let (name, entry) = configs.iter().find_map(Config::predecessor)?;
            outline.warnings.push(format!(
                "The data folder and environment come from the entry '{name}', which was kept. \
                 Remove it, or {} will list each tool twice.",
                self.name
            ));
            Some(entry)
        });

        let mut edits = Vec::new();
        for config in configs {
            let old = config.our_entry().or_else(|| inherited.clone()).unwrap_or_default();
            let (mut entry, dropped) = old.taken_over_by(&outline.sidecar);
            settings.iter().for_each(|(option, folder)| entry.set_option(option, folder));
            if !dropped.is_empty() {
                outline.warnings.push(format!(
                    "Left out arguments that the new server does not take: {}",
                    dropped.join(" ")
                ));
            }
            if let Some(folder) = entry.data_dir()
                && machine.home.expand(&folder, None).is_err()
            {
                outline.warnings.push(format!(
                    "The data folder {folder} holds a variable that {} does not fill in, so the \
                     server may not start. Run: workflow-manager install {} --data-dir FOLDER",
                    self.name, self.id
                ));
            }
            let text = config.with_entry(&entry)?;
            let changed = config.bytes.as_deref() != Some(text.as_bytes());
            if changed {
                files::check_writable(&config.file).map_err(Problem::with(&config.file))?;
            }
            outline.files.push(Change { file: config.file.clone(), changed, entry, backup: None });
            edits.push((config, text));
        }
        outline.warnings.dedup();
        Ok(Plan { client: *self, edits, outline })
    }
}

impl Plan {
    pub fn outline(&self) -> &Installation {
        &self.outline
    }

    /// Copies `sidecar` into place and writes the entries. Running it again changes nothing.
    pub fn carry_out(self, machine: &Machine, sidecar: &Path) -> Result<Installation, Problem> {
        let Self { client, edits, mut outline } = self;
        if outline.files.iter().any(|change| change.changed) && client.must_quit_first(machine) {
            return Err(Problem::ClientRunning { client: client.name.to_owned() });
        }
        let program = fs::read(sidecar).map_err(Problem::with(sidecar))?;
        machine
            .home
            .create_default_data_folder()
            .and_then(|()| files::copy_program(sidecar, &program, &outline.sidecar))
            .map_err(Problem::with(&outline.sidecar))?;

        for ((config, text), change) in
            edits.iter().zip(&mut outline.files).filter(|(_, c)| c.changed)
        {
            let (file, failed) = (&config.file, Problem::with(&config.file));
            let overwritten = || Problem::Overwritten { file: file.display().to_string() };
            // A client saves its file as it quits, which may have been since the plan was made.
            if Config::read(file)?.bytes != config.bytes {
                return Err(overwritten());
            }
            change.backup = config
                .bytes
                .as_ref()
                .map(|old| files::back_up(file, old))
                .transpose()
                .map_err(&failed)?;
            files::replace(file, text.as_bytes()).map_err(&failed)?;
            if Config::read(file)?.our_entry().as_ref() != Some(&change.entry) {
                return Err(overwritten());
            }
        }
        Ok(outline)
    }
}
