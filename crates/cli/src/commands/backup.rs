//! `workflow-manager backup`, `restore` and `check`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use workflow_base::object;
use workflow_core::db::{self, Replaced};
use workflow_core::project::Launch;
use workflow_core::{Code, Error};

use crate::cli::{Cli, shell_word};
use crate::output::{Fit, Line, Printout, Table, Text, Tone, in_words, local_time};

#[derive(Args)]
pub(crate) struct Backup {
    /// Write it here [default: the backups folder beside the store]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// List the store's backups, newest first, and take none
    #[arg(short, long, conflicts_with = "output")]
    list: bool,
}

#[derive(Args)]
pub(crate) struct Restore {
    /// A backup's path, or a name from `backup --list`
    file: PathBuf,
}

pub(crate) fn run(request: &Backup, cli: &Cli) -> Result<Printout> {
    let folder = cli.launch.data_folder();
    if request.list {
        return Ok(list(folder));
    }
    let store = cli.store()?;
    let file = match &request.output {
        Some(file) => {
            db::fill_file(cli.launch.home(), folder, file, |empty| db::back_up_into(&store, empty))?
        }
        None => db::backup_file(folder, &db::back_up(&store)?),
    };
    let file = file.display().to_string();
    let text = Text::from_iter([format!("Backed up to {file}")]);
    Ok(Printout::of_change(text, object! { file }))
}

fn list(folder: &Path) -> Printout {
    let columns =
        [("NAME", Fit::Whole), ("TAKEN", Fit::Whole), ("KIB", Fit::Number), ("OCCASION", Fit::Cut)];
    let (mut table, mut backups) = (Table::titled(&columns), Vec::new());
    for db::Backup { name, at, bytes, occasion } in db::backups(folder) {
        let (taken, kib) = (local_time(at).into(), bytes.div_ceil(1024).into());
        table.row([Line::from(&name), taken, kib, Tone::Faint.of(in_words(occasion))]);
        let file = db::backup_file(folder, &name).display().to_string();
        backups.push(object! { name, at: at.rfc3339(), bytes, occasion, file });
    }
    let mut text = Text::default();
    match backups.is_empty() {
        true => text.line(format!("The store in {} has no backups.", folder.display())),
        false => text.table(table),
    }
    Printout::new(text, object! { backups })
}

pub(crate) fn restore(request: &Restore, cli: &Cli) -> Result<Printout> {
    let (folder, written) = (cli.launch.data_folder(), request.file.to_string_lossy());
    let places = [request.file.clone(), db::backup_file(folder, &written)];
    let file = places.into_iter().find(|file| file.is_file()).ok_or_else(|| {
        let command = cli.suggest("backup --list");
        let reason = format!("{written} is neither a file nor a backup in `{command}`.");
        Error::new(Code::NotFound, reason)
    })?;
    let replaced = db::restore_file(folder, &file)?;
    cli.remember_store();

    let mut text = Text::from_iter([format!("Restored {}.", file.display())]);
    let (backup, damaged) = match replaced {
        Replaced::BackedUp(name) => {
            let command = cli.suggest(&format!("restore {}", shell_word(&name)));
            text.line(format!("What the store held was backed up. Go back with `{command}`."));
            (Some(db::backup_file(folder, &name).display().to_string()), None)
        }
        Replaced::SetAside(damaged) => {
            text.line(format!("The damaged store is kept as {}", damaged.display()));
            (None, Some(damaged.display().to_string()))
        }
        Replaced::Nothing => (None, None),
    };
    Ok(Printout::of_change(text, object! { file: file.to_string_lossy(), backup?, damaged? }))
}

pub(crate) fn check(launch: &Launch) -> Result<Printout> {
    let folder = launch.data_folder().to_string_lossy();
    let (health, line) = match db::check_store(launch.data_folder())? {
        true => ("sound", format!("The store in {folder} is sound.")),
        false => ("not_made_yet", format!("There is no store in {folder} yet.")),
    };
    Ok(Printout::of_change(Text::from_iter([line]), object! { folder, health }))
}
