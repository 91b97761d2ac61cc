//! Any command as an agent: it is started for each turn, with the prompt on its input.

use std::io;
use std::process::Stdio;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use workflow_base::wording::end_of;
use workflow_process::{Child, OutputEnd, as_text, shell};

use crate::pipes::feed;
use crate::{Conversation, Event, Start, TurnEnd};

const LOOK_EVERY: Duration = Duration::from_millis(20);
/// Of its output, as the task's notes.
const NOTE_CHARACTERS: usize = 2_000;
/// By which shells say that they cannot find or run a program.
const NO_PROGRAM: [i32; 3] = [126, 127, 9009];

pub(crate) struct Plain {
    line: String,
    start: Start,
    turn: Option<Turn>,
    ending: Option<TurnEnd>,
}

struct Turn {
    child: Child,
    output: OutputEnd,
    errors: OutputEnd,
    pieces: Receiver<Vec<u8>>,
}

impl Plain {
    pub(crate) fn new(line: &str, start: &Start) -> Self {
        Self { line: line.to_owned(), start: start.clone(), turn: None, ending: None }
    }

    fn begin(&self, prompt: &str) -> io::Result<Turn> {
        let (mut command, output, errors) = (shell(&self.line), io::pipe()?, io::pipe()?);
        self.start.prepare(&mut command);
        command.stdin(Stdio::piped()).stdout(output.1).stderr(errors.1);
        let mut child = Child::spawn(command)?;
        let _ = feed(&mut child).send(prompt.to_owned());
        // A flood of output waits for its reader, and so fills no memory.
        let (sender, pieces) = mpsc::sync_channel(64);
        let [output, errors] =
            [(output.0, sender.clone()), (errors.0, sender)].map(|(pipe, sender)| {
                OutputEnd::of(pipe, move |piece| drop(sender.send(piece.to_vec())))
            });
        Ok(Turn { child, output, errors, pieces })
    }
}

impl Conversation for Plain {
    fn prompt(&mut self, text: &str) {
        match self.begin(text) {
            Ok(turn) => self.turn = Some(turn),
            Err(error) => self.ending = Some(TurnEnd::CannotStart(error.to_string())),
        }
    }

    fn interrupt(&mut self) -> bool {
        false
    }

    fn decide(&mut self, _: &str, _: Option<&str>) {}

    fn next(&mut self, wait: Duration) -> Option<Event> {
        let Some(turn) = &mut self.turn else { return self.ending.take().map(Event::TurnEnded) };
        let said =
            |pieces: Vec<Vec<u8>>| Event::Output { text: as_text(&pieces.concat()), failed: false };
        let Ok(Some(status)) = turn.child.try_wait() else {
            let pieces = Vec::from_iter(turn.pieces.try_iter().take(64));
            if pieces.is_empty() {
                std::thread::sleep(wait.min(LOOK_EVERY));
            }
            return (!pieces.is_empty()).then(|| said(pieces));
        };
        let Turn { child, output, errors, pieces } = self.turn.take()?;
        drop(child);
        let last = std::iter::from_fn(|| pieces.recv_timeout(LOOK_EVERY).ok()).take(128).collect();
        drop(pieces);
        let [output, errors] = [output, errors].map(|it| end_of(&it.text(), NOTE_CHARACTERS));
        self.ending = Some(match status.code() {
            Some(0) => TurnEnd::HandedIn(output),
            Some(code) if NO_PROGRAM.contains(&code) => TurnEnd::CannotStart(errors),
            _ => TurnEnd::Failed(
                format!("{output}\n{errors}\nIt ended with {status}.").trim_start().to_owned(),
            ),
        });
        Some(said(last))
    }
}
