//! Marks as MathML Core.

use super::{Mark, MathSign, link_character};
use crate::algebra::SeriesKind;
use crate::render::xml::{element, escape};

pub fn spell(mark: &Mark) -> String {
    let pair = |tag: &str, first: &Mark, second: &Mark| element(tag, [spell(first), spell(second)]);
    match mark {
        Mark::Digits(digits) => format!("<mn>{}</mn>", escape(digits)),
        Mark::Name(name) => format!("<mi>{}</mi>", escape(name)),
        Mark::Function(name) => format!("<mi>{name}</mi>"),
        Mark::Words(words) => format!("<mtext>{}</mtext>", escape(words)),
        Mark::Sign(sign) => operator(*sign),
        Mark::Link(link) => format!(
            "<mo form=\"infix\">{}</mo>",
            escape(&link_character(*link).to_string())
        ),
        Mark::Row(marks) => element("mrow", marks.iter().map(spell)),
        Mark::Fenced(fence, inner) => {
            let (open, close) = fence.characters();
            let rigid = if inner.is_tall() {
                ""
            } else {
                " stretchy=\"false\""
            };
            format!(
                "<mrow><mo{rigid}>{open}</mo>{}<mo{rigid}>{close}</mo></mrow>",
                spell(inner)
            )
        }
        Mark::Fraction(top, bottom) => pair("mfrac", top, bottom),
        Mark::Subscript(base, script) => pair("msub", base, script),
        Mark::Superscript(base, script) => pair("msup", base, script),
        Mark::Root(inner) => format!("<msqrt>{}</msqrt>", spell(inner)),
        Mark::Binomial(top, bottom) => {
            let (top, bottom) = (spell(top), spell(bottom));
            format!(
                "<mrow><mo>(</mo><mfrac linethickness=\"0\">{top}{bottom}</mfrac><mo>)</mo></mrow>"
            )
        }
        Mark::Harmonic(count, None) => format!("<msub><mi>H</mi>{}</msub>", spell(count)),
        Mark::Harmonic(count, Some(order)) => {
            format!(
                "<msubsup><mi>H</mi>{}<mrow><mo>(</mo>{}<mo>)</mo></mrow></msubsup>",
                spell(count),
                spell(order)
            )
        }
        Mark::Big(kind, from, to) => {
            let sign = if *kind == SeriesKind::Sum {
                '∑'
            } else {
                '∏'
            };
            format!(
                "<munderover><mo>{sign}</mo>{}{}</munderover>",
                spell(from),
                spell(to)
            )
        }
    }
}

fn operator(sign: MathSign) -> String {
    let text = sign.forms().unicode.trim();
    match sign {
        MathSign::Gap => "<mspace width=\"0.15em\"></mspace>".to_owned(),
        MathSign::Infinity | MathSign::Dots => format!("<mi mathvariant=\"normal\">{text}</mi>"),
        MathSign::Slash | MathSign::Negative => {
            format!("<mo lspace=\"0\" rspace=\"0\">{text}</mo>")
        }
        MathSign::Given => format!("<mo stretchy=\"false\">{text}</mo>"),
        // A long sum is cut before these, where they would be spaced as signs.
        MathSign::Plus | MathSign::Minus => format!("<mo form=\"infix\">{text}</mo>"),
        _ => format!("<mo>{text}</mo>"),
    }
}
