//! A diagram as TikZ, with no library beyond TikZ itself.

use super::geometry::{Point, Rect};
use super::routing::Drawing;
use crate::document::figure::{Diagram, NodeKind};
use crate::render::latex;

/// One `tikzpicture`, shrunk if need be to `room` hundredths of an em across, and to a little less than that down.
pub fn tikz(diagram: &Diagram, room: usize) -> String {
    let Drawing {
        nodes,
        routes,
        bounds,
    } = Drawing::new(diagram);
    let room = room as f64 / 100.0 - 1.0;
    let scale = (room / (2.0 * bounds.half.x))
        .min((room - 6.0) / (2.0 * bounds.half.y))
        .min(1.0);
    let [low, high] = bounds.corners().map(place);
    let mut lines = vec![
        format!(
            "\\begin{{tikzpicture}}[x=1em, y=-1em, scale={scale:.3}, transform shape, >=stealth, semithick]"
        ),
        format!("\\useasboundingbox {low} rectangle {high};"),
    ];
    for route in &routes {
        let [start, first, second, tip] = route.curve.0.map(place);
        lines.push(format!(
            "\\draw[->] {start} .. controls {first} and {second} .. {tip};"
        ));
    }
    for (node, frame) in diagram.nodes.iter().zip(&nodes) {
        match node.kind {
            NodeKind::State => lines.push(outline(frame, "blue!7")),
            NodeKind::Outcome => lines.extend([
                outline(frame, "white"),
                outline(&frame.grown(-0.17), "orange!12"),
            ]),
            NodeKind::Gap => {}
        }
        lines.push(format!(
            "\\node at {} {{{}}};",
            place(frame.centre),
            latex::inline(&node.label)
        ));
    }
    for (arrow, route) in diagram.arrows.iter().zip(&routes) {
        let (centre, label) = (place(route.label.centre), latex::inline(&arrow.label));
        lines.push(format!(
            "\\node[font=\\footnotesize] at {centre} {{{label}}};"
        ));
    }
    lines.join("\n") + "\n\\end{tikzpicture}\n"
}

fn place(point: Point) -> String {
    format!("({:.2},{:.2})", point.x, point.y)
}

/// Arcs, not rounded corners, which do not shrink with the picture.
fn outline(frame: &Rect, fill: &str) -> String {
    let (radius, straight) = (frame.half.y, frame.half.x - frame.half.y);
    let top = place(frame.centre + Point::new(straight, -radius));
    let bottom = place(frame.centre + Point::new(-straight, radius));
    format!(
        "\\draw[fill={fill}] {top} arc (-90:90:{radius:.2}) -- {bottom} arc (90:270:{radius:.2}) -- cycle;"
    )
}
