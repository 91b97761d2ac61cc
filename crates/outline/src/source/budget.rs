//! What the outline of one file may cost, however often it is read.

use std::cell::Cell;
use std::time::{Duration, Instant};

/// Only code that confuses the parser comes near it. An unoptimised build is ten times slower.
pub(super) const TIME_PER_FILE: Duration =
    Duration::from_millis(if cfg!(debug_assertions) { 6000 } else { 600 });
/// A step adds a node or two to the tree.
const STEPS: usize = 400_000;
/// The start of a bundle fills an outline, and the rest would only be counted.
const STEPS_FOR_BUNDLE: usize = 40_000;
const BUNDLE_BYTES: usize = 1024 * 1024;
const MINIFIED_BYTES: usize = 256 * 1024;
const MINIFIED_BYTES_PER_LINE: usize = 400;

pub(super) const OUT_OF_TIME: &str = "too complex to parse to the end in 0.6 seconds";

pub(super) struct Budget {
    /// For each reading.
    pub steps: usize,
    pub out_of_steps: &'static str,
    time: Duration,
    end: Cell<Instant>,
}

impl Budget {
    pub fn of(bytes: usize, lines: usize, time: Duration) -> Self {
        let is_minified = bytes > MINIFIED_BYTES && bytes > lines * MINIFIED_BYTES_PER_LINE;
        let (steps, out_of_steps) = match is_minified || bytes > BUNDLE_BYTES {
            true => (STEPS_FOR_BUNDLE, "minified or over 1 MiB, so parsed for 40,000 steps only"),
            false => (STEPS, "too complex to parse to the end in 400,000 steps"),
        };
        Self { steps, out_of_steps, time, end: Cell::new(Instant::now() + time) }
    }

    /// When a stage must end that may take so many percent of the time left. Each gets a little,
    /// so that a pause of the whole process in one stage does not cost the next.
    pub fn deadline(&self, percent: u32) -> Instant {
        Instant::now() + (self.left() * percent / 100).max(self.time / 20)
    }

    pub fn allows_another_reading(&self) -> bool {
        self.left() > self.time / 3
    }

    /// For what is done once for all files.
    pub fn free_of_charge<T>(&self, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = work();
        self.end.update(|end| end + started.elapsed());
        result
    }

    fn left(&self) -> Duration {
        self.end.get().saturating_duration_since(Instant::now())
    }
}
