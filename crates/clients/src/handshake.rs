//! The opening of an MCP conversation, as a client holds it. The caller runs the process.

use serde::Serialize;
use serde_json::{Value, json};

use crate::{Problem, SERVER_NAME};

/// What a working server said of itself.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[non_exhaustive]
pub struct Greeting {
    pub version: String,
    pub tool_count: u32,
}

#[derive(Debug, Default)]
pub struct Handshake {
    version: Option<String>,
}

impl Handshake {
    /// The variables that Claude Desktop passes on to a server, besides the entry's own.
    pub const INHERITED_VARIABLES: &[&str] = &[
        "HOME",
        "LOGNAME",
        "USER",
        "PATH",
        "USERPROFILE",
        "APPDATA",
        "LOCALAPPDATA",
        "SYSTEMROOT",
        "TEMP",
    ];

    /// The lines to send now: at the start, and after each line that did not end the handshake.
    pub fn request(&self) -> String {
        let messages = match self.version {
            None => vec![json!({
                "jsonrpc": "2.0", "id": 1, "method": "initialize",
                "params": {
                    "protocolVersion": "2025-11-25",
                    "capabilities": {},
                    "clientInfo": { "name": "workflow-manager-check", "version": env!("CARGO_PKG_VERSION") },
                },
            })],
            Some(_) => vec![
                json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }),
                json!({ "jsonrpc": "2.0", "id": 2, "method": "tools/list" }),
            ],
        };
        messages.iter().map(|message| format!("{message}\n")).collect()
    }

    /// Takes a line of the server's output. Gives the greeting once tools have been listed.
    pub fn receive(&mut self, line: &[u8]) -> Result<Option<Greeting>, Problem> {
        let reply: Value = serde_json::from_slice(line).unwrap_or_default();
        let (server, tools) = (&reply["result"]["serverInfo"], reply["result"]["tools"].as_array());
        match (self.version.take(), tools) {
            (None, _) if server["name"] == SERVER_NAME => {
                self.version = Some(server["version"].as_str().unwrap_or_default().to_owned());
                Ok(None)
            }
            (Some(version), Some(tools)) if !tools.is_empty() => {
                Ok(Some(Greeting { version, tool_count: tools.len() as u32 }))
            }
            _ => {
                let said = workflow_core::wording::quote(String::from_utf8_lossy(line).trim());
                Err(Problem::NoHandshake { detail: format!("it said {said}") })
            }
        }
    }
}
