//! The one way to standard output and standard error.

mod line;
mod progress;
mod table;
mod text;
mod time;

use std::env;
use std::io::{self, IsTerminal, Write};

use serde::Serialize;
use workflow_replies::{Envelope, ReplyStatus, sentences};

pub(crate) use line::{Line, Tone};
pub(crate) use progress::ProgressLine;
pub(crate) use table::{Fit, Table};
pub(crate) use text::{Text, in_words, joined};
pub(crate) use time::local_time;
pub(crate) use workflow_base::wording::counted;

/// A command's result, for a person and for a script.
#[derive(Default)]
pub(crate) struct Printout {
    pub text: Text,
    pub json: Envelope,
    /// They go to standard error beside the text. JSON holds its own.
    pub warnings: Vec<String>,
    /// A file's whole content, printed in place of the text or the JSON.
    pub document: Option<Vec<u8>>,
}

impl Printout {
    pub(crate) fn new(text: Text, fields: impl Serialize) -> Self {
        Self { text, json: Envelope::of_read(fields), ..Self::default() }
    }

    pub(crate) fn of_document(document: impl Into<Vec<u8>>) -> Self {
        Self { document: Some(document.into()), ..Self::default() }
    }

    pub(crate) fn of_change(text: Text, fields: impl Serialize) -> Self {
        Self::of_attempt(text, fields, false)
    }

    /// For a command that has something to show even when it fails.
    pub(crate) fn of_attempt(text: Text, fields: impl Serialize, has_failed: bool) -> Self {
        let status = Some(if has_failed { ReplyStatus::Error } else { ReplyStatus::Success });
        Self { text, json: Envelope { status, ..Envelope::of_read(fields) }, ..Self::default() }
    }

    pub(crate) fn warn(mut self, warnings: &[impl ToString]) -> Self {
        self.json.warnings = sentences(warnings);
        Self { warnings: self.json.warnings.clone(), ..self }
    }

    pub(crate) fn print(self, as_json: bool) -> io::Result<()> {
        let printed = match self.document {
            Some(document) => write_document(&document),
            None if as_json => return write_out(json_line(&self.json)),
            None => write_text(self.text),
        };
        for warning in self.warnings {
            eprint_text(Text::from_iter([format!("warning: {warning}")]));
        }
        printed
    }
}

/// In a pipe or a file, nothing is cut or coloured.
fn write_text(text: Text) -> io::Result<()> {
    let terminal = io::stdout().is_terminal().then(console::Term::stdout);
    let has_colour = terminal.is_some()
        && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && env::var_os("TERM").is_none_or(|name| name != "dumb");
    let width = terminal.and_then(|it| it.size_checked()).map(|(_, columns)| columns);
    write_out(text.draw(width, has_colour))
}

/// A pipe or a file gets the exact bytes.
fn write_document(document: &[u8]) -> io::Result<()> {
    if !io::stdout().is_terminal() {
        return write_out(document);
    }
    let document = String::from_utf8_lossy(document);
    let lines = document.trim_start_matches('\u{feff}').lines();
    write_out(lines.map(escaped_line).collect::<String>())
}

/// A reader that has had enough, such as `head`, is no failure.
fn write_out(drawn: impl AsRef<[u8]>) -> io::Result<()> {
    // It turns colours into calls for the Windows consoles that need them, and changes nothing else.
    let mut stream = anstream::AutoStream::always(io::stdout());
    match stream.write_all(drawn.as_ref()).and_then(|()| stream.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// To standard error, which may be closed too.
pub(crate) fn eprint_text(text: Text) {
    let _ = io::stderr().write_all(text.draw(None, false).as_bytes());
}

pub(crate) fn eprint_json(json: &Envelope) {
    let _ = io::stderr().write_all(json_line(json).as_bytes());
}

/// JSON may hold some characters bare that a terminal obeys. Escaped, they read back the same.
fn json_line(json: &Envelope) -> String {
    escaped_line(&serde_json::to_string(json).unwrap_or_default())
}

fn escaped_line(bare: &str) -> String {
    let mut line = String::with_capacity(bare.len() + 1);
    for c in bare.chars() {
        match line::is_terminal_control(c) && c != '\t' {
            true => line += &format!("\\u{:04x}", u32::from(c)),
            false => line.push(c),
        }
    }
    line + "\n"
}
