//! A program that reads and writes lines.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use workflow_process::{Child, OutputEnd};

use crate::Start;

/// For what it wrote just before it ended.
const LAST_LINES: Duration = Duration::from_millis(200);

pub(crate) struct Pipes {
    child: Child,
    pub input: Option<Sender<String>>,
    errors: OutputEnd,
}

/// A write to it never blocks, whatever the program does. Dropping it closes the input.
pub(crate) fn feed(child: &mut Child) -> Sender<String> {
    let (input, (sender, lines)) = (child.input(), mpsc::channel::<String>());
    thread::spawn(move || {
        let mut input = input?;
        lines.iter().try_for_each(|line| input.write_all((line + "\n").as_bytes())).ok()
    });
    sender
}

impl Pipes {
    pub(crate) fn of(
        mut command: Command,
        start: &Start,
        mut heard: impl FnMut(String) + Send + 'static,
    ) -> io::Result<Self> {
        let (errors, writer) = io::pipe()?;
        start.prepare(&mut command);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(writer);
        let mut child = Child::spawn(command)?;
        let output = child.output().map(BufReader::new);
        thread::spawn(move || {
            let lines = output.into_iter().flat_map(|it| it.split(b'\n').map_while(Result::ok));
            lines.for_each(|line| heard(String::from_utf8_lossy(&line).into_owned()));
        });
        Ok(Self { input: Some(feed(&mut child)), child, errors: OutputEnd::of(errors, |_| {}) })
    }

    pub(crate) fn send(&self, line: impl ToString) {
        self.input.as_ref().map(|input| input.send(line.to_string()));
    }

    pub(crate) fn close_input(&mut self) {
        self.input = None;
    }

    /// Gives it a moment to save its conversation.
    pub(crate) fn let_end(&mut self, moment: Duration) {
        self.close_input();
        let started = Instant::now();
        while started.elapsed() < moment && matches!(self.child.try_wait(), Ok(None)) {
            thread::sleep(Duration::from_millis(5));
        }
    }

    /// The next of what is made of its lines. It fails with the program's last words once that is gone.
    pub(crate) fn receive<T>(
        &mut self,
        from: &Receiver<T>,
        wait: Duration,
    ) -> Result<Option<T>, String> {
        match from.recv_timeout(wait) {
            Ok(value) => Ok(Some(value)),
            Err(RecvTimeoutError::Timeout) if matches!(self.child.try_wait(), Ok(None)) => Ok(None),
            Err(_) => from.recv_timeout(LAST_LINES).map(Some).map_err(|_| self.last_words()),
        }
    }

    fn last_words(&mut self) -> String {
        let words = self.errors.text();
        let status = self.child.try_wait().ok().flatten();
        let ending =
            status.map_or("It closed its output.".to_owned(), |it| format!("It ended with {it}."));
        format!("{words}\n{ending}").trim_start().to_owned()
    }
}
