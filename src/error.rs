//! The error that every phase reports: what is wrong, where, and how to mend it.

use std::fmt;

use crate::source::{Source, Span};

pub type Result<T> = std::result::Result<T, Error>;

/// Why a job gave no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input or an option is wrong.
    Input,
    /// A limit on states, size or time was reached.
    Limit,
    /// The input is sound, but no method here answers it.
    NoAnswer,
    /// An answer failed its own verification. This is a bug in firststep.
    Unverified,
    /// The caller cancelled the job.
    Cancelled,
}

/// A fault, with its place in the input and a hint where they are known.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    hint: Option<String>,
    span: Option<Span>,
    file: Option<String>,
    place: Option<SourceMark>,
    missing: Option<String>,
}

/// The marked part of one source line.
#[derive(Clone, Debug)]
pub(crate) struct SourceMark {
    pub line: usize,
    pub column: usize,
    /// How many characters are marked.
    pub width: usize,
    pub text: String,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Error {
        let message = message.into();
        Error(Box::new(Details {
            kind,
            message,
            hint: None,
            span: None,
            file: None,
            place: None,
            missing: None,
        }))
    }

    pub(crate) fn input(message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Input, message)
    }

    pub(crate) fn limit(message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Limit, message)
    }

    pub(crate) fn no_answer(message: impl Into<String>) -> Error {
        Error::new(ErrorKind::NoAnswer, message)
    }

    pub(crate) fn unverified(message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Unverified, message)
    }

    /// The rules cannot be run until `parameter` has a value; `message` says why.
    pub(crate) fn needs_value(parameter: &str, message: impl Into<String>) -> Error {
        let mut error = Error::no_answer(message);
        error.0.missing = Some(parameter.to_owned());
        error
    }

    /// Places the error, unless a more exact place is already known.
    pub(crate) fn at(mut self, span: Span) -> Error {
        self.0.span.get_or_insert(span);
        self
    }

    pub(crate) fn with_hint(mut self, hint: impl Into<String>) -> Error {
        self.0.hint = Some(hint.into());
        self
    }

    /// The same fault in other words.
    pub(crate) fn reworded(mut self, message: String) -> Error {
        self.0.message = message;
        self
    }

    pub(crate) fn unplaced(mut self) -> Error {
        (self.0.span, self.0.file, self.0.place) = (None, None, None);
        self
    }

    /// Names the file, unless one is named already.
    pub(crate) fn in_file(mut self, name: &str) -> Error {
        self.0.file.get_or_insert_with(|| name.to_owned());
        self
    }

    /// Turns the span into a line and a column of `source`, unless a file is named already.
    pub(crate) fn within(mut self, source: &Source) -> Error {
        if let (None, Some(span)) = (&self.0.file, self.0.span) {
            let (line, column) = source.place(span.start);
            let width = source
                .slice(span)
                .chars()
                .take_while(|&c| c != '\n')
                .count();
            self.0.place = Some(SourceMark {
                line,
                column,
                width,
                text: source.line(line).to_owned(),
            });
        }
        self.in_file(&source.name)
    }

    pub(crate) fn span(&self) -> Option<Span> {
        self.0.span
    }

    pub(crate) fn place(&self) -> Option<&SourceMark> {
        self.0.place.as_ref()
    }

    /// The parameter whose value would let the rules run.
    pub(crate) fn missing_parameter(&self) -> Option<&str> {
        self.0.missing.as_deref()
    }

    /// The kind of fault.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// How to mend it.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    /// The name of the input.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The line, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.place().map(|place| place.line)
    }

    /// The column in characters, counted from 1.
    pub fn column(&self) -> Option<usize> {
        self.place().map(|place| place.column)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file(), self.place()) {
            (Some(file), Some(place)) => write!(f, "{file}:{}:{}: ", place.line, place.column)?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, _) => {}
        }
        f.write_str(self.message())?;
        self.hint().map_or(Ok(()), |hint| write!(f, "; {hint}"))
    }
}

impl std::error::Error for Error {}
