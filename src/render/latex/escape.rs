//! Users' text in LaTeX: it stays text, and it compiles with pdflatex.

use unicode_normalization::UnicodeNormalization;

use crate::render::math::tex::command;
use crate::render::printable;

/// Latin letters that LaTeX's default font encoding lacks.
const ONLY_IN_T1: &str = "ÐðÞþĐđŊŋĄąĘęĮįŲų«»„‚‹›";
const UNKNOWN_TO_LATEX: &str = "ĦħĸĿŀŉŦŧſ";

/// A word longer than this may be broken anywhere.
pub const LONGEST_UNBROKEN: usize = 24;

pub fn escape(text: &str) -> String {
    let text: Vec<char> = printable(text).nfc().collect();
    let mut escaped = String::new();
    let mut unbroken = 0;
    for (place, &character) in text.iter().enumerate() {
        let before = place.checked_sub(1).map(|place| text[place]);
        unbroken = if character == ' ' { 0 } else { unbroken + 1 };
        if unbroken > LONGEST_UNBROKEN || (before == Some('/') && !character.is_ascii_digit()) {
            escaped.push_str("\\allowbreak{}");
        }
        escaped += known(character, before)
            .unwrap_or_else(|| foreign(character))
            .as_str();
    }
    escaped
}

fn known(character: char, before: Option<char>) -> Option<String> {
    let spelt = match character {
        '\\' => "\\textbackslash{}",
        '~' => "\\textasciitilde{}",
        '^' => "\\textasciicircum{}",
        '<' => "\\textless{}",
        '>' => "\\textgreater{}",
        '|' => "\\textbar{}",
        '`' => "\\textasciigrave{}",
        '"' if before.is_none_or(|c| " ([{".contains(c)) => "``",
        '"' => "''",
        // After `\\` or `\item`, a bare bracket or star would start an option.
        '[' | ']' | '*' => return Some(format!("{{{character}}}")),
        '-' if before == Some('-') => "{}-",
        '{' | '}' | '%' | '$' | '&' | '#' | '_' => return Some(format!("\\{character}")),
        _ if UNKNOWN_TO_LATEX.contains(character) => return None,
        _ if ONLY_IN_T1.contains(character) => {
            return Some(format!("{{\\fontencoding{{T1}}\\selectfont {character}}}"));
        }
        ' '..='\u{17f}'
        | '–'
        | '—'
        | '‘'
        | '’'
        | '“'
        | '”'
        | '…'
        | '•'
        | '€'
        | 'Ș'
        | 'ș'
        | 'Ț'
        | 'ț' => {
            return Some(character.to_string());
        }
        _ => {
            return command(character)
                .map(|command| format!("\\ensuremath{{{command}}}"))
                .or_else(|| simpler(character));
        }
    };
    Some(spelt.to_owned())
}

/// Raised and lowered characters, fractions and the like, by way of their plain forms.
fn simpler(character: char) -> Option<String> {
    let plain = |c: char| {
        if c == '⁄' {
            Some("/".to_owned())
        } else {
            (c != character).then(|| known(c, None))?
        }
    };
    let spelt: String = character
        .to_string()
        .nfkc()
        .map(plain)
        .collect::<Option<_>>()?;
    Some(match character {
        '₀'..='ₜ' | 'ᵢ'..='ᵥ' | 'ⱼ' => format!("\\textsubscript{{{spelt}}}"),
        '⁰'..='ⁿ' | 'ʰ'..='ˣ' | 'ᴬ'..='ᶻ' | 'ⱽ' => {
            format!("\\textsuperscript{{{spelt}}}")
        }
        _ => spelt,
    })
}

/// pdflatex has no glyph for this, so it shows the code point; XeLaTeX and LuaLaTeX get the character.
fn foreign(character: char) -> String {
    format!(
        "\\ifdefined\\Umathcode {character}\\else{{\\tiny[U+{:04X}]}}\\allowbreak\\fi{{}}",
        u32::from(character)
    )
}
