//! `firststep solve`.

use std::path::PathBuf;

use clap::Args;
use firststep::{Format, Solution};

use super::exit::{Exit, Outcome, report};
use super::flags::{Job, Output, read};
use super::output::Destination;

/// Solve games and write their worked solutions
#[derive(Args)]
#[command(after_help = "Examples:
  firststep solve craps.game
  firststep solve ring.game --answer --at n=5,p=1/3
  firststep solve ring.game -o ring.tex")]
pub struct Arguments {
    /// Game files; - is standard input
    #[arg(value_name = "GAME", required = true)]
    games: Vec<PathBuf>,
    /// Print the results alone
    #[arg(long)]
    answer: bool,
    /// Print three hints that give away more and more, in place of the solution
    #[arg(long, conflicts_with = "answer")]
    hints: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    job: Job,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let format = arguments.output.format()?;
    let destination = arguments.output.destination(&arguments.games)?;
    let options = arguments.job.options().diagrams(!matches!(
        format,
        Format::Text | Format::Markdown | Format::Json
    ));
    let job = match format {
        _ if arguments.answer => firststep::answer,
        _ if arguments.hints => firststep::hints,
        Format::Html => firststep::web_page,
        _ => firststep::solve,
    };
    let outcomes: Vec<_> = arguments
        .games
        .iter()
        .map(|path| job(&read(path)?, &options))
        .collect();
    let json_lines: Option<String> = (format == Format::Json).then(|| {
        outcomes
            .iter()
            .map(|outcome| {
                outcome
                    .as_ref()
                    .map_or_else(firststep::Error::json, |solution| solution.render(format))
            })
            .collect()
    });
    let (mut solutions, mut errors) = (Vec::new(), Vec::new());
    for outcome in outcomes {
        match outcome {
            Ok(solution) => {
                errors.extend_from_slice(solution.failures());
                solutions.push(solution);
            }
            Err(error) => errors.push(error),
        }
    }
    // With no result at all, an old file is worth more than an error in its place.
    if !solutions.is_empty()
        || (json_lines.is_some() && matches!(destination, Destination::StandardOutput))
    {
        destination
            .write(&json_lines.unwrap_or_else(|| Solution::render_all(&solutions, format)))?;
    }
    Ok(errors.iter().map(report).max().unwrap_or(Exit::Done))
}
