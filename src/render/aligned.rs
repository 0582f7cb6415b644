//! The rows of an aligned TeX display, for LaTeX and for Markdown.

use super::math::layout::Style;
use super::math::lines::{self, DisplayLine, LineLimit};
use super::math::tex::Tex;
use super::math::{Mark, row_width};
use crate::document::Formula;

/// The lines of one formula in `room` hundredths of an em.
pub fn lines(formula: &Formula, stacked: bool, room: usize) -> Vec<DisplayLine> {
    lines::broken(
        formula,
        stacked,
        Style::Stacked(room),
        &LineLimit {
            room,
            width: &Mark::width,
        },
    )
}

/// The width of these lines once their relations stand under one another.
pub fn width<'a>(lines: impl Iterator<Item = &'a DisplayLine> + Clone) -> usize {
    let left = lines
        .clone()
        .filter_map(|line| line.left.as_ref())
        .map(Mark::width)
        .max();
    let right = lines
        .map(|line| row_width(&line.right) + 100 * usize::from(line.continued))
        .max();
    left.unwrap_or(0) + right.unwrap_or(0)
}

pub fn rows(lines: &[DisplayLine], tex: Tex) -> String {
    let row = |line: &DisplayLine| {
        let left = line
            .left
            .as_ref()
            .map_or_else(String::new, |left| tex.spell(left) + " ");
        format!(
            "{left}&{}{}",
            if line.continued { "\\quad " } else { "" },
            tex.row(&line.right).trim_start()
        )
    };
    super::joined(lines.iter().map(row), " \\\\\n")
}
