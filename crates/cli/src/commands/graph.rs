//! `workflow-manager graph`.

use anyhow::Result;
use clap::Args;
use workflow_core::views;
use workflow_exchange::graph::{Format, draw};
use workflow_replies::tasks;

use crate::cli::Cli;
use crate::options::KeywordParser;
use crate::output::{Printout, Text, joined};

#[derive(Args)]
pub(crate) struct Graph {
    /// The workflow's id, its name or the start of that [default: the one last worked on]
    workflow: Option<String>,

    /// Only this task and those linked to it
    task: Option<String>,

    /// How it is written
    #[arg(short, long, default_value = "text")]
    #[arg(value_parser = KeywordParser::<Format>(Format::WORDS, str::parse))]
    format: Format,
}

pub(crate) fn run(request: &Graph, cli: &Cli) -> Result<Printout> {
    let store = cli.store()?;
    let (id, task) = cli.workflow_and_task(&store, &request.workflow, &request.task)?;
    let graph = views::dependency_graph(&store, &cli.person(), Some(&id), task)?;
    let drawn = draw(&graph, request.format);
    let mut text = Text::of_lines(&drawn);
    if request.format == Format::Text && !graph.critical_path.is_empty() {
        text.gap();
        text.line(format!("Critical path: {}", joined(&graph.critical_path)));
    }
    Ok(Printout::new(text, tasks::graph(&graph, &drawn)))
}
