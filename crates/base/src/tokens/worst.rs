//! Prices that assume nothing of a word unless it is a common one.

use super::lexicon::{COMMON_WORDS, EVERYDAY_HANZI};
use super::{Cost, TOKEN, first_word, run};

const LETTER_PAST_FIRST: Cost = 33;
const CONSONANT_IN_CLUSTER: Cost = 45;
const CAPITAL_PAST_FIRST: Cost = 20;
const JSON_SIGN: Cost = 15;
const OTHER_SIGN: Cost = 65;
const TWO_BYTE_CHARACTER: Cost = 175;
const EVERYDAY_CHARACTER: Cost = 120;

pub(super) fn cost(text: &str) -> Cost {
    let (mut total, mut rest) = (0, text);
    while let Some(first) = rest.chars().next() {
        let bytes = rest.as_bytes();
        let (length, cost) = match first {
            'a'..='z' | 'A'..='Z' => {
                let letters = first_word(bytes);
                (letters.len(), word(letters))
            }
            '0'..='9' => {
                let length = run(bytes, u8::is_ascii_digit);
                (length, length.div_ceil(3) * TOKEN)
            }
            // The last space joins a word or a sign after it, but nothing else.
            ' ' => {
                let length = run(bytes, |byte| *byte == b' ');
                let joins =
                    bytes.get(length).is_some_and(|c| c.is_ascii_graphic() && !c.is_ascii_digit());
                (length, ((length - 1).div_ceil(16) + usize::from(!joins)) * TOKEN)
            }
            _ if first.is_ascii_punctuation() => {
                let length = run(bytes, u8::is_ascii_punctuation);
                (length, signs(&bytes[..length]))
            }
            _ => (first.len_utf8(), other_character(first)),
        };
        total += cost;
        rest = &rest[length..];
    }
    total
}

/// Capitals and clusters of consonants mark hashes and encoded data, which split finely.
fn word(letters: &[u8]) -> Cost {
    let capitals = run(&letters[1..], u8::is_ascii_uppercase);
    if capitals == 0 && COMMON_WORDS.contains(letters) {
        return TOKEN;
    }
    let (mut consonants, mut clusters) = (0, 0);
    for letter in letters {
        let is_vowel =
            matches!(letter.to_ascii_lowercase(), b'a' | b'e' | b'i' | b'o' | b'u' | b'y');
        consonants = if is_vowel { 0 } else { consonants + 1 };
        clusters += usize::from(consonants >= 3);
    }
    TOKEN
        + LETTER_PAST_FIRST * (letters.len() - 1)
        + CONSONANT_IN_CLUSTER * clusters
        + CAPITAL_PAST_FIRST * capitals
}

/// The signs between JSON's fields merge; others seldom do.
fn signs(signs: &[u8]) -> Cost {
    let cost = |(at, sign): (usize, &u8)| {
        if at < 3 && b"\":,".contains(sign) { JSON_SIGN } else { OTHER_SIGN }
    };
    TOKEN + signs.iter().enumerate().skip(1).map(cost).sum::<Cost>()
}

fn other_character(c: char) -> Cost {
    match c {
        '，' | '。' | '、' | '：' | '；' | '（' | '）' | '！' | '？' | '→' | '…' => {
            TOKEN
        }
        _ if c.len_utf8() == 2 => TWO_BYTE_CHARACTER,
        _ if EVERYDAY_HANZI.contains(c) => EVERYDAY_CHARACTER,
        // Anything rarer can fall apart into its bytes.
        _ => c.len_utf8() * TOKEN,
    }
}
