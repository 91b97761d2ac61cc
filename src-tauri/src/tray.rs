//! The tray icon, which counts what needs the person and keeps the window while a run is going.

use std::cell::RefCell;
use std::error::Error;

use serde::Deserialize;
use specta::Type;
use tauri::{AppHandle, Manager, Window, WindowEvent};
use tray_icon::menu::{Menu, MenuItem};
use tray_icon::{Icon, MouseButton, MouseButtonState, TrayIcon, TrayIconBuilder, TrayIconEvent};

use crate::{badge, desktop};

const OPEN: &str = "tray-open";
const QUIT: &str = "tray-quit";

/// The words are the page's, which knows the person's language.
#[derive(Deserialize, Type)]
pub(crate) struct TrayContents {
    needs: u32,
    tooltip: String,
    open: String,
    quit: String,
    /// The title and the body of what is said on closing. Null unless a run is going.
    on_closing: Option<(String, String)>,
}

thread_local! {
    /// An icon may be used only on the main thread.
    static SHOWN: RefCell<Option<(TrayIcon, TrayContents)>> = const { RefCell::new(None) };
}

/// A desktop with no tray is no fault: the sidebar counts what waits.
#[tauri::command(async)]
#[specta::specta]
pub(crate) fn show_in_tray(app: AppHandle, contents: TrayContents) {
    let _ = app.clone().run_on_main_thread(move || {
        let icon = SHOWN.take().map(|(icon, _)| icon).or_else(|| new_icon(app));
        if let Some(Err(error)) = icon.as_ref().map(|icon| draw(icon, &contents)) {
            eprintln!("The tray icon was not brought up to date: {error}");
        }
        SHOWN.set(icon.map(|icon| (icon, contents)));
    });
}

fn new_icon(app: AppHandle) -> Option<TrayIcon> {
    let icon = TrayIconBuilder::new().with_id("workflow-manager").with_menu_on_left_click(false);
    let icon = icon.build().ok()?;
    TrayIconEvent::set_event_handler(Some(move |event| {
        if let TrayIconEvent::Click {
            button: MouseButton::Left,
            button_state: MouseButtonState::Up,
            ..
        } = event
        {
            desktop::bring_to_front(&app);
        }
    }));
    Some(icon)
}

fn draw(icon: &TrayIcon, contents: &TrayContents) -> Result<(), Box<dyn Error>> {
    let logo = tauri::include_image!("src-tauri/icons/32x32.png");
    let pixels = badge::with_count(logo.rgba(), contents.needs);
    icon.set_icon(Some(Icon::from_rgba(pixels, badge::SIDE, badge::SIDE)?))?;
    icon.set_tooltip(Some(&contents.tooltip))?;
    let item = |id, text| MenuItem::with_id(id, text, true, None);
    let menu = Menu::with_items(&[&item(OPEN, &contents.open), &item(QUIT, &contents.quit)])?;
    icon.set_menu(Some(Box::new(menu)));
    Ok(())
}

/// Windows goes on showing the icon of a program that has ended.
pub(crate) fn remove() {
    SHOWN.take();
}

pub(crate) fn follow_menu(app: &AppHandle, event: tauri::menu::MenuEvent) {
    match event.id().as_ref() {
        OPEN => desktop::bring_to_front(app),
        QUIT => app.exit(0),
        _ => {}
    }
}

/// With no tray to come back from, the window closes. The runner is a process of its own.
pub(crate) fn hide_while_running(window: &Window, event: &WindowEvent) {
    let WindowEvent::CloseRequested { api, .. } = event else { return };
    let notice = SHOWN.with_borrow(|shown| shown.as_ref()?.1.on_closing.clone());
    if let Some((title, body)) = notice
        && has_tray()
        && window.hide().is_ok()
    {
        api.prevent_close();
        desktop::notify(window.app_handle().clone(), title, body);
    }
}

/// An icon is made even where nothing shows it, as in GNOME with no extension.
#[cfg(target_os = "linux")]
fn has_tray() -> bool {
    let ask = || -> zbus::Result<bool> {
        let bus = zbus::blocking::fdo::DBusProxy::new(&zbus::blocking::Connection::session()?)?;
        Ok(bus.name_has_owner("org.kde.StatusNotifierWatcher".try_into()?)?)
    };
    ask().unwrap_or(false)
}

#[cfg(not(target_os = "linux"))]
fn has_tray() -> bool {
    true
}
