//! `firststep plot`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use firststep::Axis;

use super::exit::{Exit, Outcome};
use super::flags::{FormatName, Job, Output, read};

/// Plot each question against a parameter, or the distribution of the game's length
#[derive(Args)]
#[command(mut_arg("fragment", |flag| flag.hide(true)))]
#[command(after_help = "Examples:
  firststep plot ring.game --over p --at n=2 --at n=5 -o ring.svg
  firststep plot craps.game --steps -o length.svg")]
pub struct Arguments {
    /// The game file; - is standard input
    game: PathBuf,
    /// The parameter along the axis; the others come from --at or the `at` lines, with a curve for each
    #[arg(long, value_name = "PARAMETER", required_unless_present = "steps")]
    over: Option<String>,
    /// Start the parameter here, not at the start of its range
    #[arg(
        long,
        value_name = "VALUE",
        allow_hyphen_values = true,
        conflicts_with = "steps"
    )]
    from: Option<String>,
    /// Stop the parameter here
    #[arg(
        long,
        value_name = "VALUE",
        allow_hyphen_values = true,
        conflicts_with = "steps"
    )]
    to: Option<String>,
    /// Plot the distribution of the number of steps instead
    #[arg(long, conflicts_with = "over")]
    steps: bool,
    #[command(flatten)]
    output: Output<Name>,
    #[command(flatten)]
    job: Job,
}

#[derive(Clone, Copy, ValueEnum)]
enum Name {
    Svg,
}

impl FormatName for Name {
    fn extensions(self) -> &'static [&'static str] {
        &["svg"]
    }
}

pub fn run(arguments: &Arguments) -> Outcome {
    let Name::Svg = arguments.output.name()?;
    let destination = arguments.output.destination([&arguments.game])?;
    let axis = arguments
        .over
        .as_ref()
        .map_or_else(Axis::steps, Axis::parameter);
    let axis = arguments
        .to
        .iter()
        .fold(arguments.from.iter().fold(axis, Axis::from), Axis::to);
    destination.write(&firststep::plot(
        &read(&arguments.game)?,
        &axis,
        &arguments.job.options(),
    )?)?;
    Ok(Exit::Done)
}
