//! Names a mistake by finding one small change that makes the line true.

use super::display::{exact_decimal, formula, has_decimals, shown};
use super::edits::{self, EDITS, anywhere, factors, terms, with};
use super::kinds::{Mistake, MistakeKind};
use crate::algebra::roots::decimal_of;
use crate::algebra::shape::plain;
use crate::algebra::{Expr, Symbol, Value};
use crate::budget;
use crate::check::claims::EQUALS;
use crate::check::game::{Clues, TableEntry};
use crate::check::proof::{Context, Counterexample, Goal, Interpretation, SideEvaluator};
use crate::check::region::CachedRegion;
use crate::document::{Formula, Verbatim, text};
use crate::syntax::derivation::Comparator;
use crate::verify::Extended;

const LONGEST_SEARCHED: usize = 1000;
/// The work that the search for a mistake's name may take.
const ALLOWANCE: budget::Work = 60_000_000;

pub struct Wrong<'a> {
    pub sides: [&'a Expr; 2],
    pub sign: Comparator,
    pub counter: &'a Counterexample,
    pub region: &'a CachedRegion,
    /// Whether it is the first equation for its unknown.
    pub is_set_up: bool,
}

pub fn diagnose(context: &Context<'_, '_>, wrong: &Wrong<'_>) -> Mistake {
    let has_series = wrong
        .sides
        .iter()
        .any(|side| side.any(&|part| matches!(part, Expr::Series(_))));
    let values = match &wrong.counter.sides {
        Err(fault) => return MistakeKind::from(*fault).plainly(),
        Ok(sides) if sides.iter().all(|side| side.finite().is_some()) => sides,
        Ok(_) => {
            return if has_series {
                MistakeKind::DivergentSeries
            } else {
                MistakeKind::InfiniteMean
            }
            .plainly();
        }
    };
    let point = CachedRegion::at(wrong.counter.point.clone());
    let repairs = RepairSearch {
        context,
        wrong,
        evaluator: context.evaluator(&point),
    };
    // Every edit copies the formula, so a search on a long one would take quadratic memory.
    let is_short = wrong
        .sides
        .iter()
        .all(|side| crate::algebra::shape::length(side) <= LONGEST_SEARCHED);
    let search = || {
        repairs
            .rounding(&values[0])
            .or_else(|| is_short.then(|| repairs.search(has_series))?)
    };
    let found = budget::attempt(ALLOWANCE, search).ok().flatten();
    let is_about_game =
        wrong.is_set_up && context.solved.is_some() && context.lexicon.has_unknown(wrong.sides[1]);
    found.unwrap_or_else(|| {
        if is_about_game {
            MistakeKind::SetUp
        } else {
            MistakeKind::Algebra
        }
        .plainly()
    })
}

fn with_repair(kind: MistakeKind, mended: Formula) -> Mistake {
    Mistake {
        kind,
        advice: text![kind.words().1, " Mended: ", Verbatim(mended.clone()), "."],
        mended: Some(mended),
    }
}

struct RepairSearch<'a, 'g> {
    context: &'a Context<'a, 'g>,
    wrong: &'a Wrong<'a>,
    /// At the counterexample.
    evaluator: SideEvaluator<'a, 'g>,
}

impl RepairSearch<'_, '_> {
    fn is_unknown(&self, part: &Expr) -> bool {
        self.context.lexicon.unknown(part).is_some() && !self.context.is_closed(part)
    }

    fn mends(&self, sides: [&Expr; 2]) -> bool {
        let goal = Goal::equation(sides).excusing_poles();
        sides[0] != sides[1]
            && self
                .evaluator
                .difference(sides)
                .is_ok_and(|gap| gap.is_zero())
            && self.context.proves(&goal, self.wrong.region)
    }

    fn mended(&self, kind: MistakeKind, sides: [&Expr; 2]) -> Mistake {
        with_repair(kind, formula(sides, self.wrong.sign))
    }

    fn on_right(
        &self,
        kind: MistakeKind,
        rights: impl IntoIterator<Item = Expr>,
    ) -> Option<Mistake> {
        let left = self.wrong.sides[0];
        rights
            .into_iter()
            .find(|right| self.mends([left, right]))
            .map(|right| self.mended(kind, [left, &right]))
    }

    fn on_either(&self, kind: MistakeKind, edit: &dyn Fn(&Expr) -> Vec<Expr>) -> Option<Mistake> {
        let [left, right] = self.wrong.sides;
        let edit = |part: &Expr| {
            if self.is_unknown(part) {
                Vec::new()
            } else {
                edit(part)
            }
        };
        self.on_right(kind, anywhere(right, &edit)).or_else(|| {
            let left = anywhere(left, &edit)
                .into_iter()
                .find(|left| self.mends([left, right]))?;
            Some(self.mended(kind, [&left, right]))
        })
    }

    fn rounding(&self, left: &Extended) -> Option<Mistake> {
        let (Expr::Decimal(written), value) = (self.wrong.sides[1], left.finite()?) else {
            return None;
        };
        let places = written
            .split_once('.')
            .map_or(0, |(_, places)| places.len());
        let gap =
            (value - self.wrong.sides[1].value().ok()?) * Value::from(10).powi(places as i64)?;
        let is_close = (Value::from(4) - &gap * &gap).sign()?.is_gt()
            && (places > 1 || self.wrong.sign == Comparator::About)
            && self.wrong.counter.point == self.wrong.region.pins;
        let mended = Formula::from(shown(self.wrong.sides[0]))
            .about(Expr::Decimal(decimal_of(value, places.max(3))?));
        is_close.then(|| with_repair(MistakeKind::Rounding, mended))
    }

    fn search(&self, has_series: bool) -> Option<Mistake> {
        (self.wrong.sign == EQUALS).then_some(())?;
        let set_up =
            |find: fn(&Self) -> Option<Mistake>| self.wrong.is_set_up.then(|| find(self)).flatten();
        self.run_on()
            .or_else(|| {
                has_series
                    .then(|| self.on_either(MistakeKind::SeriesStart, &edits::geometric_start))
                    .flatten()
            })
            .or_else(|| set_up(Self::lost_step))
            .or_else(|| self.swapped_throughout())
            .or_else(|| {
                EDITS
                    .iter()
                    .find_map(|(kind, edit)| self.on_either(*kind, edit))
            })
            .or_else(|| set_up(Self::cases))
            .or_else(|| set_up(Self::missing_factor))
            .or_else(|| set_up(Self::restart))
    }

    /// As in `2 + 3 = 5 · 4`.
    fn run_on(&self) -> Option<Mistake> {
        let [left, mut lead] = self.wrong.sides;
        let is_arithmetic = !self.context.lexicon.has_unknown(left) && !left.children().is_empty();
        while let Some(&first) = lead.children().first().filter(|_| is_arithmetic) {
            lead = first;
            if lead != left && !lead.is_one() && self.mends([left, lead]) {
                return Some(MistakeKind::RunOn.plainly());
            }
        }
        None
    }

    fn lost_step(&self) -> Option<Mistake> {
        let (right, one) = (self.wrong.sides[1], || Expr::integer(1));
        let is_mean = self
            .context
            .solved
            .is_some_and(|solved| solved.goals.iter().any(|goal| !goal.text.starts_with("P(")));
        let counted = |part: &Expr, steps: i64| {
            self.is_unknown(part)
                .then(|| Expr::Sum(vec![Expr::integer(steps), part.clone()]))
        };
        let each = (1..=3)
            .flat_map(|steps| anywhere(right, &|part| counted(part, steps).into_iter().collect()));
        let rights = [one() + right.clone()]
            .into_iter()
            .chain(each)
            .chain([right.replace(&|part| counted(part, 1))]);
        self.on_right(
            MistakeKind::LostStep,
            rights.filter(|_| is_mean && !terms(right).iter().any(Expr::is_one)),
        )
    }

    fn swapped_throughout(&self) -> Option<Mistake> {
        let parameters = self
            .context
            .lexicon
            .variables(self.wrong.sides[1])
            .into_iter()
            .filter(|symbol| !symbol.is_integer());
        let swapped = parameters.map(|symbol| {
            let chance = Expr::from(symbol);
            let other = Expr::integer(1) - chance.clone();
            let swap = |part: &Expr| {
                if *part == chance {
                    Some(other.clone())
                } else {
                    (*part == other).then(|| chance.clone())
                }
            };
            self.wrong.sides[1].replace(&swap)
        });
        self.on_right(MistakeKind::Swapped, swapped)
    }

    fn unknowns(&self) -> Vec<Expr> {
        let all = self
            .wrong
            .sides
            .iter()
            .flat_map(|side| self.context.lexicon.occurrences(side));
        all.map(|(_, form)| form.clone())
            .filter(|form| !self.context.is_closed(form))
            .collect()
    }

    /// The chance of a term's case: the term without what that case is worth.
    fn weight(&self, term: &Expr) -> Expr {
        let mut factors = factors(term);
        factors.retain(|factor| {
            self.context.is_closed(factor) && !matches!(factor, Expr::Number(x) if x.is_integer())
        });
        Expr::product(factors)
    }

    fn cases(&self) -> Option<Mistake> {
        let terms = terms(self.wrong.sides[1]);
        let weights = terms
            .iter()
            .filter(|term| !term.is_one())
            .map(|term| self.weight(term));
        let total = self
            .context
            .evaluator(self.wrong.region)
            .number(&Expr::sum(weights));
        // A closed formula of one term is an answer, and no list of cases.
        let is_answer = terms.len() == 1 && self.context.is_closed(&terms[0]);
        let total = total.ok().filter(|total| !total.is_one() && !is_answer)?;
        let spell = |value: &Value| {
            exact_decimal(value)
                .filter(|_| has_decimals(self.wrong.sides))
                .unwrap_or_else(|| plain(value))
        };
        let rest = spell(&(Value::one() - &total));
        let worths = self
            .unknowns()
            .into_iter()
            .flat_map(|it| [it.clone(), Expr::integer(1) + it]);
        let added = worths
            .chain([Expr::integer(1)])
            .map(|worth| self.wrong.sides[1].clone() + rest.clone() * worth);
        let fewer = (0..terms.len())
            .filter(|_| terms.len() > 1)
            .map(|at| Expr::sum(with(&terms, at, Expr::integer(0))));
        let is_over = self.evaluator.number(&rest).ok()?.sign()?.is_lt();
        let mut found = match is_over {
            true => self.on_right(MistakeKind::DoubledCase, fewer).or_else(|| {
                terms
                    .iter()
                    .all(|it| !self.weight(it).is_one())
                    .then(|| MistakeKind::DoubledCase.plainly())
            })?,
            false => self.on_right(MistakeKind::MissingCase, added)?,
        };
        found.advice = text!["The weights total ", spell(&total), ". ", found.advice];
        Some(found)
    }

    fn missing_factor(&self) -> Option<Mistake> {
        let (solved, table) = self.context.sample()?;
        let moves = table
            .moves()
            .into_iter()
            .take(12)
            .filter_map(|(entry, _)| table.named(solved, entry));
        let terms = terms(self.wrong.sides[1]);
        let chances: Vec<Expr> = moves.map(|named| named.query.formula).collect();
        let rights = (0..terms.len()).flat_map(|at| chances.iter().map(move |chance| (at, chance)));
        self.on_right(
            MistakeKind::MissingFactor,
            rights.map(|(at, chance)| {
                Expr::sum(with(&terms, at, chance.clone() * terms[at].clone()))
            }),
        )
    }

    /// One unknown on the right should be that of another position, which the author may have no name for.
    fn restart(&self) -> Option<Mistake> {
        let [left, right] = self.wrong.sides;
        let unknowns = self.unknowns();
        let swap = |part: &Expr, new: &Expr| {
            Vec::from_iter((unknowns.contains(part) && part != new).then(|| new.clone()))
        };
        let instead = |new: &Expr| anywhere(right, &|part| swap(part, new));
        if let Some(found) =
            self.on_right(MistakeKind::FalseRestart, unknowns.iter().flat_map(instead))
        {
            return Some(found);
        }
        let (solved, table) = self.context.sample()?;
        let clues = Clues::default();
        let entries = table
            .entries(solved, &clues)
            .take(table.chain.size().min(30));
        entries.filter(|(entry, _)| matches!(entry, TableEntry::At { .. })).find_map(|(entry, _)| {
            let named = table.named(solved, entry)?;
            let value = plain(self.context.evaluator(self.wrong.region).quantity(&named, None).ok()?.finite()?);
            let is_it = |it: &Interpretation| matches!(it, Interpretation::Quantity(own) if own.text == named.text);
let own = self.context.meanings.iter().find(|(name, it)| !name.contains([' ', '(']) && is_it(it));
let name = own.map_or_else(|| Expr::Word(named.text.clone()), |(name, _)| Symbol::real(name).into());
            let found = instead(&name)
                .into_iter()
                .find(|new| self.mends([left, &new.replace(&|part| (*part == name).then(|| value.clone()))]))?;
            Some(self.mended(MistakeKind::FalseRestart, [left, &found]))
        })
    }
}
