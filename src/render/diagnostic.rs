//! An error with its marked source line, for a terminal.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::printable;
use crate::error::Error;

pub fn report(error: &Error, colour: bool) -> String {
    let file = error.file().map(printable);
    let line = error.place().map(|place| printable(&place.text));
    let mut group = Group::with_title(Level::ERROR.primary_title(printable(error.message())));
    if let (Some(place), Some(line)) = (error.place(), &line) {
        let offset = |column: usize| {
            line.char_indices()
                .nth(column - 1)
                .map_or(line.len(), |(offset, _)| offset)
        };
        let marked =
            AnnotationKind::Primary.span(offset(place.column)..offset(place.column + place.width));
        group = group.element(
            Snippet::source(line)
                .line_start(place.line)
                .path(file.as_deref())
                .annotation(marked),
        );
    } else if let Some(file) = &file {
        group = group.element(Origin::path(file));
    }
    if let Some(hint) = error.hint() {
        group = group.element(Level::HELP.message(printable(hint)));
    }
    if colour {
        Renderer::styled()
    } else {
        Renderer::plain()
    }
    .render(&[group])
        + "\n"
}
