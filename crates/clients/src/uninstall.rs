//! Plans the removal of what an install wrote.

use std::fs;

use serde_json::Value;

use crate::config::ConfigFile;
use crate::plan::ConfigEdit;
use crate::receipt::{OriginalFile, Receipt};
use crate::{
    Client, InstallPlan, InstallTarget, InstallWarning, Machine, Problem, ServerEntry, hook,
};

impl InstallTarget {
    /// Plans, stores and the installed copy stay.
    pub fn uninstall(&self, machine: &Machine) -> Result<InstallPlan, Problem> {
        let mut plan = InstallPlan::new(self, machine);
        plan.dropped_receipts =
            self.receipts(machine).into_iter().map(|receipt| receipt.file).collect();
        let is_installed = !plan.dropped_receipts.is_empty();
        for config in self.read(machine)? {
            let file = config.file.display().to_string();
            let owner =
                Receipt::of(&config.file, machine).and_then(|it| Client::with_id(&it.client));
            let is_migrated = self.migrated_file(machine).as_ref() == Some(&config.file);
            if let Some(owner) = owner.filter(|owner| is_migrated && owner.id != self.client.id) {
                plan.warn(InstallWarning::SharedEntry { file, client: owner.name.to_owned() });
                continue;
            }
            let mut entry = config.our_entry();
            let is_ours = |it: &ServerEntry| {
                it.is_installed_copy(machine) || self.is_dead(it, is_installed, machine)
            };
            if entry.take_if(|entry| !is_ours(entry)).is_some() {
                plan.warn(InstallWarning::NotOurs { file });
            }
            plan.add(removal(config, entry, false, machine, without_entry)?)?;
        }
        if let Some(file) = self.hook_file(machine)
            && let Some(config) = self.hook_settings(&file, false, machine)?
        {
            plan.add(of_hook(config, machine)?)?;
        }
        Ok(plan)
    }
}

pub(crate) fn of_hook(config: ConfigFile, machine: &Machine) -> Result<ConfigEdit, Problem> {
    let ours = hook::find(&config).map(ServerEntry::read);
    removal(config, ours, true, machine, |config, _| hook::removed(config))
}

/// A file that nobody else has changed becomes its original again. From any other, `take_out`
/// removes our part, knowing the original if that can be had.
fn removal(
    config: ConfigFile,
    ours: Option<ServerEntry>,
    is_hook: bool,
    machine: &Machine,
    take_out: impl Fn(&ConfigFile, Option<&ConfigFile>) -> Result<String, Problem>,
) -> Result<ConfigEdit, Problem> {
    let receipt = Receipt::of(&config.file, machine);
    let original = receipt.as_ref().and_then(|receipt| {
        let bytes = match &receipt.original {
            OriginalFile::Absent { .. } => None,
            OriginalFile::Backup(backup) => Some(fs::read(backup).ok()?),
            OriginalFile::Unknown => return None,
        };
        ConfigFile::of(&config.file, config.format, bytes).ok()
    });
    let is_untouched = receipt.is_some_and(|receipt| receipt.is_untouched(config.bytes.as_deref()));
    let bytes = match original {
        _ if ours.is_none() => config.bytes.clone(),
        Some(ConfigFile { bytes, text, .. }) if is_untouched => bytes.map(|_| text.into_bytes()),
        original => {
            let rest = take_out(&config, original.as_ref())?;
            let is_spare = original.is_some_and(|it| it.bytes.is_none())
                && matches!(&*String::from_iter(rest.split_whitespace()), "" | "{}");
            (!is_spare).then(|| rest.into_bytes())
        }
    };
    Ok(ConfigEdit { config, bytes, entry: ours.unwrap_or_default(), is_hook, is_removal: true })
}

/// An entry that the install took over comes back.
fn without_entry(config: &ConfigFile, original: Option<&ConfigFile>) -> Result<String, Problem> {
    let (format, text) = (config.format, &config.text);
    let is_server = |it: &&Value| it["command"].is_string() || ServerEntry::read(it).is_remote;
    match original.map(ConfigFile::written_entry).filter(is_server) {
        Some(earlier) => format.with_earlier_entry(text, config.written_entry(), earlier),
        None => format.without_entry(text, original.is_none_or(|file| !file.servers().is_null())),
    }
    .map_err(Problem::in_text_of(&config.file))
}
