//! The log, on standard error since standard output carries the protocol. Clients keep it in a
//! file, so it holds the user's text only at `debug`.

use std::io::{self, Write};

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;
use workflow_base::wording::quote;

use crate::output::{Text, eprint_text};

pub(crate) fn start() {
    let level = level();
    // rmcp logs the errors that it sends, and so the user's text, at its higher levels too.
    let protocol_level = if level == LevelFilter::DEBUG { level } else { LevelFilter::ERROR };
    tracing_subscriber::registry()
        .with(tracing_subscriber::fmt::layer().with_writer(|| SafeLines))
        .with(Targets::new().with_default(level).with_target("rmcp", protocol_level))
        .init();

    // A panic's message may quote the text that was being worked on.
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        tracing::error!(
            "A fault of Workflow Manager's own at {place}. LOG_LEVEL=debug tells more."
        );
        tracing::debug!("{panic}");
    }));
}

fn level() -> LevelFilter {
    match std::env::var("LOG_LEVEL").unwrap_or_default().trim().to_lowercase().as_str() {
        "error" => LevelFilter::ERROR,
        "" | "warn" | "warning" => LevelFilter::WARN,
        "info" => LevelFilter::INFO,
        "debug" => LevelFilter::DEBUG,
        other => {
            let known = "error, warn, info and debug";
            eprint_text(Text::from_iter([format!(
                "LOG_LEVEL {} is not one of {known}. Using warn.",
                quote(other)
            )]));
            LevelFilter::WARN
        }
    }
}

/// Each event is written in one piece. It stays one line, whatever the paths in it hold.
struct SafeLines;

impl Write for SafeLines {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        eprint_text(Text::from_iter([String::from_utf8_lossy(event).trim_end()]));
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    const IS_CHILD: &str = "WORKFLOW_PANIC_TEST";

    /// The hook is the whole process's, so the test runs itself again as one that panics.
    #[test]
    fn a_panics_text_is_logged_only_at_debug() {
        if std::env::var_os(IS_CHILD).is_some() {
            super::start();
            panic!("The secret task");
        }
        for (level, is_shown) in [("info", false), ("debug", true)] {
            let mut child = Command::new(std::env::current_exe().unwrap());
            child.args(["--nocapture", "a_panics_text"]).env(IS_CHILD, "1").env("LOG_LEVEL", level);
            let log = String::from_utf8(child.output().unwrap().stderr).unwrap();
            assert!(log.contains("A fault of Workflow Manager's own at"), "{log}");
            assert_eq!(log.contains("The secret task"), is_shown, "{log}");
        }
    }
}
