//! Claude Code's hook, which runs `brief` when a conversation starts or is compacted.

use std::path::{Path, PathBuf};

use jsonc_parser::cst::{CstArray, CstObject};
use serde_json::{Value, json};

use crate::client::joined;
use crate::config::ConfigFile;
use crate::format::{ConfigFormat, JsonFormat, Syntax, SyntaxError, json};
use crate::{Client, InstallTarget, Machine, Problem, ServerEntry};

const EVENT: &str = "SessionStart";
const MATCHER: &str = "startup|resume|clear|compact|fork";
const FORMAT: ConfigFormat =
    ConfigFormat::Json(JsonFormat { key: "hooks", syntax: Syntax::Strict, names_type: false });

impl InstallTarget {
    /// A project's goes in the settings that are not committed, since it holds this user's paths.
    pub(crate) fn hook_file(&self, machine: &Machine) -> Option<PathBuf> {
        self.client.has_hook().then(|| match &self.project {
            Some(folder) => joined(folder, ".claude/settings.local.json"),
            None => machine.folder_or_home("CLAUDE_CONFIG_DIR", ".claude").join("settings.json"),
        })
    }
}

/// The hook that Claude Code has for a project, or else for the user.
pub fn installed_hook(project: Option<&Path>, machine: &Machine) -> Option<ServerEntry> {
    let mut targets = Client::CLAUDE_CODE.targets_in(project);
    targets.find_map(|target| find(&read(&target.hook_file(machine)?).ok()?).map(ServerEntry::read))
}

pub(crate) fn read(file: &Path) -> Result<ConfigFile, Problem> {
    let settings = ConfigFile::read(file, FORMAT)?;
    match settings.servers()[EVENT] {
        Value::Null | Value::Array(_) => Ok(settings),
        _ => Err(Problem::in_text_of(file)(SyntaxError::in_part(&settings.text, EVENT, "a list"))),
    }
}

/// It reads the store that `server` writes. With `args`, no shell has to quote the path.
pub(crate) fn beside(server: &ServerEntry) -> ServerEntry {
    let mut args = vec!["brief".to_owned()];
    for (option, value) in
        [("--data-dir", server.store()), ("--project", server.option("--project"))]
    {
        args.extend(value.into_iter().flat_map(|value| [option.to_owned(), value]));
    }
    ServerEntry { command: server.command.clone(), args, ..ServerEntry::default() }
}

/// Wherever its program is: the home folder may have moved.
fn is_ours(hook: &Value) -> bool {
    let hook = ServerEntry::read(hook);
    hook.is_predecessor() && hook.args.first().is_some_and(|first| first == "brief")
}

pub(crate) fn find(settings: &ConfigFile) -> Option<&Value> {
    let groups = settings.servers()[EVENT].as_array().into_iter().flatten();
    groups.filter_map(|group| group["hooks"].as_array()).flatten().find(|hook| is_ours(hook))
}

fn group_of(hook: &Value) -> Value {
    json!({ "matcher": MATCHER, "hooks": [hook] })
}

pub(crate) fn show(hook: &Value) -> String {
    json::show(EVENT, &json!([group_of(hook)]))
}

/// Each of ours, after its group.
fn ours_in(groups: &CstArray) -> Vec<(CstObject, CstObject)> {
    let mut found = Vec::new();
    for group in groups.elements().iter().filter_map(|group| group.as_object()) {
        let list = json::last_named(&group, "hooks").and_then(|hooks| hooks.array_value());
        let Some(list) = list else { continue };
        let hooks = list.elements().into_iter().filter_map(|hook| hook.as_object());
        let ours = hooks.filter(|hook| hook.to_serde_value().is_some_and(|hook| is_ours(&hook)));
        found.extend(ours.map(|hook| (group.clone(), hook)));
    }
    found
}

pub(crate) fn added(settings: &ConfigFile, hook: &ServerEntry) -> Result<String, Problem> {
    let change = |root: &CstObject| {
        let groups = json::list_in(&json::object_in(root, "hooks"), EVENT);
        match (ours_in(&groups).first(), find(settings)) {
            (Some((_, ours)), Some(old)) => {
                hook.changes_to(old).iter().for_each(|(name, value)| json::set(ours, name, value));
            }
            _ => {
                let hook = json!({ "type": "command", "command": hook.command, "args": hook.args });
                groups.append(json::input(&group_of(&hook)));
            }
        }
    };
    json::edit(&settings.text, change).map_err(Problem::in_text_of(&settings.file))
}

/// What it leaves empty goes too.
pub(crate) fn removed(settings: &ConfigFile) -> Result<String, Problem> {
    let change = |root: &CstObject| {
        let events = json::object_in(root, "hooks");
        for (group, hook) in ours_in(&json::list_in(&events, EVENT)) {
            hook.remove();
            if json::is_spare(&group, "hooks") {
                group.remove();
            }
        }
        json::remove_if_spare(&events, EVENT);
        json::remove_if_spare(root, "hooks");
    };
    json::edit(&settings.text, change).map_err(Problem::in_text_of(&settings.file))
}
