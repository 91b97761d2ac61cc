//! The webview's own folder, where the page keeps text that is typed and not yet saved.

use tauri::{App, Manager};

/// Tauri would make it open to other users, as an earlier release has. It must precede the window.
pub(crate) fn keep_private(app: &App) -> tauri::Result<()> {
    let folder = app.path().app_local_data_dir()?;
    workflow_base::private::create_folder(&folder)?;
    #[cfg(unix)]
    std::fs::set_permissions(&folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    Ok(())
}
