//! A diagram in Graphviz's DOT language.

use crate::document::Text;
use crate::document::figure::{Diagram, NodeKind};
use crate::render::text::inline;

pub fn dot(diagram: &Diagram) -> String {
    let mut lines = vec![
        "rankdir=LR".to_owned(),
        "start [shape=none, label=\"\", width=0]".to_owned(),
        "start -> n0".to_owned(),
    ];
    if !diagram.caption.is_empty() {
        lines.push(format!("label={}", quoted(&diagram.caption)));
    }
    for (number, node) in diagram.nodes.iter().enumerate() {
        let look = match node.kind {
            NodeKind::State => "",
            NodeKind::Outcome => ", peripheries=2",
            NodeKind::Gap => ", shape=none",
        };
        lines.push(format!("n{number} [label={}{look}]", quoted(&node.label)));
    }
    lines.extend(diagram.arrows.iter().map(|arrow| {
        format!(
            "n{} -> n{} [label={}]",
            arrow.from,
            arrow.to,
            quoted(&arrow.label)
        )
    }));
    format!(
        "digraph game {{\n{}}}\n",
        lines
            .iter()
            .map(|line| format!("  {line};\n"))
            .collect::<String>()
    )
}

/// Graphviz reads entities such as `&lt;` even inside quotes.
fn quoted(text: &Text) -> String {
    format!(
        "\"{}\"",
        inline(text)
            .replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('&', "&amp;")
    )
}
