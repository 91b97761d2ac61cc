//! The report as Markdown. Users' text is escaped, kept to one line, and never starts one.

use workflow_core::model::Status;
use workflow_core::report::{Report, Stall, TaskLine};

use super::prose::{self, NOTHING, TimeTable};
use super::words::Words;
use super::{Caps, served_in_all};

/// Each section is a list of lines, and is empty if it has nothing to say.
#[derive(Clone, Copy)]
pub(crate) struct Page<'a> {
    pub report: &'a Report,
    pub caps: Caps,
    pub words: Words,
}

impl Page<'_> {
    pub(super) fn write(self) -> String {
        let (mut blocks, words) = (self.opening(), self.words);
        let sections = [
            (words.stalls(), self.stalls()),
            (words.bottlenecks(), self.bottlenecks()),
            (words.tasks(), self.tasks()),
            (words.decisions(), self.decisions()),
        ];
        for (title, lines) in sections.into_iter().chain(self.time_tables()) {
            if !lines.is_empty() {
                blocks.push(format!("## {title}\n\n{}", lines.join("\n")));
            }
        }
        blocks.join("\n\n") + "\n"
    }

    /// The title, the goal and the figures, as blocks.
    pub(crate) fn opening(self) -> Vec<String> {
        let Self { report, words, .. } = self;
        let labelled = |label, text| format!("**{}** {text}", words.label(label));
        let mut blocks = vec![format!("# {}", self.name(&report.feature_name))];
        if !report.description.trim().is_empty() {
            blocks.push(labelled(words.goal(), self.text(&report.description)));
        }
        let figures = self.figures().into_iter();
        let figures = figures.map(|(label, text)| format!("- {}", labelled(label, text)));
        blocks.push(figures.collect::<Vec<_>>().join("\n"));
        blocks
    }

    fn figures(self) -> Vec<(String, String)> {
        let Self { report, words, .. } = self;
        let (progress, time) = (report.progress, &report.time);
        let others = report.counts.iter().filter(|of| of.status != Status::Completed);
        let others = others.map(|of| words.and_with_status(of.count, words.status(of.status)));
        let completed = words.completed_of(progress.done, words.task_count(progress.total));
        let mut figures = vec![(words.progress(), completed + &others.collect::<String>())];
        figures.extend(
            (progress.done > 0).then(|| (words.trust(), prose::trust_counts(report, words))),
        );
        figures.extend(prose::unmerged(report, words).map(|tasks| (words.unmerged(), tasks)));
        if time.measured > 0 {
            let mut text =
                words.time_for(words.duration(time.seconds), words.task_count(time.measured));
            if time.measured < time.completed {
                text += &words.and_unmeasured(time.completed - time.measured);
            }
            figures.push((words.time(), text));
        }
        if let Some(per_hour) = report.throughput.per_hour {
            figures.push((words.throughput(), words.pace(per_hour, report.throughput.last_day)));
        }
        if let Some(both) = &time.against_estimate {
            let text = words.took(
                words.task_count(both.tasks),
                words.duration(both.actual_seconds),
                words.duration(both.estimated_seconds),
                both.percent(),
            );
            figures.push((words.estimates(), text));
        }
        if let Some(forecast) = &report.forecast {
            let (left, agents) =
                (words.minutes(forecast.minutes), words.agent_count(forecast.agents));
            let basis = prose::basis(forecast, words);
            figures.push((words.forecast(), words.time_left(left, agents, basis)));
        }
        if let (calls @ 1.., tokens) = served_in_all(report) {
            figures.push((words.served(), words.tokens_in(tokens, words.call_count(calls))));
        }
        figures
    }

    pub(crate) fn stalls(self) -> Vec<String> {
        let (stalls, words) = (&self.report.stalls, self.words);
        let line = |stall: &Stall| {
            let asks = stall.question.as_deref().map(|question| words.asks(self.text(question)));
            let (name, state) = (words.label(self.name(&stall.name)), prose::stalled(stall, words));
            format!("- {} {name} {state}{}", stall.id, asks.unwrap_or_default())
        };
        self.with_rest(stalls.items.iter().take(self.caps.rows).map(line).collect(), stalls.count)
    }

    pub(crate) fn bottlenecks(self) -> Vec<String> {
        let words = self.words;
        let lines = self.report.bottlenecks.iter().map(|task| {
            let name =
                words.label(words.with_note(self.name(&task.name), words.status(task.status)));
            format!("- {} {name} {}", task.id, words.waiting(words.task_count(task.waiting)))
        });
        lines.collect()
    }

    pub(crate) fn tasks(self) -> Vec<String> {
        let (tasks, words) = (&self.report.tasks, self.words);
        let row = |task: &TaskLine| {
            vec![
                format!("{} {}", task.id, self.name(&task.name)),
                match prose::trust(task, words) {
                    Some(trust) => words.with_note(words.status(task.status), trust),
                    None => words.status(task.status),
                },
                task.estimated_minutes.map_or(NOTHING.to_owned(), |minutes| words.minutes(minutes)),
                task.seconds.map_or(NOTHING.to_owned(), |seconds| words.duration(seconds)),
                self.text(&task.summary),
            ]
        };
        let mut rows: Vec<_> = tasks.items.iter().take(self.caps.tasks).map(row).collect();
        let mut header =
            vec![words.task(), words.state(), words.estimate(), words.time(), words.result()];
        for column in (0..header.len()).rev() {
            if rows.iter().all(|cells| ["", NOTHING].contains(&&*cells[column])) {
                header.remove(column);
                rows.iter_mut().for_each(|cells| drop(cells.remove(column)));
            }
        }
        self.table(&header, rows, tasks.count)
    }

    /// Those of the tasks that are shown.
    fn decisions(self) -> Vec<String> {
        let tasks = &self.report.tasks.items;
        self.decisions_of(&tasks[..tasks.len().min(self.caps.tasks)])
    }

    pub(crate) fn decisions_of(self, tasks: &[TaskLine]) -> Vec<String> {
        let lines = tasks.iter().flat_map(|task| {
            let line =
                move |text: &String| format!("- {} {}", self.words.label(task.id), self.text(text));
            task.decisions.items.iter().map(line)
        });
        let count = tasks.iter().map(|task| task.decisions.count).sum();
        self.with_rest(lines.take(self.caps.tasks).collect(), count)
    }

    /// Each with its title.
    pub(crate) fn time_tables(self) -> impl Iterator<Item = (String, Vec<String>)> {
        prose::time_tables(self.report, self.caps, self.words).into_iter().map(move |table| {
            let TimeTable { title, header, mut rows, count } = table;
            rows.iter_mut().for_each(|cells| cells[0] = escape(&cells[0]));
            (title, self.table(&header, rows, count))
        })
    }

    pub(crate) fn table(
        self,
        header: &[String],
        rows: Vec<Vec<String>>,
        count: u32,
    ) -> Vec<String> {
        if rows.is_empty() {
            return Vec::new();
        }
        let head = [format!("| {} |", header.join(" | ")), "|---".repeat(header.len()) + "|"];
        let rows = rows.iter().map(|cells| format!("| {} |", cells.join(" | "))).collect();
        head.into_iter().chain(self.with_rest(rows, count)).collect()
    }

    fn with_rest(self, mut lines: Vec<String>, count: u32) -> Vec<String> {
        if lines.len() < count as usize {
            lines.push(format!("\n{}", self.words.first_of(lines.len(), count)));
        }
        lines
    }

    fn name(self, name: &str) -> String {
        escape(&self.caps.name(name))
    }

    pub(crate) fn text(self, text: &str) -> String {
        escape(&self.caps.text(text))
    }
}

fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\\' | '`' | '*' | '_' | '~' | '[' | ']' | '<' | '>' | '|' | '&' | '#' | '$' => {
                escaped.extend(['\\', c]);
            }
            // No escape keeps `@Override` in a pull request from notifying a user of that name.
            '@' => escaped.push_str("@&#8203;"),
            _ => escaped.push(c),
        }
    }
    escaped
}
