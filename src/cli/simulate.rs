//! `firststep simulate`.

use std::path::PathBuf;

use clap::Args;
use firststep::Runs;

use super::exit::{Exit, Outcome};
use super::flags::{Job, Output, read};

/// Play a game many times, and set the estimates beside the exact values
#[derive(Args)]
#[command(
    after_help = "Examples:\n  firststep simulate craps.game --runs 100000 --seed 7\n  \
                  firststep simulate ring.game --at n=5,p=1/3 --show 3"
)]
pub struct Arguments {
    /// The game file; - is standard input
    game: PathBuf,
    /// How many plays
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    runs: u64,
    /// The same seed gives the same plays
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Tell this many plays move by move
    #[arg(long, value_name = "N", default_value_t = 0)]
    show: usize,
    /// Cut a play off after this many steps
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    max_steps: u64,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    job: Job,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let format = arguments.output.format()?;
    let destination = arguments.output.destination([&arguments.game])?;
    let runs = Runs::new(arguments.runs)
        .seed(arguments.seed)
        .show(arguments.show)
        .max_steps(arguments.max_steps);
    destination.write(
        &firststep::simulate(&read(&arguments.game)?, &runs, &arguments.job.options())?
            .render(format),
    )?;
    Ok(Exit::Done)
}
