//! Token counts without a tokenizer, by following how byte-pair encoders split text.

use std::collections::HashSet;
use std::sync::LazyLock;

use serde::Serialize;

/// Costs are summed in hundredths of a token.
const TOKEN: usize = 100;

/// Words of English, code and our own replies that are surely one token.
static COMMON_WORDS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("common_words.txt").split_whitespace().collect());

/// What text costs where its words are not known to be common.
struct Prices {
    /// A word is one token up to this many letters.
    free_letters: usize,
    further_letter: usize,
    hanzi: usize,
}

const USUAL: Prices = Prices { free_letters: 7, further_letter: 20, hanzi: 100 };
const WORST: Prices = Prices { free_letters: 1, further_letter: 33, hanzi: 120 };

/// For budgets. It leans high on English, Chinese and code.
pub fn estimate(text: &str) -> usize {
    count(text, &USUAL)
}

/// [`estimate`] for a value sent as compact JSON.
pub fn estimate_json(value: &impl Serialize) -> usize {
    serde_json::to_string(value).map_or(0, |json| estimate(&json))
}

/// For hard limits: what a value's JSON could cost if its words are in any language, or none.
pub fn worst_case_json(value: &impl Serialize) -> usize {
    serde_json::to_string(value).map_or(0, |json| count(&json, &WORST))
}

fn count(text: &str, prices: &Prices) -> usize {
    let (mut hundredths, mut rest) = (0, text);
    while let Some(first) = rest.chars().next() {
        let run = |from: usize, belongs: fn(&u8) -> bool| {
            from + rest.bytes().skip(from).take_while(belongs).count()
        };
        let (length, cost) = match first {
            'a'..='z' | 'A'..='Z' => {
                let length = run(run(0, u8::is_ascii_uppercase), u8::is_ascii_lowercase);
                (length, word(&rest[..length], prices))
            }
            '0'..='9' => {
                let length = run(0, u8::is_ascii_digit);
                (length, length.div_ceil(3) * TOKEN)
            }
            // The last space joins a word or a sign after it, but nothing else.
            ' ' => {
                let length = run(0, |byte| *byte == b' ');
                let joins = rest[length..]
                    .starts_with(|c: char| c.is_ascii_graphic() && !c.is_ascii_digit());
                (length, ((length - 1).div_ceil(16) + usize::from(!joins)) * TOKEN)
            }
            _ if first.is_ascii_punctuation() => {
                let length = run(0, u8::is_ascii_punctuation);
                (length, signs(&rest[..length]))
            }
            _ => (first.len_utf8(), other_character(first, prices)),
        };
        hundredths += cost;
        rest = &rest[length..];
    }
    hundredths.div_ceil(TOKEN)
}

/// Capitals and clusters of consonants mark hashes and encoded data, which split finely.
fn word(word: &str, prices: &Prices) -> usize {
    let lower = word.to_ascii_lowercase();
    if word[1..] == lower[1..] && COMMON_WORDS.contains(lower.as_str()) {
        return TOKEN;
    }
    let is_vowel = |letter: &u8| b"aeiouy".contains(letter);
    let clusters = lower.as_bytes().windows(3).filter(|three| !three.iter().any(is_vowel)).count();
    let capitals = word.bytes().skip(1).filter(u8::is_ascii_uppercase).count();
    TOKEN
        + prices.further_letter * word.len().saturating_sub(prices.free_letters)
        + 45 * clusters
        + 20 * capitals
}

/// The signs between JSON's fields merge; others seldom do.
fn signs(signs: &str) -> usize {
    let cost = |(at, sign)| if at < 3 && matches!(sign, '"' | ':' | ',') { 15 } else { 65 };
    TOKEN + signs.char_indices().skip(1).map(cost).sum::<usize>()
}

fn other_character(c: char, prices: &Prices) -> usize {
    match c {
        '，' | '。' | '、' | '：' | '；' | '（' | '）' | '！' | '？' | '→' | '…' => {
            TOKEN
        }
        _ if c.is_ascii() => TOKEN,
        _ if is_common_hanzi(c) => prices.hanzi,
        _ if c.len_utf8() == 2 => 175,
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
