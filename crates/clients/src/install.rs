//! Plans the registration of the sidecar with a client.

use std::path::Path;

use crate::blocking::{self, BlockingSetting};
use crate::config::ConfigFile;
use crate::plan::ConfigEdit;
use crate::{
    Client, InstallPlan, InstallTarget, InstallWarning, Machine, Problem, ServerEntry, hook,
};

/// It leads to the SSH agent that a shared workflow is pushed with, and may change at each login.
const SSH_AGENT: &str = "SSH_AUTH_SOCK";

#[derive(Debug, Clone, Default)]
pub struct InstallOptions {
    /// Options of the sidecar and their values, which replace those of an old entry.
    pub options: Vec<(String, String)>,
    /// Whether to have the hook, where the client has one. `None` leaves it on or off.
    pub hook: Option<bool>,
}

impl InstallTarget {
    pub fn install(
        &self,
        machine: &Machine,
        wanted: &InstallOptions,
    ) -> Result<InstallPlan, Problem> {
        let (configs, mut plan) = (self.read(machine)?, InstallPlan::new(self, machine));
        let client = || self.client.name.to_owned();
        if !self.client.is_found(machine) {
            plan.warn(InstallWarning::NotFound { client: client() });
        }
        if self.project.is_some() {
            plan.warn(InstallWarning::InProject { client: client() });
        }
        self.warn_of(&mut plan, (self.client.blocked_by)(self, machine));
        // With two files, the one that lacks an entry must reach the same store as the other.
        let inherited = configs.iter().find_map(ConfigFile::our_entry).or_else(|| {
            let (name, entry) = configs.iter().find_map(ConfigFile::predecessor)?;
            plan.warn(InstallWarning::PredecessorKept { name: name.to_owned(), client: client() });
            Some(entry)
        });

        let mut server = ServerEntry::default();
        for config in configs {
            let old = config.our_entry().or_else(|| inherited.clone()).unwrap_or_default();
            let (mut entry, dropped) = old.taken_over_by(&machine.installed_sidecar());
            wanted.options.iter().for_each(|(option, value)| entry.set_option(option, value));
            if self.client.id == Client::CODEX.id && entry.env_vars.iter().all(|it| it != SSH_AGENT)
            {
                entry.env_vars.push(SSH_AGENT.into());
            }
            if !dropped.is_empty() {
                plan.warn(InstallWarning::ArgumentsDropped { arguments: dropped.join(" ") });
            }
            if let Some(folder) = self.unusable_store(&entry, machine) {
                plan.warn(InstallWarning::UnusableStore {
                    folder,
                    client: client(),
                    target: self.as_arguments(),
                });
            }
            let bytes = Some(config.with_entry(&entry)?.into_bytes());
            server.clone_from(&entry);
            plan.add(ConfigEdit { config, bytes, entry, is_hook: false, is_removal: false })?;
        }
        self.plan_hook(&mut plan, &server, wanted.hook, machine)?;
        Ok(plan)
    }

    fn warn_of(&self, plan: &mut InstallPlan, blocked_by: Option<BlockingSetting>) {
        if let Some(BlockingSetting { file, setting }) = blocked_by {
            plan.warn(InstallWarning::Barred {
                client: self.client.name.to_owned(),
                file,
                setting,
            });
        }
    }

    fn plan_hook(
        &self,
        plan: &mut InstallPlan,
        server: &ServerEntry,
        wanted: Option<bool>,
        machine: &Machine,
    ) -> Result<(), Problem> {
        let Some(file) = self.hook_file(machine) else {
            return match wanted {
                Some(true) => Err(Problem::NoHook { client: self.client.name.to_owned() }),
                _ => Ok(()),
            };
        };
        // Settings that we have no part in are none of our business, even if they are broken.
        let Some(config) = self.hook_settings(&file, wanted == Some(true), machine)? else {
            return Ok(());
        };
        if wanted == Some(false) {
            return plan.add(crate::uninstall::of_hook(config, machine)?);
        }
        self.warn_of(plan, blocking::of_hooks(self, machine));
        let entry = hook::beside(server);
        let bytes = Some(hook::added(&config, &entry)?.into_bytes());
        plan.add(ConfigEdit { config, bytes, entry, is_hook: true, is_removal: false })
    }

    /// `None` if they hold no hook of ours, never did, and are not to.
    pub(crate) fn hook_settings(
        &self,
        file: &Path,
        is_wanted: bool,
        machine: &Machine,
    ) -> Result<Option<ConfigFile>, Problem> {
        match is_wanted || crate::receipt::Receipt::of(file, machine).is_some() {
            true => hook::read(file).map(Some),
            false => Ok(hook::read(file).ok().filter(|config| hook::find(config).is_some())),
        }
    }
}
