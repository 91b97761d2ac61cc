//! The end of what a program prints, where test runners sum up.

use std::collections::VecDeque;
use std::io::{PipeReader, Read};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;
use std::time::Duration;

const KEPT_BYTES: usize = 64 * 1024;
/// For a process that has escaped with the pipe.
const LAST_OUTPUT: Duration = Duration::from_millis(500);

pub struct OutputEnd {
    kept: Arc<Mutex<VecDeque<u8>>>,
    has_closed: mpsc::Receiver<()>,
}

impl OutputEnd {
    /// `heard` gets each piece as it comes.
    pub fn of(mut reader: PipeReader, mut heard: impl FnMut(&[u8]) + Send + 'static) -> Self {
        let kept = Arc::new(Mutex::new(VecDeque::new()));
        let (filled, (is_open, has_closed)) = (kept.clone(), mpsc::channel());
        thread::spawn(move || {
            let (_is_open, mut buffer) = (is_open, [0; 16 * 1024]);
            while let Ok(count @ 1..) = reader.read(&mut buffer) {
                heard(&buffer[..count]);
                let mut kept = filled.lock().unwrap_or_else(PoisonError::into_inner);
                kept.extend(&buffer[..count]);
                let surplus = kept.len().saturating_sub(KEPT_BYTES);
                kept.drain(..surplus);
            }
        });
        Self { kept, has_closed }
    }

    /// Once the program has ended.
    pub fn text(&self) -> String {
        let _ = self.has_closed.recv_timeout(LAST_OUTPUT);
        as_text(self.kept.lock().unwrap_or_else(PoisonError::into_inner).make_contiguous())
    }
}

/// With no control characters.
pub fn as_text(output: &[u8]) -> String {
    // The stripper drops tabs, and the returns by which a progress bar redraws its line.
    let text = String::from_utf8_lossy(output).replace('\t', "    ");
    let lines =
        text.lines().map(|line| line.rsplit('\r').find(|it| !it.is_empty()).unwrap_or_default());
    let plain = lines.map(|line| strip_ansi_escapes::strip_str(line).replace(char::is_control, ""));
    Vec::from_iter(plain).join("\n").trim_end().to_owned()
}
