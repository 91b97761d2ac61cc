//! A server's entry in a client's configuration.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};

use crate::format::ADDRESSES;
use crate::{Machine, SERVER_NAME};

/// Options that mean the same to the sidecar as they did in the entry that it replaces.
const KEPT_OPTIONS: [&str; 3] = ["--data-dir", "--project", "--tools"];

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct ServerEntry {
    pub command: String,
    pub args: Vec<String>,
    /// Never serialised: environments hold keys.
    #[serde(skip)]
    pub(crate) env: BTreeMap<String, String>,
    #[serde(skip)]
    pub(crate) cwd: Option<String>,
    /// The client's own variables that it is to pass on. Only Codex has this.
    #[serde(skip)]
    pub(crate) env_vars: Vec<Value>,
    /// It has an address in place of a command.
    #[serde(skip)]
    pub(crate) is_remote: bool,
}

impl ServerEntry {
    pub(crate) const STORE_VARIABLE: &str = "WORKFLOW_DATA_DIR";

    pub(crate) fn read(entry: &Value) -> Self {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let variables = entry["env"].as_object().into_iter().flatten();
        Self {
            command: entry["command"].as_str().unwrap_or_default().to_owned(),
            args: entry["args"].as_array().into_iter().flatten().map(text).collect(),
            env: variables.map(|(name, value)| (name.clone(), text(value))).collect(),
            cwd: entry["cwd"].as_str().filter(|folder| !folder.is_empty()).map(str::to_owned),
            env_vars: entry["env_vars"].as_array().cloned().unwrap_or_default(),
            is_remote: entry["command"].is_null()
                && ADDRESSES.iter().any(|it| entry[it].is_string()),
        }
    }

    /// Whether this starts the Go server or an earlier copy of the sidecar, on any system.
    pub(crate) fn is_predecessor(&self) -> bool {
        let program = self.command.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
        program.trim_end_matches(".exe").trim_start_matches("mcp-") == SERVER_NAME
    }

    /// This entry, run by `sidecar`, and the arguments that the sidecar would have refused.
    pub(crate) fn taken_over_by(&self, sidecar: &Path) -> (Self, Vec<String>) {
        let command = sidecar.to_string_lossy().into_owned();
        let (args, dropped) = take_options(&self.args, &KEPT_OPTIONS);
        (Self { command, args, is_remote: false, ..self.clone() }, dropped)
    }

    /// For showing, not for running.
    pub fn command_line(&self) -> String {
        [std::slice::from_ref(&self.command), &self.args].concat().join(" ")
    }

    pub(crate) fn is_installed_copy(&self, machine: &Machine) -> bool {
        Path::new(&self.command) == machine.installed_sidecar()
    }

    /// In this home folder, or in one that has been moved or copied from.
    pub(crate) fn is_from_an_install(&self) -> bool {
        self.is_predecessor() && self.command.replace('\\', "/").contains("/.workflow-manager/bin/")
    }

    /// Whether it starts our server from outside any project, and tells it only where and how to serve.
    pub(crate) fn only_serves(&self, machine: &Machine) -> bool {
        (self.is_installed_copy(machine) || self.command == SERVER_NAME)
            && take_options(&self.args, &KEPT_OPTIONS).1.is_empty()
    }

    /// The fields that must be set for `old` to say this.
    pub(crate) fn changes_to(&self, old: &Value) -> Vec<(&'static str, Value)> {
        let was = Self::read(old);
        let fields = [
            ("command", json!(self.command), was.command != self.command),
            ("args", json!(self.args), was.args != self.args || !old["args"].is_array()),
            ("env", json!(self.env), was.env != self.env),
            ("cwd", json!(self.cwd), self.cwd.is_some() && was.cwd != self.cwd),
            ("env_vars", json!(self.env_vars), was.env_vars != self.env_vars),
        ];
        fields
            .into_iter()
            .filter(|(.., differs)| *differs)
            .map(|(name, value, _)| (name, value))
            .collect()
    }

    /// The value of one of the sidecar's options, as written.
    pub fn option(&self, name: &str) -> Option<String> {
        let last = take_options(&self.args, &[name]).0.pop()?;
        let inline = last.split_once('=').filter(|(option, _)| option.ends_with(&name[1..]));
        Some(inline.map_or(last.as_str(), |(_, value)| value).to_owned())
    }

    /// The data folder as written, if the entry names one.
    pub(crate) fn store(&self) -> Option<String> {
        let named = [self.option("--data-dir"), self.env.get(Self::STORE_VARIABLE).cloned()];
        named.into_iter().flatten().find(|folder| !folder.trim().is_empty())
    }

    pub(crate) fn remove_option(&mut self, option: &str) {
        (_, self.args) = take_options(&self.args, &[option]);
    }

    /// The default set of tools needs no option.
    pub(crate) fn set_option(&mut self, option: &str, value: &str) {
        let default = (option == "--tools").then(|| "standard".to_owned());
        if self.option(option).or(default).as_deref() != Some(value) {
            self.remove_option(option);
            if (option, value) != ("--tools", "standard") {
                self.args.extend([option.to_owned(), value.to_owned()]);
            }
        }
    }
}

/// Splits arguments into the named options with their values, in any spelling, and the rest.
fn take_options(arguments: &[String], options: &[&str]) -> (Vec<String>, Vec<String>) {
    let is_wanted =
        |name: &str| options.iter().any(|option| name == *option || name == &option[1..]);
    let (mut taken, mut rest) = (Vec::new(), Vec::new());
    let mut arguments = arguments.iter().cloned().peekable();
    while let Some(argument) = arguments.next() {
        match argument.split_once('=') {
            Some((name, _)) if is_wanted(name) => taken.push(argument),
            None if is_wanted(&argument) && arguments.peek().is_some() => {
                taken.push(argument);
                taken.extend(arguments.next());
            }
            _ => rest.push(argument),
        }
    }
    (taken, rest)
}
