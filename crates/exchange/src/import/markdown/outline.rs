//! A Markdown text as its sections and its checklist items, with every other line given to one
//! of them.

use std::borrow::Cow;

use workflow_core::model::limits::start_for_name;

use super::front_matter;
use super::lines::{self, Checkbox, Kind, after_bullet};
use crate::marks::indent;

/// Added to a line's indent, so that an item that is a heading lies above every list.
const BELOW_HEADINGS: usize = 7;
const LABEL_CHARACTERS: usize = 60;

#[derive(Default)]
pub(super) struct Section<'a> {
    pub heading: &'a str,
    pub level: usize,
    pub parent: Option<usize>,
    /// The lines that belong to no item.
    pub prose: Vec<&'a str>,
}

pub(super) struct ListItem<'a> {
    pub checkbox: Checkbox<'a>,
    /// With the lines onto which it is wrapped.
    pub text: Cow<'a, str>,
    pub details: Vec<&'a str>,
    pub section: usize,
    /// By indent. It comes earlier.
    pub parent: Option<usize>,
    pub line: usize,
    label: Option<ListLabel<'a>>,
    depth: usize,
}

/// A short line or a plain bullet that items are listed under.
#[derive(Clone, Copy, PartialEq)]
struct ListLabel<'a> {
    text: &'a str,
    /// In its section's prose.
    at: usize,
    /// An item must exceed it to be under the label.
    depth: usize,
}

#[derive(Default)]
pub(in crate::import) struct Outline<'a> {
    pub(super) front_matter: &'a str,
    /// The first is what comes before any heading.
    pub(super) sections: Vec<Section<'a>>,
    pub(super) items: Vec<ListItem<'a>>,
    pub(super) code_blocks: Vec<Vec<&'a str>>,
    /// Checkboxes in code and comments, each with its line.
    pub(super) hidden: Vec<(usize, Kind, &'a str)>,
    /// Plain bullets that carry on a list of items and have none under them, each with its line.
    pub(super) unboxed: Vec<(usize, &'a str)>,
}

impl<'a> Outline<'a> {
    pub(in crate::import) fn of(text: &'a str) -> Self {
        let (front_matter, body) = front_matter::split(text).unwrap_or(("", text));
        let above = text[..text.len() - body.len()].matches('\n').count();
        let lines: Vec<&str> = body.split('\n').collect();
        let mut kinds = lines::kinds(&lines);
        unwrap_pasted(&lines, &mut kinds);

        let outline = Self { front_matter, sections: vec![Section::default()], ..Self::default() };
        let mut scanner = Scanner { outline, ..Scanner::default() };
        for (at, (line, kind)) in lines.iter().zip(kinds).enumerate() {
            scanner.add(line, kind, above + at + 1);
        }
        scanner.outline
    }

    /// The line of the first checklist item, counted from 1.
    pub(in crate::import) fn first_item(&self) -> Option<usize> {
        self.items.first().map(|item| item.line)
    }

    /// Labels that divide a section's items serve as headings. One above them all only leads in.
    pub(super) fn promote_labels(&mut self) {
        for items in self.items.chunk_by_mut(|one, next| one.section == next.section) {
            if items.iter().all(|item| item.label == items[0].label) {
                continue;
            }
            for items in items.chunk_by_mut(|one, next| one.label == next.label) {
                let (Some(label), parent) = (items[0].label, items[0].section) else { continue };
                self.sections[parent].prose[label.at] = "";
                items.iter_mut().for_each(|item| item.section = self.sections.len());
                let (heading, level, parent) = (label.text, BELOW_HEADINGS, Some(parent));
                self.sections.push(Section { heading, level, parent, prose: Vec::new() });
            }
        }
    }

    /// A section and those that it lies in, innermost first. There are at most eight.
    pub(super) fn enclosing(&self, section: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(section), |at| self.sections[*at].parent)
    }

    pub(super) fn outermost(&self) -> impl Iterator<Item = &ListItem<'a>> + Clone {
        self.items.iter().filter(|item| item.parent.is_none())
    }

    /// Whether at least half of the outermost items are of a kind.
    pub(super) fn is_mostly(&self, fits: impl Fn(&str) -> bool) -> bool {
        let outermost = self.outermost();
        outermost.clone().filter(|item| fits(&item.text)).count() * 2 >= outermost.count()
    }
}

/// A chat gives a whole document inside one code block.
fn unwrap_pasted(lines: &[&str], kinds: &mut [Kind]) {
    let is_written = |line: &&str| !line.trim().is_empty();
    let (Some(first), Some(last)) =
        (lines.iter().position(is_written), lines.iter().rposition(is_written))
    else {
        return;
    };
    let language = lines[first].trim().trim_start_matches(['`', '~']).to_lowercase();
    let is_markdown = matches!(language.trim(), "markdown" | "md");
    let is_one_block = || kinds[first + 1..last].iter().all(|kind| *kind == Kind::Code);
    if kinds[first] == Kind::Fence
        && lines[last].trim().starts_with(['`', '~'])
        && (is_markdown || is_one_block())
    {
        kinds[first + 1..last].copy_from_slice(&lines::kinds(&lines[first + 1..last]));
        (kinds[first], kinds[last]) = (Kind::Comment, Kind::Comment);
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Previous {
    /// A blank line, a rule or a heading.
    #[default]
    Gap,
    Item,
    /// The first line of a paragraph of prose.
    Opening,
    Other,
}

#[derive(Default)]
struct Scanner<'a> {
    outline: Outline<'a>,
    /// The items that may still get lines, outermost first.
    open: Vec<usize>,
    previous: Previous,
    label: Option<ListLabel<'a>>,
    is_in_code: bool,
}

impl<'a> Scanner<'a> {
    fn add(&mut self, line: &'a str, kind: Kind, number: usize) {
        if kind != Kind::Text {
            return self.add_hidden(line, kind, number);
        }
        let unquoted = lines::after_quotes(line);
        let depth = BELOW_HEADINGS + indent(unquoted);
        // An indented `#` under an item is a comment in a command.
        let heading = lines::heading(line).filter(|_| self.open.is_empty() || indent(line) < 2);
        if line.trim().is_empty() {
            self.lines().push("");
            self.previous = Previous::Gap;
        } else if let Some((level, text)) = heading {
            match Checkbox::of(text) {
                Some(checkbox) => self.add_item(checkbox, level, number),
                None => self.start_section(level, text),
            }
            self.previous = Previous::Gap;
        } else if let Some(rule) = lines::rule(line) {
            if self.previous == Previous::Opening && "=-".contains(rule) {
                let text = self.lines().pop().unwrap_or_default();
                self.start_section(if rule == '=' { 1 } else { 2 }, text.trim());
            }
            self.open.clear();
            (self.previous, self.label) = (Previous::Gap, None);
        } else if let Some(checkbox) = Checkbox::of(unquoted) {
            self.add_item(checkbox, depth, number);
            self.previous = Previous::Item;
        } else {
            let is_in_list = !self.open.is_empty() && self.previous != Previous::Gap;
            self.add_text(line, depth);
            let bullet = after_bullet(line).filter(|_| is_in_list && self.open.is_empty());
            let bullet = bullet.filter(|text| text.starts_with(char::is_alphanumeric));
            self.outline.unboxed.extend(bullet.map(|text| (number, text)));
        }
    }

    /// Those of the innermost open item, or else the section's.
    fn lines(&mut self) -> &mut Vec<&'a str> {
        let last = self.outline.sections.len() - 1;
        match self.open.last() {
            Some(item) => &mut self.outline.items[*item].details,
            None => &mut self.outline.sections[last].prose,
        }
    }

    fn close_down_to(&mut self, depth: usize) {
        while self.open.pop_if(|item| self.outline.items[*item].depth >= depth).is_some() {}
    }

    fn add_hidden(&mut self, line: &'a str, kind: Kind, number: usize) {
        let bare = line.trim_start().trim_start_matches("<!--").trim_end().trim_end_matches("-->");
        if let Some(checkbox) = Checkbox::of(bare).filter(|_| after_bullet(bare).is_some()) {
            self.outline.hidden.push((number, kind, checkbox.text));
        }
        match kind {
            Kind::Comment => return,
            Kind::Fence if !self.is_in_code => {
                if self.previous == Previous::Gap {
                    self.close_down_to(BELOW_HEADINGS + indent(line));
                }
                self.outline.code_blocks.push(Vec::new());
            }
            Kind::Code => {
                self.outline.code_blocks.last_mut().into_iter().for_each(|b| b.push(line))
            }
            _ => {}
        }
        self.is_in_code ^= kind == Kind::Fence;
        self.lines().push(line);
        self.previous = Previous::Other;
    }

    fn start_section(&mut self, level: usize, heading: &'a str) {
        let sections = &self.outline.sections;
        let parent =
            self.outline.enclosing(sections.len() - 1).find(|at| sections[*at].level < level);
        // Every task of a group carries its name.
        let (heading, rest) = heading.split_at(start_for_name(heading).len());
        self.outline.sections.push(Section { heading, level, parent, prose: vec![rest] });
        self.open.clear();
        self.label = None;
    }

    fn add_item(&mut self, checkbox: Checkbox<'a>, depth: usize, line: usize) {
        self.close_down_to(depth);
        self.label.take_if(|label| label.depth >= depth);
        if let Some(label) = self.label {
            self.outline.unboxed.pop_if(|(_, text)| text.contains(label.text));
        }
        let parent = self.open.last().copied();
        self.open.push(self.outline.items.len());
        self.outline.items.push(ListItem {
            checkbox,
            text: checkbox.text.into(),
            details: Vec::new(),
            section: self.outline.sections.len() - 1,
            parent,
            label: parent.map_or(self.label, |parent| self.outline.items[parent].label),
            line,
            depth,
        });
    }

    fn add_text(&mut self, line: &'a str, depth: usize) {
        let bullet = after_bullet(line);
        if let Some(item) = self.open.last().map(|at| &mut self.outline.items[*at]) {
            if self.previous == Previous::Item && depth > item.depth && wraps(&item.text, line) {
                return item.text.to_mut().extend([" ", line.trim()]);
            }
            // Under a numbered task, the details need not be indented.
            let is_numbered = item.text.starts_with(|c: char| c.is_ascii_digit());
            // A new sentence in line with the subtasks above it is about their parent.
            let is_parents = item.parent.is_some()
                && depth == item.depth
                && !line.trim_start().starts_with(char::is_lowercase);
            match bullet {
                Some(_) => self.close_down_to(depth + usize::from(is_numbered)),
                None if self.previous == Previous::Gap || is_parents => self.close_down_to(depth),
                None => {}
            }
        }
        self.lines().push(line);
        let opens = self.open.is_empty() && bullet.is_none() && self.previous == Previous::Gap;
        if self.open.is_empty() {
            let text = bullet.unwrap_or(line).trim().trim_matches(['*', '_', ':', '：']);
            let is_label = (opens || bullet.is_some())
                && text.starts_with(char::is_alphanumeric)
                && !text.ends_with(['.', '。'])
                && text.chars().nth(LABEL_CHARACTERS).is_none();
            let (at, depth) = (self.lines().len() - 1, bullet.map_or(0, |_| depth));
            self.label = is_label.then_some(ListLabel { text, at, depth });
        }
        self.previous = if opens { Previous::Opening } else { Previous::Other };
    }
}

/// Whether `line` carries on the sentence in `text`.
fn wraps(text: &str, line: &str) -> bool {
    let line = line.trim_start();
    let is_field = line.split(' ').next().is_some_and(|word| word.contains(':'));
    !text.ends_with(['.', '!', '?', ':']) && line.starts_with(char::is_lowercase) && !is_field
}
