//! The window's host: typed commands and events over the core, and nothing else.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod badge;
mod bindings;
mod connect;
mod context;
mod desktop;
mod evidence;
mod exporting;
mod history;
mod importing;
mod links;
mod packed;
mod page_data;
mod planning;
mod pool;
mod replies;
mod runs;
mod sharing;
mod sidecar;
mod stores;
mod syncs;
mod tasks;
mod templates;
mod tray;
mod views;
mod watched;
mod watcher;
mod workflows;

use tauri::{Manager, RunEvent};
use workflow_base::Home;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // WebKitGTK's DMA-BUF renderer leaves the window blank with several graphics drivers.
    if cfg!(target_os = "linux") && std::env::var_os("WEBKIT_DISABLE_DMABUF_RENDERER").is_none() {
        // SAFETY: no other thread has been started yet.
        unsafe { std::env::set_var("WEBKIT_DISABLE_DMABUF_RENDERER", "1") };
    }
    let home = Home::of_user()?;
    let bindings = bindings::builder();
    let syncs = syncs::Syncs::default();
    let pool = pool::Pool::new(home.clone());
    let app = tauri::Builder::default()
        // First, so that a second launch ends before it does anything else.
        .plugin(tauri_plugin_single_instance::init(|app, _, _| desktop::bring_to_front(app)))
        .plugin(tauri_plugin_window_state::Builder::new().build())
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_notification::init())
        .plugin(tauri_plugin_shell::init())
        .plugin(links::keep_window_on_its_page())
        .manage(home.clone())
        .manage(pool.clone())
        .manage(syncs.clone())
        .invoke_handler(bindings.invoke_handler())
        .on_window_event(importing::tell_of_drags)
        .on_window_event(syncs::hurry_on_focus)
        .on_window_event(tray::hide_while_running)
        .on_menu_event(tray::follow_menu)
        .setup(move |app| {
            bindings.mount_events(app);
            sidecar::keep_up_to_date(home);
            app.manage(watcher::WatcherHandle::start(app.handle().clone(), pool, syncs));
            Ok(())
        })
        .build(tauri::generate_context!())?;
    if let Err(error) = page_data::keep_private(&app) {
        eprintln!("The window's own folder could not be made private: {error}");
    }
    app.run(|app, event| match event {
        RunEvent::Exit => {
            tray::remove();
            app.state::<syncs::Syncs>().end_all();
        }
        // A click in the Dock, while the window is hidden.
        #[cfg(target_os = "macos")]
        RunEvent::Reopen { .. } => desktop::bring_to_front(app),
        _ => {}
    });
    Ok(())
}
