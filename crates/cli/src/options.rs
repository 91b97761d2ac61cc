//! The options that every command takes.

use std::ffi::{OsStr, OsString};

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use clap::{Arg, Parser};
use workflow_replies::ToolSet;

pub(crate) const PROGRAM: &str = "workflow-manager";

#[derive(Parser)]
#[command(next_help_heading = "Options of every command")]
pub(crate) struct Options {
    /// Use the store DIR/workflow.db. Also -data-dir, or WORKFLOW_DATA_DIR [default: ~/.workflow-manager]
    #[arg(long, global = true, value_name = "DIR")]
    pub data_dir: Option<String>,

    /// The project's folder [default: the one around the working directory, or a client's open one]
    #[arg(long, global = true, value_name = "DIR")]
    pub project: Option<String>,

    /// Which tools are listed. lean has only the working loop, in half the tokens [default: standard]
    #[arg(long, global = true, value_name = "SET", value_parser = ["standard", "lean"])]
    pub tools: Option<String>,

    /// Print a command's result as JSON
    #[arg(long, global = true)]
    pub json: bool,
}

impl Options {
    /// Clients write an unused setting as an empty string.
    pub(crate) fn with_defaults(mut self) -> Self {
        let is_set = |value: &String| !value.trim().is_empty();
        let from_variable = || std::env::var("WORKFLOW_DATA_DIR").ok().filter(is_set);
        self.data_dir = self.data_dir.filter(is_set).or_else(from_variable);
        self.project = self.project.filter(is_set);
        self
    }

    pub(crate) fn tool_set(&self) -> ToolSet {
        if self.tools.as_deref() == Some("lean") { ToolSet::Lean } else { ToolSet::Standard }
    }
}

/// Go programs spell long options with one dash, and existing configurations do too.
pub(crate) fn with_two_dashes(argument: OsString) -> OsString {
    match argument.to_str() {
        Some(text) if matches!(text.split('=').next(), Some("-data-dir" | "-project")) => {
            format!("-{text}").into()
        }
        _ => argument,
    }
}

/// Reads one of the core's words in any spelling that the core takes. Help and completion offer
/// the usual ones.
#[derive(Clone)]
pub(crate) struct KeywordParser<T>(
    pub &'static [&'static str],
    pub fn(&str) -> workflow_core::Result<T>,
);

impl<T: Clone + Send + Sync + 'static> TypedValueParser for KeywordParser<T> {
    type Value = T;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&Arg>,
        value: &OsStr,
    ) -> Result<T, clap::Error> {
        let read = self.1;
        StringValueParser::new()
            .try_map(move |text| read(&text))
            .parse_ref(command, argument, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0.iter().map(PossibleValue::new)))
    }
}
