//! `firststep diagram`.

use std::path::PathBuf;

use clap::Args;
use firststep::DiagramFormat;

use super::exit::{CommandResult, ExitStatus};
use super::flags::{SharedFlags, read};
use super::formats::{self, FormatName};

/// Draw a game's state diagram
#[derive(Args)]
#[command(mut_arg("format", |flag| flag.value_parser(formats::parser(formats::OF_DIAGRAMS))))]
#[command(
    after_help = "Examples:\n  firststep diagram craps.game -o craps.svg\n  \
                  firststep diagram ring.game --at n=4 --format tikz"
)]
pub struct DiagramArgs {
    /// The game file; - is standard input
    game: PathBuf,
    #[command(flatten)]
    flags: SharedFlags,
}

pub fn run(args: &DiagramArgs) -> CommandResult {
    let format = match args.flags.format(formats::OF_DIAGRAMS)? {
        Some(FormatName::Latex) if !args.flags.fragment => DiagramFormat::Latex,
        Some(FormatName::Tikz | FormatName::Latex) => DiagramFormat::Tikz,
        Some(FormatName::Dot) => DiagramFormat::Dot,
        _ => DiagramFormat::Svg,
    };
    let sink = args.flags.sink([&args.game])?;
    sink.write(&firststep::diagram(
        &read(&args.game)?,
        format,
        &args.flags.options(),
    )?)?;
    Ok(ExitStatus::Done)
}
