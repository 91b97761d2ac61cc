//! What is known of words and hanzi, as sets that the compiler builds from the lists.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

const COMMON: &[u8] = include_bytes!("common_words.txt");
const MORE: &[u8] = include_bytes!("more_words.txt");

/// Words of English, code and our own replies that are surely one token.
pub(super) static COMMON_WORDS: Words<1024> = Words::of(&[COMMON]);
/// Those, and enough others to show how English is spelled.
pub(super) static KNOWN_WORDS: Words<4096> = Words::of(&[COMMON, MORE]);
pub(super) static SPELLING: Spelling = Spelling::of(&[COMMON, MORE]);
/// Simplified and traditional characters that are one token, or part of one.
pub(super) static FREQUENT_HANZI: Hanzi = Hanzi::of(include_str!("frequent_hanzi.txt"));
/// Level 1 of GB 2312 is the 3,755 characters of everyday Chinese.
pub(super) static EVERYDAY_HANZI: LazyLock<Hanzi> = LazyLock::new(|| {
    let mut hanzi = Hanzi::of("");
    let mut decoder = encoding_rs::GBK.new_decoder_without_bom_handling();
    for row in 0xB0..=0xD7 {
        let gbk: [[u8; 2]; 94] = std::array::from_fn(|cell| [row, 0xA1 + cell as u8]);
        let mut units = [0; 128];
        let (_, _, written, _) = decoder.decode_to_utf16(gbk.as_flattened(), &mut units, false);
        units[..written].iter().for_each(|&unit| hanzi.insert(unit.into()));
    }
    hanzi
});

/// 1 to 26 in either case, which leaves 0 for the edge of a word.
const fn rank(letter: u8) -> usize {
    (letter & 31) as usize
}

/// A hash set that ignores case. A word is its own key, at five bits a letter.
pub(super) struct Words<const SLOTS: usize>([u64; SLOTS]);

impl<const SLOTS: usize> Words<SLOTS> {
    const LONGEST: usize = 12;

    const fn of(mut lists: &[&[u8]]) -> Self {
        let mut words = Self([0; SLOTS]);
        while let [list, others @ ..] = lists {
            let (mut at, mut key) = (0, 0);
            while at < list.len() {
                if list[at].is_ascii_lowercase() {
                    assert!(key >> (5 * (Self::LONGEST - 1)) == 0, "a listed word is too long");
                    key = key << 5 | rank(list[at]) as u64;
                } else {
                    words.0[words.slot(key)] = key;
                    key = 0;
                }
                at += 1;
            }
            lists = others;
        }
        words
    }

    /// Where the key is, or the empty slot where it would be.
    const fn slot(&self, key: u64) -> usize {
        let mut slot = (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as usize % SLOTS;
        while self.0[slot] != 0 && self.0[slot] != key {
            slot = (slot + 1) % SLOTS;
        }
        slot
    }

    pub(super) fn contains(&self, letters: &[u8]) -> bool {
        let key = || letters.iter().fold(0, |key, &letter| key << 5 | rank(letter) as u64);
        letters.len() <= Self::LONGEST && self.0[self.slot(key())] != 0
    }
}

/// For each two letters, a bit for each letter that follows them in some listed word.
pub(super) struct Spelling([[u32; 32]; 32]);

impl Spelling {
    const fn of(mut lists: &[&[u8]]) -> Self {
        let mut followers = [[0; 32]; 32];
        while let [list, others @ ..] = lists {
            let (mut at, mut first, mut second) = (0, 0, 0);
            while at < list.len() {
                let third = if list[at].is_ascii_lowercase() { rank(list[at]) } else { 0 };
                followers[first][second] |= 1 << third;
                (first, second) = if third == 0 { (0, 0) } else { (second, third) };
                at += 1;
            }
            lists = others;
        }
        Self(followers)
    }

    /// How many of a word's pairs and triples of letters are in no listed word.
    pub(super) fn oddities(&self, letters: &[u8]) -> (usize, usize) {
        let (mut pairs, mut triples, mut first, mut second) = (0, 0, 0, 0);
        for third in letters.iter().map(|&letter| rank(letter)).chain([0]) {
            pairs += usize::from(third != 0 && self.0[second][third] == 0);
            triples += usize::from(self.0[first][second] >> third & 1 == 0);
            (first, second) = (second, third);
        }
        (pairs, triples)
    }
}

pub(super) const UNIFIED_HANZI: RangeInclusive<char> = '\u{4E00}'..='\u{9FFF}';

/// A bit for each character up to the end of [`UNIFIED_HANZI`].
pub(super) struct Hanzi([u64; (*UNIFIED_HANZI.end() as usize + 1) / 64]);

impl Hanzi {
    const fn of(list: &str) -> Self {
        let (mut hanzi, mut utf8) = (Self([0; _]), list.as_bytes());
        loop {
            utf8 = match utf8 {
                [high @ 0xE0..=0xEF, middle, low, rest @ ..] => {
                    let high = (*high as usize & 15) << 12;
                    hanzi.insert(high | (*middle as usize & 63) << 6 | *low as usize & 63);
                    rest
                }
                [_, rest @ ..] => rest,
                [] => return hanzi,
            };
        }
    }

    const fn insert(&mut self, code: usize) {
        if code / 64 < self.0.len() {
            self.0[code / 64] |= 1 << (code % 64);
        }
    }

    pub(super) fn contains(&self, c: char) -> bool {
        self.0.get(c as usize / 64).is_some_and(|bits| bits >> (c as usize % 64) & 1 == 1)
    }
}
