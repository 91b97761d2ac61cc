//! Bytes as text, however an editor saved them.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// The text of a file, without its byte order mark; `None` for a binary file.
pub fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    // The detector would say the same, far more slowly.
    let encoding = if str::from_utf8(bytes).is_ok() { UTF_8 } else { detect(bytes) };
    let (text, ..) = encoding.decode(bytes);
    (!text.contains('\0')).then_some(text)
}

fn detect(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Deny)
}

/// For a file that is to be written back, which a wrong guess would damage: UTF-8, or what a byte
/// order mark says. The error is the first line that is not.
pub fn decode_strictly(bytes: &[u8]) -> Result<Cow<'_, str>, usize> {
    match UTF_8.decode(bytes) {
        (text, _, false) => Ok(text),
        (text, _, true) => {
            let sound = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
            Err(sound.split('\n').count())
        }
    }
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
            (encoding_rs::GBK, "// 保存用户的名字和地址"),
            (encoding_rs::WINDOWS_1252, "// Größe der Straße, café"),
            (encoding_rs::SHIFT_JIS, "// これは日本語のコメントです。ユーザーを保存します。"),
        ];
        for (encoding, text) in cases {
            assert_eq!(decode(&encoding.encode(text).0).unwrap(), text);
        }
    }

    #[test]
    fn a_byte_order_mark_decides_and_a_zero_means_binary() {
        assert_eq!(decode(b"\xff\xfeh\0i\0").unwrap(), "hi");
        assert_eq!(decode(b"\xef\xbb\xbfhi\xff").unwrap(), "hi\u{fffd}");
        assert_eq!(decode(b"h\0i\0"), None);
    }
}
