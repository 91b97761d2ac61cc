//! Token counts without a tokenizer, by following how byte-pair encoders split text.

mod cost;
mod lexicon;

use std::io;

use serde::Serialize;

/// One rare name can throw out the count of a short text, where a long one averages it away.
const SHORT_TEXT_MARGIN: usize = 6;

const LONGEST_TOKEN_BYTES: usize = 16;

/// For budgets. It is at most 10% under o200k on English, Chinese and code.
pub fn estimate(text: &str) -> usize {
    let tokens = cost::USUAL.tokens(text);
    tokens + SHORT_TEXT_MARGIN.min(tokens / 3)
}

/// [`estimate`] for a value sent as compact JSON.
pub fn estimate_json(value: &impl Serialize) -> usize {
    serde_json::to_string(value).map_or(0, |json| estimate(&json))
}

/// For hard limits: what a value's JSON could cost if its words are in any language, or none.
pub fn worst_case_json(value: &impl Serialize) -> usize {
    serde_json::to_string(value).map_or(0, |json| worst_case(&json))
}

fn worst_case(text: &str) -> usize {
    cost::WORST.tokens(text)
}

/// Whether a value's JSON costs at most `tokens`, whatever its language.
pub fn surely_fits(value: &impl Serialize, tokens: usize) -> bool {
    fits(value, tokens, worst_case)
}

/// [`worst_case_json`], or more than `tokens` for a value that is far over that.
pub fn worst_case_up_to(value: &impl Serialize, tokens: usize) -> usize {
    json_near(value, tokens).map_or(tokens + 1, |json| worst_case(&json))
}

/// The same by the estimate, for budgets.
pub fn likely_fits(value: &impl Serialize, tokens: usize) -> bool {
    fits(value, tokens, estimate)
}

/// No token is shorter than a byte, so most replies need no counting.
fn fits(value: &impl Serialize, tokens: usize, count: fn(&str) -> usize) -> bool {
    json_near(value, tokens).is_some_and(|json| json.len() <= tokens || count(&json) <= tokens)
}

/// `None` for a value far over `tokens`, of which no more than that is written out.
fn json_near(value: &impl Serialize, tokens: usize) -> Option<String> {
    let mut json = Capped(Vec::new(), tokens.saturating_mul(LONGEST_TOKEN_BYTES));
    serde_json::to_writer(&mut json, value).ok()?;
    String::from_utf8(json.0).ok()
}

struct Capped(Vec<u8>, usize);

impl io::Write for Capped {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let fitting = bytes.len().min(self.1 - self.0.len());
        self.0.write(&bytes[..fitting])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
