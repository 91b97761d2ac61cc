//! Token counts without a tokenizer. The estimate follows how byte-pair encoders split
//! text and leans high, because it guards ceilings.

use serde::Serialize;

/// Costs are summed in hundredths of a token.
const TOKEN: usize = 100;

pub fn estimate(text: &str) -> usize {
    let mut meter = Meter::default();
    text.chars().for_each(|c| meter.add(c));
    meter.hundredths.div_ceil(TOKEN)
}

/// The estimate for a value sent as compact JSON.
pub fn estimate_json(value: &impl Serialize) -> usize {
    serde_json::to_string(value).map_or(0, |json| estimate(&json))
}

#[derive(Default, Clone, Copy, PartialEq)]
enum Class {
    #[default]
    Other,
    Lower,
    Upper,
    Digit,
    Space,
    Punctuation,
}

#[derive(Default)]
struct Meter {
    hundredths: usize,
    previous: Class,
    run: usize,
    consonants: usize,
}

impl Meter {
    fn add(&mut self, c: char) {
        let class = match c {
            'a'..='z' => Class::Lower,
            'A'..='Z' => Class::Upper,
            '0'..='9' => Class::Digit,
            ' ' => Class::Space,
            _ if c.is_ascii_punctuation() => Class::Punctuation,
            _ => Class::Other,
        };
        let continues =
            class == self.previous || (class, self.previous) == (Class::Lower, Class::Upper);
        self.run = if continues { self.run + 1 } else { 1 };
        if !continues {
            self.consonants = 0;
        }
        self.hundredths += match class {
            Class::Lower | Class::Upper => self.letter(c),
            // A space joins the word after it, but not a number.
            Class::Digit if self.previous == Class::Space => 2 * TOKEN,
            Class::Digit if self.run % 3 == 1 => TOKEN,
            Class::Space if self.run % 16 == 2 => TOKEN,
            Class::Digit | Class::Space => 0,
            Class::Punctuation if self.run == 1 => TOKEN,
            Class::Punctuation if matches!(c, '"' | ':' | ',') && self.run <= 3 => 15,
            Class::Punctuation => 65,
            Class::Other => other_character(c),
        };
        self.previous = class;
    }

    /// Short, pronounceable words are one token. Length, capitals and clusters of
    /// consonants mark rare words, hashes and encoded data, which split finely.
    fn letter(&mut self, c: char) -> usize {
        let lower = c.to_ascii_lowercase();
        self.consonants = if "aeiouy".contains(lower) { 0 } else { self.consonants + 1 };
        let base = match self.run {
            1 => return TOKEN,
            _ if c.is_ascii_uppercase() => 30,
            2..=5 => 0,
            6..=12 => 20,
            _ => 45,
        };
        base + if self.consonants >= 3 || "jqxz".contains(lower) { 65 } else { 0 }
    }
}

fn other_character(c: char) -> usize {
    match c {
        '，' | '。' | '、' | '：' | '；' | '（' | '）' | '！' | '？' | '→' | '…' => {
            TOKEN
        }
        _ if c.is_ascii() => TOKEN,
        _ if is_common_hanzi(c) => 110,
        _ if c.len_utf8() == 2 => 150,
        // Anything rarer can fall apart into its bytes.
        _ => c.len_utf8() * TOKEN,
    }
}

/// Level 1 of GB 2312 is the 3,755 characters of everyday Chinese.
fn is_common_hanzi(c: char) -> bool {
    let (mut utf8, mut gbk) = ([0; 4], [0; 8]);
    let (_, _, written) = encoding_rs::GBK.new_encoder().encode_from_utf8_without_replacement(
        c.encode_utf8(&mut utf8),
        &mut gbk,
        true,
    );
    written == 2 && matches!(gbk[..2], [0xB0..=0xD7, 0xA1..=0xFE])
}
