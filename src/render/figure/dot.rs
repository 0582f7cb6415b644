//! A diagram in Graphviz's DOT language.

use crate::document::Text;
use crate::document::figure::{Diagram, NodeKind};
use crate::render::text::inline;

pub fn dot(diagram: &Diagram) -> String {
    let mut dot =
        String::from("  rankdir=LR;\n  start [shape=none, label=\"\", width=0];\n  start -> n0;\n");
    if !diagram.caption.is_empty() {
        dot += &format!("  label={};\n", quoted(&diagram.caption));
    }
    for (number, node) in diagram.nodes.iter().enumerate() {
        let look = match node.kind {
            NodeKind::State => "",
            NodeKind::Outcome => ", peripheries=2",
            NodeKind::Gap => ", shape=none",
        };
        dot += &format!("  n{number} [label={}{look}];\n", quoted(&node.label));
    }
    for arrow in &diagram.arrows {
        dot += &format!(
            "  n{} -> n{} [label={}];\n",
            arrow.from,
            arrow.to,
            quoted(&arrow.label)
        );
    }
    format!("digraph game {{\n{dot}}}\n")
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
