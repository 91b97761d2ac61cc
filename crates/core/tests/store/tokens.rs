use workflow_core::tokens::estimate;

#[test]
fn the_estimate_leans_high_on_english_chinese_json_and_code() {
    let tokenizer = tiktoken_rs::o200k_base().unwrap();
    let texts = [
        ("English", include_str!("../../../../LICENSE")),
        ("English JSON", include_str!("../../src/plan/sample/en.json")),
        ("Chinese JSON", include_str!("../../src/plan/sample/zh.json")),
        ("Rust", include_str!("../../src/plan/add.rs")),
        ("SQL", include_str!("../../src/store/migrations/001_initial.sql")),
    ];
    for (kind, text) in texts {
        let ratio = estimate(text) as f64 / tokenizer.encode_ordinary(text).len() as f64;

        assert!((1.0..1.7).contains(&ratio), "{kind}: {ratio:.2}");
    }
}
