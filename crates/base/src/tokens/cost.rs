//! Splits text as byte-pair encoders do, and prices each piece in tokens.

use super::lexicon::{is_frequent_hanzi, is_known_word, odd_triples};

/// A word or a run of signs costs one token, and more by these. They are round numbers, chosen by
/// hand, which `tests/tokens.rs` holds against o200k.
pub(super) struct Prices {
    /// Each capital of a word past the first.
    capital: f64,
    /// Each letter past the third, in a word that is not known.
    letter: f64,
    /// Each three letters in a row that no known word has.
    odd_triple: f64,
    /// Each further sign in a run, unless it merges.
    sign: f64,
    /// A lone sign or a blank, which may share a token with what follows.
    prefix: f64,
    /// A frequent hanzi that follows another, with which it may form a word.
    joined_hanzi: f64,
    /// Any that is not frequent.
    rare_hanzi: f64,
}

/// For English, Chinese and code.
pub(super) const USUAL: Prices = Prices {
    capital: 0.1,
    letter: 0.1,
    odd_triple: 0.3,
    sign: 0.5,
    prefix: 0.5,
    joined_hanzi: 0.8,
    rare_hanzi: 2.0,
};

/// For any language, or none.
pub(super) const WORST: Prices = Prices {
    capital: 0.3,
    letter: 0.5,
    odd_triple: 0.3,
    sign: 1.0,
    prefix: 1.0,
    joined_hanzi: 1.0,
    rare_hanzi: 3.0,
};

/// A sign that closes a JSON string or a call, or lengthens a ruler.
const MERGED_SIGN: f64 = 0.1;

impl Prices {
    pub(super) fn tokens(&self, text: &str) -> usize {
        let (mut total, mut rest, mut before) = (0.0, text, '\n');
        while let Some(first) = rest.chars().next() {
            let bytes = rest.as_bytes();
            let (length, cost) = match first {
                'a'..='z' | 'A'..='Z' => self.word(bytes),
                '0'..='9' => digits(bytes),
                ' ' | '\t' => self.blanks(bytes),
                '\r' | '\n' => line_breaks(bytes, before),
                _ if first.is_ascii_punctuation() => self.signs(bytes, before),
                _ => (first.len_utf8(), self.character(first, before)),
            };
            total += cost;
            before = if first.is_ascii() { bytes[length - 1].into() } else { first };
            rest = &rest[length..];
        }
        total.ceil() as usize
    }

    /// A capital after a small letter starts a new word.
    fn word(&self, bytes: &[u8]) -> (usize, f64) {
        let capitals = run(bytes, u8::is_ascii_uppercase);
        let length = capitals + run(&bytes[capitals..], u8::is_ascii_lowercase);
        let letters = &bytes[..length];
        let mut cost = 1.0 + self.capital * capitals.saturating_sub(1) as f64;
        if length > 1 && !is_known_word(letters) {
            cost += self.letter * length.saturating_sub(3) as f64;
            cost += self.odd_triple * odd_triples(letters) as f64;
        }
        (length, cost)
    }

    /// An indent is one token, and its last blank may join what follows.
    fn blanks(&self, bytes: &[u8]) -> (usize, f64) {
        let length = run(bytes, |byte| *byte == bytes[0]);
        let last = match (bytes[0], bytes.get(length)) {
            (_, None | Some(..=b' ' | b'0'..=b'9')) => 1.0,
            (b' ', Some(..0x7f)) => 0.0,
            _ => self.prefix,
        };
        (length, (length - 1).div_ceil(16) as f64 + last)
    }

    fn signs(&self, bytes: &[u8], before: char) -> (usize, f64) {
        let length = run(bytes, u8::is_ascii_punctuation);
        match bytes {
            [b'\\', b'n' | b'r' | b't', ..] => return (2, 1.0),
            [_, b'a'..=b'z' | b'A'..=b'Z', ..] if before != ' ' => return (1, self.prefix),
            _ => {}
        }
        let price = |at: usize| match bytes[..=at] {
            [.., a, b, c] if a == c && b == c && b"-=*#_./~".contains(&c) => MERGED_SIGN,
            [.., b'"' | b':' | b',' | b';' | b')'] if at < 3 => MERGED_SIGN,
            _ => self.sign,
        };
        (length, 1.0 + (1..length).map(price).sum::<f64>())
    }

    fn character(&self, c: char, before: char) -> f64 {
        match c {
            _ if is_frequent_hanzi(c) && is_frequent_hanzi(before) => self.joined_hanzi,
            _ if is_frequent_hanzi(c) => 1.0,
            '\u{4E00}'..='\u{9FFF}' => self.rare_hanzi,
            _ if "，。、：；（）！？“”‘’《》「」【】→…—–·•│─├".contains(c) => {
                1.0
            }
            // Anything rarer can fall apart into its bytes.
            _ => c.len_utf8() as f64,
        }
    }
}

fn digits(bytes: &[u8]) -> (usize, f64) {
    let length = run(bytes, u8::is_ascii_digit);
    (length, length.div_ceil(3) as f64)
}

/// They share a token with a sign that ends the line.
fn line_breaks(bytes: &[u8], before: char) -> (usize, f64) {
    let length = run(bytes, |byte| matches!(byte, b'\r' | b'\n'));
    let joins = before.is_ascii_punctuation() || before == '。';
    (length, (length.div_ceil(4) - usize::from(joins)) as f64)
}

/// How many bytes at the start belong together.
fn run(bytes: &[u8], belongs: impl Fn(&u8) -> bool) -> usize {
    bytes.iter().position(|byte| !belongs(byte)).unwrap_or(bytes.len())
}
