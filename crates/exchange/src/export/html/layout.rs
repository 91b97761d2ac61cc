//! Places a sketch's nodes and routes its links, from the top down.
//!
//! A link that passes a row takes a narrow lane in it, so no line runs behind a node.

use std::collections::BTreeMap;

use super::layers;
use crate::export::sketch::{Sketch, SketchLink};
use crate::graph::ArrowKind;

pub(super) const NODE_WIDTH: f64 = 168.0;
const NODE_GAP: f64 = 14.0;
const LANE_WIDTH: f64 = 10.0;
const SWEEPS: usize = 12;

pub(super) struct Layout {
    /// The sketch's nodes in their order, then the lanes.
    pub slots: Vec<GridSlot>,
    /// Indexes of slots, from the left.
    pub rows: Vec<Vec<usize>>,
    pub segments: Vec<Segment>,
    pub width: f64,
}

pub(super) struct GridSlot {
    pub row: usize,
    /// Of its centre.
    pub x: f64,
    pub is_lane: bool,
}

/// The part of one or more links between two slots in neighbouring rows.
#[derive(Clone, Copy)]
pub(super) struct Segment {
    pub upper: usize,
    pub lower: usize,
    pub kind: ArrowKind,
    pub points_up: bool,
    pub is_critical: bool,
}

impl GridSlot {
    fn width(&self) -> f64 {
        if self.is_lane { LANE_WIDTH } else { NODE_WIDTH + NODE_GAP }
    }
}

impl Layout {
    pub(super) fn of(sketch: &Sketch, columns: usize) -> Self {
        let rows = layers::rows(sketch.nodes.len(), &sketch.links, columns);
        let mut layout = Self {
            rows: vec![Vec::new(); rows.iter().max().map_or(0, |last| last + 1)],
            slots: Vec::new(),
            segments: Vec::new(),
            width: 0.0,
        };
        for row in rows {
            layout.add_slot(row, false);
        }
        layout.route(&sketch.links);
        layout.width = layout.rows.iter().map(|row| layout.width_of(row)).fold(0.0, f64::max);
        layout
    }

    /// Orders and spaces the rows within `width`, which is at least the widest row's.
    pub(super) fn arranged(mut self, width: f64) -> Self {
        self.width = width;
        self.untangle();
        for sweep in 0..SWEEPS {
            self.sweep(sweep % 2 == 1, Self::straighten);
        }
        let edges =
            |side: f64| self.slots.iter().map(move |slot| slot.x + side * slot.width() / 2.0);
        let (left, right) = (edges(-1.0).fold(width, f64::min), edges(1.0).fold(0.0, f64::max));
        self.slots.iter_mut().for_each(|slot| slot.x += (width - left - right) / 2.0);
        self
    }

    fn add_slot(&mut self, row: usize, is_lane: bool) -> usize {
        self.rows[row].push(self.slots.len());
        self.slots.push(GridSlot { row, x: 0.0, is_lane });
        self.slots.len() - 1
    }

    fn width_of(&self, row: &[usize]) -> f64 {
        row.iter().map(|&slot| self.slots[slot].width()).sum()
    }

    /// Links that leave one node, or reach one, share their lanes, so a fan takes only one.
    fn route(&mut self, links: &[SketchLink]) {
        let (mut lanes, mut segments) = (BTreeMap::new(), BTreeMap::new());
        for &SketchLink { from, to, kind, is_critical } in links {
            let leaving = links.iter().filter(|other| other.from == from).count();
            let reaching = links.iter().filter(|other| other.to == to).count();
            let fan = if leaving >= reaching { (Some(from), None) } else { (None, Some(to)) };
            let points_up = self.slots[from].row > self.slots[to].row;
            let (mut upper, end) = if points_up { (to, from) } else { (from, to) };
            while upper != end {
                let row = self.slots[upper].row + 1;
                let lower = if row == self.slots[end].row {
                    end
                } else {
                    *lanes.entry((fan, kind, row)).or_insert_with(|| self.add_slot(row, true))
                };
                let new = Segment { upper, lower, kind, points_up, is_critical };
                segments.entry((upper, lower, points_up)).or_insert(new).is_critical |= is_critical;
                upper = lower;
            }
        }
        self.segments = segments.into_values().collect();
    }

    /// Sorts each row by where its neighbours are, and keeps the order with the fewest crossings.
    fn untangle(&mut self) {
        (0..self.rows.len()).for_each(|row| self.pack(row));
        let mut best = (self.crossings(), self.rows.clone());
        for sweep in 0..SWEEPS {
            self.sweep(sweep % 2 == 0, |layout, row, mut wishes| {
                wishes.sort_by(|a, b| a.1.total_cmp(&b.1));
                layout.rows[row] = wishes.into_iter().map(|(slot, _)| slot).collect();
                layout.pack(row);
            });
            let crossings = self.crossings();
            if crossings < best.0 {
                best = (crossings, self.rows.clone());
            }
        }
        self.rows = best.1;
        (0..self.rows.len()).for_each(|row| self.pack(row));
    }

    /// Hands each row to `place`, with the mean position of each slot's neighbours in the last.
    fn sweep(&mut self, is_downward: bool, place: impl Fn(&mut Self, usize, Vec<(usize, f64)>)) {
        let mut neighbours = vec![Vec::new(); self.slots.len()];
        for &Segment { upper, lower, .. } in &self.segments {
            let (slot, neighbour) = if is_downward { (lower, upper) } else { (upper, lower) };
            neighbours[slot].push(neighbour);
        }
        for step in 0..self.rows.len() {
            let row = if is_downward { step } else { self.rows.len() - 1 - step };
            let wish = |&slot: &usize| match neighbours[slot].as_slice() {
                [] => (slot, self.slots[slot].x),
                all => {
                    (slot, all.iter().map(|&at| self.slots[at].x).sum::<f64>() / all.len() as f64)
                }
            };
            let wishes = self.rows[row].iter().map(wish).collect();
            place(self, row, wishes);
        }
    }

    fn pack(&mut self, row: usize) {
        let mut left = (self.width - self.width_of(&self.rows[row])) / 2.0;
        for &at in &self.rows[row] {
            let slot = &mut self.slots[at];
            slot.x = left + slot.width() / 2.0;
            left += slot.width();
        }
    }

    /// Moves a row's slots as near to their wishes as their order allows. Slots that would
    /// overlap move as one block, by the mean of their wishes.
    fn straighten(&mut self, row: usize, wishes: Vec<(usize, f64)>) {
        self.pack(row);
        let slack = (self.width - self.width_of(&self.rows[row])).max(0.0) / 2.0;
        let mut blocks: Vec<(f64, usize)> = Vec::new();
        for (slot, wish) in wishes {
            let (mut shift, mut size) = (wish - self.slots[slot].x, 1);
            while let Some((earlier, count)) = blocks.pop_if(|block| block.0 > shift) {
                shift = (shift * size as f64 + earlier * count as f64) / (size + count) as f64;
                size += count;
            }
            blocks.push((shift, size));
        }
        let shifts = blocks.into_iter().flat_map(|(shift, size)| std::iter::repeat_n(shift, size));
        for (&slot, shift) in self.rows[row].iter().zip(shifts) {
            self.slots[slot].x += shift.clamp(-slack, slack);
        }
    }

    fn crossings(&self) -> usize {
        let mut by_row = vec![Vec::new(); self.rows.len()];
        for segment in &self.segments {
            let (upper, lower) = (&self.slots[segment.upper], &self.slots[segment.lower]);
            by_row[upper.row].push((upper.x, lower.x));
        }
        let within = |row: &Vec<(f64, f64)>| -> usize {
            row.iter().map(|a| row.iter().filter(|b| a.0 < b.0 && a.1 > b.1).count()).sum()
        };
        by_row.iter().map(within).sum()
    }
}
