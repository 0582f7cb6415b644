//! `firststep check`.

use std::path::PathBuf;

use clap::Args;
use firststep::{Error, Format, Input, Options, Report, Verdict};

use super::exit::{Exit, Outcome, report};
use super::flags::{Job, Output, read};
use super::output::Destination;

/// Check hand derivations line by line
#[derive(Args)]
#[command(after_help = "Examples:
  firststep check work.tex --game duel.game
  firststep check class/*.txt --game duel.game -o marks.html
  firststep check --claim '1/(2 - p)' --game duel.game")]
pub struct Arguments {
    /// Derivations in plain text, Markdown or LaTeX; - is standard input
    #[arg(value_name = "WORK", required_unless_present = "claim")]
    works: Vec<PathBuf>,
    /// The game that they are about; without it, only the algebra is checked
    #[arg(long, value_name = "GAME")]
    game: Option<PathBuf>,
    /// Check this final answer alone
    #[arg(
        long,
        value_name = "EXPR",
        requires = "game",
        conflicts_with = "works",
        allow_hyphen_values = true
    )]
    claim: Option<String>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    job: Job,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let format = arguments.output.format()?;
    let destination = arguments
        .output
        .destination(arguments.works.iter().chain(&arguments.game))?;
    let reports =
        reports(arguments, &arguments.job.options()).unwrap_or_else(|error| vec![Err(error)]);
    // With no result at all, an old file is worth more than an error in its place.
    if reports.iter().any(Result::is_ok)
        || format == Format::Json && matches!(destination, Destination::StandardOutput)
    {
        destination.write(&match &reports[..] {
            [Ok(only)] => only.render(format),
            _ => Report::render_all(&reports, format),
        })?;
    }
    let exit = |outcome: &Result<Report, Error>| match outcome.as_ref().map(Report::verdict) {
        Ok(Verdict::Valid) => Exit::Done,
        Ok(Verdict::Invalid) => Exit::WrongLine,
        Ok(_) => Exit::NoAnswer,
        Err(error) => report(error),
    };
    Ok(reports.iter().map(exit).max().unwrap_or(Exit::Done))
}

/// One outcome for each file, in order. Fails only if the game does.
fn reports(arguments: &Arguments, options: &Options) -> Result<Vec<Result<Report, Error>>, Error> {
    let game = arguments.game.as_deref().map(read).transpose()?;
    if let Some((claim, game)) = arguments.claim.as_ref().zip(game.as_ref()) {
        return Ok(vec![firststep::check_claim(claim, game, options)]);
    }
    let inputs: Vec<Result<Input, Error>> = arguments.works.iter().map(|path| read(path)).collect();
    let readable: Vec<Input> = inputs.iter().flatten().cloned().collect();
    let mut checked = firststep::check_all(&readable, game.as_ref(), options)?.into_iter();
    Ok(inputs
        .into_iter()
        .filter_map(|input| input.map_or_else(|error| Some(Err(error)), |_| checked.next()))
        .collect())
}
