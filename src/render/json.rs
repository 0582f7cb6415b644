//! A document's blocks as JSON, each formula in the game language, in Unicode and in LaTeX.

use serde_json::{Value, json};

use super::{latex, numbered, text};
use crate::document::{Block, Checked, Link, Text};

pub fn blocks(all: &[Block]) -> Vec<Value> {
    numbered(all)
        .filter_map(|(number, one)| block(number, one))
        .collect()
}

fn block(number: Option<usize>, block: &Block) -> Option<Value> {
    let texts = |texts: &[Text]| texts.iter().map(text::inline).collect::<Vec<_>>();
    Some(match block {
        Block::Paragraph(it) => {
            json!({"type": "paragraph", "text": text::inline(it), "latex": latex::inline(it)})
        }
        Block::Display(all) => {
            json!({"type": "formulas", "formulas": Value::from_iter(all.iter().map(formula))})
        }
        Block::Chain(chain) => json!({"type": "formulas", "formulas": [formula(chain)]}),
        Block::List(items) => json!({"type": "list", "items": texts(items)}),
        Block::Table(table) => {
            let rows: Vec<_> = table.rows.iter().map(|row| texts(row)).collect();
            json!({"type": "table", "header": texts(&table.header), "rows": rows})
        }
        Block::Step(step) => json!({
            "type": "step",
            "kind": step.kind,
            "number": number,
            "title": text::inline(&step.title),
            "blocks": blocks(&step.blocks),
        }),
        Block::Section {
            title,
            blocks: inner,
        }
        | Block::Folded {
            title,
            blocks: inner,
        } => {
            json!({"type": "section", "title": text::inline(title), "blocks": blocks(inner)})
        }
        Block::Excerpt { line, text, .. } => json!({"type": "excerpt", "line": line, "text": text}),
        _ => return None,
    })
}

fn formula(formula: &Checked) -> Value {
    let mut spelt = formula.first.to_string();
    for (link, side) in &formula.links {
        spelt += &match link {
            Link::Exact(relation) => format!(" {relation} {side}"),
            Link::About => format!(" ~= {side}"),
        };
    }
    json!({"formula": spelt, "text": text::inline(&formula.into()), "latex": latex::formula(formula)})
}
