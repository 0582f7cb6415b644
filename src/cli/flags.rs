//! The flags that several commands share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};
use firststep::{Engine, Format, Input, Options};

use super::exit::{Failure, Outcome};
use super::output::Destination;
use super::progress;

#[derive(Args)]
pub struct Job {
    /// Evaluate at these values, such as n=5,p=1/3, in place of the file's `at` lines (repeatable)
    #[arg(long, value_name = "VALUES")]
    at: Vec<String>,
    /// Decimal places; small values get as many significant digits
    #[arg(long, value_name = "N", default_value_t = 4)]
    digits: usize,
    /// The most states that a game may reach
    #[arg(long, value_name = "N", default_value_t = 1_000_000)]
    max_states: usize,
    /// The time allowed for one input
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    timeout: Duration,
    /// The polynomial engine
    #[arg(long, value_enum, default_value_t = EngineName::Open)]
    engine: EngineName,
}

#[derive(Clone, Copy, ValueEnum)]
enum EngineName {
    Open,
    Symbolica,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let number = text.strip_suffix('s').unwrap_or(text).parse().ok();
    let duration = number.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or("give a positive number of seconds, such as 60 or 0.5")
}

impl Job {
    pub fn options(&self) -> Options {
        let engine = match self.engine {
            EngineName::Open => Engine::Open,
            EngineName::Symbolica => Engine::Symbolica,
        };
        let options = Options::new()
            .digits(self.digits)
            .max_states(self.max_states)
            .timeout(Some(self.timeout));
        progress::watched(self.at.iter().fold(options.engine(engine), Options::at))
    }
}

/// The formats of one command.
pub trait FormatName: ValueEnum + Copy + Send + Sync + 'static {
    /// The file extensions that pick this format.
    fn extensions(self) -> &'static [&'static str];
}

/// The formats that every document has.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum DocumentFormat {
    Text,
    Markdown,
    Latex,
    Html,
    Json,
}

impl FormatName for DocumentFormat {
    fn extensions(self) -> &'static [&'static str] {
        match self {
            DocumentFormat::Text => &["txt", "text"],
            DocumentFormat::Markdown => &["md", "markdown"],
            DocumentFormat::Latex => &["tex", "latex"],
            DocumentFormat::Html => &["html", "htm"],
            DocumentFormat::Json => &["json", "jsonl"],
        }
    }
}

/// A format that one command has besides those of a document.
pub trait Extra: Copy + Send + Sync + 'static {
    const NAME: &'static str;
    const EXTENSIONS: &'static [&'static str];
    const ALL: &'static [OrDocument<Self>];
}

#[derive(Clone, Copy)]
pub enum OrDocument<E> {
    Document(DocumentFormat),
    Extra(E),
}

impl<E: Copy> OrDocument<E> {
    pub const fn all(extra: E) -> [OrDocument<E>; 6] {
        use DocumentFormat::{Html, Json, Latex, Markdown, Text};
        use OrDocument::Document;
        [
            Document(Text),
            Document(Markdown),
            Document(Latex),
            Document(Html),
            Document(Json),
            OrDocument::Extra(extra),
        ]
    }
}

impl<E: Extra> ValueEnum for OrDocument<E> {
    fn value_variants<'a>() -> &'a [Self] {
        E::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        match self {
            OrDocument::Document(format) => format.to_possible_value(),
            OrDocument::Extra(_) => Some(PossibleValue::new(E::NAME)),
        }
    }
}

impl<E: Extra> FormatName for OrDocument<E> {
    fn extensions(self) -> &'static [&'static str] {
        match self {
            OrDocument::Document(format) => format.extensions(),
            OrDocument::Extra(_) => E::EXTENSIONS,
        }
    }
}

/// `--format` and `-o`. The first of the formats is the default.
#[derive(Args)]
pub struct Output<F: FormatName = DocumentFormat> {
    /// The format [default: by the extension of -o, or else the first]
    #[arg(long, value_enum)]
    format: Option<F>,
    /// With LaTeX, write a piece for \input instead of a whole document
    #[arg(long)]
    pub fragment: bool,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

impl<F: FormatName> Output<F> {
    /// The format that was named, or that the file's extension picks, if either.
    fn asked(&self) -> Outcome<Option<F>> {
        let extension = self
            .output
            .as_deref()
            .and_then(Path::extension)
            .map(|name| name.to_string_lossy().to_lowercase());
        let (None, Some(extension)) = (self.format, extension) else {
            return Ok(self.format);
        };
        let formats = F::value_variants();
        let format = formats
            .iter()
            .copied()
            .find(|format| format.extensions().contains(&extension.as_str()));
        format.map(Some).ok_or_else(|| {
            let known: Vec<String> = formats
                .iter()
                .map(|format| format!(".{}", format.extensions()[0]))
                .collect();
            Failure::usage(
                format!("no format goes with the extension `.{extension}`"),
                format!("use {}, or give --format", known.join(", ")),
            )
        })
    }

    pub fn name(&self) -> Outcome<F> {
        Ok(self.asked()?.unwrap_or(F::value_variants()[0]))
    }

    /// The library's format for a document whose format is `name`. `--fragment` alone means LaTeX.
    pub fn document(&self, name: DocumentFormat) -> Outcome<Format> {
        Ok(match name {
            _ if self.fragment && (name == DocumentFormat::Latex || self.asked()?.is_none()) => {
                Format::LatexFragment
            }
            _ if self.fragment => {
                return Err(Failure::usage(
                    "--fragment goes with LaTeX only",
                    "add --format latex",
                ));
            }
            DocumentFormat::Text => Format::Text,
            DocumentFormat::Markdown => Format::Markdown,
            DocumentFormat::Latex => Format::Latex,
            DocumentFormat::Html => Format::Html,
            DocumentFormat::Json => Format::Json,
        })
    }

    /// Where the result goes. Ask before the work starts, so that a bad `-o` is refused at once.
    pub fn destination<'a>(
        &self,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Outcome<Destination> {
        Destination::new(self.output.as_deref(), inputs)
    }
}

impl Output {
    pub fn format(&self) -> Outcome<Format> {
        self.document(self.name()?)
    }
}

impl<E: Extra> Output<OrDocument<E>> {
    /// `None` for the command's own format.
    pub fn document_or_extra(&self) -> Outcome<Option<Format>> {
        match self.name()? {
            OrDocument::Document(name) => self.document(name).map(Some),
            OrDocument::Extra(_) => Ok(None),
        }
    }
}

/// Reads a file, or standard input for `-`.
pub fn read(path: &Path) -> Result<Input, firststep::Error> {
    if path == Path::new("-") {
        Input::from_reader("<stdin>", std::io::stdin().lock())
    } else {
        Input::from_file(path)
    }
}
