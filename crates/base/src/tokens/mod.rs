//! Token counts without a tokenizer, by following how byte-pair encoders split text.

mod cost;
mod lexicon;

use serde::Serialize;

/// One rare name can throw out the count of a short text, where a long one averages it away.
const SHORT_TEXT_MARGIN: usize = 6;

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

/// The same by the estimate, for budgets.
pub fn likely_fits(value: &impl Serialize, tokens: usize) -> bool {
    fits(value, tokens, estimate)
}

/// No token is shorter than a byte, so most replies need no counting.
fn fits(value: &impl Serialize, tokens: usize, count: fn(&str) -> usize) -> bool {
    let json = serde_json::to_string(value).unwrap_or_default();
    json.len() <= tokens || count(&json) <= tokens
}
