//! Expressions, from the parse to the tree. Chains of operators stay flat.

use unicode_normalization::UnicodeNormalization;

use super::builder::TreeBuilder;
use super::grammar::{Pair, Parts, Rule};
use super::mistakes::decimal_comma;
use super::scan::too_deep;
use super::tree::{Ast, AstKind, Call, Name, Operator};
use crate::algebra::Relation;
use crate::error::{Error, Result};
use crate::source::Span;
use crate::syntax::typography::MOST_NESTING;

impl TreeBuilder<'_> {
    pub(super) fn name(&self, pair: &Pair<'_>) -> Name {
        Name {
            text: pair.as_str().trim_end().nfc().collect(),
            span: self.span(pair),
        }
    }

    pub(super) fn nodes<'p>(
        &mut self,
        pairs: impl IntoIterator<Item = Pair<'p>>,
    ) -> Result<Vec<Ast>> {
        pairs.into_iter().map(|pair| self.node(pair)).collect()
    }

    /// The next part, which is an expression.
    pub(super) fn next(&mut self, parts: &mut Parts<'_>) -> Result<Ast> {
        self.node(parts.part())
    }

    fn boxed(&mut self, pair: Pair<'_>) -> Result<Box<Ast>> {
        self.node(pair).map(Box::new)
    }

    pub(super) fn node(&mut self, mut pair: Pair<'_>) -> Result<Ast> {
        while is_level(pair.as_rule()) && pair.clone().into_inner().nth(1).is_none() {
            pair = Parts::of(pair).part();
        }
        let (span, depth) = (self.span(&pair), self.depth);
        let kind = self.kind(pair, span)?;
        self.depth = depth;
        Ok(Ast { kind, span })
    }

    fn deepen(&mut self, levels: usize, span: Span) -> Result<()> {
        self.depth += levels;
        if self.depth > MOST_NESTING {
            Err(too_deep(span))
        } else {
            Ok(())
        }
    }

    fn kind(&mut self, pair: Pair<'_>, span: Span) -> Result<AstKind> {
        let mut parts = Parts::of(pair.clone());
        Ok(match pair.as_rule() {
            Rule::number => AstKind::Number(pair.as_str().replace(' ', "")),
            Rule::dice => AstKind::Dice(pair.as_str().trim_end().to_owned()),
            Rule::name => AstKind::Name(self.mention(&pair).text),
            Rule::call => self.call(parts)?,
            Rule::group => AstKind::Group(self.boxed(parts.part())?),
            Rule::list => AstKind::List(self.nodes(parts)?),
            Rule::braces => self.braces(parts, false, span)?,
            Rule::urn => self.braces(Parts::of(parts.part()), true, span)?,
            Rule::conditional => AstKind::If(Box::new([
                self.next(&mut parts)?,
                self.next(&mut parts)?,
                self.next(&mut parts)?,
            ])),
            Rule::indexed => self.indexed(parts, span)?,
            Rule::signed => self.power(vec![pair], span)?,
            Rule::power => self.power(parts.collect(), span)?,
            Rule::product => self.product(parts, span)?,
            Rule::sum => {
                let mut terms = vec![(false, self.next(&mut parts)?)];
                while let Some(sign) = parts.next() {
                    terms.push((sign.as_rule() == Rule::minus, self.next(&mut parts)?));
                }
                AstKind::Sum(terms)
            }
            Rule::range => AstKind::Range(self.boxed(parts.part())?, self.boxed(parts.part())?),
            Rule::comparison => self.comparison(parts, span)?,
            Rule::negation => {
                let count = parts.repeated(Rule::not).len();
                self.deepen(count, span)?;
                let inner = self.next(&mut parts)?;
                (0..count)
                    .fold(inner, |inner, _| Ast {
                        kind: AstKind::Not(Box::new(inner)),
                        span,
                    })
                    .kind
            }
            Rule::conjunction => AstKind::And(self.nodes(parts)?),
            Rule::expression => AstKind::Or(self.nodes(parts)?),
            rule => unreachable!("{rule:?} is not an expression"),
        })
    }

    fn mention(&mut self, pair: &Pair<'_>) -> Name {
        let name = self.name(pair);
        self.mentions.names.insert(name.text.clone());
        name
    }

    fn call(&mut self, mut parts: Parts<'_>) -> Result<AstKind> {
        let name = self.mention(&parts.part());
        let arguments = self.nodes(parts.repeated(Rule::expression))?;
        let mut call = Call {
            name,
            arguments,
            given: None,
            from: None,
        };
        for part in parts {
            let place = if part.as_rule() == Rule::given {
                &mut call.given
            } else {
                &mut call.from
            };
            *place = Some(self.node(Parts::of(part).part())?);
        }
        Ok(AstKind::Call(Box::new(call)))
    }

    fn braces(&mut self, entries: Parts<'_>, urn: bool, span: Span) -> Result<AstKind> {
        let (mut items, mut weighted) = (Vec::new(), Vec::new());
        for mut entry in entries.map(Parts::of) {
            let key = self.node(entry.part())?;
            match entry.next() {
                Some(weight) => weighted.push((key, self.node(weight)?)),
                None => items.push(key),
            }
        }
        if let Some(bare) = items.first().filter(|_| urn || !weighted.is_empty()) {
            let hint = if urn {
                "as in `urn {red: 3, white: 4}`"
            } else {
                "as in `{red: 1/4, white: 3/4}`"
            };
            let error = Error::input("this value has no weight")
                .with_hint(format!("give each one after a colon, {hint}"));
            return Err(decimal_comma(self.input.slice(span))
                .unwrap_or(error)
                .at(bare.span));
        }
        for (key, _) in &weighted {
            if let AstKind::Name(name) = &key.kind {
                self.mentions.keys.insert(name.clone());
            }
        }
        Ok(match () {
            () if urn => AstKind::Urn(weighted),
            () if weighted.is_empty() => AstKind::Set(items),
            () => AstKind::Table(weighted),
        })
    }

    fn indexed(&mut self, mut parts: Parts<'_>, span: Span) -> Result<AstKind> {
        let (list, indices) = (parts.part(), parts.repeated(Rule::expression));
        self.deepen(indices.len(), span)?;
        let mut node = self.node(list)?;
        for index in indices {
            node = Ast {
                kind: AstKind::Index(Box::new(node), self.boxed(index)?),
                span,
            };
        }
        Ok(node.kind)
    }

    /// Powers bind to the right, and more tightly than a sign: `-a^-b^c` is `-(a^(-(b^c)))`.
    fn power(&mut self, operands: Vec<Pair<'_>>, span: Span) -> Result<AstKind> {
        self.deepen(operands.len() - 1, span)?;
        let mut exponent: Option<Ast> = None;
        for signed in operands.into_iter().rev() {
            let outer = self.span(&signed).to(Span::new(span.end, span.end));
            let mut signs: Vec<_> = Parts::of(signed).collect();
            let mut node = self.node(signs.pop().expect("a sign has an operand"))?;
            if let Some(exponent) = exponent {
                let span = node.span.to(exponent.span);
                node = Ast {
                    kind: AstKind::Power(Box::new(node), Box::new(exponent)),
                    span,
                };
            }
            if signs
                .iter()
                .filter(|sign| sign.as_rule() == Rule::minus)
                .count()
                % 2
                == 1
            {
                node = Ast {
                    kind: AstKind::Negative(Box::new(node)),
                    span: outer,
                };
            }
            exponent = Some(node);
        }
        Ok(exponent.expect("a power has a base").kind)
    }

    fn product(&mut self, mut parts: Parts<'_>, span: Span) -> Result<AstKind> {
        let mut factors = vec![(Operator::Times, self.next(&mut parts)?)];
        while let Some(part) = parts.next() {
            let (operator, factor) = match part.as_rule() {
                Rule::beside => (Operator::Beside, Parts::of(part).part()),
                Rule::times => (Operator::Times, parts.part()),
                Rule::over => (Operator::Over, parts.part()),
                _ => (Operator::Mod, parts.part()),
            };
            factors.push((operator, self.node(factor)?));
            // As a formula, a/b/c is a fraction inside a fraction.
            self.deepen(
                usize::from(matches!(operator, Operator::Over | Operator::Mod)),
                span,
            )?;
        }
        Ok(AstKind::Product(factors))
    }

    fn comparison(&mut self, mut parts: Parts<'_>, span: Span) -> Result<AstKind> {
        let first = self.boxed(parts.part())?;
        let mut links = Vec::new();
        while let Some(sign) = parts.next() {
            match sign.as_rule() {
                Rule::wins => return Ok(AstKind::Wins(first)),
                Rule::within => return Ok(AstKind::In(first, self.boxed(parts.part())?)),
                Rule::outside => {
                    let kind = AstKind::In(first, self.boxed(parts.part())?);
                    return Ok(AstKind::Not(Box::new(Ast { kind, span })));
                }
                _ => links.push((relation(sign.as_str().trim_end()), self.next(&mut parts)?)),
            }
        }
        Ok(AstKind::Compare(first, links))
    }
}

/// Whether this is a level of precedence, which stands for its operand when it has no operator.
fn is_level(rule: Rule) -> bool {
    use Rule::*;
    matches!(
        rule,
        expression
            | conjunction
            | negation
            | comparison
            | range
            | sum
            | product
            | power
            | signed
            | indexed
    )
}

fn relation(sign: &str) -> Relation {
    match sign {
        "!=" => Relation::NotEqual,
        "<" => Relation::Less,
        "<=" => Relation::LessOrEqual,
        ">" => Relation::Greater,
        ">=" => Relation::GreaterOrEqual,
        _ => Relation::Equal,
    }
}
