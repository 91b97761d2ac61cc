//! The variables that each client fills in before it starts a server.

use std::ffi::OsStr;
use std::path::Path;

use crate::{InstallTarget, Machine};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum VariableSyntax {
    None,
    /// `${NAME}` and `${NAME:-default}`.
    Shell,
    /// Those, and `$NAME`.
    BareShell,
    /// `${env:NAME}`, `${userHome}` and `${workspaceFolder}`.
    Editor,
}

impl InstallTarget {
    /// A variable that has no value stays as it is.
    pub(crate) fn expanded(&self, text: &str, machine: &Machine) -> String {
        let mut pieces = text.split('$');
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |done, piece| {
            done + &self.filled(piece, machine).unwrap_or_else(|| format!("${piece}"))
        })
    }

    /// `piece` follows a `$`.
    fn filled(&self, piece: &str, machine: &Machine) -> Option<String> {
        let (written, rest) = match (self.client.variables, piece.strip_prefix('{')) {
            (VariableSyntax::None, _) => return None,
            (_, Some(braced)) => braced.split_once('}')?,
            (VariableSyntax::BareShell, None) => {
                let end = piece.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
                piece.split_at(end.unwrap_or(piece.len()))
            }
            _ => return None,
        };
        let (name, default) = written.split_once(":-").unzip();
        let value = self.value_of(name.unwrap_or(written), machine).map(OsStr::to_string_lossy);
        Some(format!("{}{rest}", value.as_deref().or(default)?))
    }

    fn value_of<'a>(&'a self, name: &str, machine: &'a Machine) -> Option<&'a OsStr> {
        let is_editor = self.client.variables == VariableSyntax::Editor;
        let home = Some(machine.home.folder().as_os_str());
        match name.strip_prefix("env:").filter(|_| is_editor).unwrap_or(name) {
            "HOME" => home,
            "userHome" if is_editor => home,
            "workspaceFolder" if is_editor => self.project.as_deref().map(Path::as_os_str),
            name => machine.variable(name),
        }
    }
}
