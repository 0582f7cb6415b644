//! Pictures, as data.

use super::Text;

/// A game's states, and the moves between them.
#[derive(Clone, Debug, Default)]
pub struct Diagram {
    /// Play begins at the first.
    pub nodes: Vec<DiagramNode>,
    pub arrows: Vec<Arrow>,
    pub caption: Text,
}

#[derive(Clone, Debug)]
pub struct DiagramNode {
    pub kind: NodeKind,
    pub label: Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    State,
    Outcome,
    /// Dots that stand for the states left out.
    Gap,
}

#[derive(Clone, Debug)]
pub struct Arrow {
    pub from: usize,
    pub to: usize,
    pub label: Text,
}

/// Panels one under another. Its numbers are rounded for drawing, and decide nothing.
#[derive(Clone, Debug)]
pub struct Plot {
    pub title: Text,
    pub panels: Vec<Panel>,
}

#[derive(Clone, Debug)]
pub struct Panel {
    pub across: Text,
    pub up: Text,
    pub marks: Marks,
    pub curves: Vec<Curve>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marks {
    Line,
    /// For whole numbers across.
    Dots,
    Bars,
}

#[derive(Clone, Debug)]
pub struct Curve {
    pub label: Text,
    /// A missing height is a break in the curve.
    pub points: Vec<(f64, Option<f64>)>,
}
