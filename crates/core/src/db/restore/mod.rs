//! Brings a store back to what a backup holds.

mod carried;
mod scratch_copy;

use std::path::{Path, PathBuf};
use std::{fs, io};

use workflow_base::Timestamp;
use workflow_base::private::create_data_folder;

use self::carried::Carried;
use self::scratch_copy::ScratchCopy;
use super::backup::{self, Occasion};
use super::integrity::refuse_damage;
use super::migrations;
use super::parts::{self, DOUBT, LOG, SQLITE_PARTS, part};
use super::store::Store;
use super::writer::Writer;
use crate::caller::Caller;
use crate::db::{backup_file, backups, is_own_file};
use crate::model::{Action, Cause, Invalid, NotFound, Result, Storage, cannot_write};

pub(crate) use self::scratch_copy::*;

/// Starts the name of a damaged store that a backup took the place of.
pub(crate) const SET_ASIDE: &str = "damaged-";

/// Where the contents went that a restore replaced.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Replaced {
    /// The name of the backup that was taken first.
    BackedUp(String),
    /// The damaged file, under its new name.
    SetAside(PathBuf),
    /// There was no store.
    Nothing,
}

/// Replaces the contents of the store in `folder` with those of its backup `name`. What it
/// held is backed up first or, if it is damaged, set aside. Other processes may stay open.
pub fn restore_backup(folder: &Path, name: &str) -> Result<()> {
    if backups(folder).iter().all(|backup| backup.name != name) {
        return Err(NotFound::Backup { name: name.to_owned() }.into());
    }
    restore_file(folder, &backup_file(folder, name)).map(drop)
}

/// Like `restore_backup`, from a backup or a store anywhere. `file` is only read.
pub fn restore_file(folder: &Path, file: &Path) -> Result<Replaced> {
    if is_own_file(folder, file) {
        return Err(Invalid::RestoreFromStore { file: file.display().to_string() }.into());
    }
    let copy = ScratchCopy::of(folder, file)?;
    if Store::open_existing(&copy.folder)?
        .read(|rows| rows.shares())?
        .iter()
        .any(|it| !it.is_stopped)
    {
        let sync = folder.join(Store::SYNC_FOLDER);
        create_data_folder(&sync).map_err(cannot_write(&sync))?;
    }
    let mut carried = Carried::default();
    carried.read_file(&copy.file());
    for backup in backups(folder).iter().rev() {
        carried.read_file(&backup_file(folder, &backup.name));
    }
    let refill = |mut live: Store| refill(&mut live, &copy, &mut carried);
    let replaced = match Store::open_existing(folder).and_then(refill) {
        Err(error)
            if matches!(
                error.cause(),
                Cause::Storage(
                    Storage::StoreDamaged { .. }
                        | Storage::StoreMissing
                        | Storage::StoreAbsent { .. }
                )
            ) =>
        {
            replace_file(folder, &copy, carried)
        }
        result => result,
    }?;
    // Until the next day's, the newest backup would otherwise be of what was just given up.
    let back_up = |it: Store| backup::take_now(&it.file, (it.clock)(), Occasion::AfterRestore);
    if let Err(error) = Store::open_existing(folder).and_then(back_up) {
        tracing::warn!("The restored store was not backed up. {error}");
    }
    Ok(replaced)
}

/// One ordinary transaction, so no other writer's commit can fall between backup and restore.
fn refill(store: &mut Store, copy: &ScratchCopy, carried: &mut Carried) -> Result<Replaced> {
    migrations::refuse_newer(&store.connection)?;
    // Damage in pages that no row uses would outlast the refill.
    refuse_damage(&store.connection)?;
    // The journal of a statement that copies a table may not fit in memory.
    store.connection.pragma_update(None, "temp_store", "FILE")?;
    let attach = "ATTACH CAST(?1 AS TEXT) AS restored";
    store.connection.execute(attach, [copy.file().as_os_str().as_encoded_bytes()])?;
    let file = store.file.clone();
    let restore = |writer: &mut Writer| {
        let name = backup::take_now(&file, writer.now, Occasion::BeforeRestore)?;
        carried.read(writer.connection)?;
        writer.append_past_every_entry()?;
        copy_tables(writer)?;
        writer.append_past_every_entry()?;
        carried.write(writer).map(|()| Replaced::BackedUp(name))
    };
    Ok(store.write(&Caller::person(None), Action::RestoreBackup, restore)?.value)
}

fn copy_tables(writer: &Writer) -> Result<()> {
    writer.connection.pragma_update(None, "defer_foreign_keys", true)?;
    let tables = migrations::table_names(writer.connection)?;
    // Agents stay, so that no handle is given out twice.
    for table in tables.iter().rev().filter(|table| *table != "agents") {
        writer.execute(&format!("DELETE FROM main.\"{table}\""), [])?;
    }
    // An agent that was erased with its workflow comes back, though another may have its number.
    writer.connection.execute_batch(
        "UPDATE main.agents AS own SET label = theirs.label FROM restored.agents AS theirs
         WHERE own.handle = theirs.handle AND own.label IS NULL;
         UPDATE restored.agents
         SET number = number + max((SELECT max(number) FROM main.agents),
                                   (SELECT max(number) FROM restored.agents))
         WHERE number IN (SELECT number FROM main.agents)
           AND handle NOT IN (SELECT handle FROM main.agents);",
    )?;
    tables.iter().try_for_each(|table| {
        let insert = if table == "agents" { "INSERT OR IGNORE" } else { "INSERT" };
        let sql = format!("{insert} INTO main.\"{table}\" SELECT * FROM restored.\"{table}\"");
        writer.execute(&sql, [])
    })
}

/// The write-ahead log goes aside with the damaged file, or it would be replayed over the backup.
fn replace_file(folder: &Path, copy: &ScratchCopy, mut carried: Carried) -> Result<Replaced> {
    let file = folder.join(Store::FILE_NAME);
    if !carried.read_file(&file) {
        carried.skip_unknown_ids();
    }
    Store::open_existing(&copy.folder)?.write(
        &Caller::person(None),
        Action::RestoreBackup,
        |writer| {
            writer.append_past_every_entry()?;
            carried.write(writer)
        },
    )?;
    // Closing moves the log into the file, but says nothing if the disk is too full for that.
    if parts::has_content(&part(&copy.file(), LOG)) {
        return Err(cannot_write(&copy.folder)(io::ErrorKind::StorageFull.into()));
    }
    let aside =
        folder.join(format!("{SET_ASIDE}{}.db", Timestamp::now().format("%Y-%m-%d-%H%M%S%3f")));
    let replaced =
        if file.exists() { Replaced::SetAside(aside.clone()) } else { Replaced::Nothing };
    // While the place is empty, this keeps other processes from making a new store in it.
    let doubt = part(&file, DOUBT);
    parts::touch(&doubt).map_err(cannot_write(&doubt))?;
    for ending in SQLITE_PARTS.into_iter().filter(|ending| part(&file, ending).exists()) {
        parts::rename(&part(&file, ending), &part(&aside, ending))?;
    }
    parts::rename(&copy.file(), &file)?;
    let _ = fs::remove_file(doubt);
    Ok(replaced)
}
