//! The copy of the sidecar that clients start.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime};

use semver::Version;

use crate::{Machine, Problem, ServerCommand, files};

/// Nix and OSTree date every file at the start of 1970, which tells no two releases apart.
const FIRST_REAL_DATE: Duration = Duration::from_secs(86_400);

/// `None` for a file that does not run, or is not our program.
pub(crate) fn version_of(program: &Path, machine: &Machine) -> Option<Version> {
    let line = ServerCommand::of_program(program, &["--version"], machine).first_line().ok()?;
    line.trim().strip_prefix(crate::SERVER_NAME)?.trim().parse().ok()
}

/// Puts `sidecar` in place by rename, so that running copies go on, unless a newer one is there.
/// It returns the version of that one.
pub(crate) fn place(machine: &Machine, sidecar: &Path) -> Result<Option<Version>, Problem> {
    let (target, stamp) = (machine.installed_sidecar(), stamp_of(sidecar));
    let bytes = fs::read(sidecar).map_err(Problem::with(sidecar))?;
    let is_there = fs::read(&target).is_ok_and(|present| present == bytes);
    if !is_there
        && let Some(present) = version_of(&target, machine)
        && version_of(sidecar, machine).is_none_or(|ours| present > ours)
    {
        return Ok(Some(present));
    }
    let copy = || {
        machine.create_own_folder(&machine.program_folder())?;
        clear_set_aside(&machine.program_folder());
        let permissions = fs::metadata(sidecar)?.permissions();
        match is_there {
            true => fs::set_permissions(&target, permissions),
            false => replace_program(&target, &bytes, permissions),
        }
    };
    copy().map_err(Problem::with(&target))?;
    if let Some((_, date)) = stamp {
        // Only Windows needs it open for writing, which Linux refuses for a program that runs.
        let file = File::options().read(true).write(cfg!(windows)).open(&target);
        let _ = file.and_then(|file| file.set_modified(date));
    }
    Ok(None)
}

/// For the app as it opens, which may be after an upgrade. With no copy, it makes none. A copy has
/// the size and date of its source, so neither is read while those agree.
pub fn refresh_copy(machine: &Machine, sidecar: &Path) -> Result<(), Problem> {
    let (target, stamp) = (machine.installed_sidecar(), stamp_of(sidecar));
    let is_current = stamp.is_some()
        && stamp == stamp_of(&target)
        && files::permissions_of(sidecar) == files::permissions_of(&target);
    if !is_current && target.exists() {
        place(machine, sidecar)?;
    }
    Ok(())
}

fn stamp_of(program: &Path) -> Option<(u64, SystemTime)> {
    let file = fs::metadata(program).ok()?;
    let date = file.modified().ok().filter(|date| *date > SystemTime::UNIX_EPOCH + FIRST_REAL_DATE);
    Some((file.len(), date?))
}

/// Each goes once nothing runs it.
fn clear_set_aside(folder: &Path) {
    for file in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        if file.extension().is_some_and(|end| end.to_string_lossy().starts_with("old-")) {
            let _ = fs::remove_file(file);
        }
    }
}

fn replace_program(target: &Path, bytes: &[u8], permissions: fs::Permissions) -> io::Result<()> {
    // The handle is closed first: Linux will not start a program that is open for writing.
    let staged = files::stage(target, bytes, Some(permissions))?.into_temp_path();
    let Err(refused) = staged.persist(target) else { return Ok(()) };

    // Windows will not replace a running program, but lets it be renamed.
    let aside = target.with_added_extension(format!("old-{}", std::process::id()));
    fs::rename(target, &aside).map_err(|_| refused.error)?;
    refused.path.persist(target).map_err(|failed| {
        let _ = fs::rename(&aside, target);
        failed.error
    })
}
