//! Problem sheets and their keys. Start at [`Problem`]; `variants` draws the numbers, and `quiz` asks for decimals.

mod quiz;
mod variants;

pub use quiz::quiz;
pub use variants::VariantSampler;

use super::page::given;
use super::results::at_point;
use super::solved::Solved;
use crate::algebra::atom::Assignment;
use crate::document::{Block, Document, StepKind, Table, Text, paragraph, text};
use crate::error::Result;
use crate::explain::{self, words::assignment};
use crate::solve::finding::Finding;

/// One game's part of a sheet.
#[derive(Clone, Debug)]
pub struct Problem {
    title: Text,
    /// For each variant, what the student reads.
    statements: Vec<Vec<Block>>,
    /// For each variant, the results.
    answers: Vec<Vec<Text>>,
    worked: Vec<Block>,
}

impl Problem {
    /// With `variants`, each is one of those points. Without, there is one, which asks what the file asks.
    pub fn new(solved: &Solved<'_>, variants: Option<&[Assignment]>) -> Result<Problem> {
        let (statements, answers) = match variants {
            Some(points) => {
                let results = |point| {
                    solved
                        .findings
                        .iter()
                        .map(|finding| at_point(&solved.instance, finding, point))
                        .collect()
                };
                (
                    points
                        .iter()
                        .map(|point| statement(solved, point))
                        .collect::<Result<_>>()?,
                    points.iter().map(results).collect(),
                )
            }
            None => {
                let results = solved
                    .findings
                    .iter()
                    .flat_map(|finding| super::results::results(&solved.instance, finding));
                (vec![open_statement(solved)?], vec![results.collect()])
            }
        };
        let worked = super::page::questions(solved, solved.worked()?)?;
        Ok(Problem {
            title: explain::title(&solved.instance)?,
            statements,
            answers,
            worked,
        })
    }
}

/// The problem at one point.
fn statement(solved: &Solved<'_>, point: &Assignment) -> Result<Vec<Block>> {
    Ok([given(solved, point)?, tasks(solved)?].concat())
}

/// The problem in its symbols where there is a formula to find, and at the file's own points.
fn open_statement(solved: &Solved<'_>) -> Result<Vec<Block>> {
    let mut blocks = statement(solved, &Assignment::default())?;
    let asked_at = solved
        .findings
        .iter()
        .take(1)
        .flat_map(|finding| &finding.values);
    let values: Vec<Text> = asked_at
        .map(|value| &value.point)
        .filter(|point| !point.is_empty())
        .map(|point| text!["for ", assignment(point)])
        .collect();
    if !values.is_empty() {
        let lead = if solved
            .findings
            .iter()
            .all(|finding| finding.general.is_ok())
        {
            "Give a formula, and its value "
        } else {
            "Give the value "
        };
        blocks.push(paragraph![lead, Text::listed(values, "and"), "."]);
    }
    Ok(blocks)
}

fn tasks(solved: &Solved<'_>) -> Result<Vec<Block>> {
    let task = |(place, finding): (usize, &Finding)| {
        let part = if solved.findings.len() > 1 {
            format!("({}) ", letters(place).to_lowercase())
        } else {
            String::new()
        };
        Ok(paragraph![
            part,
            explain::task(&solved.instance, &finding.question)?
        ])
    };
    solved.findings.iter().enumerate().map(task).collect()
}

/// A, B, … Z, AA, AB, …
pub fn letters(place: usize) -> String {
    let before = (place / 26).checked_sub(1).map(letters).unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (place % 26) as u8))
}

/// What the students get: one page for each variant.
pub fn sheet(title: &str, problems: &[Problem]) -> Document {
    let variants = problems
        .first()
        .map_or(0, |problem| problem.statements.len());
    let page = |variant: usize| -> Vec<Block> {
        let item = |problem: &Problem| {
            Block::step(
                StepKind::Item,
                &problem.title,
                problem.statements[variant].clone(),
            )
        };
        problems.iter().map(item).collect()
    };
    if variants == 1 {
        return Document {
            title: title.into(),
            blocks: page(0),
        };
    }
    let titled = |variant| {
        [
            Block::PageBreak,
            Block::Section {
                title: format!("{title}: variant {}", letters(variant)).into(),
                blocks: page(variant),
            },
        ]
    };
    Document {
        blocks: (0..variants).flat_map(titled).skip(1).collect(),
        ..Document::default()
    }
}

/// What the teacher keeps: every answer, then each problem worked once for all variants.
pub fn key(title: &str, problems: &[Problem]) -> Document {
    let variants = problems.first().map_or(0, |problem| problem.answers.len());
    let has_variants = variants > 1;
    let mut rows = Vec::new();
    for variant in 0..variants {
        for (number, problem) in (1..).zip(problems) {
            for answer in &problem.answers[variant] {
                let row = [
                    letters(variant).into(),
                    format!("{number}").into(),
                    answer.clone(),
                ];
                rows.push(row[usize::from(!has_variants)..].to_vec());
            }
        }
    }
    let header = ["Variant", "Problem", "Answer"][usize::from(!has_variants)..]
        .iter()
        .map(|&name| name.into())
        .collect();
    let mut blocks = vec![Block::Table(Table { header, rows })];
    let worked = |(number, problem): (usize, &Problem)| Block::Section {
        title: text![format!("Problem {number}: "), &problem.title],
        blocks: problem.worked.clone(),
    };
    blocks.extend((1..).zip(problems).map(worked));
    Document {
        title: format!("{title}: key").into(),
        blocks,
    }
}
