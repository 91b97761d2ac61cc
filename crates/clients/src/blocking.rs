//! Settings outside our entry by which a person keeps a client from running the server or the hook.
//! They are reported and never changed. An organisation's managed settings are not read.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::client::{joined, json};
use crate::config::ConfigFile;
use crate::format::Syntax;
use crate::{Client, InstallTarget, Machine, SERVER_NAME};

pub(crate) struct BlockingSetting {
    pub file: String,
    pub setting: String,
}

struct Settings {
    file: PathBuf,
    root: Value,
}

impl Settings {
    /// A file that cannot be read switches nothing off.
    fn read(file: PathBuf) -> Self {
        let read = ConfigFile::read(&file, json("", Syntax::CommentsAndCommas, false));
        Self { root: read.map(|read| read.root).unwrap_or_default(), file }
    }

    /// Its name may be a path with dots.
    fn get(&self, setting: &str) -> Option<&Value> {
        let nested = || setting.split('.').try_fold(&self.root, |value, name| value.get(name));
        self.root.get(setting).or_else(nested)
    }

    fn blocking_setting(&self, setting: &str) -> BlockingSetting {
        BlockingSetting { file: self.file.display().to_string(), setting: setting.to_owned() }
    }
}

/// For a list, which adds up across files.
fn in_any(
    layers: &[Settings],
    setting: &str,
    blocks: fn(&Value) -> bool,
) -> Option<BlockingSetting> {
    let layer = layers.iter().find(|layer| layer.get(setting).is_some_and(blocks));
    layer.map(|layer| layer.blocking_setting(setting))
}

/// For a single value, of which the first file that has one decides.
fn in_first(
    layers: &[Settings],
    setting: &str,
    blocks: fn(&Value) -> bool,
) -> Option<BlockingSetting> {
    let at = layers.iter().position(|layer| layer.get(setting).is_some())?;
    in_any(&layers[at..=at], setting, blocks)
}

fn names_us(list: &Value) -> bool {
    let items = list.as_array().into_iter().flatten();
    let mut names = items.filter_map(|item| item.get("serverName").unwrap_or(item).as_str());
    names.any(|name| name.trim().eq_ignore_ascii_case(SERVER_NAME))
}

/// The narrowest first. `own` are the project's files, from its folder.
fn layers(target: &InstallTarget, own: &[&str], user: Vec<PathBuf>) -> Vec<Settings> {
    let in_project = |folder: &Path| own.iter().map(|file| joined(folder, file)).collect();
    let files: Vec<PathBuf> = target.project.as_deref().map(in_project).unwrap_or_default();
    files.into_iter().chain(user).map(Settings::read).collect()
}

fn claude_code_layers(target: &InstallTarget, machine: &Machine) -> Vec<Settings> {
    let user = target.client.for_user().hook_file(machine);
    layers(target, &[".claude/settings.local.json", ".claude/settings.json"], Vec::from_iter(user))
}

pub(crate) fn of_hooks(target: &InstallTarget, machine: &Machine) -> Option<BlockingSetting> {
    in_first(&claude_code_layers(target, machine), "disableAllHooks", |value| value == true)
}

/// What is declined at the start, or switched off in `/mcp`, is noted by project.
pub(crate) fn of_claude_code(target: &InstallTarget, machine: &Machine) -> Option<BlockingSetting> {
    const DECLINED: &str = "disabledMcpjsonServers";
    let layers = claude_code_layers(target, machine);
    let declined = || target.project.as_ref().and_then(|_| in_any(&layers, DECLINED, names_us));
    in_any(&layers, "deniedMcpServers", names_us).or_else(declined).or_else(|| {
        let folder = target.project.as_ref()?.to_str()?;
        let state = Settings::read(Client::CLAUDE_CODE.config_files(machine).pop()?);
        let projects = &state.root["projects"];
        let noted = projects.get(folder).or_else(|| projects.get(folder.replace('\\', "/")))?;
        let list = [DECLINED, "disabledMcpServers"].into_iter().find(|list| names_us(&noted[list]));
        list.map(|list| state.blocking_setting(list))
    })
}

pub(crate) fn of_gemini(target: &InstallTarget, machine: &Machine) -> Option<BlockingSetting> {
    let user = target.client.config_files(machine);
    let enablement = Settings::read(user.first()?.with_file_name("mcp-server-enablement.json"));
    let layers = layers(target, &[".gemini/settings.json"], user);
    in_any(&layers, "mcp.excluded", names_us)
        .or_else(|| in_any(&layers, "mcp.allowed", |list| list.is_array() && !names_us(list)))
        .or_else(|| in_any(&[enablement], SERVER_NAME, |state| state["enabled"] == false))
}

pub(crate) fn of_vs_code(target: &InstallTarget, machine: &Machine) -> Option<BlockingSetting> {
    let user = vec![joined(&machine.settings, "Code/User/settings.json")];
    let layers = layers(target, &[".vscode/settings.json"], user);
    in_first(&layers, "chat.mcp.access", |access| access == "none")
}
