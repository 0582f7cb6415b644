//! `firststep examples`.

use std::path::PathBuf;

use clap::Args;

use super::exit::{Exit, Outcome};
use super::output::Destination;

/// List the built-in games, or print one
#[derive(Args)]
#[command(
    after_help = "Examples:\n  firststep examples\n  firststep examples craps | firststep solve -"
)]
pub struct Arguments {
    /// The game to print
    name: Option<String>,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let text = match &arguments.name {
        Some(name) => firststep::example(name)?.text().to_owned(),
        None => firststep::examples()
            .iter()
            .map(|example| format!("{:18}{}\n", example.name(), example.summary()))
            .collect(),
    };
    Destination::new(arguments.output.as_deref(), [])?.write(&text)?;
    Ok(Exit::Done)
}
