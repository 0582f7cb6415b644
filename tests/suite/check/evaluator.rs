//! Works out the displayed formulas of a text solution in floating point. It shares nothing with the checker.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

pub type Values = BTreeMap<String, f64>;

const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱʲᵏᵐᴺ";
const LOWERED: &str = "₀₁₂₃₄₅₆₇₈₉₊₋ₙᵢⱼₖₘ";

struct Reader<'a> {
    chars: Vec<char>,
    at: usize,
    values: &'a Values,
}

/// `None` if the formula has a name with no value, or a form that is not known here.
pub fn value(text: &str, values: &Values) -> Option<f64> {
    let mut reader = Reader {
        chars: text.trim().chars().collect(),
        at: 0,
        values,
    };
    reader
        .sum()
        .filter(|value| reader.at == reader.chars.len() && value.is_finite())
}

/// The key of a formula that is one name.
pub fn name(text: &str, values: &Values) -> Option<String> {
    let mut reader = Reader {
        chars: text.trim().chars().collect(),
        at: 0,
        values,
    };
    reader.name().filter(|_| reader.at == reader.chars.len())
}

impl Reader<'_> {
    fn run(&mut self, test: impl Fn(char) -> bool) -> String {
        let run: String = self.chars[self.at..]
            .iter()
            .take_while(|&&char| test(char))
            .collect();
        self.at += run.chars().count();
        run
    }

    fn peek(&mut self) -> Option<char> {
        self.run(|char| char == ' ');
        self.chars.get(self.at).copied()
    }

    fn eat(&mut self, wanted: char) -> bool {
        let is_next = self.peek() == Some(wanted);
        self.at += usize::from(is_next);
        is_next
    }

    fn sum(&mut self) -> Option<f64> {
        let mut total = if self.eat('−') {
            -self.term()?
        } else {
            self.term()?
        };
        loop {
            match () {
                () if self.eat('+') => total += self.term()?,
                () if self.eat('−') => total -= self.term()?,
                () => return Some(total),
            }
        }
    }

    fn term(&mut self) -> Option<f64> {
        let mut product = self.power()?;
        while !matches!(self.peek(), None | Some('+' | '−' | ')')) {
            self.eat('·');
            product = if self.eat('/') {
                product / self.power()?
            } else {
                product * self.power()?
            };
        }
        Some(product)
    }

    fn power(&mut self) -> Option<f64> {
        let base = match self.peek()? {
            '(' => self
                .eat('(')
                .then(|| self.sum())?
                .filter(|_| self.eat(')'))?,
            '0'..='9' => self
                .run(|char| char.is_ascii_digit() || char == '.')
                .parse()
                .ok()?,
            _ => *self.values.get(&self.name()?)?,
        };
        Some(
            self.script(RAISED)?
                .map_or(base, |exponent| base.powf(exponent)),
        )
    }

    fn script(&mut self, alphabet: &str) -> Option<Option<f64>> {
        let run: String = self.run(|char| alphabet.contains(char)).nfkc().collect();
        if run.is_empty() {
            Some(None)
        } else {
            value(&run, self.values).map(Some)
        }
    }

    fn name(&mut self) -> Option<String> {
        let letter = self
            .peek()
            .filter(|letter| letter.is_alphabetic() && !"PEHVC".contains(*letter))?;
        self.at += 1;
        let tag = match self.chars.get(self.at) {
            Some('_') => {
                self.run(|char| char == '_' || char.is_ascii_uppercase() || char.is_ascii_digit())
            }
            Some('₀'..='₉') => self.run(|char| matches!(char, '₀'..='₉')).nfkc().collect(),
            _ => self
                .script(LOWERED)?
                .map(|index| index.to_string())
                .unwrap_or_default(),
        };
        Some(format!("{letter}{tag}"))
    }
}
