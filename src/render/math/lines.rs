//! Breaking displayed formulas into lines.

use super::layout::Style;
use super::{Mark, Sign};
use crate::document::{Block, Formula};

/// One line of a display.
pub struct Line {
    /// What stands before the first relation, on a formula's first line.
    pub left: Option<Mark>,
    /// From the relation on.
    pub right: Vec<Mark>,
    /// Whether this carries on the side before, and so starts with a plus or a minus.
    pub continued: bool,
}

/// The width of a line and of what goes on it, in one unit.
pub struct Measure<'a> {
    pub room: usize,
    pub width: &'a dyn Fn(&Mark) -> usize,
}

/// The formulas of a displayed block, each with whether every link starts a line.
pub fn formulas(block: &Block) -> Vec<(&Formula, bool)> {
    match block {
        Block::Display(formulas) => formulas.iter().map(|formula| (formula, false)).collect(),
        Block::Chain(formula) => vec![(formula, true)],
        _ => Vec::new(),
    }
}

/// Breaks at relations, and then between terms. A single term that is too wide stays whole.
pub fn broken(formula: &Formula, stacked: bool, style: Style, measure: &Measure<'_>) -> Vec<Line> {
    let first = style.mark(&formula.first);
    let total = |marks: &[Mark]| marks.iter().map(measure.width).sum::<usize>();
    let mut lines = vec![Line {
        left: None,
        right: Vec::new(),
        continued: false,
    }];
    let whole = (measure.width)(&style.formula(formula));
    let mut room = measure.room;
    if formula.links.is_empty() || (whole > room && (measure.width)(&first) > room / 2) {
        extend(&mut lines, first, room, measure);
    } else {
        room = room.saturating_sub((measure.width)(&first));
        lines[0].left = Some(first);
    }
    for (link, side) in &formula.links {
        let more = [Mark::Link(*link), style.mark(side)];
        let line = &lines[lines.len() - 1];
        if !line.right.is_empty()
            && (stacked || line.continued || total(&line.right) + total(&more) > room)
        {
            lines.push(Line {
                left: None,
                right: Vec::new(),
                continued: false,
            });
        }
        for mark in more {
            extend(&mut lines, mark, room, measure);
        }
    }
    lines
}

fn extend(lines: &mut Vec<Line>, mark: Mark, room: usize, measure: &Measure<'_>) {
    let mut used: usize = lines
        .last()
        .map_or(0, |line| line.right.iter().map(measure.width).sum());
    for (place, term) in terms(mark).into_iter().enumerate() {
        let width = (measure.width)(&term);
        if place > 0 && used + width > room {
            lines.push(Line {
                left: None,
                right: Vec::new(),
                continued: true,
            });
            used = room / 20;
        }
        used += width;
        if let Some(line) = lines.last_mut() {
            line.right.push(term);
        }
    }
}

/// A sum cut before each plus and minus; anything else whole.
pub fn terms(mark: Mark) -> Vec<Mark> {
    let Mark::Row(marks) = mark else {
        return vec![mark];
    };
    let mut terms: Vec<Vec<Mark>> = Vec::new();
    for mark in marks {
        match terms.last_mut() {
            Some(term) if !matches!(mark, Mark::Sign(Sign::Plus | Sign::Minus)) => term.push(mark),
            _ => terms.push(vec![mark]),
        }
    }
    terms.into_iter().map(Mark::Row).collect()
}
