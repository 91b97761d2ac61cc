//! Commands that install the sidecar into Claude Desktop and check that it works.

use serde::Serialize;
use specta::Type;
use tauri::{AppHandle, State};
use workflow_clients::{Client, Greeting, Machine, Problem};
use workflow_core::store::{Home, LastCall};

use crate::pool::name_of;
use crate::sidecar;

const CLIENT: Client = Client::CLAUDE_DESKTOP;

#[derive(Serialize, Type)]
pub(crate) struct Installed {
    backups: Vec<String>,
    warnings: Vec<String>,
}

async fn off_the_ui_thread<T: Send + 'static>(
    home: &Home,
    work: fn(&Machine) -> Result<T, Problem>,
) -> Result<T, Problem> {
    let machine = Machine::current(home.clone());
    let task = tauri::async_runtime::spawn_blocking(move || work(&machine));
    task.await.map_err(|fault| Problem::NoHandshake { detail: fault.to_string() })?
}

#[tauri::command(async)]
#[specta::specta]
pub(crate) fn last_call(home: State<'_, Home>) -> Option<LastCall> {
    home.last_call()
}

/// Cheap enough to ask again and again: Claude Desktop can drop the entry at any time.
#[tauri::command]
#[specta::specta]
pub(crate) async fn is_registered(home: State<'_, Home>) -> Result<bool, Problem> {
    off_the_ui_thread(&home, |machine| Ok(CLIENT.registered(machine)?.is_some())).await
}

/// Starts the registered entry and shakes hands with it. Null if there is no entry.
#[tauri::command]
#[specta::specta]
pub(crate) async fn check_claude_desktop(
    app: AppHandle,
    home: State<'_, Home>,
) -> Result<Option<Greeting>, Problem> {
    match off_the_ui_thread(&home, |machine| CLIENT.registered(machine)).await? {
        Some(entry) => sidecar::shake_hands(&app, &home, &entry).await.map(Some),
        None => Ok(None),
    }
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn install_claude_desktop(home: State<'_, Home>) -> Result<Installed, Problem> {
    off_the_ui_thread(&home, |machine| {
        let installation =
            CLIENT.plan(machine, &[])?.carry_out(machine, &sidecar::bundled(machine))?;
        let changes = installation.files.iter();
        Ok(Installed {
            backups: changes.filter_map(|change| change.backup.as_deref().map(name_of)).collect(),
            warnings: installation.warnings,
        })
    })
    .await
}
