//! `workflow-manager backup`, `restore` and `check`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use serde_json::json;
use workflow_core::db::{self, Replaced};
use workflow_core::project::Launch;
use workflow_core::{Code, Error};

use crate::cli::{Cli, shell_word};
use crate::output::{Fit, Line, Report, Table, Text, Tone, local_time, universal_time};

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

pub(crate) fn run(request: &Backup, cli: &Cli) -> Result<Report> {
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
    Ok(Report::of_change(text, json!({ "file": file }), Vec::new()))
}

fn list(folder: &Path) -> Report {
    let columns =
        [("NAME", Fit::Whole), ("TAKEN", Fit::Whole), ("KIB", Fit::Number), ("OCCASION", Fit::Cut)];
    let (mut table, mut backups) = (Table::titled(&columns), Vec::new());
    for backup in db::backups(folder) {
        let mut fields = json!(backup);
        fields["at"] = universal_time(backup.at).into();
        fields["file"] = db::backup_file(folder, &backup.name).to_string_lossy().into();
        table.row([
            Line::from(backup.name),
            local_time(backup.at).into(),
            backup.bytes.div_ceil(1024).into(),
            Tone::Faint.of(fields["occasion"].as_str().unwrap_or_default().replace('_', " ")),
        ]);
        backups.push(fields);
    }
    let mut text = Text::default();
    match backups.is_empty() {
        true => text.line(format!("The store in {} has no backups.", folder.display())),
        false => text.table(table),
    }
    Report::new(text, json!({ "backups": backups }))
}

pub(crate) fn restore(request: &Restore, cli: &Cli) -> Result<Report> {
    let (folder, written) = (cli.launch.data_folder(), request.file.to_string_lossy());
    let places = [request.file.clone(), db::backup_file(folder, &written)];
    let file = places.into_iter().find(|file| file.is_file()).ok_or_else(|| {
        let command = cli.suggest("backup --list");
        Error::new(
            Code::NotFound,
            format!("{written} is neither a file nor a backup in `{command}`."),
        )
    })?;
    let replaced = db::restore_file(folder, &file)?;
    cli.remember_store();

    let mut text = Text::from_iter([format!("Restored {}.", file.display())]);
    let mut fields = json!({ "file": file.to_string_lossy() });
    match replaced {
        Replaced::BackedUp(name) => {
            let command = cli.suggest(&format!("restore {}", shell_word(&name)));
            text.line(format!("What the store held was backed up. Go back with `{command}`."));
            fields["backup"] = db::backup_file(folder, &name).to_string_lossy().into();
        }
        Replaced::SetAside(damaged) => {
            text.line(format!("The damaged store is kept as {}", damaged.display()));
            fields["damaged"] = damaged.to_string_lossy().into();
        }
        _ => {}
    }
    Ok(Report::of_change(text, fields, Vec::new()))
}

pub(crate) fn check(launch: &Launch) -> Result<Report> {
    let folder = launch.data_folder().to_string_lossy();
    let (health, line) = match db::check_store(launch.data_folder())? {
        true => ("sound", format!("The store in {folder} is sound.")),
        false => ("not_made_yet", format!("There is no store in {folder} yet.")),
    };
    let json = json!({ "status": "success", "folder": folder, "health": health });
    Ok(Report::new(Text::from_iter([line]), json))
}
