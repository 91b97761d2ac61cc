//! Whether a file has a patch's change, judged by its lines alone.

use std::collections::HashSet;

/// A shorter line, such as `});`, is found in any file.
const TELLING_BYTES: usize = 4;

/// From the least to the most sure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Presence {
    /// It is as it was before the change.
    Absent,
    /// It is like neither side, and lacks most of the new lines.
    Rewritten,
    Present,
}

/// That of the hunk that is least there. `None` if no hunk tells.
pub fn presence(patch: &[u8], file: &[u8]) -> Option<Presence> {
    let file = Vec::from_iter(lines(file));
    let hunks = Vec::from_iter(lines(patch).skip_while(|line| !line.starts_with(b"@@")));
    let hunks = hunks.split(|line| line.starts_with(b"@@")).filter(|hunk| !hunk.is_empty());
    let known: HashSet<&[u8]> = file.iter().map(|line| line.trim_ascii()).collect();
    hunks.filter_map(|hunk| of_hunk(hunk, &file, &known)).min()
}

fn of_hunk(hunk: &[&[u8]], file: &[&[u8]], known: &HashSet<&[u8]>) -> Option<Presence> {
    let side = |signs: &[u8]| -> Vec<&[u8]> {
        let signed = hunk.iter().filter_map(|line| line.split_first());
        signed.filter(|(sign, _)| signs.contains(sign)).map(|(_, line)| line).collect()
    };
    let (before, after) = (side(b" -"), side(b" +"));
    let has = |side: &[&[u8]]| !side.is_empty() && file.windows(side.len()).any(|it| it == side);
    match (has(&before), has(&after)) {
        // At a file's end, one side is a part of the other.
        (true, true) if before.len() > after.len() => return Some(Presence::Absent),
        (_, true) => return Some(Presence::Present),
        _ => {}
    }
    let mut added = side(b"+");
    added.retain(|line| line.trim_ascii().len() >= TELLING_BYTES);
    let found = added.iter().filter(|line| known.contains(line.trim_ascii())).count();
    // Lines that were appended leave the old side whole, even when they are there and edited.
    let is_append =
        hunk.last().is_some_and(|line| !line.starts_with(b" ")) && side(b"-").is_empty();
    match (has(&before), added.is_empty()) {
        (true, _) if !is_append || 2 * found <= added.len() => Some(Presence::Absent),
        (false, true) => None,
        _ if 2 * found > added.len() => Some(Presence::Present),
        _ => Some(Presence::Rewritten),
    }
}

/// Whatever their line ends.
fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = text.split_inclusive(|byte| *byte == b'\n');
    let bare = lines.map(|line| line.strip_suffix(b"\n").unwrap_or(line));
    bare.map(|line| line.strip_suffix(b"\r").unwrap_or(line))
}

#[cfg(test)]
mod tests {
    use super::{Presence::*, presence};

    #[test]
    fn a_change_is_found_among_later_ones_and_in_any_line_ends() {
        let patch = b"--- a/x\n+++ b/x\n@@ -1,3 +1,3 @@\n first\n-old line\n+new line\n last\n";
        assert_eq!(presence(patch, b"top\r\nfirst\r\nnew line\r\nlast\r\n"), Some(Present));
        assert_eq!(presence(patch, b"other\n    new line\nend\n"), Some(Present));
        assert_eq!(presence(patch, b"first\nold line\nlast\nnew line\n"), Some(Absent));
        assert_eq!(presence(patch, b"first\na third\nlast\n"), Some(Rewritten));
        let removal = b"@@ -1,2 +1 @@\n first\n-old line\n";
        assert_eq!(presence(removal, b"first\nold line\n"), Some(Absent));
        assert_eq!(presence(removal, b"first\n"), Some(Present));
        assert_eq!(presence(removal, b"other\n"), None);
    }
}
