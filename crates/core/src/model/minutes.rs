//! An estimate as people write it.

use super::{Invalid, Result};

pub(super) const LONGEST_ESTIMATE_MINUTES: f64 = 1_000_000.0;

/// Reads an estimate such as `45`, `2h`, `1h 30m`, `1.5 hours` or `2小时`. A day is 8 hours,
/// a week is 5 days, and a range counts as its upper end.
pub fn parse_minutes(written: &str) -> Result<u32> {
    sum_minutes(written)
        .filter(|minutes| *minutes <= LONGEST_ESTIMATE_MINUTES)
        .map(|minutes| minutes.round() as u32)
        .ok_or_else(|| Invalid::NotAnEstimate { written: written.to_owned() }.into())
}

fn sum_minutes(written: &str) -> Option<f64> {
    let text = written.to_lowercase().replace("个半小时", ".5h").replace("半小时", "30m");
    let text = text.replace("天半", ".5d").replace("半天", "4h").replace("half a day", "4h");
    // MS Project marks a guess as `2 days?`.
    let text = text.trim().trim_start_matches(['~', '约', ' ']).trim_end_matches('?');
    let is_digit = |c: char| c.is_ascii_digit() || c == '.';
    let mut rest = match text.split_once(['-', '–', '~']) {
        Some((low, high)) if low.starts_with(is_digit) => high.trim(),
        _ => text,
    };
    let mut total = None;
    while !rest.is_empty() {
        let (number, tail) = rest.split_at(rest.find(|c| !is_digit(c)).unwrap_or(rest.len()));
        let (unit, tail) = tail.split_at(tail.find(is_digit).unwrap_or(tail.len()));
        let minutes = match unit.trim() {
            "" if tail.is_empty() => 1.0,
            "m" | "min" | "mins" | "minute" | "minutes" | "分" | "分钟" => 1.0,
            "h" | "hr" | "hrs" | "hour" | "hours" | "时" | "小时" | "个小时" => 60.0,
            "d" | "day" | "days" | "天" => 480.0,
            "w" | "wk" | "wks" | "week" | "weeks" | "周" => 2400.0,
            _ => return None,
        };
        *total.get_or_insert(0.0) += number.parse::<f64>().ok()? * minutes;
        rest = tail;
    }
    total
}
