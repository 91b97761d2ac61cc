//! Reads one line in bounded memory, keeping enough of any line to answer it.

use std::io::{self, BufRead};

use serde_json::{Map, Value};
use workflow_core::{Result, limits};

const ENVELOPE_BYTES: usize = 4096;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Default)]
pub(super) struct Frame {
    /// The line, up to the limit on messages.
    bytes: Vec<u8>,
    length: usize,
    /// The line with everything below the top level emptied. The id can come last, after
    /// megabytes of parameters.
    envelope: Vec<u8>,
    depth: usize,
    deepest: usize,
    in_string: bool,
    escaped: bool,
}

impl Frame {
    /// The next line that is not blank, or `None` at the end of the input.
    pub(super) fn read(input: &mut impl BufRead) -> io::Result<Option<Self>> {
        let mut frame = Self::default();
        loop {
            let available = match input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                result => result?,
            };
            let line_end = available.iter().position(|&byte| byte == b'\n');
            let piece = &available[..line_end.map_or(available.len(), |at| at + 1)];
            frame.extend(piece.strip_suffix(b"\n").unwrap_or(piece));
            let (consumed, is_at_end) = (piece.len(), piece.is_empty());
            input.consume(consumed);
            match (line_end.is_some() || is_at_end, frame.text().trim_ascii().is_empty()) {
                (true, false) => return Ok(Some(frame)),
                (true, true) if is_at_end => return Ok(None),
                (true, true) => frame = Self::default(),
                (false, _) => {}
            }
        }
    }

    fn extend(&mut self, piece: &[u8]) {
        let room = limits::MESSAGE_BYTES - self.bytes.len();
        self.bytes.extend_from_slice(&piece[..piece.len().min(room)]);
        self.length += piece.len();
        piece.iter().for_each(|&byte| self.scan(byte));
    }

    fn scan(&mut self, byte: u8) {
        let depth_before = self.depth;
        match byte {
            _ if self.escaped => self.escaped = false,
            b'\\' if self.in_string => self.escaped = true,
            b'"' => self.in_string = !self.in_string,
            _ if self.in_string => {}
            b'{' | b'[' => self.depth += 1,
            b'}' | b']' => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        self.deepest = self.deepest.max(self.depth);
        if depth_before.min(self.depth) <= 1 && self.envelope.len() < ENVELOPE_BYTES {
            self.envelope.push(byte);
        }
    }

    fn text(&self) -> &[u8] {
        without_mark(&self.bytes)
    }

    pub(super) fn within_limits(&self) -> Result<&[u8]> {
        limits::check_message_size(self.length)?;
        limits::check_nesting(self.deepest)?;
        Ok(self.text())
    }

    pub(super) fn envelope(&self) -> Option<Map<String, Value>> {
        serde_json::from_slice(without_mark(&self.envelope)).ok()
    }
}

/// PowerShell starts what it pipes with a byte order mark.
fn without_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes)
}
