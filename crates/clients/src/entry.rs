//! A server's entry in a client's configuration.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;
use serde_json::Value;

use crate::SERVER_NAME;

/// Options that mean the same to the sidecar as they did in the entry that it replaces.
const KEPT_OPTIONS: [&str; 3] = ["--data-dir", "--project", "--tools"];

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Entry {
    pub command: String,
    pub args: Vec<String>,
    /// Never serialised: environments hold keys.
    #[serde(skip)]
    pub env: BTreeMap<String, String>,
}

impl Entry {
    pub(crate) fn read(entry: &Value) -> Self {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let variables = entry["env"].as_object().into_iter().flatten();
        Self {
            command: entry["command"].as_str().unwrap_or_default().to_owned(),
            args: entry["args"].as_array().into_iter().flatten().map(text).collect(),
            env: variables.map(|(name, value)| (name.clone(), text(value))).collect(),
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
        if self.command == command {
            return (self.clone(), Vec::new());
        }
        let (args, dropped) = take_options(&self.args, &KEPT_OPTIONS);
        (Self { command, args, env: self.env.clone() }, dropped)
    }

    /// The data folder as written, if the entry names one.
    pub(crate) fn data_dir(&self) -> Option<String> {
        let last = take_options(&self.args, &["--data-dir"]).0.pop()?;
        let inline = last.split_once('=').filter(|(option, _)| option.ends_with("-data-dir"));
        Some(inline.map_or(last.as_str(), |(_, folder)| folder).to_owned())
    }

    pub(crate) fn set_option(&mut self, option: &str, folder: &Path) {
        (_, self.args) = take_options(&self.args, &[option]);
        self.args.extend([option.to_owned(), folder.to_string_lossy().into_owned()]);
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
