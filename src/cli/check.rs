//! `firststep check`.

use std::path::PathBuf;

use clap::Args;
use firststep::{Error, Input, Options, Report, Verdict};

use super::exit::{CommandResult, ExitStatus, report};
use super::flags::{SharedFlags, read};

/// Check hand derivations line by line
#[derive(Args)]
#[command(after_help = "Examples:
  firststep check work.tex --game duel.game
  firststep check class/*.txt --game duel.game -o marks.html
  firststep check --claim '1/(2 - p)' --game duel.game")]
pub struct CheckArgs {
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
    flags: SharedFlags,
}

pub fn run(args: &CheckArgs) -> CommandResult {
    let format = args.flags.document()?;
    let sink = args.flags.sink(args.works.iter().chain(&args.game))?;
    let reports = reports(args, &args.flags.options()).unwrap_or_else(|error| vec![Err(error)]);
    if reports.iter().any(Result::is_ok) || sink.takes_errors(format) {
        sink.write(&match &reports[..] {
            [Ok(only)] => only.render(format),
            _ => Report::render_all(&reports, format),
        })?;
    }
    let exit = |outcome: &Result<Report, Error>| match outcome.as_ref().map(Report::verdict) {
        Ok(Verdict::Valid) => ExitStatus::Done,
        Ok(Verdict::Invalid) => ExitStatus::WrongLine,
        Ok(_) => ExitStatus::NoAnswer,
        Err(error) => report(error),
    };
    Ok(reports.iter().map(exit).max().unwrap_or(ExitStatus::Done))
}

/// One outcome for each file, in order. Fails only if the game does.
fn reports(args: &CheckArgs, options: &Options) -> Result<Vec<Result<Report, Error>>, Error> {
    let game = args.game.as_deref().map(read).transpose()?;
    if let Some((claim, game)) = args.claim.as_ref().zip(game.as_ref()) {
        return Ok(vec![firststep::check_claim(claim, game, options)]);
    }
    let inputs: Vec<Result<Input, Error>> = args.works.iter().map(|path| read(path)).collect();
    let readable: Vec<Input> = inputs.iter().flatten().cloned().collect();
    let mut checked = firststep::check_all(&readable, game.as_ref(), options)?.into_iter();
    Ok(inputs
        .into_iter()
        .filter_map(|input| input.map_or_else(|error| Some(Err(error)), |_| checked.next()))
        .collect())
}
