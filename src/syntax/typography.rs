//! What word processors and keyboards make of plain characters, and the one limit that both grammars share.

use unicode_normalization::UnicodeNormalization;

pub fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

pub fn opens_text(c: char) -> bool {
    matches!(c, '"' | '“' | '”' | '„' | '‟' | '«' | '»' | '″' | '＂')
}

pub fn is_superscript(c: char) -> bool {
    matches!(c, '¹' | '²' | '³' | '⁰'..='ⁿ' | 'ʰ'..='ʸ' | 'ˡ'..='ˣ' | 'ᴬ'..='ᵡ' | 'ᶜ' | 'ᶠ' | 'ᶻ')
}

pub fn is_fraction(c: char) -> bool {
    matches!(c, '¼'..='¾' | '⅐'..='⅞')
}

/// The top and bottom of a character such as `½`.
pub fn fraction(c: char) -> Option<(String, String)> {
    let spelt: String = is_fraction(c).then(|| c.nfkc().collect())?;
    spelt
        .split_once('⁄')
        .map(|(top, bottom)| (top.to_owned(), bottom.to_owned()))
}

/// The plain spelling of a character outside a string.
pub fn plain(c: char) -> String {
    let spelt = match c {
        '−' | '‐'..='―' | '⁻' => "-",
        '×' | '·' | '⋅' | '∙' | '•' | '∗' | '✕' => "*",
        '÷' | '⁄' | '∕' => "/",
        '≤' | '⩽' | '≦' => "<=",
        '≥' | '⩾' | '≧' => ">=",
        '≠' => "!=",
        // The last is the Wingdings arrow that Word puts for `-->`.
        '→' | '⟶' | '➔' | '➝' | '⇒' | '\u{f0e0}' => "->",
        '…' => "..",
        '∣' => "|",
        '∈' => " in ",
        '∉' => " not in ",
        '∞' => "inf",
        _ if c.is_whitespace() => " ",
        _ => return c.nfkc().collect(),
    };
    spelt.to_owned()
}

/// The length of a string's contents, given all that follows its opening quote on the line.
pub fn text_length(opening: char, rest: &str) -> Option<usize> {
    let mut escaped = false;
    let mut quotes = rest.char_indices().filter(move |&(_, c)| {
        let counts = !escaped && opens_text(c);
        escaped = !escaped && c == '\\';
        counts
    });
    // Other kinds of quote may stand inside a string. Editors that curl only some of them leave an odd pair.
    let first = quotes.clone().next();
    let mut inner = 0;
    let closing = quotes.find(|&(_, c)| match (opening, c) {
        ('“', '“') => {
            inner += 1;
            false
        }
        ('“', '”') => {
            inner -= 1;
            inner < 0
        }
        ('„', '“' | '”') | ('«', '»') | ('»', '«') => true,
        _ => c == opening,
    });
    closing.or(first).map(|(at, _)| at)
}

/// How deeply brackets, operators and definitions may nest.
pub const MOST_NESTING: usize = 200;
