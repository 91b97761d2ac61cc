//! Commands that use the system's own dialogs, notifications and window frame.

use std::path::PathBuf;

use serde::Deserialize;
use specta::Type;
use tauri::{AppHandle, Manager, WebviewWindow};
use tauri_plugin_dialog::{DialogExt, FilePath};
use tauri_plugin_notification::NotificationExt;
use tokio::sync::oneshot;

use crate::pool::name_of;

async fn chosen(answer: oneshot::Receiver<Option<FilePath>>) -> Option<PathBuf> {
    answer.await.ok()??.into_path().ok()
}

/// One file, or else one folder. Null if the person cancels.
#[tauri::command]
#[specta::specta]
pub(crate) async fn pick_path(
    window: WebviewWindow,
    title: String,
    wants_folder: bool,
) -> Option<String> {
    let (tell, answer) = oneshot::channel();
    let dialog = window.dialog().file().set_parent(&window).set_title(title);
    let report = |path| drop(tell.send(path));
    if wants_folder {
        dialog.pick_folder(report)
    } else {
        dialog.pick_file(report)
    }
    chosen(answer).await.map(|path| name_of(&path))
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

/// What the save dialog is called, and the name that it proposes.
#[derive(Deserialize, Type)]
pub(crate) struct SaveAs {
    title: String,
    name: String,
}

impl SaveAs {
    /// `None` if the person cancels.
    pub(crate) async fn ask(self, window: &WebviewWindow, extension: &str) -> Option<PathBuf> {
        let (tell, answer) = oneshot::channel();
        let name = self.name.replace(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c), " ");
        let name: String =
            name.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(60).collect();
        let dialog = window.dialog().file().set_parent(window).set_title(self.title);
        dialog
            .add_filter(extension.to_uppercase(), &[extension])
            .set_file_name(format!("{name}.{extension}"))
            .save_file(|file| drop(tell.send(file)));
        chosen(answer).await
    }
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
