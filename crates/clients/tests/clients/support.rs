use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use workflow_base::Home;
use workflow_clients::{
    Client, InstallOptions, InstallTarget, Installation, Machine, Problem, System,
};

pub struct Scratch {
    pub home: tempfile::TempDir,
    pub machine: Machine,
}

impl Scratch {
    pub fn on(system: System) -> Self {
        Self::with_variables(system, &[])
    }

    /// Each value is a path in the home folder.
    pub fn with_variables(system: System, variables: &[(&str, &str)]) -> Self {
        let home = tempfile::tempdir().unwrap();
        let machine = Machine::new(system, Home::new(home.path()), |wanted| {
            variables
                .iter()
                .find(|(name, _)| *name == wanted)
                .map(|(_, path)| home.path().join(path))
        });
        let scratch = Self { home, machine };
        scratch.write("bundled", "program");
        scratch.write("shop/README.md", "");
        scratch
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.home.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(&name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn text(&self, name: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Every client for the user, and for the project `shop` where it can be.
    pub fn targets(&self) -> Vec<InstallTarget> {
        let both =
            |client: &Client| [Ok(client.for_user()), client.for_project(&self.path("shop"))];
        Client::ALL.iter().flat_map(both).flatten().collect()
    }

    pub fn file_of(&self, target: &InstallTarget) -> PathBuf {
        target.files(&self.machine).remove(0)
    }

    pub fn add(&self, target: &InstallTarget, hook: Option<bool>) -> Result<Installation, Problem> {
        let wanted = InstallOptions { hook, ..InstallOptions::default() };
        target.install(&self.machine, &wanted)?.apply(&self.machine, &self.path("bundled"))
    }

    /// Whether the user's entry starts the installed copy, in every file that the client reads.
    pub fn is_registered(&self, client: Client) -> bool {
        let status = client.for_user().status(&self.machine);
        let is_lacking = matches!(
            status.problem,
            Some(Problem::UnreadableConfig { .. } | Problem::Vanished { .. })
        );
        assert!(!is_lacking, "{:?}", status.problem);
        status.entries.iter().any(|it| Path::new(&it.command) == self.machine.installed_sidecar())
    }

    pub fn remove(&self, target: &InstallTarget) -> Result<Installation, Problem> {
        target.uninstall(&self.machine)?.apply(&self.machine, &self.path("bundled"))
    }

    /// Every file and folder but our own.
    pub fn tree(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let (mut all, mut folders) = (BTreeMap::new(), vec![self.path("")]);
        while let Some(folder) = folders.pop() {
            for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                if !path.ends_with(".workflow-manager") {
                    all.insert(path.clone(), fs::read(&path).unwrap_or_default());
                    folders.extend(path.is_dir().then_some(path));
                }
            }
        }
        all
    }
}
