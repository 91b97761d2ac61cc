//! Numbers as a spreadsheet shows them in any locale, and estimates made of them.

use workflow_core::model::parse_minutes;

use crate::import::values::{narrowed, without_zero_fraction};

const MARKS: [char; 2] = ['.', ','];

/// With `mark` before the fraction, and any other mark only between thousands.
fn number_with(written: &str, mark: char) -> Option<f64> {
    let (whole, fraction) = written.split_once(mark).unwrap_or((written, ""));
    let groups: Vec<_> = whole.split(['.', ',', ' ', '\'', '’']).collect();
    let (first, rest) = groups.split_first()?;
    let is_grouped = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && rest.iter().all(|group| group.len() == 3);
    let point = if fraction.is_empty() { "" } else { "." };
    let number: f64 = [&groups.concat(), point, fraction].concat().parse().ok()?;
    ((rest.is_empty() || is_grouped) && number.is_finite()).then_some(number)
}

/// `1.200` is nothing unless the mark is known.
fn number(written: &str, mark: Option<char>) -> Option<f64> {
    match MARKS.map(|mark| number_with(written, mark)) {
        [Some(one), Some(other)] if one != other => number_with(written, mark?),
        [one, other] => one.or(other),
    }
}

pub(super) fn whole(written: &str) -> Option<i64> {
    let mut readings = MARKS.into_iter().filter_map(|mark| number_with(written, mark));
    let whole = || readings.find(|number| number.fract() == 0.0).map(|number| number as i64);
    without_zero_fraction(written).parse().ok().or_else(whole)
}

/// How to read one column of estimates.
#[derive(Default)]
pub(super) struct EstimateFormat {
    decimal_mark: Option<char>,
    /// What a bare number counts, as `parse_minutes` spells it.
    unit: Option<&'static str>,
}

impl EstimateFormat {
    pub(super) fn of<'a>(
        header: &str,
        separator: u8,
        cells: impl Iterator<Item = &'a str>,
    ) -> Self {
        let cells: Vec<String> = cells.map(narrowed).collect();
        let shown = cells.iter().find_map(|cell| match MARKS.map(|mark| number_with(cell, mark)) {
            [Some(_), None] => Some('.'),
            [None, Some(_)] => Some(','),
            _ => None,
        });
        let decimal_mark = shown.or((separator == b',').then_some('.'));
        let numbers: Vec<_> = cells.iter().filter_map(|cell| number(cell, decimal_mark)).collect();
        let header = narrowed(header).to_lowercase();
        // 2, 3 and 8 may be hours, days or points. Only minutes come in fives.
        let are_minutes = !header.contains(['(', '['])
            && numbers.iter().all(|number| number % 5.0 == 0.0)
            && numbers.iter().any(|number| *number >= 15.0);
        Self { decimal_mark, unit: unit(&header).or(are_minutes.then_some("m")) }
    }

    pub(super) fn minutes(&self, written: &str) -> Option<u32> {
        let end = written.rfind(|c: char| c.is_ascii_digit()).map_or(0, |last| last + 1);
        let (digits, own_unit) = written.split_at(end);
        let text = match (number(digits, self.decimal_mark), written.split_once(':')) {
            (_, Some((hours, rest))) => format!("{hours}h {}m", rest.split(':').next()?),
            (Some(number), _) => format!("{number}{own_unit}"),
            _ if MARKS.iter().all(|mark| number_with(digits, *mark).is_some()) => return None,
            _ => written.replace(',', "."),
        };
        let is_bare = text.ends_with(|c: char| c.is_ascii_digit())
            && !text.contains(|c: char| c.is_alphabetic() && c != '约');
        parse_minutes(&if is_bare { text + self.unit? } else { text }).ok()
    }
}

fn unit(header: &str) -> Option<&'static str> {
    let header = header.replace('[', "(").replace(']', ")");
    let has = |words: &[&str]| words.iter().any(|word| header.contains(word));
    if has(&["min", "(m)", "分"]) {
        Some("m")
    } else if has(&["day", "(d)", "天", "日"]) {
        Some("d")
    } else if has(&["hour", "hr", "(h)", "小时"]) {
        Some("h")
    } else if header.contains('(') {
        None
    } else if has(&["工时"]) {
        Some("h")
    } else {
        has(&["工期"]).then_some("d")
    }
}
