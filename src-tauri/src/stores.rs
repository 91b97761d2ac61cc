//! Commands on whole stores: the list of them, their settings and their backups.

use std::path::Path;

use serde::Serialize;
use specta::Type;
use tauri::State;
use workflow_core::db::{self, Backup};
use workflow_core::model::{Cause, Invalid, Setting};
use workflow_core::sharing::{self, ConflictView, ShareStatus};
use workflow_core::transfer::SourceFiles;
use workflow_core::views::{self, Need, WorkflowCard};
use workflow_core::{Caller, Result, Store, ops};
use workflow_exchange::import::go_server_files_to_offer;

use crate::pool::{Pool, name_of, nothing_made, off_the_ui_thread};
use crate::replies::{Failure, Reply, Saved};
use crate::watcher::WatcherHandle;

/// A store that cannot be read carries its failure, and never passes for an empty one.
#[derive(Default, Serialize, Type)]
pub(crate) struct StoreListing {
    folder: String,
    is_default: bool,
    workflows: Vec<WorkflowCard>,
    needs: Vec<Need>,
    /// Of the workflows that are shared, or were.
    shares: Vec<ShareStatus>,
    conflicts: Vec<ConflictView>,
    failure: Option<Failure>,
}

fn contents_of(store: &Store) -> Result<StoreListing> {
    let shares = sharing::share_statuses(store)?;
    let conflicts = match shares.iter().any(|share| share.conflicts > 0) {
        true => sharing::conflicts(store, &Caller::person(None), None)?,
        false => Vec::new(),
    };
    let (workflows, needs) = (views::workflow_cards(store)?, views::needs(store)?);
    Ok(StoreListing { workflows, needs, shares, conflicts, ..StoreListing::default() })
}

#[derive(Serialize, Type)]
pub(crate) struct StoreSettings {
    lease_minutes: u32,
    backups_kept: u32,
    sync_seconds: u32,
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn list_stores(pool: State<'_, Pool>) -> Reply<Vec<StoreListing>> {
    let mut listings = Vec::new();
    for folder in pool.home.stores() {
        let (name, is_default) = (name_of(&folder), folder == pool.home.default_data_folder());
        let contents = match pool.run(folder, |store| contents_of(store)).await {
            Ok(contents) => contents,
            Err(failure) => StoreListing { failure: Some(failure), ..StoreListing::default() },
        };
        listings.push(StoreListing { folder: name, is_default, ..contents });
    }
    Ok(listings)
}

/// A folder with the Go server's files and no store is not added. Its whole path is returned, for
/// an import to be offered.
#[tauri::command]
#[specta::specta]
pub(crate) async fn add_store(pool: State<'_, Pool>, folder: String) -> Reply<Option<String>> {
    let home = pool.home.clone();
    off_the_ui_thread(move || match db::add_store(&home, &folder) {
        Err(error) if matches!(error.cause(), Cause::Invalid(Invalid::NoStoreInFolder { .. })) => {
            for folder in home.data_folders_at(&folder)?.iter().filter(|folder| folder.is_dir()) {
                let folder = SourceFiles::anywhere().resolve(folder)?;
                if !go_server_files_to_offer(&folder, None)?.is_empty() {
                    return Ok(Some(name_of(&folder)));
                }
            }
            Err(error)
        }
        added => added.map(|()| None),
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn forget_store(pool: State<'_, Pool>, store: String) -> Reply<()> {
    let pool = pool.inner().clone();
    off_the_ui_thread(move || {
        pool.close(Path::new(&store));
        Ok(pool.home.forget_store(Path::new(&store))?)
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn store_settings(pool: State<'_, Pool>, store: String) -> Reply<StoreSettings> {
    pool.run(store, |store| {
        Ok(StoreSettings {
            lease_minutes: views::setting(store, &Setting::LEASE_MINUTES)?,
            backups_kept: views::setting(store, &Setting::BACKUPS_KEPT)?,
            sync_seconds: views::setting(store, &Setting::SYNC_SECONDS)?,
        })
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn change_setting(
    pool: State<'_, Pool>,
    store: String,
    name: String,
    value: String,
) -> Reply<Saved> {
    let change =
        move |store: &mut Store| ops::change_setting(store, &Setting::named(&name)?, &value);
    pool.write(store, move |store| change(store).map(nothing_made)).await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn backups(pool: State<'_, Pool>, store: String) -> Reply<Vec<Backup>> {
    let home = pool.home.clone();
    off_the_ui_thread(move || Ok(db::backups(db::known_store(&home, Path::new(&store))?))).await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn recommended_backup(
    pool: State<'_, Pool>,
    store: String,
) -> Reply<Option<Backup>> {
    let home = pool.home.clone();
    off_the_ui_thread(move || {
        Ok(db::recommended_backup(db::known_store(&home, Path::new(&store))?))
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn back_up(pool: State<'_, Pool>, store: String) -> Reply<String> {
    pool.run(store, |store| db::back_up(store)).await
}

#[tauri::command]
#[specta::specta]
pub(crate) async fn restore_backup(
    pool: State<'_, Pool>,
    watch: State<'_, WatcherHandle>,
    store: String,
    name: String,
) -> Reply<()> {
    let (home, watch) = (pool.home.clone(), watch.inner().clone());
    off_the_ui_thread(move || {
        let folder = db::known_store(&home, Path::new(&store))?;
        watch.apart_from(folder, || db::restore_backup(folder, &name))
    })
    .await
}
