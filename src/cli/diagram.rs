//! `firststep diagram`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use firststep::DiagramFormat;

use super::exit::{Exit, Outcome};
use super::flags::{FormatName, Job, Output, read};

/// Draw a game's state diagram
#[derive(Args)]
#[command(
    after_help = "Examples:\n  firststep diagram craps.game -o craps.svg\n  \
                  firststep diagram ring.game --at n=4 --format tikz"
)]
pub struct Arguments {
    /// The game file; - is standard input
    game: PathBuf,
    #[command(flatten)]
    output: Output<Name>,
    #[command(flatten)]
    job: Job,
}

#[derive(Clone, Copy, ValueEnum)]
enum Name {
    Svg,
    Tikz,
    Latex,
    Dot,
}

impl FormatName for Name {
    fn extensions(self) -> &'static [&'static str] {
        match self {
            Name::Svg => &["svg"],
            Name::Tikz => &["tikz"],
            Name::Latex => &["tex"],
            Name::Dot => &["dot", "gv"],
        }
    }
}

pub fn run(arguments: &Arguments) -> Outcome {
    let format = match arguments.output.name()? {
        Name::Svg => DiagramFormat::Svg,
        Name::Latex if !arguments.output.fragment => DiagramFormat::Latex,
        Name::Tikz | Name::Latex => DiagramFormat::Tikz,
        Name::Dot => DiagramFormat::Dot,
    };
    let destination = arguments.output.destination([&arguments.game])?;
    destination.write(&firststep::diagram(
        &read(&arguments.game)?,
        format,
        &arguments.job.options(),
    )?)?;
    Ok(Exit::Done)
}
