//! Files that hold alternatives: the sides of a merge conflict, or the branches of an `#if`. No one
//! tree fits such a file, so it is read once for each choice.

use std::collections::HashMap;

const MAX_READINGS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Marker {
    Start,
    Next,
    /// A branch that is never read.
    Obsolete,
    End,
}

pub(super) fn conflict_marker(line: &str) -> Option<Marker> {
    match line.split(' ').next()? {
        "<<<<<<<" => Some(Marker::Start),
        "|||||||" => Some(Marker::Obsolete),
        "=======" => Some(Marker::Next),
        ">>>>>>>" => Some(Marker::End),
        _ => None,
    }
}

pub(super) fn directive(line: &str) -> Option<Marker> {
    // A line with a quote may be the end of a string.
    let words = line.trim_start().strip_prefix('#').filter(|words| !words.contains('"'))?;
    match words.trim_start().split(|c: char| !c.is_alphabetic()).next()? {
        "if" => Some(Marker::Start),
        "elif" | "else" => Some(Marker::Next),
        "endif" => Some(Marker::End),
        _ => None,
    }
}

/// The line on which the first whole conflict starts.
pub(super) fn first_conflict(text: &str) -> Option<usize> {
    let mut markers = text.lines().map(conflict_marker);
    let start = markers.position(|marker| marker == Some(Marker::Start))?;
    let mut follows = |wanted| markers.any(|marker| marker == Some(wanted));
    (follows(Marker::Next) && follows(Marker::End)).then_some(start + 1)
}

#[derive(Clone, Copy)]
struct Branch {
    /// The first among its alternatives, which stands for them all.
    first: usize,
    parent: Option<usize>,
    is_unread: bool,
}

pub(super) struct Variants {
    /// Each with one branch of every set, on the lines that it has in the file.
    pub texts: Vec<String>,
    pub are_complete: bool,
}

pub(super) fn variants(text: &str, marker_of: fn(&str) -> Option<Marker>) -> Variants {
    let (mut branches, mut open) = (Vec::<Branch>::new(), None::<usize>);
    let mut lines = Vec::new();
    for line in text.split_inclusive('\n') {
        let marker = marker_of(line.trim_end());
        match (marker, open.map(|index| branches[index])) {
            (Some(Marker::Start), _) => {
                branches.push(Branch { first: branches.len(), parent: open, is_unread: true });
                open = Some(branches.len() - 1);
            }
            (Some(Marker::End), Some(branch)) => open = branch.parent,
            (Some(marker), Some(branch)) => {
                branches.push(Branch { is_unread: marker == Marker::Next, ..branch });
                open = Some(branches.len() - 1);
            }
            _ => {
                lines.push((line, open));
                continue;
            }
        }
        lines.push(("\n", None));
    }
    let mut variants = Variants { texts: Vec::new(), are_complete: false };
    while !variants.are_complete && variants.texts.len() < MAX_READINGS {
        let is_chosen = choose(&mut branches);
        let kept = lines.iter().map(|(line, branch)| match branch {
            Some(index) if !is_chosen[*index] => "\n",
            _ => line,
        });
        variants.texts.push(kept.collect());
        variants.are_complete = branches.iter().all(|branch| !branch.is_unread);
    }
    variants
}

/// Of each set, the first branch with something unread in it, or else the first.
fn choose(branches: &mut [Branch]) -> Vec<bool> {
    let mut holds_unread: Vec<_> = branches.iter().map(|branch| branch.is_unread).collect();
    let mut choices = HashMap::new();
    for (index, branch) in branches.iter().enumerate().rev() {
        if holds_unread[index] {
            choices.insert(branch.first, index);
            branch.parent.into_iter().for_each(|parent| holds_unread[parent] = true);
        }
    }
    let mut is_chosen: Vec<bool> = Vec::new();
    for (index, branch) in branches.iter_mut().enumerate() {
        let choice = *choices.get(&branch.first).unwrap_or(&branch.first);
        is_chosen.push(choice == index && branch.parent.is_none_or(|parent| is_chosen[parent]));
        branch.is_unread &= !is_chosen[index];
    }
    is_chosen
}
