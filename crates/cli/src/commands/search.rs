//! `workflow-manager search`.

use anyhow::Result;
use clap::{Args, value_parser};
use workflow_core::db::HitKind;
use workflow_core::views::{self, DEFAULT_RESULTS, Found, Hit, MOST_RESULTS, Piece};
use workflow_replies::{Audience, search};

use crate::cli::Cli;
use crate::output::{Fit, Line, Printout, Table, Text, Tone, in_words};

#[derive(Args)]
pub(crate) struct Search {
    /// What to look for
    #[arg(required = true)]
    words: Vec<String>,

    /// Search this workflow's project, and put its own results first
    #[arg(short, long)]
    workflow: Option<String>,

    /// At most this many, up to 100 [default: 10 on a terminal, else 100]
    #[arg(short = 'n', long, value_name = "COUNT")]
    #[arg(value_parser = value_parser!(u8).range(1..=MOST_RESULTS as i64))]
    limit: Option<u8>,
}

pub(crate) fn run(request: &Search, cli: &Cli) -> Result<Printout> {
    let usual = if cli.is_interactive() { DEFAULT_RESULTS } else { MOST_RESULTS };
    let (limit, workflow) = (request.limit.map_or(usual, usize::from), request.workflow.as_deref());
    let found = match cli.store_to_read(workflow)? {
        Some(store) => {
            views::search(&store, &cli.person(), workflow, &request.words.join(" "), limit)?
        }
        None => Found::default(),
    };

    let mut text = Text::default();
    match found.hits.is_empty() {
        true => text.line("Nothing found."),
        false => text.table(table(&found.hits)),
    }
    let remarks = search::remarks(&found, limit, Audience::Person);
    if !remarks.is_empty() {
        text.gap();
        text.line(remarks);
    }
    Ok(Printout::new(text, search::reply(&found, limit, Audience::Person)))
}

fn table(hits: &[Hit]) -> Table {
    let columns =
        [("WORKFLOW", Fit::Whole), ("KIND", Fit::Whole), ("WHERE", Fit::Cut), ("TEXT", Fit::Cut)];
    let mut table = Table::titled(&columns);
    for hit in hits {
        let flags =
            hit.stale.then_some("stale").into_iter().chain(hit.missing.then_some("missing"));
        let kind = flags.fold(in_words(hit.kind), |kind, flag| format!("{kind}, {flag}"));
        let place = if hit.kind == HitKind::Workflow { &hit.feature_name } else { &hit.reference };
        let workflow = if hit.project_wide { "(project)" } else { &hit.workflow_id };
        table.row([Line::from(workflow), Tone::Faint.of(kind), place.into(), snippet(hit)]);
    }
    table
}

/// The title is left out where it would repeat the place, or push the match out of sight.
fn snippet(hit: &Hit) -> Line {
    let has_match = |pieces: &[Piece]| pieces.iter().any(|piece| piece.is_match);
    let drawn = |pieces: &[Piece]| {
        pieces.iter().fold(Line::default(), |line, piece| {
            line.and(if piece.is_match { Tone::Attention } else { Tone::Plain }.of(&piece.text))
        })
    };
    let title: String = hit.title.iter().map(|piece| piece.text.as_str()).collect();
    match (has_match(&hit.title), has_match(&hit.excerpt)) {
        _ if title == hit.reference => drawn(&hit.excerpt),
        (true, true) => drawn(&hit.title).and(": ").and(drawn(&hit.excerpt)),
        (false, true) => drawn(&hit.excerpt),
        (_, false) => drawn(&hit.title),
    }
}
