//! Finds the sidecar that came with the app, and runs a registered one as its client would.

use std::path::PathBuf;
use std::time::Duration;

use tauri::AppHandle;
use tauri::async_runtime::Receiver;
use tauri_plugin_shell::ShellExt;
use tauri_plugin_shell::process::{CommandChild, CommandEvent};
use workflow_clients::{Entry, Greeting, Handshake, Machine, Problem};
use workflow_core::store::Home;

/// A virus scanner can hold a new program for many seconds.
const PATIENCE: Duration = Duration::from_secs(30);

/// Builds and bundles both put it beside the app's own program.
pub(crate) fn bundled(machine: &Machine) -> PathBuf {
    std::env::current_exe().unwrap_or_default().with_file_name(machine.sidecar_file_name())
}

fn failed(detail: impl ToString) -> Problem {
    Problem::NoHandshake { detail: detail.to_string() }
}

pub(crate) async fn shake_hands(
    app: &AppHandle,
    home: &Home,
    entry: &Entry,
) -> Result<Greeting, Problem> {
    let inherited = Handshake::INHERITED_VARIABLES
        .iter()
        .filter_map(|name| Some((name, std::env::var_os(name)?)));
    let command = app
        .shell()
        .command(&entry.command)
        .args(&entry.args)
        .env_clear()
        .envs(inherited)
        .envs(&entry.env);
    let (events, mut child) = command
        .current_dir(home.folder())
        .spawn()
        .map_err(|error| failed(format!("{}: {error}", entry.command)))?;
    let greeting = tokio::time::timeout(PATIENCE, converse(events, &mut child)).await;
    let _ = child.kill();
    greeting.map_err(|_| failed(format!("no reply in {} seconds", PATIENCE.as_secs())))?
}

async fn converse(
    mut events: Receiver<CommandEvent>,
    child: &mut CommandChild,
) -> Result<Greeting, Problem> {
    let mut handshake = Handshake::default();
    let mut complaint = String::new();
    // A write fails when the server has already stopped; what it printed then says why.
    let _ = child.write(handshake.request().as_bytes());
    while let Some(event) = events.recv().await {
        match event {
            CommandEvent::Stdout(line) => match handshake.receive(&line)? {
                Some(greeting) => return Ok(greeting),
                None => drop(child.write(handshake.request().as_bytes())),
            },
            CommandEvent::Stderr(line) => complaint.push_str(&String::from_utf8_lossy(&line)),
            _ => {}
        }
    }
    Err(failed(if complaint.is_empty() { "it stopped without a word" } else { complaint.trim() }))
}
