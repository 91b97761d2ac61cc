//! The templates that ship with the product. They are parsed only when asked for.

use super::format::Template;
use super::names::fold;
use crate::model::{Language, Result};

pub(super) struct BuiltIn {
    pub name: &'static str,
    /// Its titles, and what else people call it.
    aliases: &'static [&'static str],
    english: &'static str,
    chinese: &'static str,
}

macro_rules! built_in {
    ($name:literal, $aliases:expr) => {
        BuiltIn {
            name: $name,
            aliases: &$aliases,
            english: include_str!(concat!("built_in/", $name, ".en.json")),
            chinese: include_str!(concat!("built_in/", $name, ".zh.json")),
        }
    };
}

pub(super) const ALL: &[BuiltIn] = &[
    built_in!("feature", ["new feature", "新功能", "功能", "功能开发"]),
    built_in!("crud", ["crud module", "增删改查模块", "增删改查", "crud 模块"]),
    built_in!("bugfix", ["bug", "fix", "缺陷修复", "修复", "bug 修复", "修复 bug", "问题修复"]),
    built_in!("refactor", ["refactoring", "重构", "代码重构"]),
    built_in!("release", ["版本发布", "发布", "发版"]),
];

pub(super) fn find(written: &str) -> Option<&'static BuiltIn> {
    let folded = fold(written);
    ALL.iter().find(|known| known.name == folded || known.aliases.iter().any(|a| fold(a) == folded))
}

impl BuiltIn {
    pub(super) fn template(&self, language: Language) -> Result<Template> {
        Template::parse(match language {
            Language::En => self.english,
            Language::Zh => self.chinese,
        })
    }
}
