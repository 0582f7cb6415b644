//! What the steps of one solution share: words, names, short forms, and the proved values of its unknowns.

use std::collections::BTreeMap;

use super::names::Names;
use super::words::{Words, number};
use crate::algebra::atom::Assignment;
use crate::algebra::shape::{Shaper, length};
use crate::algebra::{Condition, Expr, Int, Relation, Symbol, Value};
use crate::document::{Block, Formula, Link, StepKind, Text};
use crate::error::{Error, Result};
use crate::model::{Instance, Position, StateId};
use crate::verify::Measure;

const MOST_DIGITS: usize = 15;

pub struct Page<'a> {
    pub instance: &'a Instance<'a>,
    pub words: Words<'a>,
    pub names: Names,
    pub shaper: Shaper,
    pub max_states: usize,
    /// The places to which decimals are rounded.
    pub digits: usize,
    /// The measures that have been worked with a counter from a position, with each state's letter.
    pub taught: Vec<(Measure, Position, BTreeMap<StateId, Symbol>)>,
    /// The shortest forms that have stood on the page.
    settled: BTreeMap<Value, Expr>,
    /// The `let` names that stand for formulas, with their meanings.
    abbreviations: Vec<(Symbol, Expr)>,
    /// Whether the game writes its chances as decimals.
    decimals: bool,
    /// Each unknown has a private symbol, which `facts` gives its proved value.
    unknowns: BTreeMap<Expr, Symbol>,
    facts: Assignment,
}

/// The worked steps for one quantity.
#[derive(Clone, Debug, Default)]
pub struct Working {
    /// Numbered steps, which end on the general formula.
    pub steps: Vec<Block>,
    /// What the steps call the quantity, if they give it a name of its own.
    pub name: Option<Expr>,
    /// Steps of the kind `SecondMethod`.
    pub second: Vec<Block>,
    /// What they need of the parameters.
    pub second_needs: Vec<Condition>,
    /// Sentences for the closing checks.
    pub checks: Vec<Text>,
    /// Whether the steps take it for granted that no special case applies, and do not say so.
    pub is_generic: bool,
}

impl Working {
    /// Adds a sentence to the checks, unless it is there already.
    pub fn note(&mut self, check: Text) {
        if !self.checks.contains(&check) {
            self.checks.push(check);
        }
    }

    /// Adds to the step that recalls earlier results, or starts one.
    pub fn lean(&mut self, blocks: Vec<Block>) {
        let title = Text::from("Use what is already known.");
        match self.steps.last_mut() {
            Some(Block::Step(last)) if last.title == title => last.blocks.extend(blocks),
            _ => self.steps.push(super::step(StepKind::Solve, title, blocks)),
        }
    }

    /// What follows the answer: second methods and checks.
    pub fn afterword(self) -> Vec<Block> {
        let checks: Vec<Block> = self.checks.into_iter().map(Block::Paragraph).collect();
        let checks = (!checks.is_empty()).then(|| super::step(StepKind::Checks, "Checks.", checks));
        self.second.into_iter().chain(checks).collect()
    }
}

impl<'a> Page<'a> {
    pub fn new(instance: &'a Instance<'a>, names: Names, max_states: usize) -> Result<Page<'a>> {
        let mut page = Page {
            instance,
            words: Words::new(instance)?,
            names,
            shaper: Shaper::new(&instance.domain),
            max_states,
            digits: 4,
            taught: Vec::new(),
            settled: BTreeMap::new(),
            abbreviations: Vec::new(),
            decimals: false,
            unknowns: BTreeMap::new(),
            facts: Assignment::default(),
        };
        for (name, meaning, value) in abbreviations(instance) {
            page.shaper.name(name.clone(), value.clone());
            page.facts.symbols.insert(name.clone(), value);
            page.abbreviations.push((name, meaning));
        }
        Ok(page)
    }

    /// A page for the same game with other values fixed, which carries on with this one's names.
    pub fn for_instance<'b>(&self, instance: &'b Instance<'b>) -> Result<Page<'b>> {
        Ok(Page {
            digits: self.digits,
            ..Page::new(instance, self.names.clone(), self.max_states)?
        })
    }

    /// A chance as it arose, with `let` names put back. Later formulas may use it as a building block.
    pub fn arisen(&mut self, written: &Expr) -> Expr {
        self.decimals |= written.any(&|part| matches!(part, Expr::Decimal(_)));
        if written.any(&|part| matches!(part, Expr::Symbol(_) | Expr::Indexed(..))) {
            self.shaper.offer(written);
        }
        written.replace(&|part| {
            self.abbreviations
                .iter()
                .find(|(_, meaning)| meaning == part)
                .map(|(name, _)| name.clone().into())
        })
    }

    /// Offers a form, which may hold `let` names, as a building block for later formulas.
    pub fn offer(&mut self, form: &Expr) {
        let spelt_out = self.spelt_out(form);
        if spelt_out.any(&|part| matches!(part, Expr::Symbol(_) | Expr::Indexed(..))) {
            self.shaper.offer(&spelt_out);
        }
    }

    /// The formula with its `let` names replaced by their meanings.
    pub fn spelt_out(&self, form: &Expr) -> Expr {
        form.replace(&|part| {
            let named = |(name, _): &&(Symbol, Expr)| matches!(part, Expr::Symbol(symbol) if symbol == name);
            self.abbreviations.iter().find(named).map(|(_, meaning)| meaning.clone())
        })
    }

    /// The short form of a value. Numbers are decimals where the game's own are.
    pub fn show(&self, value: &Value) -> Expr {
        match value.as_rational() {
            Some(x) if is_long_number(value) => self
                .settled
                .get(value)
                .cloned()
                .unwrap_or_else(|| Expr::number(x)),
            Some(_) => number(value, self.decimals),
            None => self
                .settled
                .get(value)
                .cloned()
                .unwrap_or_else(|| self.shaper.shape(value)),
        }
    }

    /// Makes `form` the way to show its value from now on, unless a shorter one is settled already.
    pub fn settle(&mut self, value: &Value, form: &Expr) {
        if self
            .settled
            .get(value)
            .is_none_or(|known| length(form) <= length(known))
        {
            self.adopt(value, form);
        }
    }

    /// The formula with each known unknown replaced by its value.
    pub fn with_values(&self, formula: &Expr) -> Expr {
        self.with_values_of(formula, &|_| true)
    }

    /// The same, for the unknowns that are `wanted`.
    pub fn with_values_of(&self, formula: &Expr, wanted: &dyn Fn(&Expr) -> bool) -> Expr {
        match self
            .unknowns
            .get(formula)
            .filter(|_| wanted(formula))
            .and_then(|symbol| self.facts.symbols.get(symbol))
        {
            Some(value) => self.show(value),
            None => formula
                .map(|part| self.with_values_of(part, wanted))
                .tidied(),
        }
    }

    /// `form` itself, unless it is a number to be worked out or its value has a shorter form.
    pub fn simplest(&self, form: Expr, value: &Value) -> Expr {
        let short = self.show(value);
        // A long form keeps the game's structure, so it gives way only to one that is clearly shorter.
        let allowance = if length(&form) > 12 && matches!(form, Expr::Sum(_)) {
            length(&form) / 6
        } else {
            0
        };
        if is_long_number(value) && 2 * length(&form) < length(&short) {
            return form;
        }
        if value.is_rational() || is_nested(&form) || length(&short) + allowance < length(&form) {
            short
        } else {
            form
        }
    }

    /// `name = formula`, then with the unknowns' values put in, then simplified: the form to be shown from now on.
    pub fn conclude(&mut self, name: &Expr, formula: &Expr) -> Result<Formula> {
        let (value, put_in) = (self.value(formula)?, self.with_values(formula));
        let result = self.simplest(put_in.clone(), &value);
        self.adopt(&value, &result);
        self.check(
            Formula::equation(name.clone(), formula.clone())
                .equals(put_in)
                .equals(result),
        )
    }

    pub fn has_settled(&self, value: &Value) -> bool {
        self.settled.contains_key(value)
    }

    /// Makes `form` the way to show its value from now on, because the working has ended on it.
    pub fn adopt(&mut self, value: &Value, form: &Expr) {
        self.settled.insert(value.clone(), form.clone());
    }

    /// Records the proved value of an unknown or a quantity, for [`Page::check`].
    pub fn know(&mut self, unknown: &Expr, value: Value) {
        let fresh = Symbol::real(&format!("#{}", self.unknowns.len()));
        let symbol = self
            .unknowns
            .entry(unknown.clone())
            .or_insert(fresh)
            .clone();
        self.facts.symbols.insert(symbol, value);
    }

    /// The value of a formula in the parameters, the `let` names and the known unknowns.
    pub fn value(&self, expr: &Expr) -> Result<Value> {
        let closed =
            expr.replace(&|part| self.unknowns.get(part).map(|symbol| symbol.clone().into()));
        closed
            .value_at(&self.facts)
            .map_err(|_| Error::unverified(format!("the worked step `{expr}` has no value")))
    }

    /// Passes a chain of equations on only if the proved values satisfy it.
    pub fn check(&self, formula: Formula) -> Result<Formula> {
        let mut left = self.value(&formula.first)?;
        for (link, next) in &formula.links {
            let right = self.value(next)?;
            if *link == Link::Exact(Relation::Equal) && left != right {
                let step = format!("{} = {next}", formula.first);
                return Err(Error::unverified(format!(
                    "the worked step `{step}` disagrees with the proved answer"
                )));
            }
            left = right;
        }
        Ok(formula)
    }
}

/// The `let` names that still stand for a formula in the open parameters.
pub fn abbreviations(instance: &Instance<'_>) -> Vec<(Symbol, Expr, Value)> {
    let open = instance
        .game
        .abbreviations
        .iter()
        .filter_map(|(name, meaning)| {
            let value = meaning.value().ok()?;
            let is_fixed = |symbol| {
                instance.point.symbols.contains_key(symbol)
                    || instance.point.families.contains_key(symbol)
            };
            let symbols = value.symbols();
            (!symbols.is_empty() && !symbols.iter().any(is_fixed))
                .then(|| (name.clone(), meaning.clone(), value.clone()))
        });
    open.collect()
}

pub fn has_quotient(formula: &Expr) -> bool {
    formula.any(&|part| {
        matches!(part, Expr::Quotient(..)) || matches!(part, Expr::Number(x) if !x.is_integer())
    })
}

/// Whether a fraction stands inside another one, or as a factor beside a symbol's.
fn is_nested(formula: &Expr) -> bool {
    let has_symbol = |part: &Expr| part.any(&|inner| matches!(inner, Expr::Symbol(_)));
    let is_symbolic = |part: &Expr| matches!(part, Expr::Quotient(_, bottom) if has_symbol(bottom));
    // A fraction raised to the power n is as a textbook has it.
    let holds_fraction = |side: &Expr| match side {
        Expr::Sum(terms) => terms
            .iter()
            .any(|term| term.any(&is_symbolic) && !term.has_open_exponent()),
        _ => matches!(side, Expr::Quotient(..)),
    };
    formula.any(&|part| match part {
        Expr::Quotient(..) => part.children().into_iter().any(holds_fraction),
        Expr::Product(factors) => factors.iter().any(is_symbolic),
        _ => false,
    })
}

/// Whether a number has so many digits that it is better left as powers.
pub fn is_long_number(value: &Value) -> bool {
    value
        .as_rational()
        .is_some_and(|x| *x.denom() > Int::from(10).pow(MOST_DIGITS))
}
