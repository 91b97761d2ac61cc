//! What stands between quotes, judged line by line. After a syntax error the parser may take the
//! inside of a string for code, and this keeps it out of the outline all the same.

use std::ops::Range;

#[derive(Default)]
pub(super) struct Quoted(Vec<Range<usize>>);

impl Quoted {
    pub fn of(code: &str, quotes: &[u8]) -> Self {
        let mut ranges: Vec<Range<usize>> = Vec::new();
        let mut open: Option<(u8, usize)> = None;
        let (mut line_start, mut is_escaped) = (0, false);
        for (at, byte) in code.bytes().chain([b'\n']).enumerate() {
            match open {
                // With a quote missing, there is no telling which side of the others is inside.
                Some(_) if byte == b'\n' => {
                    ranges.truncate(ranges.partition_point(|range| range.start < line_start));
                    ranges.push(line_start..at);
                    open = None;
                }
                Some((quote, start)) if byte == quote && !is_escaped => {
                    ranges.push(start..at);
                    open = None;
                }
                None if quotes.contains(&byte) => open = Some((byte, at + 1)),
                _ => {}
            }
            is_escaped = byte == b'\\' && !is_escaped;
            if byte == b'\n' {
                line_start = at + 1;
            }
        }
        Self(ranges)
    }

    pub fn contains(&self, offset: usize) -> bool {
        let next = self.0.partition_point(|range| range.end <= offset);
        self.0.get(next).is_some_and(|range| range.contains(&offset))
    }
}
