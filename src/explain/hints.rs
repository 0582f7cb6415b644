//! Three hints, made from a solution's own steps: a nudge, the unknowns, and the key equations.

use super::words::lower;
use crate::document::{Block, Checked, Step, StepKind, Text, text};

/// `solution` is what [`super::worked`] gave for one question.
pub fn hints(solution: &[Block]) -> Vec<Block> {
    let mut steps = Vec::new();
    leaves(solution, &mut steps);
    let first = |kind: StepKind| steps.iter().copied().find(|step| step.kind == kind);
    let bodies = match (first(StepKind::Unknowns), first(StepKind::Equations)) {
        (Some(unknowns), Some(equations)) => {
            let mut nudge = text![
                &equations.title,
                " From where play then stands, the same question can be asked again."
            ];
            if let Some(reduce) = first(StepKind::Reduce) {
                nudge.push(text![" To save work: ", lower(reduce.title.clone())]);
            }
            [
                (Text::from("A nudge."), vec![Block::Paragraph(nudge)]),
                (unknowns.title.clone(), unknowns.blocks.clone()),
                (
                    "The key equation.".into(),
                    equations.blocks.iter().map(set_up).collect(),
                ),
            ]
        }
        // The solution leans on an earlier one, or needs no equations.
        _ => {
            let Some(main) = steps.first() else {
                return Vec::new();
            };
            let (words, formulas): (Vec<_>, Vec<_>) = main
                .blocks
                .iter()
                .map(set_up)
                .partition(|block| matches!(block, Block::Paragraph(_)));
            let last = steps
                .iter()
                .rev()
                .find(|step| step.kind.is_numbered())
                .unwrap_or(main);
            let formulas = if formulas.is_empty() {
                last.blocks.iter().map(set_up).collect()
            } else {
                formulas
            };
            [
                (
                    "A nudge.".into(),
                    vec![Block::Paragraph(main.title.clone())],
                ),
                ("The idea.".into(), words),
                ("The key step.".into(), formulas),
            ]
        }
    };
    bodies
        .into_iter()
        .map(|(title, blocks)| Block::step(StepKind::Item, title, blocks))
        .collect()
}

/// The steps that hold no others, in order.
fn leaves<'a>(blocks: &'a [Block], found: &mut Vec<&'a Step>) {
    for block in blocks {
        match block {
            Block::Step(step)
                if step
                    .blocks
                    .iter()
                    .any(|inner| matches!(inner, Block::Step(_))) =>
            {
                leaves(&step.blocks, found)
            }
            Block::Step(step) => found.push(step),
            _ => {}
        }
    }
}

/// The block with each equation as it arose, before it is simplified.
fn set_up(block: &Block) -> Block {
    match block {
        Block::Chain(line) => Block::Display(vec![line.opening()]),
        Block::Display(lines) => Block::Display(lines.iter().map(Checked::opening).collect()),
        other => other.clone(),
    }
}
