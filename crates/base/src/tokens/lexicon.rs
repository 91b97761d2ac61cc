//! The words and hanzi that are one token.

use std::sync::LazyLock;

/// Of English, code and our own replies. They also show how English is spelled.
const WORD_LIST: &str = include_str!("words.txt");
/// Simplified and traditional.
const HANZI_LIST: &str = include_str!("frequent_hanzi.txt");
const LONGEST_WORD: usize = 12;

/// By hash, so one unknown word in seventy passes for known. An estimate can bear that.
static WORDS: LazyLock<BitSet> = LazyLock::new(|| BitSet::of(listed_words().map(hash)));
static TRIPLES: LazyLock<BitSet> = LazyLock::new(|| BitSet::of(listed_words().flat_map(triples)));
static HANZI: LazyLock<BitSet> =
    LazyLock::new(|| BitSet::of(HANZI_LIST.lines().flat_map(str::encode_utf16)));

struct BitSet([u64; 1024]);

impl BitSet {
    fn of(numbers: impl Iterator<Item = u16>) -> Self {
        let mut bits = [0; _];
        numbers.for_each(|number| bits[usize::from(number / 64)] |= 1 << (number % 64));
        Self(bits)
    }

    fn contains(&self, number: u16) -> bool {
        self.0[usize::from(number / 64)] >> (number % 64) & 1 == 1
    }
}

fn listed_words() -> impl Iterator<Item = &'static [u8]> {
    WORD_LIST.split_ascii_whitespace().map(str::as_bytes)
}

/// 1 to 26 in either case, which leaves 0 for the edge of a word.
fn rank(letter: &u8) -> u16 {
    u16::from(letter & 31)
}

fn hash(letters: &[u8]) -> u16 {
    let packed = letters.iter().fold(0, |packed, letter| packed << 5 | u64::from(rank(letter)));
    (packed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as u16
}

/// Each letter and the end of the word, with the two letters before it.
fn triples(letters: &[u8]) -> impl Iterator<Item = u16> {
    letters.iter().map(rank).chain([0]).scan(0, |triple, next| {
        *triple = (*triple % 1024) << 5 | next;
        Some(*triple)
    })
}

/// In any case, and with any usual ending.
pub(super) fn is_known_word(letters: &[u8]) -> bool {
    let is_listed = |word: &[u8]| word.len() <= LONGEST_WORD && WORDS.contains(hash(word));
    let has_stem = |ending: &str| {
        letters.strip_suffix(ending.as_bytes()).is_some_and(|it| it.len() > 3 && is_listed(it))
    };
    is_listed(letters) || ["s", "d", "ed", "ing"].into_iter().any(has_stem)
}

/// How many of a word's triples of letters are in no listed word.
pub(super) fn odd_triples(letters: &[u8]) -> usize {
    triples(letters).filter(|triple| !TRIPLES.contains(*triple)).count()
}

pub(super) fn is_frequent_hanzi(c: char) -> bool {
    u16::try_from(c).is_ok_and(|c| HANZI.contains(c))
}
