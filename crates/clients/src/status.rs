//! The status of each client, as far as its files tell.

use std::path::{Path, PathBuf};

use workflow_base::Timestamp;
use workflow_base::home::STORE_FILE;

use crate::blocking::{self, BlockingSetting};
use crate::config::ConfigFile;
use crate::receipt::{OriginalFile, Receipt};
use crate::{
    Client, InstallTarget, Machine, NotStarted, Problem, ServerCommand, ServerEntry, hook,
};

#[derive(Debug, Clone)]
pub struct ClientStatus {
    pub target: InstallTarget,
    pub is_found: bool,
    /// Those under our name, each once. One may start another copy, or the Go server.
    pub entries: Vec<ServerEntry>,
    /// An install was made and not taken back, whatever has become of it.
    pub is_installed: bool,
    pub has_hook: bool,
    pub problem: Option<Problem>,
    /// When the client last started the server, since the install.
    pub started_at: Option<Timestamp>,
    /// It has an entry, and has not.
    pub silence: Option<NotStarted>,
}

/// Each client for the user, followed by its projects: those that were installed into, and
/// `project` if it has an entry.
pub fn statuses(machine: &Machine, project: Option<&Path>) -> Vec<ClientStatus> {
    let noted = Receipt::projects(machine);
    let mut all = Vec::new();
    for client in Client::ALL {
        all.push(client.for_user().status(machine));
        let own = noted.iter().filter(|target| target.client.id == client.id);
        let mut projects: Vec<&Path> =
            own.filter_map(|target| target.project.as_deref()).chain(project).collect();
        projects.sort();
        projects.dedup();
        let targets = projects.into_iter().filter_map(|folder| client.for_project(folder).ok());
        let is_ours = |one: &ClientStatus| one.is_installed || !one.entries.is_empty();
        all.extend(targets.map(|target| target.status(machine)).filter(is_ours));
    }
    all
}

impl InstallTarget {
    pub fn status(&self, machine: &Machine) -> ClientStatus {
        let (configs, receipts) = (self.read(machine), self.receipts(machine));
        let mut status = ClientStatus {
            target: self.clone(),
            is_found: self.client.is_found(machine),
            entries: Vec::new(),
            is_installed: !receipts.is_empty(),
            has_hook: false,
            problem: None,
            started_at: None,
            silence: None,
        };
        let entries = configs.as_ref().map_err(Problem::clone);
        let entries = entries.and_then(|configs| status.look_at_entries(configs, machine));
        status.problem = entries.and(status.look_at_hook(machine)).err();
        if let (Some(entry), Ok(configs)) = (status.entries.first(), &configs) {
            status.started_at = self.last_start(entry, machine);
            let silence = || self.silence(entry, configs, &receipts, machine);
            status.silence = status.started_at.is_none().then(silence);
        }
        status
    }

    /// So that an entry from a release that kept no receipts is missed too, should it vanish.
    pub fn adopt(&self, machine: &Machine) {
        for config in self.read(machine).unwrap_or_default() {
            let is_ours = config.our_entry().is_some_and(|entry| entry.is_installed_copy(machine));
            if is_ours && Receipt::of(&config.file, machine).is_none() {
                let _ = Receipt::new(self, &config.file, OriginalFile::Unknown).save(machine);
            }
        }
    }

    fn check(
        &self,
        config: &ConfigFile,
        entry: &ServerEntry,
        machine: &Machine,
    ) -> Result<(), Problem> {
        let (file, written) = (config.file.display().to_string(), config.written_entry());
        if written["disabled"] == true || written["enabled"] == false {
            return Err(Problem::Disabled { file });
        }
        if let Some(folder) = self.working_folder(entry, machine).filter(|folder| !folder.is_dir())
        {
            return Err(Problem::NoWorkingFolder { file, folder: folder.display().to_string() });
        }
        if let Some(command) = self.dead_command(entry, machine) {
            return Err(Problem::PointsNowhere { file, command });
        }
        if self.project.is_some() && !entry.only_serves(machine) {
            return Err(Problem::Untrusted { file, command: entry.command_line() });
        }
        // Starting the server would put an empty store in its place.
        let is_gone = |folder: &PathBuf| {
            machine.home.other_stores().contains(folder) && !folder.join(STORE_FILE).exists()
        };
        if let Some(folder) = self.store_of(entry, machine).filter(is_gone) {
            return Err(Problem::StoreGone { folder: folder.display().to_string() });
        }
        if let Some(folder) = self.unusable_store(entry, machine) {
            return Err(Problem::UnusableStore { folder, client: self.client.name.to_owned() });
        }
        let blocked_by = (self.client.blocked_by)(self, machine);
        blocked_by.map_or(Ok(()), |BlockingSetting { file, setting }| {
            Err(Problem::ServerBarred { file, setting })
        })
    }
}

impl ClientStatus {
    /// How to run each entry, unless the files already show a problem.
    pub fn starts(&self, machine: &Machine) -> Result<Vec<ServerCommand>, Problem> {
        let starts = self.entries.iter().map(|entry| self.target.start_of(entry, machine));
        self.problem.clone().map_or_else(|| Ok(starts.collect()), Err)
    }

    fn look_at_entries(
        &mut self,
        configs: &[ConfigFile],
        machine: &Machine,
    ) -> Result<(), Problem> {
        let local = |config: &ConfigFile| config.our_entry().filter(|entry| !entry.is_remote);
        for entry in configs.iter().filter_map(local) {
            self.is_installed |= entry.is_installed_copy(machine);
            if !self.entries.contains(&entry) {
                self.entries.push(entry);
            }
        }
        configs.iter().try_for_each(|config| match local(config) {
            Some(entry) => self.target.check(config, &entry, machine),
            None if self.is_installed => {
                Err(Problem::Vanished { file: config.file.display().to_string() })
            }
            None => Ok(()),
        })
    }

    fn look_at_hook(&mut self, machine: &Machine) -> Result<(), Problem> {
        let Some(file) = self.target.hook_file(machine) else { return Ok(()) };
        let Some(settings) = self.target.hook_settings(&file, false, machine)? else {
            return Ok(());
        };
        self.has_hook = true;
        let file = file.display().to_string();
        match hook::find(&settings).map(ServerEntry::read) {
            None => Err(Problem::Vanished { file }),
            Some(ServerEntry { command, .. }) if machine.find_program(&command).is_none() => {
                Err(Problem::PointsNowhere { file, command })
            }
            Some(_) => match blocking::of_hooks(&self.target, machine) {
                Some(BlockingSetting { file, setting }) => {
                    Err(Problem::HookBarred { file, setting })
                }
                None => Ok(()),
            },
        }
    }
}
