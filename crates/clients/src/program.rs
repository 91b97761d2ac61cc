//! The copy of the sidecar that clients start.

use std::fs;
use std::path::Path;

use semver::Version;

use crate::start::Start;
use crate::{Machine, Problem, files};

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Placed {
    /// Or it was there already.
    Copied,
    /// A later release has put its own there.
    NewerKept(String),
}

/// `None` for a file that does not run, or is not our program.
pub(crate) fn version_of(program: &Path, machine: &Machine) -> Option<Version> {
    let line = Start::of_program(program, &["--version"], machine).first_line().ok()?;
    line.trim().strip_prefix(crate::SERVER_NAME)?.trim().parse().ok()
}

/// Puts `sidecar` in place by rename, so that running copies go on, unless a newer one is there.
pub(crate) fn place(machine: &Machine, sidecar: &Path) -> Result<Placed, Problem> {
    let (target, bytes) =
        (machine.installed_sidecar(), fs::read(sidecar).map_err(Problem::with(sidecar))?);
    let is_other = fs::read(&target).is_ok_and(|present| present != bytes);
    if is_other
        && let Some(present) = version_of(&target, machine)
        && version_of(sidecar, machine).is_none_or(|ours| present > ours)
    {
        return Ok(Placed::NewerKept(present.to_string()));
    }
    let copy = || files::copy_program(sidecar, &bytes, &target);
    machine
        .home
        .create_default_data_folder()
        .and_then(|()| copy())
        .map_err(Problem::with(&target))?;
    Ok(Placed::Copied)
}

/// For the app as it opens, which may be after an upgrade. With no copy, it makes none.
pub fn refresh_copy(machine: &Machine, sidecar: &Path) -> Result<Option<Placed>, Problem> {
    machine.installed_sidecar().exists().then(|| place(machine, sidecar)).transpose()
}
