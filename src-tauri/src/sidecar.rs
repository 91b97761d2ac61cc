//! Finds the sidecar that came with the app, and runs a registered one as its client would.

use std::path::PathBuf;

use tauri::AppHandle;
use tauri::async_runtime::Receiver;
use tauri_plugin_shell::ShellExt;
use tauri_plugin_shell::process::{CommandChild, CommandEvent};
use workflow_base::Home;
use workflow_clients::{
    Client, Handshake, Machine, Problem, ServerCommand, ServerInfo, refresh_copy,
};

/// Builds and bundles both put it beside the app's own program.
pub(crate) fn bundled(machine: &Machine) -> PathBuf {
    std::env::current_exe().unwrap_or_default().with_file_name(machine.sidecar_file_name())
}

/// The app may have been upgraded since it was last open.
pub(crate) fn keep_up_to_date(home: Home) {
    tauri::async_runtime::spawn_blocking(move || {
        let machine = Machine::current(home);
        Client::ALL.iter().for_each(|client| client.for_user().adopt(&machine));
        if let Err(problem) = refresh_copy(&machine, &bundled(&machine)) {
            eprintln!("The installed server was not brought up to date. {problem}");
        }
    });
}

pub(crate) async fn probe(app: &AppHandle, start: ServerCommand) -> Result<ServerInfo, Problem> {
    let command = app.shell().command(&start.program).args(&start.args);
    let (events, mut child) = command
        .env_clear()
        .envs(start.env.clone())
        .current_dir(&start.folder)
        .spawn()
        .map_err(|error| Problem::cannot_start(&start.program, error))?;
    let talk = converse(start.handshake(), events, &mut child);
    let greeting = tokio::time::timeout(ServerCommand::TIMEOUT, talk).await;
    let _ = child.kill();
    greeting.map_err(|_| Problem::silent())?
}

async fn converse(
    mut handshake: Handshake,
    mut events: Receiver<CommandEvent>,
    child: &mut CommandChild,
) -> Result<ServerInfo, Problem> {
    let mut stderr = String::new();
    // A write fails when the server has already stopped; what it printed then says why.
    let _ = child.write(handshake.request().as_bytes());
    while let Some(event) = events.recv().await {
        match event {
            CommandEvent::Stdout(line) => match handshake.receive(&line)? {
                Some(greeting) => return Ok(greeting),
                None => drop(child.write(handshake.request().as_bytes())),
            },
            CommandEvent::Stderr(line) if stderr.len() < Problem::STDERR_BYTES => {
                stderr.push_str(&String::from_utf8_lossy(&line));
            }
            _ => {}
        }
    }
    Err(Problem::stopped(&stderr))
}
