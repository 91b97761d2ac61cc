//! The opening of an MCP conversation, as a client holds it. The caller runs the process.

use serde::Serialize;
use serde_json::{Value, json};
use workflow_base::Home;
use workflow_base::tokens::estimate_json;
use workflow_base::wording::quote;

use crate::{Problem, SERVER_NAME};

/// The estimate errs high on purpose, to keep budgets; on a long text by this much.
const USUAL_EXCESS: f64 = 1.15;

/// What a working server said of itself.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
pub struct ServerInfo {
    pub version: String,
    pub tool_count: u32,
    /// An estimate of what its list of tools costs in each conversation.
    pub tool_tokens: u32,
}

#[derive(Debug, Default)]
pub struct Handshake {
    step: HandshakeStep,
    skips_store: bool,
}

/// What the server is being asked.
#[derive(Debug, Default)]
enum HandshakeStep {
    #[default]
    Name,
    Tools {
        version: String,
    },
    /// A server starts even when its store cannot be opened.
    Store(ServerInfo),
}

impl Handshake {
    /// The variables that every client passes on to a server, besides the entry's own.
    pub(crate) const INHERITED_VARIABLES: &[&str] = &[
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

    /// It ends with the list of tools, and so opens no store.
    pub(crate) fn without_store() -> Self {
        Self { skips_store: true, ..Self::default() }
    }

    /// The lines to send now: at the start, and after each line that did not end the handshake.
    pub fn request(&self) -> String {
        let messages = match self.step {
            HandshakeStep::Name => vec![json!({
                "jsonrpc": "2.0", "id": 1, "method": "initialize",
                "params": {
                    "protocolVersion": "2025-11-25",
                    "capabilities": {},
                    "clientInfo": { "name": Home::OWN_CHECK, "version": env!("CARGO_PKG_VERSION") },
                },
            })],
            HandshakeStep::Store(_) => vec![json!({
                "jsonrpc": "2.0", "id": 3, "method": "tools/call",
                "params": { "name": "workflow_list_minimal" },
            })],
            HandshakeStep::Tools { .. } => vec![
                json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }),
                json!({ "jsonrpc": "2.0", "id": 2, "method": "tools/list" }),
            ],
        };
        messages.iter().map(|message| format!("{message}\n")).collect()
    }

    /// Takes a line of the server's output. Gives the greeting once all has been answered.
    pub fn receive(&mut self, line: &[u8]) -> Result<Option<ServerInfo>, Problem> {
        let reply: Value = serde_json::from_slice(line).unwrap_or_default();
        let (result, server) = (&reply["result"], &reply["result"]["serverInfo"]);
        let tool_count = result["tools"].as_array().map_or(0, Vec::len) as u32;
        let text = result["content"][0]["text"].as_str().unwrap_or_default();
        let answer: Value = serde_json::from_str(text).unwrap_or_default();
        self.step = match std::mem::take(&mut self.step) {
            HandshakeStep::Name if server["name"] == SERVER_NAME => HandshakeStep::Tools {
                version: server["version"].as_str().unwrap_or_default().to_owned(),
            },
            HandshakeStep::Tools { version } if tool_count > 0 => {
                let tool_tokens = (estimate_json(&result["tools"]) as f64 / USUAL_EXCESS) as u32;
                let greeting = ServerInfo { version, tool_count, tool_tokens };
                if self.skips_store {
                    return Ok(Some(greeting));
                }
                HandshakeStep::Store(greeting)
            }
            HandshakeStep::Store(greeting) if answer["workflows"].is_array() => {
                return Ok(Some(greeting));
            }
            _ => {
                let said = || format!("it said {}", quote(String::from_utf8_lossy(line).trim()));
                let detail = answer["message"].as_str().map_or_else(said, str::to_owned);
                return Err(Problem::NoHandshake { detail });
            }
        };
        Ok(None)
    }
}
