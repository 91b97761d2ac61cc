//! Shows a run while it goes on: a line that stays for each event, and at a terminal a live line for
//! each agent.

use std::collections::HashSet;
use std::io::{self, IsTerminal};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use workflow_core::Store;
use workflow_runner::{Run, Runs, Stage};

use super::replies::{Shown, listen};
use crate::cli::Cli;
use crate::output::{Line, Text, eprint_text};
use crate::render::run::{doing, news_of_run, news_of_task};

pub(super) struct Live<'a> {
    cli: &'a Cli,
    store: Option<Store>,
    /// It draws at a terminal only.
    lines: MultiProgress,
    bars: Vec<ProgressBar>,
    told: HashSet<String>,
    /// Where the person can reply by typing.
    shown: Option<Shown>,
}

impl<'a> Live<'a> {
    pub(super) fn new(runs: &Runs, cli: &'a Cli, waits: bool) -> Self {
        let is_attended =
            waits && !cli.options.json && io::stdin().is_terminal() && io::stderr().is_terminal();
        let lines = MultiProgress::new();
        let shown = cli
            .store()
            .ok()
            .filter(|_| is_attended)
            .map(|store| listen(runs.clone(), store, lines.clone()));
        Self { cli, store: cli.store().ok(), lines, bars: Vec::new(), told: HashSet::new(), shown }
    }

    pub(super) fn show(&mut self, run: &Run) {
        if self.cli.options.json {
            return;
        }
        let mut news = Vec::new();
        for task in &run.tasks {
            let permission = task.permission.as_ref().map(|it| &it.id);
            let key = format!(
                "{} {:?} {:?} {} {permission:?}",
                task.task_id, task.stage, task.since, task.tries
            );
            let is_passing = task.stage.is_active() && task.stage != Stage::Working;
            if self.told.insert(key) && !is_passing {
                news.push(news_of_task(
                    run,
                    task,
                    self.store.as_ref(),
                    self.shown.is_some(),
                    self.cli,
                ));
            }
        }
        for line in news_of_run(run, self.cli).into_iter().filter(|it| self.told.insert(it.clone()))
        {
            news.push(Text::of_lines(&line));
        }
        if !news.is_empty() {
            self.lines.suspend(|| news.into_iter().for_each(eprint_text));
        }
        if let Some(mut shown) = self.shown.as_ref().and_then(|it| it.lock().ok()) {
            shown.clone_from(&run.tasks);
        }
        self.draw(run);
    }

    fn draw(&mut self, run: &Run) {
        let active = Vec::from_iter(run.tasks.iter().filter(|task| task.stage.is_active()));
        for bar in self.bars.split_off(self.bars.len().min(active.len() + 1)) {
            bar.finish_and_clear();
            self.lines.remove(&bar);
        }
        while self.bars.len() <= active.len() && io::stderr().is_terminal() {
            let template = if self.bars.is_empty() {
                "{wide_msg:.dim}"
            } else {
                "{spinner:.cyan} {elapsed:>4} {wide_msg}"
            };
            let style = ProgressStyle::with_template(template).expect("a valid template");
            let bar = self.lines.add(ProgressBar::new_spinner().with_style(style));
            if !self.bars.is_empty() {
                bar.enable_steady_tick(Duration::from_millis(250));
            }
            self.bars.push(bar);
        }
        let Some((total, bars)) = self.bars.split_first() else { return };
        let landed = run.tasks.iter().filter(|task| task.stage == Stage::Landed).count();
        total.set_message(format!(
            "{landed} landed{}. Enter to type a reply. Ctrl-C stops, and keeps all work.",
            run.usage.figures(", ")
        ));
        for (bar, task) in bars.iter().zip(active) {
            let age = workflow_core::Timestamp::now().0 - task.started_at.0;
            bar.set_elapsed(Duration::from_millis(age.max(0) as u64));
            bar.set_message(
                Line::from(format!("{} {} · {}", task.task_id, task.name, doing(task))).plain(),
            );
        }
    }
}

impl Drop for Live<'_> {
    fn drop(&mut self) {
        self.bars.iter().for_each(ProgressBar::finish_and_clear);
    }
}
