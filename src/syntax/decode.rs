//! Files as people save them: encodings and line ends.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::error::{Error, Result};
use crate::source::{Source, Span};

const MOST_BYTES: usize = 1 << 20;

/// How files that are not plain text begin.
const SIGNATURES: [(&[u8], &str); 4] = [
    (b"PK\x03\x04", "a zip archive or an office document"),
    (b"\xD0\xCF\x11\xE0", "an office document"),
    (b"%PDF-", "a PDF document"),
    (b"{\\rtf", "a rich text document"),
];

const RESAVE: &str = "save it as plain text, in UTF-8";

/// Decodes a file and makes every line end `\n`. Typography is left for the grammars.
pub fn decode(name: &str, bytes: &[u8]) -> Result<Source> {
    let refuse =
        |message: String, hint: &str| Err(Error::input(message).with_hint(hint).in_file(name));
    if bytes.len() > MOST_BYTES {
        return refuse(
            "the input is larger than the size limit of 1 MiB".into(),
            "shorten it, or split it up",
        );
    }
    if let Some((_, kind)) = SIGNATURES
        .iter()
        .find(|(signature, _)| bytes.starts_with(signature))
    {
        return refuse(format!("this is {kind}, not plain text"), RESAVE);
    }
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess(bytes), 0));
    let (text, damaged) = encoding.decode_without_bom_handling(&bytes[mark..]);
    if text.contains('\0') {
        return refuse("this is not a text file".into(), RESAVE);
    }
    let text = without_colours(&text)
        .replace("\r\n", "\n")
        .replace(['\r', '\u{85}', '\u{2028}', '\u{2029}'], "\n");
    // Old Windows tools end a file with Ctrl-Z.
    let source = Source::new(name, text.trim_end_matches('\u{1a}'));
    match source
        .text
        .find(char::REPLACEMENT_CHARACTER)
        .filter(|_| damaged)
    {
        Some(at) => Err(Error::input(format!(
            "the file says that it is {}, but this is not",
            encoding.name()
        ))
        .with_hint(RESAVE)
        .at(Span::new(at, at + char::REPLACEMENT_CHARACTER.len_utf8()))
        .within(&source)),
        None => Ok(source),
    }
}

/// Drops the colour codes that text saved from a terminal keeps.
fn without_colours(text: &str) -> String {
    let mut pieces = text.split("\u{1b}[");
    let first = pieces.next().unwrap_or("").to_owned();
    pieces.fold(first, |kept, piece| {
        match piece
            .trim_start_matches(|c: char| c.is_ascii_digit() || c == ';')
            .strip_prefix(['m', 'K'])
        {
            Some(rest) => kept + rest,
            None => kept + "\u{1b}[" + piece,
        }
    })
}

/// The encoding of a file with no byte order mark. In UTF-16, every other byte of Latin text is 0.
fn guess(bytes: &[u8]) -> &'static Encoding {
    let mostly_zero = |first: usize| {
        4 * bytes
            .iter()
            .skip(first)
            .step_by(2)
            .filter(|&&b| b == 0)
            .count()
            > bytes.len()
    };
    match (mostly_zero(0), mostly_zero(1)) {
        (false, true) => UTF_16LE,
        (true, false) => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "title “Café”\nrace HH\n";
        let wide = |order: fn(u16) -> [u8; 2], text: &str| {
            text.encode_utf16().flat_map(order).collect::<Vec<_>>()
        };
        let marked = format!("\u{feff}{text}");
        for bytes in [
            marked.clone().into_bytes(),
            text.replace("race", "\u{1b}[1;34mrace\u{1b}[0m")
                .into_bytes(),
            text.replace('\n', "\r\n").into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            WINDOWS_1252.encode(text).0.into_owned(),
            wide(u16::to_le_bytes, &marked),
            wide(u16::to_be_bytes, &marked),
            wide(u16::to_le_bytes, text),
        ] {
            assert_eq!(decode("a", &bytes).unwrap().text, text);
        }
    }

    #[test]
    fn what_is_not_text_is_refused() {
        let message = |bytes: &[u8]| decode("a", bytes).unwrap_err().to_string();
        assert!(message(&vec![b' '; MOST_BYTES + 1]).contains("1 MiB"));
        assert!(message(b"%PDF-1.7").contains("PDF"));
        assert!(message(b"\x7fELF\0\0\0\0").contains("not a text file"));
        assert!(message(b"\xEF\xBB\xBFab\n\xFF").starts_with("a:2:1:"));
    }
}
