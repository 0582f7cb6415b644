//! The way that each arrow takes, and where its label stands: whichever gets least in the way.
//!
//! The choice is greedy: short arrows go first, and each takes the cheapest of a few curves, given the others.

use super::geometry::{Bezier, Point, Rect};
use super::placement::{SMALL, arrangements, width};
use crate::document::figure::{Arrow, Diagram};
use crate::sort::Arrange;

/// How far an arrow bows out, as a share of its length.
const BENDS: [f64; 9] = [0.0, 0.14, -0.14, 0.28, -0.28, 0.45, -0.45, 0.65, -0.65];
/// Above, below, then aslant and to the sides.
const SIDES: [(f64, f64); 8] = [
    (0.0, -1.0),
    (0.0, 1.0),
    (0.8, -0.6),
    (-0.8, -0.6),
    (0.8, 0.6),
    (-0.8, 0.6),
    (1.0, 0.0),
    (-1.0, 0.0),
];

/// A diagram with everything placed.
pub struct Drawing {
    pub nodes: Vec<Rect>,
    /// One for each arrow, and last the short arrow that marks the start.
    pub routes: Vec<ArrowPath>,
    pub bounds: Rect,
}

#[derive(Clone)]
pub struct ArrowPath {
    pub curve: Bezier,
    pub label: Rect,
    trace: Vec<Point>,
    extent: Rect,
}

impl Drawing {
    pub fn new(diagram: &Diagram) -> Drawing {
        let drawings = arrangements(diagram)
            .into_iter()
            .map(|nodes| routed(diagram, nodes));
        drawings
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .expect("there is always a layered arrangement")
            .1
    }
}

/// The drawing, and how cluttered it is.
fn routed(diagram: &Diagram, nodes: Vec<Rect>) -> (f64, Drawing) {
    let mut order: Vec<usize> = (0..diagram.arrows.len()).collect();
    let span = |arrow: &Arrow| {
        if arrow.from == arrow.to {
            f64::MAX
        } else {
            (nodes[arrow.to].centre - nodes[arrow.from].centre).length()
        }
    };
    order.arrange_by(|&a, &b| span(&diagram.arrows[a]).total_cmp(&span(&diagram.arrows[b])));
    let mut routes: Vec<Option<ArrowPath>> = vec![None; order.len() + 1];
    let mut clutter = 0.0;
    // The second round lets early arrows make way for later ones.
    for _ in 0..2 {
        clutter = 0.0;
        for &index in order.iter().chain([&order.len()]) {
            routes[index] = None;
            let others: Vec<&ArrowPath> = routes.iter().flatten().collect();
            let best = choose(diagram, index, &nodes, &others);
            clutter += best.as_ref().map_or(0.0, |(cost, _)| *cost);
            routes[index] = best.map(|(_, route)| route);
        }
    }
    let routes: Vec<ArrowPath> = routes.into_iter().flatten().collect();
    let frames = nodes.iter().chain(
        routes
            .iter()
            .flat_map(|route| [&route.extent, &route.label]),
    );
    let bounds = Rect::around(frames.flat_map(Rect::corners)).grown(0.4);
    (
        clutter + 0.12 * bounds.half.x + 0.5 * bounds.half.y,
        Drawing {
            nodes,
            routes,
            bounds,
        },
    )
}

fn choose(
    diagram: &Diagram,
    index: usize,
    nodes: &[Rect],
    others: &[&ArrowPath],
) -> Option<(f64, ArrowPath)> {
    let arrow = diagram.arrows.get(index);
    let ends = arrow.map_or([0, 0], |arrow| [arrow.from, arrow.to]);
    let is_loop = ends[0] == ends[1];
    let curves: Vec<(f64, Bezier)> = match arrow {
        None => ranked(
            SIDES
                .iter()
                .rev()
                .map(|&(x, y)| entry(&nodes[0], Point::new(x, y))),
        ),
        Some(_) if is_loop => ranked(
            SIDES
                .iter()
                .map(|&(x, y)| self_loop(&nodes[ends[0]], Point::new(x, y))),
        ),
        Some(arrow) => {
            let has_return = diagram
                .arrows
                .iter()
                .any(|other| [other.to, other.from] == ends);
            // Two arrows with no labels may share one line, which then has a head at each end.
            let must_part = has_return && !arrow.label.is_empty();
            let bends = BENDS.iter().filter(|&&bend| !must_part || bend > 0.0);
            bends
                .map(|&bend| {
                    (
                        bend.abs() * 6.0,
                        bow(&nodes[arrow.from], &nodes[arrow.to], bend),
                    )
                })
                .collect()
        }
    };
    let half = arrow.map_or(Point::default(), |arrow| {
        Point::new(width(&arrow.label) * SMALL / 2.0 + 0.1, 0.55)
    });
    let mut best: Option<(f64, ArrowPath)> = None;
    for (preference, curve) in curves {
        let trace = curve.trace();
        let extent = Rect::around(trace.iter().copied());
        let cost = preference + in_the_way(&trace, &extent, ends, nodes, others);
        if best.as_ref().is_some_and(|(least, _)| *least <= cost) {
            continue;
        }
        let spots = spots(&curve, half, is_loop)
            .map(|(extra, spot)| (cost + extra + covered(&spot, nodes, others), spot));
        if let Some((cost, label)) = spots.min_by(|a, b| a.0.total_cmp(&b.0))
            && best.as_ref().is_none_or(|(least, _)| cost < *least)
        {
            best = Some((
                cost,
                ArrowPath {
                    curve,
                    label,
                    trace,
                    extent,
                },
            ));
        }
    }
    best
}

fn ranked(curves: impl Iterator<Item = Bezier>) -> Vec<(f64, Bezier)> {
    curves
        .zip(0..)
        .map(|(curve, rank)| (0.2 * f64::from(rank), curve))
        .collect()
}

fn bow(from: &Rect, to: &Rect, bend: f64) -> Bezier {
    let chord = to.centre - from.centre;
    let out = chord.unit().left() * (bend * chord.length().min(16.0));
    let start = from.border(chord * 0.3 + out);
    let end = to.grown(0.05).border(chord * -0.3 + out);
    let out = out * ((end - start).length() / chord.length().max(1e-9));
    Bezier([
        start,
        start + (end - start) * 0.3 + out,
        end - (end - start) * 0.3 + out,
        end,
    ])
}

fn self_loop(node: &Rect, side: Point) -> Bezier {
    // The loop leaves from a half circle's worth of border, however long the node is.
    let shift = Point::new(
        (node.half.x - node.half.y) * if side.x == 0.0 { 0.0 } else { side.x.signum() },
        0.0,
    );
    let round = Rect {
        centre: node.centre + shift,
        half: Point::new(node.half.y, node.half.y),
    };
    let aside = side.left();
    let (start, end) = (
        round.border(side + aside * 0.45),
        round.grown(0.08).border(side - aside * 0.45),
    );
    Bezier([
        start,
        start + side * 1.9 + aside * 1.0,
        end + side * 1.9 - aside * 1.0,
        end,
    ])
}

fn entry(node: &Rect, side: Point) -> Bezier {
    let tip = node.grown(0.05).border(side);
    Bezier([1.6, 1.1, 0.5, 0.0].map(|back| tip + side * back))
}

/// Places for a label, with their costs: beside the curve, best on its outer side and near its middle.
fn spots(curve: &Bezier, half: Point, is_loop: bool) -> impl Iterator<Item = (f64, Rect)> {
    let along: &[f64] = if is_loop {
        &[0.5]
    } else {
        &[0.5, 0.38, 0.62, 0.26, 0.74, 0.16]
    };
    let inner_cost = if is_loop { 50.0 } else { 0.6 };
    let bulge = curve.at(0.5) - (curve.0[0] + curve.0[3]) * 0.5 + Point::new(0.001, -0.01);
    along.iter().flat_map(move |&t| {
        let normal = (curve.at(t + 0.01) - curve.at(t - 0.01)).unit().left();
        let reach = half.x * normal.x.abs() + half.y * normal.y.abs() + 0.08;
        [normal, normal * -1.0].map(|normal| {
            let is_inner = normal.x * bulge.x + normal.y * bulge.y < 0.0;
            let cost = (t - 0.5).abs() * 2.0 + if is_inner { inner_cost } else { 0.0 };
            (
                cost,
                Rect {
                    centre: curve.at(t) + normal * reach,
                    half,
                },
            )
        })
    })
}

/// The cost of running through nodes and labels, and across or along other arrows.
fn in_the_way(
    trace: &[Point],
    extent: &Rect,
    ends: [usize; 2],
    nodes: &[Rect],
    others: &[&ArrowPath],
) -> f64 {
    let inside = |frame: Rect| {
        if frame.meets(extent) {
            trace.iter().filter(|&&point| frame.holds(point)).count() as f64
        } else {
            0.0
        }
    };
    let passed = nodes
        .iter()
        .enumerate()
        .filter(|(node, _)| !ends.contains(node));
    let mut cost: f64 = passed
        .map(|(_, node)| 12.0 * inside(node.grown(0.35)))
        .sum();
    for other in others.iter().filter(|other| !is_retraced(trace, other)) {
        cost += 4.0 * inside(other.label.grown(0.1));
        let near = other.extent.grown(0.5);
        let touches = |point: &&Point| {
            near.holds(**point)
                && other
                    .trace
                    .iter()
                    .any(|&theirs| (theirs - **point).length() < 0.5)
        };
        cost += 0.7 * trace.iter().filter(touches).count() as f64;
    }
    cost
}

/// Whether the other arrow takes the same way back.
fn is_retraced(trace: &[Point], other: &ArrowPath) -> bool {
    trace.len().abs_diff(other.trace.len()) < 2
        && trace
            .iter()
            .zip(other.trace.iter().rev())
            .all(|(&ours, &theirs)| (ours - theirs).length() < 0.2)
}

/// The cost of a label that covers something, or stands so near another arrow that it could be taken for its label.
fn covered(label: &Rect, nodes: &[Rect], others: &[&ArrowPath]) -> f64 {
    if label.half.x < 0.2 {
        return 0.0;
    }
    let mut cost = 25.0 * nodes.iter().filter(|node| node.meets(label)).count() as f64;
    for other in others {
        cost += if other.label.grown(0.1).meets(label) {
            25.0
        } else {
            0.0
        };
        let margins = [(label.grown(0.1), 4.0), (label.grown(0.6), 0.4)];
        for (frame, each) in margins
            .iter()
            .filter(|(frame, _)| frame.meets(&other.extent))
        {
            cost += each
                * other
                    .trace
                    .iter()
                    .filter(|&&point| frame.holds(point))
                    .count() as f64;
        }
    }
    cost
}
