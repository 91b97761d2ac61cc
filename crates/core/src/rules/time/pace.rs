//! How long tasks take: a usual time for each kind and size, corrected by measured times.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use crate::model::{Granularity, Timing, WorkKind};

/// The usual time weighs as much as this many measurements.
const PRIOR_WEIGHT: f64 = 3.0;

/// One measurement moves an estimate by this factor at most.
const MOST_FACTOR_EACH: f64 = 1.5;

/// A shorter task says little of the rest, and counts as its share of a measurement.
const FULL_MEASUREMENT_MILLISECONDS: f64 = 120_000.0;

impl Granularity {
    /// The shortest and the longest that a task of this size should take.
    pub fn minutes(self) -> (u32, u32) {
        match self {
            Self::Coarse => (120, 240),
            Self::Medium => (30, 90),
            Self::Fine => (10, 30),
        }
    }

    /// How many tasks of this size a feature comes to.
    pub fn task_count(self) -> RangeInclusive<usize> {
        match self {
            Self::Coarse => 3..=6,
            Self::Medium => 6..=15,
            Self::Fine => 15..=30,
        }
    }
}

fn usual_minutes(kind: WorkKind, granularity: Granularity) -> f64 {
    use WorkKind::*;
    let place_in_range = match kind {
        Docs | Setup => 0.0,
        Database | Fix | Release => 0.25,
        Research | Test | Refactor | Other => 0.5,
        Backend | Frontend => 0.75,
    };
    let (low, high) = granularity.minutes();
    f64::from(low) + place_in_range * f64::from(high - low)
}

/// Logarithms of measured time over expected time, so that twice and half weigh alike.
pub(super) struct Pace {
    of_all: f64,
    of_kind: HashMap<WorkKind, f64>,
    of_given_estimates: f64,
}

impl Pace {
    pub(super) fn of(timings: &[Timing]) -> Self {
        let mut ratios: HashMap<WorkKind, Vec<f64>> = HashMap::new();
        for timing in timings {
            let usual = usual_minutes(timing.kind, timing.granularity);
            ratios.entry(timing.kind).or_default().push(timing.log_ratio_to(usual));
        }
        let to_estimate = |timing: &Timing| {
            let minutes = timing.estimated_minutes.filter(|minutes| *minutes > 0)?;
            Some(timing.log_ratio_to(minutes.into()))
        };
        let most = most_correction(timings.iter());
        let of_all = shrunk_median(ratios.values().flatten().copied().collect(), 0.0);
        let of_kind = |(kind, own)| (kind, shrunk_median(own, of_all).clamp(-most, most));
        let most_for_given = most_correction(timings.iter().filter(|t| to_estimate(t).is_some()));
        let of_given = shrunk_median(timings.iter().filter_map(to_estimate).collect(), 0.0);
        Self {
            of_all: of_all.clamp(-most, most),
            of_kind: ratios.into_iter().map(of_kind).collect(),
            of_given_estimates: of_given.clamp(-most_for_given, most_for_given),
        }
    }

    pub(super) fn minutes_for(&self, kind: WorkKind, granularity: Granularity) -> f64 {
        usual_minutes(kind, granularity) * self.of_kind.get(&kind).unwrap_or(&self.of_all).exp()
    }

    /// What a minute of a given estimate has been worth.
    pub(super) fn factor_for_given_estimates(&self) -> f64 {
        self.of_given_estimates.exp()
    }
}

/// Shrinking is not enough: a small share of a 300-fold difference is still a large one.
fn most_correction<'a>(timings: impl Iterator<Item = &'a Timing>) -> f64 {
    let shares = timings.map(|t| (t.milliseconds() / FULL_MEASUREMENT_MILLISECONDS).min(1.0));
    shares.sum::<f64>() * MOST_FACTOR_EACH.ln()
}

/// A median is not moved by the task that was left open overnight. Where that task may be the
/// middle one, of one or two values, the prior joins them.
fn shrunk_median(mut values: Vec<f64>, prior: f64) -> f64 {
    let count = values.len() as f64;
    if values.len() < 3 {
        values.push(prior);
    }
    values.sort_by(f64::total_cmp);
    let median = (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0;
    prior + (median - prior) * count / (count + PRIOR_WEIGHT)
}
