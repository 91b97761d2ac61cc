//! A line on standard error that tells how long work is getting on.

use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// Quick work shows nothing.
const DELAY: Duration = Duration::from_millis(300);

/// It is drawn on a terminal only, and wiped when dropped.
pub(crate) struct ProgressLine(ProgressBar);

impl ProgressLine {
    pub(crate) fn new(message: &'static str) -> Self {
        let style = ProgressStyle::with_template("{msg}…").expect("a valid template");
        let bar = ProgressBar::hidden().with_style(style).with_message(message);
        let shown = bar.clone();
        thread::spawn(move || {
            thread::sleep(DELAY);
            shown.set_draw_target(ProgressDrawTarget::stderr());
            shown.enable_steady_tick(DELAY);
        });
        Self(bar)
    }

    pub(crate) fn show(&self, message: impl Into<String>) {
        self.0.set_message(message.into());
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
