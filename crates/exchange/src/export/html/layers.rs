//! Puts nodes in rows of limited width, each below all that it waits for.
//!
//! Layout crates let a row grow without limit, which no sheet of paper can follow.

use std::collections::BTreeSet;

use crate::export::sketch::SketchLink;

/// The row of each node. No row is empty, and linked nodes never share one.
pub(super) fn rows(count: usize, links: &[SketchLink], columns: usize) -> Vec<usize> {
    let order = order(count, links);
    let mut rank = vec![0; count];
    order.iter().enumerate().for_each(|(at, &node)| rank[node] = at);
    let (mut above, mut below) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    for &SketchLink { from, to, .. } in links {
        let (upper, lower) = if rank[from] < rank[to] { (from, to) } else { (to, from) };
        above[lower].push(upper);
        below[upper].push(lower);
    }

    let (mut rows, mut filled) = (vec![0; count], vec![0; count]);
    for &node in &order {
        let mut row = above[node].iter().map(|&upper| rows[upper] + 1).max().unwrap_or(0);
        while filled[row] == columns {
            row += 1;
        }
        rows[node] = row;
        filled[row] += 1;
    }
    // A node sinks towards those that wait for it, where that shortens more links than it stretches.
    for &node in order.iter().rev().filter(|&&node| below[node].len() > above[node].len()) {
        let limit = below[node].iter().map(|&lower| rows[lower]).min().unwrap_or(0);
        if let Some(row) = (rows[node] + 1..limit).rev().find(|&row| filled[row] < columns) {
            filled[rows[node]] -= 1;
            filled[row] += 1;
            rows[node] = row;
        }
    }
    rows.iter().map(|&row| filled[..row].iter().filter(|&&nodes| nodes > 0).count()).collect()
}

/// Each after those that it waits for, and otherwise as planned. Groups may wait for each other
/// in a circle, which is then cut at the earliest.
fn order(count: usize, links: &[SketchLink]) -> Vec<usize> {
    let mut unmet = vec![0_usize; count];
    links.iter().for_each(|link| unmet[link.to] += 1);
    let mut left: BTreeSet<usize> = (0..count).collect();
    let mut order = Vec::new();
    while let Some(&next) = left.iter().find(|&&node| unmet[node] == 0).or(left.first()) {
        left.remove(&next);
        links.iter().filter(|link| link.from == next).for_each(|link| unmet[link.to] -= 1);
        order.push(next);
    }
    order
}
