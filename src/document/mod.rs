//! The one document type: what solutions, reports and sheets are, before a format is chosen.
//!
//! Strings in it are plain text. Renderers escape them, and nothing else does.

pub mod figure;
pub mod play;
pub mod quiz;
mod text;

pub(crate) use text::text;
pub use text::{Formula, Inline, Link, Text};

use figure::Diagram;
use play::Play;

#[derive(Clone, Debug, Default)]
pub struct Document {
    pub title: Text,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub enum Block {
    Paragraph(Text),
    /// Displayed formulas, one under another. A renderer starts a new line where a chain is too long for one.
    Display(Vec<Formula>),
    /// A displayed chain with every link after the first on a line of its own.
    Chain(Formula),
    List(Vec<Text>),
    Table(Table),
    /// A numbered step, or a titled remark.
    Step(Step),
    Section {
        title: Text,
        blocks: Vec<Block>,
    },
    /// Folded away on a web page; a section elsewhere.
    Folded {
        title: Text,
        blocks: Vec<Block>,
    },
    /// A line of a user's file, with a range of its characters marked.
    Excerpt {
        line: usize,
        text: String,
        marked: Option<std::ops::Range<usize>>,
    },
    /// Left out of formats that cannot show it.
    Diagram(Diagram),
    /// A button that plays the game. Only a web page shows it.
    Play(Play),
    PageBreak,
}

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub header: Vec<Text>,
    pub rows: Vec<Vec<Text>>,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub kind: StepKind,
    pub title: Text,
    pub blocks: Vec<Block>,
}

impl Step {
    pub fn new(kind: StepKind, title: impl Into<Text>, blocks: Vec<Block>) -> Step {
        Step {
            kind,
            title: title.into(),
            blocks,
        }
    }
}

/// What a step does. Hints and the JSON are made from this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum StepKind {
    /// Positions are merged or dropped.
    Reduce,
    Unknowns,
    Equations,
    Solve,
    SpecialCase,
    Evaluate,
    /// An item of a numbered list that is not part of a solution: a hint, or a problem on a sheet.
    Item,
    Answer,
    SecondMethod,
    Checks,
    /// One play, told move by move.
    Story,
}

impl StepKind {
    /// Steps are numbered in order among their siblings; closing remarks are not.
    pub fn is_numbered(self) -> bool {
        !matches!(
            self,
            StepKind::Answer | StepKind::SecondMethod | StepKind::Checks | StepKind::Story
        )
    }
}
