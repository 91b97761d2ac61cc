//! Commands that use the system's own dialogs, notifications and window frame.

use std::path::PathBuf;

use serde::Deserialize;
use specta::Type;
use tauri::{AppHandle, Manager, WebviewWindow};
use tauri_plugin_dialog::{DialogExt, FilePath};
use tauri_plugin_notification::NotificationExt;
use tokio::sync::oneshot;
use workflow_core::{Cause, Code, Error};

use crate::pool::{name_of, off_the_ui_thread};
use crate::replies::Reply;

async fn chosen(answer: oneshot::Receiver<Option<FilePath>>) -> Option<PathBuf> {
    answer.await.ok()??.into_path().ok()
}

/// Null if the person cancels.
#[tauri::command]
#[specta::specta]
pub(crate) async fn pick_folder(window: WebviewWindow) -> Option<String> {
    let (tell, answer) = oneshot::channel();
    window.dialog().file().set_parent(&window).pick_folder(|folder| drop(tell.send(folder)));
    chosen(answer).await.map(|folder| name_of(&folder))
}

/// Files, or else folders, starting in `within`. Empty if the person cancels.
#[tauri::command]
#[specta::specta]
pub(crate) async fn pick_paths(
    window: WebviewWindow,
    title: String,
    within: String,
    wants_folders: bool,
) -> Vec<String> {
    let (tell, answer) = oneshot::channel();
    let dialog = window.dialog().file().set_parent(&window).set_title(title).set_directory(within);
    let report = |paths| drop(tell.send(paths));
    if wants_folders {
        dialog.pick_folders(report)
    } else {
        dialog.pick_files(report)
    }
    let picked: Vec<FilePath> = answer.await.ok().flatten().unwrap_or_default();
    picked.into_iter().flat_map(FilePath::into_path).map(|path| name_of(&path)).collect()
}

/// Asks where to save a picture. Returns that place, or null if the person cancels.
#[tauri::command]
#[specta::specta]
pub(crate) async fn save_svg(
    window: WebviewWindow,
    name: String,
    svg: String,
) -> Reply<Option<String>> {
    let (tell, answer) = oneshot::channel();
    let name = name.replace(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c), " ");
    let name: String =
        name.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(60).collect();
    let dialog = window.dialog().file().set_parent(&window).add_filter("SVG", &["svg"]);
    dialog.set_file_name(format!("{name}.svg")).save_file(|file| drop(tell.send(file)));
    let Some(file) = chosen(answer).await else { return Ok(None) };
    off_the_ui_thread(move || match std::fs::write(&file, svg) {
        Ok(()) => Ok(Some(name_of(&file))),
        Err(error) => {
            let reason =
                format!("Cannot write {}: {error}. Choose another folder.", file.display());
            Err(Error::new(Code::Storage, reason).because(Cause::CannotWrite))
        }
    })
    .await
}

/// A system that shows no notifications is no fault: the sidebar counts what waits.
#[tauri::command(async)]
#[specta::specta]
pub(crate) fn notify(app: AppHandle, title: String, body: String) {
    // Linux desktops read a body as markup.
    let body = match cfg!(target_os = "linux") {
        true => body.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"),
        false => body,
    };
    let _ = app.notification().builder().title(title).body(body).show();
}

#[derive(Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Theme {
    System,
    Light,
    Dark,
}

/// For the title bar, which the page cannot paint.
#[tauri::command(async)]
#[specta::specta]
pub(crate) fn set_frame_theme(window: WebviewWindow, theme: Theme) {
    let _ = window.set_theme(match theme {
        Theme::System => None,
        Theme::Light => Some(tauri::Theme::Light),
        Theme::Dark => Some(tauri::Theme::Dark),
    });
}

pub(crate) fn bring_to_front(app: &AppHandle) {
    for window in app.webview_windows().values() {
        let _ = window.unminimize().and_then(|()| window.show()).and_then(|()| window.set_focus());
    }
}
