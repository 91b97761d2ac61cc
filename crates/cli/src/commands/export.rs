//! `workflow-manager export`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use serde_json::json;
use workflow_core::db;
use workflow_core::model::Language;
use workflow_exchange::export::{self, Format};

use crate::cli::{Cli, language_of_locale};
use crate::errors::UsageError;
use crate::options::KeywordParser;
use crate::output::{Printout, Text};

#[derive(Args)]
pub(crate) struct Export {
    /// The workflow's id, its name or the start of that [default: the one last worked on]
    workflow: Option<String>,

    /// Every workflow of every project, archived ones too, as JSON
    #[arg(long, conflicts_with = "workflow")]
    all: bool,

    /// How it is written [default: by the extension of FILE, or JSON with --all]
    #[arg(short, long, value_parser = KeywordParser::<Format>(Format::WORDS, str::parse))]
    format: Option<Format>,

    /// Write it here, in place of any file of that name [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// The language of a Markdown or HTML report [default: the locale's]
    #[arg(long, value_parser = KeywordParser::<Language>(Language::WORDS, str::parse))]
    language: Option<Language>,
}

pub(crate) fn run(request: &Export, cli: &Cli) -> Result<Printout> {
    let as_json = cli.options.json;
    let file = request.output.as_deref().filter(|file| *file != Path::new("-"));
    let format = format(request, file, as_json)?;
    let store = cli.store()?;
    let document = if request.all {
        export::write_everything(&store)?
    } else {
        let id = cli.workflow_id(&store, request.workflow.as_deref())?;
        let language = request.language.unwrap_or_else(language_of_locale);
        export::write(&store, &cli.person(), Some(&id), format, language)?
    };
    Ok(match file {
        Some(file) => {
            let launch = &cli.launch;
            let file = db::write_file(launch.home(), launch.data_folder(), file, &document)?;
            let file = file.display().to_string();
            let text = Text::from_iter([format!("Exported to {file}")]);
            Printout::of_change(text, json!({ "file": file, "format": format.as_str() }))
        }
        None if as_json && format != Format::Json => {
            Printout::new(Text::default(), json!({ "format": format.as_str(), "text": document }))
        }
        None => Printout::of_document(document),
    })
}

fn format(request: &Export, file: Option<&Path>, as_json: bool) -> Result<Format, UsageError> {
    let reason = match (request.format.or_else(|| Format::of_file(file?)), file) {
        (None | Some(Format::Json), _) if request.all => return Ok(Format::Json),
        (Some(other), _) if request.all => format!(
            "Only JSON holds several workflows. For {}, name one workflow in place of --all.",
            other.as_str()
        ),
        (Some(format), _) => return Ok(format),
        (None, None) if as_json => return Ok(Format::Json),
        (None, None) => format!("Add --format with one of: {}.", Format::WORDS.join(", ")),
        (None, Some(file)) => format!(
            "The extension of {} names no format. Add --format with one of: {}.",
            file.display(),
            Format::WORDS.join(", ")
        ),
    };
    Err(UsageError(reason))
}
