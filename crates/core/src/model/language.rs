//! The languages that the sample and the built-in templates come in.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Error, Invalid, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum Language {
    En,
    Zh,
}

impl Language {
    pub const WORDS: &[&str] = &["en", "zh"];

    pub fn as_str(self) -> &'static str {
        Self::WORDS[self as usize]
    }

    /// Chinese text is full of English terms, so a character outweighs a word. Kana mark Japanese.
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let (mut characters, mut words) = (0, 0);
        for text in texts {
            if text.contains(|c| matches!(c, 'ぁ'..='ヺ')) {
                return Self::En;
            }
            characters += text.chars().filter(|c| matches!(c, '\u{4e00}'..='\u{9fff}')).count();
            words +=
                text.split(|c: char| !c.is_ascii_alphabetic()).filter(|w| !w.is_empty()).count();
        }
        if characters > 0 && 2 * characters >= words { Self::Zh } else { Self::En }
    }
}

impl FromStr for Language {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self> {
        match written.trim().to_lowercase().split(['-', '_']).next().unwrap_or_default() {
            "en" | "english" | "英文" | "英语" => Ok(Self::En),
            "zh" | "cn" | "chinese" | "中文" | "简体中文" => Ok(Self::Zh),
            _ => Err(Invalid::UnknownLanguage { written: written.to_owned() }.into()),
        }
    }
}
