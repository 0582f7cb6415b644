//! A diagram as SVG.

use super::geometry::{Point, Rect};
use super::placement::{SMALL, width};
use super::routing::{ArrowPath, Drawing};
use crate::document::Text;
use crate::document::figure::{Diagram, NodeKind};
use crate::render::text::inline;
use crate::render::xml::escape;

/// Pixels to an em.
const EM: f64 = 16.0;

/// One `<svg>` element. A picture that stands alone carries its caption; on a page the caption is text.
pub fn svg(diagram: &Diagram, stands_alone: bool) -> String {
    let Drawing {
        nodes,
        routes,
        mut bounds,
    } = Drawing::new(diagram);
    let mut parts: Vec<String> = routes.iter().map(arrow).collect();
    for (node, frame) in diagram.nodes.iter().zip(&nodes) {
        match node.kind {
            NodeKind::State => parts.push(outline(frame, "#e9f1fb")),
            NodeKind::Outcome => parts.extend([
                outline(frame, "#fff"),
                outline(&frame.grown(-0.17), "#fdf3dc"),
            ]),
            NodeKind::Gap => {}
        }
        parts.push(label(&node.label, frame.centre, 1.0));
    }
    for (arrow, route) in diagram.arrows.iter().zip(&routes) {
        parts.push(label(&arrow.label, route.label.centre, SMALL));
    }
    if stands_alone && !diagram.caption.is_empty() {
        let centre = bounds.centre + Point::new(0.0, bounds.half.y + 1.0);
        let caption = Rect {
            centre,
            half: Point::new(width(&diagram.caption) * SMALL / 2.0 + 0.5, 1.0),
        };
        parts.push(label(&diagram.caption, centre, SMALL));
        bounds = Rect::around(bounds.corners().into_iter().chain(caption.corners()));
    }
    let (Point { x, y }, Point { x: wide, y: high }) =
        (bounds.corners()[0] * EM, bounds.half * (2.0 * EM));
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" aria-label=\"State diagram\" \
         width=\"{wide:.0}\" height=\"{high:.0}\" \
         viewBox=\"{x:.0} {y:.0} {wide:.0} {high:.0}\" font-family=\"'Times New Roman', Times, serif\" \
         text-anchor=\"middle\" fill=\"#111\">\n\
         <rect x=\"{x:.0}\" y=\"{y:.0}\" width=\"{wide:.0}\" height=\"{high:.0}\" fill=\"#fff\"/>\n{}\n</svg>\n",
        parts.join("\n")
    )
}

fn pixels(point: Point) -> String {
    format!("{:.1},{:.1}", point.x * EM, point.y * EM)
}

/// The head is a shape of its own: a shared marker would need an id, and a page may hold several pictures.
fn arrow(route: &ArrowPath) -> String {
    let [start, first, second, tip] = route.curve.0;
    let along = (tip - second).unit();
    let neck = tip - along * 0.5;
    let [left, right] = [0.19, -0.19].map(|side| pixels(neck + along.left() * side));
    let [start, first, second, end, tip] =
        [start, first, second, tip - along * 0.3, tip].map(pixels);
    format!(
        "<path d=\"M{start} C{first} {second} {end}\" fill=\"none\" stroke=\"#445\" stroke-width=\"1.2\"/>\
         <path d=\"M{tip} L{left} {right}z\" fill=\"#445\"/>"
    )
}

fn outline(frame: &Rect, fill: &str) -> String {
    let (Point { x, y }, Point { x: wide, y: high }) =
        (frame.corners()[0] * EM, frame.half * (2.0 * EM));
    let place = format!("x=\"{x:.1}\" y=\"{y:.1}\" width=\"{wide:.1}\" height=\"{high:.1}\"");
    format!(
        "<rect {place} rx=\"{:.1}\" fill=\"{fill}\" stroke=\"#445\"/>",
        high / 2.0
    )
}

fn label(text: &Text, centre: Point, size: f64) -> String {
    let Point { x, y } = (centre + Point::new(0.0, 0.32 * size)) * EM;
    format!(
        "<text x=\"{x:.1}\" y=\"{y:.1}\" font-size=\"{:.1}\">{}</text>",
        size * EM,
        escape(&inline(text))
    )
}
