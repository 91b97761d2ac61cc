//! One line for a person. Whatever goes in is made safe, so no name can steer the terminal.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

/// A tone only repeats what the words or marks already say.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tone {
    Plain,
    Strong,
    Faint,
    Good,
    Busy,
    Attention,
}

impl Tone {
    fn style(self) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Strong => Style::new().bold(),
            Self::Faint => Style::new().dimmed(),
            Self::Good => AnsiColor::Green.on_default(),
            Self::Busy => AnsiColor::Cyan.on_default(),
            Self::Attention => AnsiColor::Yellow.on_default(),
        }
    }

    pub(crate) fn of(self, text: impl Display) -> Line {
        let (style, plain) = (self.style(), text.to_string().replace(is_terminal_control, " "));
        let styled =
            if plain.is_empty() { String::new() } else { format!("{style}{plain}{style:#}") };
        Line { plain, styled }
    }
}

/// Control characters, line separators, and the marks that reorder text.
pub(super) fn is_terminal_control(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}' | '\u{2029}')
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One line, or one cell of a table. Anything that displays converts to it.
#[derive(Clone, Default)]
pub(crate) struct Line {
    plain: String,
    styled: String,
}

impl<T: Display> From<T> for Line {
    fn from(text: T) -> Self {
        Tone::Plain.of(text)
    }
}

impl Line {
    pub(crate) fn and(self, more: impl Into<Self>) -> Self {
        let Self { plain, styled } = more.into();
        Self { plain: self.plain + &plain, styled: self.styled + &styled }
    }

    pub(crate) fn plain(self) -> String {
        self.plain
    }

    pub(super) fn draw(&self, has_colour: bool) -> &str {
        if has_colour { &self.styled } else { &self.plain }
    }
}
