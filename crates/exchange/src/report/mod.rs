//! A workflow's report: lean JSON for a model, or Markdown for a pull request.

pub(crate) mod markdown;
pub(crate) mod prose;
mod stats;
pub(crate) mod words;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use workflow_base::tokens::surely_fits;
use workflow_core::model::Language;
use workflow_core::report::{Report, Shortlist, Worker};

use markdown::Page;
use words::Words;
use workflow_base::wording::one_line;

workflow_core::words! {
    #[derive(Default)]
    Format, "report format" {
        #[default]
        Stats = "stats" | ["statistics", "json", "统计"],
        Markdown = "markdown" | ["md", "text"],
    }
}

/// Lists and texts are shortened, and say so, as far as it takes to fit `tokens`.
pub fn stats(report: &Report, tokens: usize) -> Value {
    fitted(tokens, |caps| json!(stats::write(report, caps)))
}

/// Fitted as [`stats`] is.
pub fn markdown(report: &Report, tokens: usize) -> String {
    fitted(tokens, |caps| Page { report, caps, words: Words(Language::En) }.write())
}

/// A report changes from one call to the next, so it could not be read in pages.
fn fitted<T: Serialize>(tokens: usize, write: impl Fn(Caps) -> T) -> T {
    let mut fitting = CAPS.into_iter().map(&write).filter(|text| surely_fits(text, tokens));
    fitting.next().unwrap_or_else(|| write(LEAST_CAPS))
}

#[derive(Clone, Copy)]
pub(crate) struct Caps {
    pub tasks: usize,
    /// Of any other list.
    pub rows: usize,
    /// Of a name. A longer text gets three times as many.
    pub characters: usize,
}

const CAPS: [Caps; 5] = [
    Caps { tasks: 100, rows: 20, characters: 150 },
    Caps { tasks: 60, rows: 10, characters: 80 },
    Caps { tasks: 40, rows: 10, characters: 60 },
    Caps { tasks: 25, rows: 5, characters: 50 },
    Caps { tasks: 10, rows: 5, characters: 40 },
];
const LEAST_CAPS: Caps = Caps { tasks: 3, rows: 3, characters: 20 };

impl Caps {
    pub(crate) fn name(self, text: &str) -> String {
        one_line(text, self.characters)
    }

    pub(crate) fn text(self, text: &str) -> String {
        one_line(text, 3 * self.characters)
    }

    fn worker(self, worker: &Worker) -> Option<String> {
        match worker {
            Worker::Agent { handle, label: Some(label) } => {
                Some(format!("{} ({handle})", self.name(label)))
            }
            Worker::Agent { handle, .. } => Some(handle.clone()),
            Worker::Teammate { name } => Some(self.name(name)),
            Worker::Person => Some("the user".to_owned()),
            Worker::Unknown => None,
        }
    }
}

/// A lone row with no name would only repeat the totals.
fn only_repeats_totals<T>(list: &Shortlist<T>, is_nameless: impl Fn(&T) -> bool) -> bool {
    list.count == 1 && list.items.iter().all(is_nameless)
}

/// The calls and the tokens of all tools.
fn served_in_all(report: &Report) -> (u64, usize) {
    let calls = report.served.iter().map(|served| u64::from(served.calls)).sum();
    (calls, report.served.iter().map(|served| served.tokens).sum())
}
