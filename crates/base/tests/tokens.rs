use std::ops::RangeInclusive;
use std::sync::LazyLock;

use sha2::{Digest, Sha256};
use tiktoken_rs::CoreBPE;
use workflow_base::tokens::{estimate, estimate_json, worst_case_json};

static O200K: LazyLock<CoreBPE> = LazyLock::new(|| tiktoken_rs::o200k_base().unwrap());

/// The floor is the promise. The ceiling catches waste, which shrinks briefings.
const PIECE_RATIO: RangeInclusive<f64> = 0.9..=1.5;
const HIGHEST_MEAN_RATIO: f64 = 1.25;

const CODE: &str = include_str!("texts/code.txt");

#[test]
fn the_estimate_holds_on_english() {
    let license = ("licence", include_str!("../../../LICENSE"));
    assert_estimates_hold(sections(include_str!("texts/english.txt")).chain([license]));
}

#[test]
fn the_estimate_holds_on_chinese() {
    assert_estimates_hold(sections(include_str!("texts/chinese.txt")));
}

#[test]
fn the_estimate_holds_on_code_however_it_is_laid_out() {
    assert_estimates_hold(sections(CODE));
    assert_estimates_hold(sections(&CODE.replace("    ", "\t")));
    assert_estimates_hold(sections(&CODE.replace('\n', "\r\n")));
}

#[test]
fn the_estimate_holds_on_plans_and_schemas() {
    assert_estimates_hold([
        ("English plan", include_str!("../../core/src/sample/en.json")),
        ("Chinese plan", include_str!("../../core/src/sample/zh.json")),
        ("schema", include_str!("../../core/src/db/migrations/001_initial.sql")),
    ]);
}

#[test]
fn the_estimate_holds_on_hashes() {
    let hashes = [
        ("hex", "0123456789abcdef"),
        ("base 32", "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"),
        ("small base 32", "abcdefghijklmnopqrstuvwxyz234567"),
        ("base 64", "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"),
    ]
    .map(|(kind, alphabet)| (kind, hashes_in(alphabet.as_bytes())));

    assert_estimates_hold(hashes.iter().map(|(kind, text)| (*kind, text.as_str())));
}

#[test]
fn the_worst_case_covers_other_languages() {
    for text in [
        "Tehtävää ei voi aloittaa, ennen kuin kaikki sen riippuvuudet ovat valmistuneet.",
        "Kazi hii haiwezi kuanza mpaka kazi zote zilizotangulia zimekamilika.",
        "Задачу нельзя начать, пока не завершены все её зависимости.",
        "依存するタスクがすべて終わるまで、このタスクは開始できません。",
        "선행 작업이 모두 끝나기 전에는 이 작업을 시작할 수 없습니다.",
        "魑魅魍魎𠮷🧑‍🚀🦩",
    ] {
        assert!(worst_case_json(&text) >= o200k(&as_json(text)), "{text}");
    }
}

/// Checks pieces of about 30, 100 and 500 tokens, plain and as JSON.
fn assert_estimates_hold<'a>(texts: impl IntoIterator<Item = (&'a str, &'a str)>) {
    let mut ratios = Vec::new();
    for (kind, text) in texts {
        for piece in pieces(text, 30) {
            assert!(estimate(&piece) * 10 >= o200k(&piece) * 9, "{kind}: {piece:?}");
        }
        for piece in [100, 500].into_iter().flat_map(|tokens| pieces(text, tokens)) {
            let plain = estimate(&piece) as f64 / o200k(&piece) as f64;
            let json = estimate_json(&piece) as f64 / o200k(&as_json(&piece)) as f64;
            for ratio in [plain, json] {
                assert!(PIECE_RATIO.contains(&ratio), "{kind}: {ratio:.2} on {piece:?}");
                ratios.push(ratio);
            }
        }
    }
    let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
    assert!(mean <= HIGHEST_MEAN_RATIO, "the mean is {mean:.2}");
}

/// Each section starts with a line of `=== ` and its name.
fn sections(file: &str) -> impl Iterator<Item = (&str, &str)> {
    file.split("=== ").skip(1).map(|section| section.split_once('\n').unwrap())
}

fn pieces(text: &str, tokens: usize) -> Vec<String> {
    let characters: Vec<char> = text.chars().collect();
    let count = (o200k(text) / tokens).max(1);
    characters.chunks(characters.len().div_ceil(count)).map(String::from_iter).collect()
}

fn hashes_in(alphabet: &[u8]) -> String {
    let spell = |byte: u8| char::from(alphabet[usize::from(byte) % alphabet.len()]);
    (0..30).flat_map(|seed| Sha256::digest([seed]).into_iter().map(spell).chain(['\n'])).collect()
}

fn as_json(text: &str) -> String {
    serde_json::to_string(text).unwrap()
}

fn o200k(text: &str) -> usize {
    O200K.encode_ordinary(text).len()
}
