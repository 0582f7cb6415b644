//! `firststep sheet`.

use std::path::PathBuf;

use clap::Args;
use firststep::{Input, SheetPlan};

use super::exit::{Exit, Failure, Outcome, report};
use super::flags::{Extra, Job, OrDocument, Output, read};
use super::output::Destination;

/// Make a numbered problem sheet and its key, or a Moodle quiz
#[derive(Args)]
#[command(after_help = "Examples:
  firststep sheet duel.game craps.game -o sheet.tex --key key.tex
  firststep sheet duel.game --variants 30 --seed 7 -o quiz.xml")]
pub struct Arguments {
    /// Game files, one for each problem; - is standard input
    #[arg(value_name = "GAME", required = true)]
    games: Vec<PathBuf>,
    /// Make this many sheets, each with other numbers
    #[arg(long, value_name = "N")]
    variants: Option<usize>,
    /// The same seed gives the same numbers
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// The sheet's heading
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Write the key to this file; otherwise it follows the sheet, on a new page
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    #[command(flatten)]
    output: Output<OrDocument<Moodle>>,
    #[command(flatten)]
    job: Job,
}

#[derive(Clone, Copy)]
struct Moodle;

impl Extra for Moodle {
    const NAME: &'static str = "moodle";
    const EXTENSIONS: &'static [&'static str] = &["xml"];
    const ALL: &'static [OrDocument<Moodle>] = &OrDocument::all(Moodle);
}

pub fn run(arguments: &Arguments) -> Outcome {
    let format = arguments.output.document_or_extra()?;
    let destination = arguments.output.destination(&arguments.games)?;
    let key = key_destination(arguments, format.is_some())?;
    let plan = arguments
        .variants
        .into_iter()
        .fold(SheetPlan::new().seed(arguments.seed), SheetPlan::variants);
    let (plan, options) = (
        arguments.title.iter().fold(plan, SheetPlan::title),
        arguments.job.options(),
    );
    let inputs: Vec<_> = arguments.games.iter().map(|path| read(path)).collect();
    if let Some(exit) = inputs
        .iter()
        .filter_map(|input| input.as_ref().err())
        .map(report)
        .max()
    {
        return Ok(exit);
    }
    let games: Vec<Input> = inputs.into_iter().flatten().collect();
    let Some(format) = format else {
        return destination
            .write(&firststep::moodle_quiz(&games, &plan, &options)?)
            .map(|()| Exit::Done);
    };
    let sheet = firststep::sheet(&games, &plan, &options)?;
    match key {
        Some(key) => key
            .write(&sheet.key(format))
            .and_then(|()| destination.write(&sheet.problems(format)))?,
        None => destination.write(&sheet.render(format))?,
    }
    Ok(Exit::Done)
}

fn key_destination(arguments: &Arguments, has_key: bool) -> Outcome<Option<Destination>> {
    let Some(key) = &arguments.key else {
        return Ok(None);
    };
    if !has_key {
        return Err(Failure::usage(
            "a Moodle quiz has no separate key",
            "leave out --key: the solutions are its feedback",
        ));
    }
    let whole = |path: &PathBuf| std::path::absolute(path).ok();
    if arguments
        .output
        .output
        .as_ref()
        .is_some_and(|sheet| whole(sheet) == whole(key))
    {
        return Err(Failure::usage(
            "the sheet and the key would go to the same file",
            "give --key another name than -o",
        ));
    }
    Destination::new(
        Some(key),
        arguments.games.iter().chain(&arguments.output.output),
    )
    .map(Some)
}
