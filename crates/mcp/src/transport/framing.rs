//! Reads one line in bounded memory, keeping enough of any line to answer it.

use std::io::{self, BufRead};

use serde_json::{Map, Value};
use workflow_core::Result;
use workflow_core::model::{Counted, limits};

const ENVELOPE_BYTES: usize = 64 * 1024;
/// Of one string in the envelope. No id is longer.
const STRING_BYTES: usize = 4096;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Default)]
pub(crate) struct Frame {
    /// The line, up to the limit on messages.
    bytes: Vec<u8>,
    length: usize,
    /// The line with everything below the top level emptied. The id can come last, after
    /// megabytes of parameters.
    envelope: Vec<u8>,
    /// Where the envelope's last string begins.
    string_start: usize,
    depth: usize,
    deepest: usize,
    in_string: bool,
    escaped: bool,
}

impl Frame {
    /// The next line that is not blank, or `None` at the end of the input.
    pub(crate) fn read(input: &mut impl BufRead) -> io::Result<Option<Self>> {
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
            match (line_end.is_some() || is_at_end, frame.outermost().is_empty()) {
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
        let (depth_before, was_in_string) = (self.depth, self.in_string);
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
            self.keep(byte, was_in_string);
        }
    }

    /// Neither padding nor a long string may crowd out the id.
    fn keep(&mut self, byte: u8, was_in_string: bool) {
        let envelope = &mut self.envelope;
        if !was_in_string {
            self.string_start = envelope.len();
            if !byte.is_ascii_whitespace() || !envelope.last().is_some_and(u8::is_ascii_whitespace)
            {
                envelope.push(byte);
            }
        } else if envelope.len() - self.string_start <= STRING_BYTES {
            envelope.push(byte);
        } else if !self.in_string {
            envelope.truncate(self.string_start);
            let is_value = envelope.trim_ascii_end().ends_with(b":");
            envelope.extend(if is_value { &b"null"[..] } else { b"\"\"" });
        }
    }

    pub(super) fn within_limits(&self) -> Result<&[u8]> {
        limits::check(Counted::MessageBytes, self.length)?;
        limits::check(Counted::Nesting, self.deepest)?;
        Ok(without_mark(&self.bytes))
    }

    /// Short, however much padding the line has.
    fn outermost(&self) -> &[u8] {
        without_mark(&self.envelope).trim_ascii()
    }

    pub(super) fn is_batch(&self) -> bool {
        self.outermost().starts_with(b"[")
    }

    pub(super) fn envelope(&self) -> Option<Map<String, Value>> {
        serde_json::from_slice(self.outermost()).ok()
    }
}

/// PowerShell starts what it pipes with a byte order mark.
fn without_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes)
}

#[cfg(test)]
mod tests {
    use super::Frame;

    #[test]
    fn the_id_is_found_after_anything_long() {
        for length in [4_000, 4_095, 4_096, 4_097, 100_000] {
            let [text, escapes, padding] = ["é", "\\\"", " \t"].map(|piece| piece.repeat(length));
            for before in [
                format!(r#""params": "{text}","#),
                format!(r#""params":"x{escapes}","#),
                format!(r#""params":["{text}"],"#),
                format!(r#""{text}":0,"#),
                padding,
            ] {
                let line = format!(r#"{{{before}"id":"a  b"}}"#);
                let frame = Frame::read(&mut line.as_bytes()).unwrap().unwrap();
                assert_eq!(frame.envelope().unwrap()["id"], "a  b");
            }
        }
    }
}
