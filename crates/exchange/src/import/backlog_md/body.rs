//! The sections of a task's file. Newer files wrap each in comments, and older ones only head it.

use workflow_core::transfer::PlanNote;

use crate::import::markdown::lines::{self, Checkbox, Kind, after_bullet, joined};
use crate::import::markdown::pattern;
use crate::import::times::time;

#[derive(Clone, Copy, PartialEq)]
enum BodyPart {
    Description,
    Criteria,
    Plan,
    Notes,
    Summary,
    Comments,
}

impl BodyPart {
    /// By its heading, or by the name in its marker.
    fn named(name: &str) -> Option<Self> {
        let name = name.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
        Some(match name.trim_end_matches("(optional").trim() {
            "description" => Self::Description,
            "acceptance criteria" | "ac" | "definition of done" | "dod" => Self::Criteria,
            "implementation plan" | "plan" => Self::Plan,
            "implementation notes" | "notes" => Self::Notes,
            "final summary" | "final_summary" => Self::Summary,
            "comments" => Self::Comments,
            _ => return None,
        })
    }
}

pub(super) struct Criterion {
    pub text: String,
    /// `None` if it has no box.
    pub is_met: Option<bool>,
}

pub(super) struct TaskBody {
    pub description: String,
    pub criteria: Vec<Criterion>,
    pub plan: String,
    pub notes: String,
    pub summary: String,
    pub comments: Vec<PlanNote>,
}

impl TaskBody {
    pub(super) fn of(text: &str) -> Self {
        let marker = pattern!(r"^\s*<!--\s*(?:SECTION:)?([A-Z_]+):(BEGIN|END)\s*-->\s*$");
        let lines: Vec<&str> = text.lines().collect();
        let (mut parts, mut criteria): ([Vec<&str>; 6], Vec<Criterion>) = Default::default();
        let (mut part, mut is_wrapped, mut may_continue) = (BodyPart::Description, false, false);
        for (line, kind) in lines.iter().copied().zip(lines::kinds(&lines)) {
            let continues = std::mem::take(&mut may_continue);
            if kind == Kind::Comment
                && let Some(found) = marker.captures(line)
            {
                if let Some(named) = BodyPart::named(&found[1]) {
                    is_wrapped = &found[2] == "BEGIN";
                    part = if is_wrapped { named } else { BodyPart::Description };
                }
                continue;
            }
            let text = if kind == Kind::Text { line } else { "" };
            if let Some((level, heading)) = lines::heading(text).filter(|_| !is_wrapped) {
                match BodyPart::named(heading)
                    .filter(|named| level <= 2 || *named == BodyPart::Criteria)
                {
                    Some(named) => {
                        part = named;
                        continue;
                    }
                    // Plans and notes have headings of their own, at any level.
                    None if level <= 2 && part == BodyPart::Criteria => {
                        part = BodyPart::Description
                    }
                    None => {}
                }
            }
            let is_indented = text.starts_with(char::is_whitespace) && !text.trim().is_empty();
            match (criterion(text, part), criteria.last_mut()) {
                (Some(criterion), _) => criteria.push(criterion),
                (None, Some(last)) if continues && is_indented => {
                    last.text.extend([" ", text.trim()]);
                }
                _ => {
                    let part =
                        if part == BodyPart::Criteria { BodyPart::Description } else { part };
                    parts[part as usize].push(line);
                    continue;
                }
            }
            may_continue = true;
        }
        criteria.retain(|criterion| !criterion.text.is_empty());
        let text = |part: BodyPart| joined(&parts[part as usize]);
        Self {
            description: text(BodyPart::Description),
            criteria,
            plan: text(BodyPart::Plan),
            notes: text(BodyPart::Notes),
            summary: text(BodyPart::Summary),
            comments: comments(&parts[BodyPart::Comments as usize]),
        }
    }
}

/// The boxes in a plan or in notes are steps, and stay there.
fn criterion(line: &str, part: BodyPart) -> Option<Criterion> {
    let (text, is_met) = match (Checkbox::of(line), part) {
        (Some(checkbox), BodyPart::Criteria | BodyPart::Description) => {
            (checkbox.text, Some(checkbox.is_ticked()))
        }
        (None, BodyPart::Criteria) => (after_bullet(line)?, None),
        _ => return None,
    };
    Some(Criterion { text: pattern!(r"^#[0-9]+\s+").replace(text.trim(), "").into(), is_met })
}

/// Each is a few fields, then its text between two lines of `---`.
fn comments(lines: &[&str]) -> Vec<PlanNote> {
    let field = pattern!(r"(?i)^(author|created|index):\s*(.*)$");
    let (mut notes, mut next) = (Vec::<PlanNote>::new(), None::<PlanNote>);
    for block in lines.split(|line| line.trim() == "---") {
        let text = joined(block);
        let fields: Option<Vec<_>> = text.lines().map(|line| field.captures(line)).collect();
        let Some(fields) = fields else {
            let mut note = next.take().unwrap_or_default();
            note.text.insert_str(0, &text);
            notes.push(note);
            continue;
        };
        for found in fields {
            let note = next.get_or_insert_default();
            match (found[1].to_lowercase().as_str(), time(&found[2])) {
                ("author", _) => note.author = Some(found[2].to_owned()).filter(|a| !a.is_empty()),
                ("created", Some(at)) => note.at = Some(at),
                ("created", None) => note.text = format!("\n\nCreated: {}", &found[2]),
                _ => {}
            }
        }
    }
    notes
}
