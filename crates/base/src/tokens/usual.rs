//! Prices for English, Chinese and code.
//!
//! They are fitted together against o200k, for the lowest mean that keeps pieces of real text above
//! 0.9 of their count. One price makes up for another, so none can be judged alone.

use super::lexicon::{EVERYDAY_HANZI, FREQUENT_HANZI, KNOWN_WORDS, SPELLING, UNIFIED_HANZI};
use super::{Cost, TOKEN, first_word, run};

/// What a word that is not known costs beyond its first token.
struct WordPrices {
    base: Cost,
    letter_past_three: Cost,
    letter_past_nine: Cost,
    odd_pair: Cost,
    odd_triple: Cost,
}

/// The vocabulary has most words in small letters after a space, and fewer in any other form.
const IN_PROSE: WordPrices = WordPrices {
    base: 0,
    letter_past_three: 8,
    letter_past_nine: 21,
    odd_pair: 14,
    odd_triple: 27,
};
const IN_CODE: WordPrices =
    WordPrices { base: 0, letter_past_three: 22, letter_past_nine: 0, odd_pair: 4, odd_triple: 27 };
const CAPITALIZED: WordPrices = WordPrices {
    base: 41,
    letter_past_three: 0,
    letter_past_nine: 69,
    odd_pair: 0,
    odd_triple: 28,
};
const IN_CAPITALS: WordPrices = WordPrices {
    base: 54,
    letter_past_three: 17,
    letter_past_nine: 23,
    odd_pair: 0,
    odd_triple: 25,
};
const KNOWN_CAPITAL_PAST_THREE: Cost = 10;
const ENDING_OUTSIDE_PROSE: Cost = 15;

const JOINING_SIGN_BEFORE_WORD: Cost = 15;
const LOOSE_SIGN_BEFORE_WORD: Cost = 37;
const RULER_SIGN: Cost = 7;
const USUAL_SIGN_PAIR: Cost = 5;
const USUAL_SIGN_PAIR_IN_LONG_RUN: Cost = 42;
const ODD_SIGN_PAIR: Cost = 62;
const TAB_BEFORE_WORD: Cost = 20;
const SPACE_BEFORE_NON_ASCII: Cost = 41;

const FREQUENT_CHARACTER: Cost = 106;
const MERGING_CHARACTER: Cost = 69;
const EVERYDAY_CHARACTER: Cost = 186;
const RARE_CHARACTER: Cost = 220;
const TWO_BYTE_CHARACTER: Cost = 175;

pub(super) fn cost(text: &str) -> Cost {
    let (mut total, mut rest, mut before) = (0, text, '\n');
    while let Some(first) = rest.chars().next() {
        let bytes = rest.as_bytes();
        let (length, cost) = match first {
            'a'..='z' | 'A'..='Z' => {
                let letters = first_word(bytes);
                (letters.len(), word(letters, before == ' '))
            }
            '0'..='9' => {
                let length = run(bytes, u8::is_ascii_digit);
                (length, TOKEN * length.div_ceil(3))
            }
            ' ' | '\t' => blanks(bytes),
            '\r' | '\n' => line_breaks(bytes, before),
            _ if first.is_ascii_punctuation() => signs(bytes, before),
            _ => (first.len_utf8(), other_character(first, before)),
        };
        total += cost;
        before = if first.is_ascii() { bytes[length - 1].into() } else { first };
        rest = &rest[length..];
    }
    total
}

fn word(letters: &[u8], is_after_space: bool) -> Cost {
    let (length, capitals) = (letters.len(), run(letters, u8::is_ascii_uppercase));
    if length == 1 {
        return TOKEN;
    }
    if KNOWN_WORDS.contains(letters) {
        if capitals <= 1 {
            return TOKEN;
        } else if capitals == length {
            return TOKEN + KNOWN_CAPITAL_PAST_THREE * length.saturating_sub(3);
        }
    }
    let prices = match capitals {
        0 if is_after_space && has_known_stem(letters) => return TOKEN,
        0 | 1 if has_known_stem(letters) => return TOKEN + ENDING_OUTSIDE_PROSE,
        0 if is_after_space => &IN_PROSE,
        0 => &IN_CODE,
        1 => &CAPITALIZED,
        _ => &IN_CAPITALS,
    };
    let (odd_pairs, odd_triples) = SPELLING.oddities(letters);
    TOKEN
        + prices.base
        + prices.letter_past_three * length.saturating_sub(3)
        + prices.letter_past_nine * length.saturating_sub(9)
        + prices.odd_pair * odd_pairs
        + prices.odd_triple * odd_triples
}

fn has_known_stem(letters: &[u8]) -> bool {
    let is_known = |stem: &[u8]| stem.len() > 3 && KNOWN_WORDS.contains(stem);
    match letters {
        [stem @ .., b'e', b'd'] => is_known(stem) || is_known(&letters[..=stem.len()]),
        [stem @ .., b's'] | [stem @ .., b'i', b'n', b'g'] | [stem @ .., b'l', b'y'] => {
            is_known(stem)
        }
        _ => false,
    }
}

/// An indent is one token, and its last blank may join what follows.
fn blanks(bytes: &[u8]) -> (usize, Cost) {
    let blank = bytes[0];
    let length = run(bytes, |byte| *byte == blank);
    let last = match (blank, bytes.get(length)) {
        (b' ', Some(next)) if next.is_ascii_alphabetic() || next.is_ascii_punctuation() => 0,
        (b' ', Some(0x80..)) => SPACE_BEFORE_NON_ASCII,
        (b'\t', Some(b'a'..=b'z')) => TAB_BEFORE_WORD,
        _ => TOKEN,
    };
    (length, TOKEN * (length - 1).div_ceil(if blank == b' ' { 64 } else { 16 }) + last)
}

/// Line breaks share a token with the signs that usually end a line.
fn line_breaks(bytes: &[u8], before: char) -> (usize, Cost) {
    let length = run(bytes, |byte| matches!(byte, b'\r' | b'\n'));
    let joins = matches!(
        before,
        ';' | ',' | '.' | ':' | '{' | '}' | ')' | ']' | '>' | '"' | '\'' | '(' | '[' | '。'
    );
    (length, TOKEN * (length.div_ceil(4) - usize::from(joins && bytes[length - 1] == b'\n')))
}

/// A lone sign often shares a token with the word after it, and an escape takes its letter along.
fn signs(bytes: &[u8], before: char) -> (usize, Cost) {
    let length = run(bytes, u8::is_ascii_punctuation);
    let is_alone = length == 1 && before != ' ';
    match bytes[length - 1..] {
        [b'\\', b'n' | b'r' | b't', ..] if is_alone => (2, TOKEN),
        [b'\\', b'n' | b'r' | b't', ..] => (length + 1, sign_run(&bytes[..length]) + TOKEN),
        [b'.' | b'_', next, ..] if is_alone && next.is_ascii_alphabetic() => {
            (1, JOINING_SIGN_BEFORE_WORD)
        }
        [b'(' | b'-' | b'/' | b'\'' | b'<', b'a'..=b'z', ..] if is_alone => {
            (1, LOOSE_SIGN_BEFORE_WORD)
        }
        _ => (length, sign_run(&bytes[..length])),
    }
}

fn sign_run(signs: &[u8]) -> Cost {
    let mut total = TOKEN;
    for at in 1..signs.len() {
        total += match signs[..=at] {
            [.., a, b, c @ (b'-' | b'=' | b'*' | b'#' | b'_' | b'.' | b'/' | b'~')]
                if a == c && b == c =>
            {
                RULER_SIGN
            }
            [.., a, b] if is_usual_pair(a, b) && at < 3 => USUAL_SIGN_PAIR,
            [.., a, b] if is_usual_pair(a, b) => USUAL_SIGN_PAIR_IN_LONG_RUN,
            _ => ODD_SIGN_PAIR,
        };
    }
    total
}

fn is_usual_pair(first: u8, second: u8) -> bool {
    let followers: &[u8] = match first {
        b'"' => b"\",:;)]}>.",
        b'\'' => b",:;)]",
        b'(' => b"()\"'&[{",
        b')' => b");,.:]}?{",
        b'[' => b"]\"'",
        b']' => b",;).[",
        b'{' => b"}\"",
        b'}' => b",;)}",
        b':' => b":\"/",
        b',' => b"\"",
        b'=' => b"=>\"",
        b'-' => b"->",
        b'>' => b">=,;(<",
        b'<' => b"</=",
        b'/' | b'*' => b"/*",
        b'\\' => b"\"\\",
        b'!' => b"=(",
        b'+' => b"+=",
        b'$' => b"{(",
        b'#' => b"#[",
        b'.' => b".\"",
        b'`' => b"`,.",
        b'&' | b'|' | b'_' => return first == second,
        _ => b"",
    };
    followers.contains(&second)
}

fn other_character(c: char, before: char) -> Cost {
    // Traditional characters seldom share a token.
    let merges = |c| FREQUENT_HANZI.contains(c) && EVERYDAY_HANZI.contains(c);
    match c {
        _ if merges(c) && merges(before) => MERGING_CHARACTER,
        _ if FREQUENT_HANZI.contains(c) => FREQUENT_CHARACTER,
        _ if EVERYDAY_HANZI.contains(c) => EVERYDAY_CHARACTER,
        _ if UNIFIED_HANZI.contains(&c) => RARE_CHARACTER,
        '，' | '。' | '、' | '：' | '；' | '（' | '）' | '！' | '？' => TOKEN,
        '“' | '”' | '‘' | '’' | '《' | '》' | '「' | '」' | '【' | '】' => TOKEN,
        '→' | '…' | '—' | '–' | '·' | '•' | '│' | '─' | '├' => TOKEN,
        _ if c.len_utf8() == 2 => TWO_BYTE_CHARACTER,
        // Anything rarer can fall apart into its bytes.
        _ => TOKEN * c.len_utf8(),
    }
}
