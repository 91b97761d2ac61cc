//! What a client makes of an entry: the program, the working folder and the store that it means.

use std::path::{Path, PathBuf};

use crate::variables::VariableSyntax;
use crate::{Client, InstallTarget, Machine, ServerCommand, ServerEntry};

impl InstallTarget {
    pub(crate) fn start_of(&self, entry: &ServerEntry, machine: &Machine) -> ServerCommand {
        let expand = |text: &String| self.expanded(text, machine);
        let program = self.program_of(entry, machine).unwrap_or_else(PathBuf::from);
        let mut start = ServerCommand::of_program(&program, &[], machine);
        let (mut entry, folder) = (entry.clone(), self.working_folder(entry, machine));
        // With no project open there is nothing to fill in, so such options are left out.
        let is_per_project = |text: &String| {
            let text = expand(text);
            self.opens_projects()
                && self.base_of(&text, &folder).is_none()
                && needs_project(&text, machine)
        };
        start.has_store = !entry.store().as_ref().is_some_and(is_per_project);
        for option in ["--data-dir", "--project"] {
            if entry.option(option).as_ref().is_some_and(is_per_project) {
                entry.remove_option(option);
            }
        }
        entry.env.retain(|name, _| start.has_store || name != ServerEntry::STORE_VARIABLE);
        // A project's file may be a stranger's, and a variable can load code into a program.
        entry.env.retain(|name, _| self.project.is_none() || name == ServerEntry::STORE_VARIABLE);
        start.args = entry.args.iter().map(expand).collect();
        let passed = entry.env_vars.iter().filter_map(|name| name.as_str());
        let passed = passed.filter(|_| self.project.is_none());
        start.env.extend(passed.filter_map(|it| Some((it.into(), machine.variable(it)?.into()))));
        start.env.extend(entry.env.iter().map(|(name, value)| (name.into(), expand(value).into())));
        start.folder = folder.unwrap_or(start.folder);
        start
    }

    /// Claude Desktop has no open folder.
    fn opens_projects(&self) -> bool {
        self.client.id != Client::CLAUDE_DESKTOP.id
    }

    /// The file that an entry starts. The error is its command, where there is no such file.
    fn program_of(&self, entry: &ServerEntry, machine: &Machine) -> Result<PathBuf, String> {
        let command = self.expanded(&entry.command, machine);
        let folder = self.working_folder(entry, machine).filter(|_| command.contains(['/', '\\']));
        let path = folder.unwrap_or_default().join(&command);
        machine.find_program(&path.to_string_lossy()).ok_or(command)
    }

    /// An entry's command, if there is certainly no such program.
    pub(crate) fn dead_command(&self, entry: &ServerEntry, machine: &Machine) -> Option<String> {
        self.program_of(entry, machine).err().filter(|command| !self.is_unfilled(command))
    }

    /// Whether nobody could want it kept. A bare name may be on the client's `PATH` and not on
    /// ours, so that counts only in place of an entry that an install made.
    pub(crate) fn is_dead(
        &self,
        entry: &ServerEntry,
        was_installed: bool,
        machine: &Machine,
    ) -> bool {
        let command = self.dead_command(entry, machine).filter(|_| !entry.is_remote);
        command.is_some_and(|it| was_installed || it.contains(['/', '\\']))
    }

    /// Where the server is started. `None` if that depends on which project is open.
    pub(crate) fn working_folder(&self, entry: &ServerEntry, machine: &Machine) -> Option<PathBuf> {
        let written = entry.cwd.as_ref().filter(|_| self.client.takes_cwd);
        let named = written.map(|folder| self.expanded(folder, machine));
        // Whether a client takes `~` for the home folder is not documented.
        let named = named.filter(|folder| !folder.starts_with('~') && !self.is_unfilled(folder));
        let folder = match named {
            Some(named) => self.project.clone().unwrap_or_default().join(named),
            None => self.project.clone()?,
        };
        folder.is_absolute().then_some(folder)
    }

    /// Whether it holds a variable that only the running client has a value for.
    fn is_unfilled(&self, expanded: &str) -> bool {
        self.client.variables != VariableSyntax::None && expanded.contains("${")
    }

    /// The folder that a path is counted from. A client's variable stands for the open project,
    /// wherever the server is started.
    fn base_of<'a>(&'a self, expanded: &str, working: &'a Option<PathBuf>) -> Option<&'a Path> {
        if self.is_unfilled(expanded) { self.project.as_deref() } else { working.as_deref() }
    }

    /// The data folder that an entry names, if that is one and the same wherever it is started.
    pub(crate) fn store_of(&self, entry: &ServerEntry, machine: &Machine) -> Option<PathBuf> {
        let written = self.expanded(&entry.store()?, machine);
        let working = self.working_folder(entry, machine);
        let base = self.base_of(&written, &working);
        let folder = machine.home.expand(&written, base).ok()?;
        let folder = base.unwrap_or(Path::new("")).join(folder);
        folder.is_absolute().then(|| dunce::canonicalize(&folder).unwrap_or(folder))
    }

    /// An entry's data folder, if its client gives the server no way to tell where that is.
    pub(crate) fn unusable_store(&self, entry: &ServerEntry, machine: &Machine) -> Option<String> {
        entry.store().filter(|folder| !self.opens_projects() && needs_project(folder, machine))
    }
}

fn needs_project(folder: &str, machine: &Machine) -> bool {
    !machine.home.expand(folder, None).is_ok_and(|folder| folder.has_root())
}
