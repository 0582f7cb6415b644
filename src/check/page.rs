//! Reports as documents: one derivation in full, and a table for a class.

use super::report::{CheckedDerivation, LineReport};
use super::status::{LineStatus, Verdict};
use crate::document::{Block, Inline, Table, Text, Verbatim, text};
use crate::error::Error;

pub fn details(checked: &CheckedDerivation) -> Vec<Block> {
    let has_undecided = checked
        .lines
        .iter()
        .any(|line| line.status == LineStatus::Undecided);
    let (verdict, reason) = match (checked.verdict, checked.first_error()) {
        (_, Some(line)) => (
            "Invalid.",
            format!(" The first wrong line is line {}.", line.number),
        ),
        (Verdict::Valid, _) => ("Valid.", " Every line with a claim is proved.".to_owned()),
        _ if has_undecided => (
            "Undecided.",
            " No line is shown to be wrong, but not every one is proved.".to_owned(),
        ),
        _ => ("Undecided.", String::new()),
    };
    let mut blocks = vec![Block::Paragraph(text![
        Inline::Strong(verdict.to_owned()),
        reason
    ])];
    blocks.extend(
        checked
            .notes
            .iter()
            .map(|note| Block::Paragraph(note.as_str().into())),
    );
    if !checked.meanings.is_empty() {
        let meanings = checked
            .meanings
            .iter()
            .map(|(name, meaning)| text![name, " is ", Inline::Code(meaning.clone())]);
        blocks.extend([
            Block::Paragraph("The names are taken to mean:".into()),
            Block::List(meanings.collect()),
        ]);
    }
    blocks.extend(
        checked
            .lines
            .iter()
            .filter(|line| line.status != LineStatus::Prose)
            .flat_map(line),
    );
    blocks
}

fn line(line: &LineReport) -> [Block; 2] {
    let mut remark = text![Inline::Strong(format!("{}:", line.status.name()))];
    for (place, formula) in line.formulas.iter().enumerate() {
        remark.push(text![
            if place == 0 { " read as " } else { "; " },
            Verbatim(formula.clone())
        ]);
    }
    remark.push(if line.formulas.is_empty() { "" } else { "." });
    if !line.message.is_empty() {
        remark.push(text![" ", &line.message]);
    }
    [
        Block::Excerpt {
            line: line.number,
            text: line.text.clone(),
            marked: line.marked.clone(),
        },
        Block::Paragraph(remark),
    ]
}

/// A row for each file: its verdict, its first wrong line and the kind of mistake.
pub fn summary<'a>(files: impl Iterator<Item = Result<&'a CheckedDerivation, &'a Error>>) -> Block {
    let row = |file: Result<&CheckedDerivation, &Error>| match file {
        Ok(checked) => {
            let error = checked.first_error();
            let number = error.map_or(String::new(), |line| line.number.to_string());
            let mistake = error
                .and_then(|line| line.mistake.as_ref())
                .map_or("", |mistake| mistake.kind.name());
            [&checked.file, checked.verdict.name(), &number, mistake].map(Text::from)
        }
        Err(error) => [error.file().unwrap_or_default(), "not checked", "", ""].map(Text::from),
    };
    let header = ["File", "Verdict", "First wrong line", "Mistake"]
        .map(Text::from)
        .to_vec();
    Block::Table(Table {
        header,
        rows: files.map(|file| row(file).to_vec()).collect(),
    })
}
