//! Bytes as text, however an editor saved them.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

const SAMPLE_BYTES: usize = 8192;
const FEW_BYTES: usize = 64;

/// The text of a file, without its byte order mark; `None` for a binary file.
pub fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let sample = &bytes[..bytes.len().min(SAMPLE_BYTES)];
    let marked = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    let encoding = match marked.or_else(|| unmarked_utf16(sample)) {
        Some(encoding) => encoding,
        None if is_binary(sample) => return None,
        None => utf8_or_legacy(bytes),
    };
    let (text, _) = encoding.decode_with_bom_removal(bytes);
    (!is_binary(text.as_bytes())).then_some(text)
}

/// ASCII in UTF-16 has its zero bytes all on one side.
fn unmarked_utf16(sample: &[u8]) -> Option<&'static Encoding> {
    let zeros = |side| sample.iter().skip(side).step_by(2).filter(|byte| **byte == 0).count();
    let dominates = |most: usize, rest: usize| most > sample.len() / 16 && most > rest * 4;
    match (zeros(0), zeros(1)) {
        (even, odd) if dominates(odd, even) => Some(UTF_16LE),
        (even, odd) if dominates(even, odd) => Some(UTF_16BE),
        _ => None,
    }
}

fn utf8_or_legacy(bytes: &[u8]) -> &'static Encoding {
    let (mut sound, mut damaged) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        damaged += chunk.invalid().len();
    }
    // One stray byte does not make a UTF-8 file something else.
    if sound >= damaged * 4 {
        return UTF_8;
    }
    let start = Encoding::ascii_valid_up_to(bytes).saturating_sub(2);
    let sample = &bytes[start..bytes.len().min(start + 8 * SAMPLE_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, start + sample.len() == bytes.len());
    // A few Chinese words are too little for the detector, unless it is told to expect them.
    let region = is_brief_gbk(sample).then_some(&b"cn"[..]);
    detector.guess(region, Utf8Detection::Deny)
}

/// Accented Latin letters stand alone among ASCII; the bytes of common Chinese come in pairs.
fn is_brief_gbk(bytes: &[u8]) -> bool {
    let runs: Vec<_> = bytes.split(u8::is_ascii).filter(|run| !run.is_empty()).collect();
    let is_common =
        |run: &&[u8]| run.len().is_multiple_of(2) && run.iter().all(|byte| *byte >= 0xa1);
    runs.iter().map(|run| run.len()).sum::<usize>() < FEW_BYTES && runs.iter().all(is_common)
}

/// A stray control character, even a zero, does not make it so.
fn is_binary(bytes: &[u8]) -> bool {
    let sample = &bytes[..bytes.len().min(SAMPLE_BYTES)];
    // Tabs, line and page breaks, the DOS end of file and terminal colours all occur in text.
    let is_control = |byte: &&u8| matches!(byte, 0..=8 | 14..=25 | 28..=31);
    sample.iter().filter(is_control).count() * 20 > sample.len()
}

pub fn with_unix_newlines(text: &str) -> Cow<'_, str> {
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text.into()
    }
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn legacy_encodings_are_told_apart() {
        let cases = [
            (encoding_rs::GBK, "// 用户"),
            (encoding_rs::WINDOWS_1252, "// Größe der Straße, café"),
            (encoding_rs::SHIFT_JIS, "// これは日本語のコメントです。ユーザーを保存します。"),
        ];
        for (encoding, text) in cases {
            assert_eq!(decode(&encoding.encode(text).0).unwrap(), text);
        }
        let damaged = ["用户的名字".as_bytes(), b"\xff"].concat();
        assert_eq!(decode(&damaged).unwrap(), "用户的名字\u{fffd}");
    }
}
