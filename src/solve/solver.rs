//! A question's way to its answer, and the chains and tables that questions share.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::finite::tail::Recurrence;
use super::{Answer, counter, finite};
use crate::algebra::atom::Assignment;
use crate::algebra::{Expr, Relation, Symbol, Value};
use crate::budget;
use crate::equation::Reduction;
use crate::error::{Error, Result};
use crate::model::{Chain, Game, Instance, Parameter, Position, Quantity, Question, Statistic};
use crate::source::Span;
use crate::verify::finite::Table;
use crate::verify::{self, Extended, Measure, Part, Piecewise, Verified};

/// Chains are forgotten once they hold more positions than this in all.
const MOST_KEPT_POSITIONS: usize = 200_000;

/// Answers questions about one game, keeping the chains and tables that they share.
pub struct Solver<'a> {
    game: &'a Game,
    max_states: usize,
    instances: BTreeMap<Assignment, Rc<Instance<'a>>>,
    explored: Vec<Explored>,
    answers: BTreeMap<(String, Assignment), Answer>,
}

struct Explored {
    point: Assignment,
    chain: Rc<Chain>,
    tables: Vec<(Measure, Rc<Verified<Table>>)>,
    forms: Option<Vec<Expr>>,
}

impl<'a> Solver<'a> {
    pub fn new(game: &'a Game, max_states: usize) -> Solver<'a> {
        Solver {
            game,
            max_states,
            instances: BTreeMap::new(),
            explored: Vec::new(),
            answers: BTreeMap::new(),
        }
    }

    /// The game's own answer at `point`, in the parameters that it leaves open: by the finite method, or with a
    /// counter where the chain's shape depends on a parameter. An error of the kind `NoAnswer` says in one
    /// sentence why there is no closed form.
    pub fn answer(&mut self, question: &Question, point: &Assignment) -> Result<Answer> {
        let key = (question.text.clone(), point.clone());
        if let Some(answer) = self.answers.get(&key) {
            return Ok(answer.clone());
        }
        let instance = self.instance(point)?;
        let query = instance.query(question)?;
        let (mut quantities, mut forms) = (Vec::new(), Vec::new());
        for (name, quantity) in &query.quantities {
            let answer = self.quantity(&instance, quantity, question.span)?;
            quantities.push((name.clone(), answer.proved));
            forms.extend(
                answer
                    .forms
                    .into_iter()
                    .filter(|form| !forms.contains(form))
                    .collect::<Vec<_>>(),
            );
        }
        let general = verify::formula(&instance.domain, &query.formula, &quantities)
            .map_err(|it| it.at(question.span))?;
        let proved = self.completed(general, question, &instance)?;
        if *point == Assignment::default()
            && proved.general == Extended::Undefined
            && proved.cases.is_empty()
        {
            for (_, quantity) in &query.quantities {
                self.check_condition(&instance, quantity, question.span)?;
            }
        }
        Ok(self
            .answers
            .entry(key)
            .or_insert(Answer { proved, forms })
            .clone())
    }

    /// A condition that cannot happen in general is a mistake once no special case has given an answer either.
    fn check_condition(
        &mut self,
        instance: &Instance<'_>,
        quantity: &Quantity,
        span: Span,
    ) -> Result<()> {
        let Some(given) = quantity.given.clone() else {
            return Ok(());
        };
        let chance = Quantity {
            statistic: Statistic::Probability(given),
            given: None,
            from: quantity.from.clone(),
        };
        let is_impossible = self.quantity(instance, &chance, span)?.proved.is_zero();
        if is_impossible {
            Err(verify::impossible_condition().at(span))
        } else {
            Ok(())
        }
    }

    /// Solves the game again wherever the general proof does not hold.
    fn completed(
        &mut self,
        general: Verified<Piecewise>,
        question: &Question,
        instance: &Instance<'_>,
    ) -> Result<Verified<Piecewise>> {
        // Each call fixes one more parameter, so the depth is bounded by their number.
        let mut again = |more: &Assignment| {
            Ok(self
                .answer(question, &joined(&instance.point, more)?)?
                .proved)
        };
        let (apart, together) = members_as_symbols(instance, &general);
        if !apart.families.is_empty()
            && let Some(proved) = again(&apart)?.at(&together, &instance.domain)
        {
            return Ok(proved);
        }
        general.completed(&instance.domain, &mut again)
    }

    /// The game with the parameters of `point` fixed.
    pub fn instance(&mut self, point: &Assignment) -> Result<Rc<Instance<'a>>> {
        if !self.instances.contains_key(point) {
            self.instances
                .insert(point.clone(), Rc::new(self.game.at(point)?));
        }
        Ok(self.instances[point].clone())
    }

    /// The chain of the positions that can be reached from `start`, which is its position 0.
    pub fn chain(&mut self, point: &Assignment, start: &Position) -> Result<Rc<Chain>> {
        let (index, _) = self.explore(point, start, false)?;
        Ok(self.explored[index].chain.clone())
    }

    /// The measure at every position of [`Solver::chain`].
    pub fn table(
        &mut self,
        point: &Assignment,
        start: &Position,
        measure: &Measure,
    ) -> Result<Rc<Verified<Table>>> {
        let (index, _) = self.explore(point, start, false)?;
        self.table_of(index, measure)
    }

    /// Finds a kept chain that begins at `start`, or merely `holds` it, or else explores one.
    /// Returns its index, and that of `start` in it.
    fn explore(
        &mut self,
        point: &Assignment,
        start: &Position,
        holds: bool,
    ) -> Result<(usize, usize)> {
        budget::charge(100 * self.explored.len() as u64);
        let of_point = self
            .explored
            .iter()
            .enumerate()
            .filter(|(_, explored)| explored.point == *point);
        let mut holding =
            of_point.filter_map(|(index, explored)| Some((index, explored.chain.index_of(start)?)));
        if let Some(found) = holding.find(|&(_, position)| holds || position == 0) {
            return Ok(found);
        }
        if self
            .explored
            .iter()
            .map(|explored| explored.chain.size())
            .sum::<usize>()
            > MOST_KEPT_POSITIONS
        {
            self.explored.clear();
        }
        let chain = Rc::new(
            self.instance(point)?
                .explore(std::slice::from_ref(start), self.max_states)?,
        );
        self.explored.push(Explored {
            point: point.clone(),
            chain,
            tables: Vec::new(),
            forms: None,
        });
        Ok((self.explored.len() - 1, 0))
    }

    fn table_of(&mut self, index: usize, measure: &Measure) -> Result<Rc<Verified<Table>>> {
        let explored = &mut self.explored[index];
        if let Some((_, table)) = explored.tables.iter().find(|(known, _)| known == measure) {
            return Ok(table.clone());
        }
        let table = Rc::new(finite::table(
            &explored.chain,
            &self.instances[&explored.point].domain,
            measure,
        )?);
        if explored.chain.size() * explored.tables.len() > MOST_KEPT_POSITIONS {
            explored.tables.clear();
        }
        explored.tables.push((measure.clone(), table.clone()));
        Ok(table)
    }

    /// A quantity at every position of the chain from its start, where it is finite. Its events do not mention `steps`.
    pub fn everywhere(
        &mut self,
        point: &Assignment,
        quantity: &Quantity,
    ) -> Result<Vec<Option<Value>>> {
        let Reduction {
            joint,
            mean,
            condition,
        } = Reduction::of(quantity);
        let size = self.chain(point, &quantity.from)?.size();
        let mut table = |measure: Measure| self.table(point, &quantity.from, &measure);
        let condition = condition.map(&mut table).transpose()?;
        let mean = mean.map(&mut table).transpose()?;
        let joint = table(joint)?;
        let at = |position| {
            let given = |table: &Table| match &condition {
                Some(chance) => table
                    .value(position)
                    .finite()?
                    .checked_div(chance.value(position).finite()?),
                None => table.value(position).finite().cloned(),
            };
            match &mean {
                Some(mean) => Some(given(&joint)? - given(mean)?.powi(2)?),
                None => given(&joint),
            }
        };
        Ok((0..size).map(at).collect())
    }

    pub fn quantity(
        &mut self,
        instance: &Instance<'_>,
        quantity: &Quantity,
        span: Span,
    ) -> Result<Answer> {
        match self.on_finite_chain(instance, quantity, span) {
            Err(error) if error.missing_parameter().is_some() => {
                counter::answer(instance, quantity).map_err(|error| error.at(span))
            }
            outcome => outcome,
        }
    }

    fn on_finite_chain(
        &mut self,
        instance: &Instance<'_>,
        quantity: &Quantity,
        span: Span,
    ) -> Result<Answer> {
        let (index, _) = self.explore(&instance.point, &quantity.from, true)?;
        let explored = &mut self.explored[index];
        let mut forms = explored
            .forms
            .clone()
            .map_or_else(|| finite::forms::forms(instance, &explored.chain), Ok)?;
        explored.forms = Some(forms.clone());
        let proved = verify::quantity(instance, quantity, &mut |part| {
            self.part(instance, &quantity.from, part, &mut forms)
        });
        Ok(Answer {
            proved: proved.map_err(|error| error.at(span))?,
            forms,
        })
    }

    fn part(
        &mut self,
        instance: &Instance<'_>,
        from: &Position,
        part: &Part,
        forms: &mut Vec<Expr>,
    ) -> Result<Verified<Piecewise>> {
        // Positions that play never meets would only add roots to a recurrence.
        let needs_recurrence = part
            .beyond
            .as_ref()
            .is_some_and(|steps| !steps.is_rational());
        let (index, start) = self.explore(&instance.point, from, !needs_recurrence)?;
        let (table, chain) = (
            self.table_of(index, &part.measure)?,
            &self.explored[index].chain,
        );
        let Some(steps) = &part.beyond else {
            return table.answer(chain, &instance.domain, start);
        };
        table.beyond(chain, &instance.domain, start, steps, || {
            let tail = Recurrence::new(chain, &part.measure, &table)?.solved()?;
            forms.extend(finite::forms::roots(&instance.domain, forms, &tail));
            Ok(tail)
        })
    }
}

/// A point cannot fix one member of a family alone. So where the answer leaves out values of a member, this gives
/// each member a symbol of its own, and the way back.
fn members_as_symbols(instance: &Instance<'_>, general: &Piecewise) -> (Assignment, Assignment) {
    let (mut apart, mut together) = (Assignment::default(), Assignment::default());
    let exceptions = || {
        general
            .valid_when
            .iter()
            .filter(|constraint| constraint.relation == Relation::NotEqual)
    };
    for Parameter {
        symbol: family,
        family: size,
        ..
    } in &instance.game.parameters
    {
        let size = size
            .as_ref()
            .and_then(|size| size.substitute(&instance.point).ok()?.as_i64());
        let Some(size) = size.filter(|_| exceptions().any(|it| it.value.mentions(family))) else {
            continue;
        };
        for index in 1..=size {
            budget::charge(1000);
            let name = format!("{}[{index}]", family.name());
            let symbol = if family.is_integer() {
                Symbol::integer(&name)
            } else {
                Symbol::real(&name)
            };
            apart
                .families
                .entry(family.clone())
                .or_default()
                .push(symbol.clone().into());
            together
                .symbols
                .insert(symbol, Value::member(family, vec![index.into()]));
        }
    }
    (apart, together)
}

/// The point with more parameters fixed, which its old values may mention.
fn joined(point: &Assignment, more: &Assignment) -> Result<Assignment> {
    let put = |value: &mut Value| value.substitute(more).map(|new| *value = new);
    let mut both = point.clone();
    let mut old_values = both
        .symbols
        .values_mut()
        .chain(both.families.values_mut().flatten());
    old_values
        .try_for_each(put)
        .map_err(|_| Error::input("a parameter has no value"))?;
    both.symbols.extend(more.symbols.clone());
    both.families.extend(more.families.clone());
    if both == *point {
        Err(Error::no_answer(
            "a special case cannot be told from the general one",
        ))
    } else {
        Ok(both)
    }
}
